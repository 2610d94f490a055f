// An API key is `fsk_<partner>_` and 64 hex digits: 40 random, 8 for the second of its making, and 16 of a MAC over
// the rest. It is too random to guess, so a plain hash is enough to store.
import { createHmac, hash, timingSafeEqual } from "node:crypto";
import { BlockList, isIP, isIPv6 } from "node:net";
import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type { KeyHolder } from "../../shared/contract/partner-answers.ts";
import { PARTNER_ROUTES } from "../../shared/contract/routes/partner.ts";
import { type AnswerOf, type Route, routeKey } from "../../shared/contract/routes/route.ts";
import { activeKey, type Key, loadKeyring } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { Call } from "../runtime/http.ts";
import type { App, Ports } from "../runtime/ports.ts";
import type { Reply } from "../runtime/reply.ts";
import { loadPartner, type Partner, type StoredKey } from "./partners.ts";

/** A partner, and which of its keys made the request. */
export type Caller = Partner & { key: Pick<KeyHolder, "id" | "role" | "name"> };

export function hashOfKey(apiKey: string): string {
  return hash("sha256", apiKey);
}

function partnerOfKey(apiKey: string): string | undefined {
  return /^fsk_([a-z0-9-]{1,32})_[0-9a-f]{64}$/.exec(apiKey)?.[1];
}

/** How long after its making a cached copy of the partner may lack a key, with room for a slow write. */
const NEW_FOR_MS = 60_000;

function macOf({ tokens }: Key, start: string): string {
  return createHmac("sha256", tokens).update(start).digest("hex").slice(0, 16);
}

/** Whether this service made the key a moment ago. No one else can make such a key, so none can drive our reads. */
async function isNewKey(ports: Ports, apiKey: string): Promise<boolean> {
  const madeAt = Number.parseInt(apiKey.slice(-24, -16), 16) * 1000;
  if (Math.abs(ports.now() - madeAt) > NEW_FOR_MS) return false;
  const mac = Buffer.from(apiKey.slice(-16));
  return (await loadKeyring(ports)).some((key) => timingSafeEqual(mac, Buffer.from(macOf(key, apiKey.slice(0, -16)))));
}

export async function newApiKey(ports: Ports, partner: string): Promise<{ apiKey: string; stored: StoredKey }> {
  const second = Math.floor(ports.now() / 1000)
    .toString(16)
    .padStart(8, "0");
  const start = `fsk_${partner}_${ports.random(20).toString("hex")}${second}`;
  const apiKey = start + macOf(activeKey(await loadKeyring(ports), ports.now()), start);
  const hashed = hashOfKey(apiKey);
  return { apiKey, stored: { id: hashed.slice(0, 8), hash: hashed, createdAt: ports.now() } };
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");

/** `allowed` holds addresses and CIDR ranges. With none, any address may call. */
function requireAllowedIp(allowed: string[] | undefined, sourceIp: string): void {
  if (!allowed?.length) return;
  const list = new BlockList();
  for (const entry of allowed) {
    const [address = "", prefix] = entry.split("/");
    if (prefix === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(prefix), familyOf(address));
  }
  if (isIP(sourceIp) && list.check(sourceIp, familyOf(sourceIp))) return;
  refuse("forbidden", `This API key may not be used from ${sourceIp || "an unknown address"}.`, "authorization");
}

function callerWith(hashed: string, partner: Partner | undefined): Caller | undefined {
  const writer = partner?.profile.keys.find(({ hash }) => hash === hashed);
  const reader = partner?.profile.readKeys?.find(({ hash }) => hash === hashed);
  if (partner && writer) return { ...partner, key: { id: writer.id, role: "write" } };
  if (partner && reader) return { ...partner, key: { id: reader.id, role: "read", name: reader.name } };
}

const FOR_READ_KEYS = Object.values<Route>(PARTNER_ROUTES)
  .filter(({ readKey }) => readKey)
  .map(routeKey);

/** Every storage key that a route then builds starts with this partner's id, which is what keeps partners apart. */
export async function authenticate(app: App, apiKey: string, event: Event): Promise<Caller> {
  const id = partnerOfKey(apiKey) ?? refuse("unauthorized", "This is not a partner's API key.", "authorization");
  const hashed = hashOfKey(apiKey);
  let caller = callerWith(hashed, await loadPartner(app, id));
  // A key made a moment ago may be newer than the cached copy.
  if (!caller && (await isNewKey(app, apiKey))) caller = callerWith(hashed, await loadPartner(app, id, 0));
  if (!caller) refuse("unauthorized", "The API key is unknown or retired.", "authorization");
  Object.assign(app.noted, { partner: id, keyId: caller.key.id });
  requireAllowedIp(caller.profile.allowIps, event.requestContext.http.sourceIp);
  if (caller.key.role === "read" && !FOR_READ_KEYS.includes(event.routeKey))
    refuse("forbidden", "This API key can only read.", "authorization");
  return caller;
}

type Routes = typeof PARTNER_ROUTES;
export type PartnerCall<Name extends keyof Routes> = Call<Routes[Name], Caller>;
export type PartnerReply<Name extends keyof Routes> = Promise<Reply<AnswerOf<Routes[Name]>>>;
