// What ops see of a partner, and change.

import { toIso } from "../../shared/calendar.ts";
import { MAX_READ_KEYS, type OpsInput, type OpsResults, type PartnerInfo } from "../../shared/contract/ops.ts";
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { type Acting, withHistory } from "../changes/history.ts";
import { encrypt } from "../keys/encryption.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { stopsOn } from "../stops/stops.ts";
import { findTable, statusOf } from "../table/commit.ts";
import { listed } from "../table/register.ts";
import { newApiKey } from "./auth.ts";
import {
  allPartners,
  DEMO_PARTNER,
  existingPartner,
  loadPartner,
  type Partner,
  type Profile,
  type StoredKey,
  saveProfile,
  webhookSecretPlace,
} from "./partners.ts";
import {
  changedCurrencies,
  changedLimits,
  checkOffering,
  currenciesWithoutLimits,
  eventsAddress,
  walletBase,
} from "./rules.ts";

/** All that ops may see of a profile. It holds no secret, and no hash of one. */
function shown(profile: Profile): Omit<PartnerInfo, "status"> {
  const {
    id,
    wallet,
    eventsUrl,
    allowIps,
    games,
    dealing,
    currencies,
    limits,
    ceilings,
    keys,
    readKeys = [],
  } = profile;
  return {
    id,
    wallet: wallet ? "seamless" : "transfer",
    walletUrl: wallet?.url,
    eventsUrl,
    allowIps,
    games,
    dealing,
    currencies,
    limits,
    ceilings,
    keys: keys.map((key) => ({ id: key.id, createdAt: toIso(key.createdAt) })),
    readKeys: readKeys.map((key) => ({ id: key.id, name: key.name, createdAt: toIso(key.createdAt) })),
    webhookSecrets: profile.secrets.length,
  };
}

async function partnerInfo(ports: Ports, partner: Partner): Promise<PartnerInfo> {
  const stops = await stopsOn(ports, partner);
  const running = stops.some(({ scope, by }) => scope === "partner" && by === "ops") ? "suspended" : "active";
  return { ...shown(partner.profile), status: partner.profile.home === ports.storeId ? running : "frozen" };
}

async function save(app: Acting, read: Partner | undefined, profile: Profile): Promise<PartnerInfo> {
  // Through JSON, as the stored one has been, so that a field which is merely undefined is no change.
  const valuesOf = (each: Profile): Record<string, unknown> =>
    JSON.parse(JSON.stringify({ ...shown(each), frozen: each.home !== app.storeId || undefined }));
  const change = { partner: profile.id, before: read ? valuesOf(read.profile) : {}, intended: valuesOf(profile) };
  return partnerInfo(app, await withHistory(app, change, () => saveProfile(app, read, profile)));
}

type Named = { partner: string };
type Changed = { partner: PartnerInfo };

const MAX_LIVE = 2;

async function change(app: Acting, read: Partner, changes: Partial<Profile>): Promise<Changed> {
  return { partner: await save(app, read, { ...read.profile, ...changes }) };
}

async function newWebhookSecret(app: App, partner: string): Promise<{ webhookSecret: string; encrypted: string }> {
  const secret = app.random(32);
  const encrypted = encrypt(app, await loadKeyring(app), webhookSecretPlace(partner), secret);
  return { webhookSecret: `whsec_${secret.toString("base64")}`, encrypted };
}

/** A partner gets its first webhook secret with its first URL to call. */
async function saveWithSecret(
  app: Acting,
  read: Partner | undefined,
  profile: Profile,
): Promise<OpsResults["updatePartner"]> {
  const needsSecret = profile.secrets.length === 0 && (profile.wallet || profile.eventsUrl);
  const issued = needsSecret ? await newWebhookSecret(app, profile.id) : undefined;
  const partner = await save(app, read, issued ? { ...profile, secrets: [issued.encrypted] } : profile);
  return { partner, webhookSecret: issued?.webhookSecret, withoutLimits: currenciesWithoutLimits(app, partner) };
}

function liveSecrets({ profile: { secrets } }: Partner): string[] {
  if (secrets.length > 0) return secrets;
  refuse(
    "wrong-table-kind",
    "The partner has a transfer wallet and no events URL, so it has no webhook secret.",
    "partner",
  );
}

export async function createPartner(
  app: Acting,
  input: OpsInput<"createPartner">,
): Promise<OpsResults["createPartner"]> {
  const { partner: id, games, dealing, currencies, walletUrl, eventsUrl, allowIps } = input;
  if (id === DEMO_PARTNER || (await loadPartner(app, id, 0))) {
    refuse("request-conflict", `The name ${id} is taken.`, "partner");
  }
  checkOffering(app, input);
  const { apiKey, stored } = await newApiKey(app, id);
  const created = await saveWithSecret(app, undefined, {
    id,
    home: app.storeId,
    firstFormat: ITEM_FORMAT,
    games,
    dealing,
    currencies,
    ...changedLimits(input, currencies),
    keys: [stored],
    allowIps,
    wallet: walletUrl === undefined ? undefined : { url: walletBase(app, walletUrl) },
    eventsUrl: eventsUrl === undefined ? undefined : eventsAddress(app, eventsUrl),
    secrets: [],
  });
  return { ...created, apiKey };
}

