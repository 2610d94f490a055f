import { toIso } from "../../shared/calendar.ts";
import type { KeyInfo, OpsInput, OpsResults } from "../../shared/contract/ops.ts";
import { type Acting, withHistory } from "../changes/history.ts";
import { refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { activeKey, keyringFrom, keyringMaxAgeMs, secretFields } from "./keyring.ts";

type Fields = Record<string, string>;
type Keys = OpsResults["listKeys"];

/** Secrets Manager holds 64 KB, and a version with both its times takes under 200 bytes. */
const MAX_VERSIONS = 300;

function describe(fields: Fields, now: number): Keys {
  const keyring = keyringFrom(fields);
  const active = activeKey(keyring, now).version;
  const keys = keyring.map(({ version, activeAt, jwk: { kid, revokedAt } }): KeyInfo => {
    const live = version === active ? "active" : version > active ? "staged" : "retired";
    return { version, kid, status: revokedAt ? "revoked" : live, activeAt, revokedAt };
  });
  return { keys };
}

function newVersion(app: App, fields: Fields, activeAt: number): Fields {
  const version = Math.max(...keyringFrom(fields).map((key) => key.version)) + 1;
  if (version > MAX_VERSIONS) refuse("limit-reached", `The secret holds at most ${MAX_VERSIONS} versions.`);
  return { [version]: app.random(32).toString("hex"), [`${version}.activeAt`]: toIso(activeAt) };
}

async function amend(app: Acting, additions: (fields: Fields) => Fields): Promise<Keys> {
  const secret = await app.readSecret();
  const before = secretFields(secret);
  const added = additions(before);
  const fields = { ...before, ...added };
  const now = app.now();
  const byVersion = (each: Fields): Record<string, KeyInfo> =>
    Object.fromEntries(describe(each, now).keys.map((key) => [`key ${key.version}`, key]));
  if (Object.keys(added).length > 0) {
    const change = { before: byVersion(before), intended: byVersion(fields) };
    await withHistory(app, change, () => app.writeSecret(JSON.stringify(fields), secret));
  }
  app.cache.delete("keyring");
  return describe(fields, app.now());
}

export function listKeys(app: Acting): Promise<Keys> {
  return amend(app, () => ({}));
}

/** The new key signs only once every function, and every cached copy of the public keys, can know it. */
export function rotateKeys(app: Acting): Promise<Keys> {
  return amend(app, (fields) => {
    const staged = describe(fields, app.now()).keys.some(({ status }) => status === "staged");
    return staged ? {} : newVersion(app, fields, app.now() + 3 * keyringMaxAgeMs(app));
  });
}

/** Its tokens stop working, and each shoe that it encrypted ends. A key that was signing is replaced at once. */
export function revokeKey(app: Acting, { version }: OpsInput<"revokeKey">): Promise<Keys> {
  return amend(app, (fields) => {
    const now = app.now();
    const { status } =
      describe(fields, now).keys.find((key) => key.version === version) ??
      refuse("not-found", `There is no key version ${version}.`, "version");
    if (status === "revoked") return {};
    // Dated back, so that a function whose clock is behind also has a key to sign with.
    const replacement = status === "active" ? newVersion(app, fields, now - 60_000) : {};
    return { [`${version}.revokedAt`]: toIso(now), ...replacement };
  });
}