export async function updatePartner(
  app: Acting,
  input: OpsInput<"updatePartner">,
): Promise<OpsResults["updatePartner"]> {
  const read = await existingPartner(app, input.partner);
  const before = read.profile;
  const { games = before.games, dealing = before.dealing, allowIps = before.allowIps } = input;
  const { walletUrl, eventsUrl = before.eventsUrl ?? null } = input;
  const known = [...before.currencies, ...(before.formerCurrencies ?? [])];
  checkOffering(app, input, known);
  const currencies = changedCurrencies(input, before.currencies);
  if (walletUrl !== undefined && !before.wallet)
    refuse("wrong-table-kind", "The partner has a transfer wallet, for good.", "partner");
  return saveWithSecret(app, read, {
    ...before,
    games,
    dealing,
    currencies,
    formerCurrencies: known.filter(({ code }) => currencies.every((offered) => offered.code !== code)),
    ...changedLimits(input, currencies, before),
    allowIps,
    wallet: walletUrl === undefined ? before.wallet : { url: walletBase(app, walletUrl) },
    eventsUrl: eventsUrl === null ? undefined : eventsAddress(app, eventsUrl),
  });
}

export async function listPartners(app: App): Promise<OpsResults["listPartners"]> {
  const partners: PartnerInfo[] = [];
  for await (const partner of allPartners(app)) partners.push(await partnerInfo(app, partner));
  return { partners };
}

export async function rotateKey(app: Acting, { partner }: Named): Promise<OpsResults["rotateKey"]> {
  const read = await existingPartner(app, partner);
  const { keys } = read.profile;
  if (keys.length >= MAX_LIVE) refuse("limit-reached", "Two API keys are live. Retire one first.");
  const { apiKey, stored } = await newApiKey(app, partner);
  return { ...(await change(app, read, { keys: [...keys, stored] })), apiKey };
}

export async function addKey(app: Acting, { partner, name }: OpsInput<"addKey">): Promise<OpsResults["addKey"]> {
  const read = await existingPartner(app, partner);
  const { readKeys = [] } = read.profile;
  if (readKeys.some((key) => key.name === name))
    refuse("request-conflict", `The partner already has a key named ${name}.`, "name");
  if (readKeys.length >= MAX_READ_KEYS)
    refuse("limit-reached", `The partner has ${MAX_READ_KEYS} read keys. Retire one first.`);
  const { apiKey, stored } = await newApiKey(app, partner);
  return { ...(await change(app, read, { readKeys: [...readKeys, { ...stored, name }] })), apiKey, keyId: stored.id };
}

export async function retireKey(app: Acting, { partner, keyId }: OpsInput<"retireKey">): Promise<Changed> {
  const read = await existingPartner(app, partner);
  const { keys, readKeys = [] } = read.profile;
  const retired =
    [...keys, ...readKeys].find(({ id }) => id === keyId) ??
    readKeys.find(({ name }) => name === keyId) ??
    refuse("not-found", `The partner has no key ${keyId}.`, "keyId");
  const isKept = (key: StoredKey): boolean => key !== retired;
  return change(app, read, { keys: keys.filter(isKept), readKeys: readKeys.filter(isKept) });
}

export async function rotateSecret(app: Acting, { partner }: Named): Promise<OpsResults["rotateSecret"]> {
  const read = await existingPartner(app, partner);
  const secrets = liveSecrets(read);
  if (secrets.length >= MAX_LIVE) refuse("limit-reached", "Two webhook secrets are live. Retire the older first.");
  const { webhookSecret, encrypted } = await newWebhookSecret(app, partner);
  return { ...(await change(app, read, { secrets: [...secrets, encrypted] })), webhookSecret };
}

export async function retireSecret(app: Acting, { partner }: Named): Promise<Changed> {
  const read = await existingPartner(app, partner);
  const secrets = liveSecrets(read);
  if (secrets.length < MAX_LIVE) refuse("limit-reached", "The partner has only one webhook secret. Rotate first.");
  return change(app, read, { secrets: secrets.slice(1) });
}

/** A backup has the keys that were retired after it, and lacks the stops that were set after it. */
export async function releasePartner(
  app: Acting,
  { partner, stopsConfirmed }: OpsInput<"releasePartner">,
): Promise<OpsResults["releasePartner"]> {
  const read = await existingPartner(app, partner);
  if (read.profile.home === app.storeId) return { partner: await partnerInfo(app, read) };
  for await (const { ref } of listed(app, "register", partner)) {
    const table = await findTable(app, ref);
    if (table && statusOf(app, table) === "frozen") refuse("table-frozen", `Reconcile table ${ref.id} first.`);
  }
  if (!stopsConfirmed) {
    const detail =
      "The backup lacks later stops, such as self-exclusions. Once all are set again, add --stops-confirmed.";
    refuse("invalid-request", detail, "stopsConfirmed");
  }
  const { apiKey, stored } = await newApiKey(app, partner);
  return { ...(await change(app, read, { home: app.storeId, keys: [stored], readKeys: [] })), apiKey };
}
