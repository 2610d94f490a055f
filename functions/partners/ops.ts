// What ops see of a partner, and change.
import type { OpsInput, OpsResults, PartnerInfo } from "../../shared/contract/ops.ts";
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { encrypt } from "../keys/encryption.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { stopsOn } from "../stops/stops.ts";
import { findTable, statusOf } from "../table/commit.ts";
import { listed } from "../table/register.ts";
import { webhookSecretPlace } from "../wallet/calls.ts";
import { newApiKey } from "./auth.ts";
import {
  allPartners,
  DEMO_PARTNER,
  existingPartner,
  loadPartner,
  type Partner,
  type Profile,
  saveProfile,
} from "./partners.ts";
import {
  changedCurrencies,
  changedLimits,
  checkOffering,
  currenciesWithoutLimits,
  eventsAddress,
  walletBase,
} from "./rules.ts";

export async function partnerInfo(ports: Ports, partner: Partner): Promise<PartnerInfo> {
  const { profile } = partner;
  const { id, home, wallet, games, currencies, keys } = profile;
  const stops = await stopsOn(ports, partner);
  const running = stops.some(({ scope, by }) => scope === "partner" && by === "ops") ? "suspended" : "active";
  return {
    id,
    status: home === ports.storeId ? running : "frozen",
    wallet: wallet ? "seamless" : "transfer",
    walletUrl: wallet?.url,
    eventsUrl: profile.eventsUrl,
    allowIps: profile.allowIps,
    games,
    dealing: profile.dealing,
    currencies,
    limits: profile.limits,
    ceilings: profile.ceilings,
    keys: keys.map((key) => ({ id: key.id, createdAt: toIso(key.createdAt) })),
    webhookSecrets: profile.secrets.length,
  };
}

type Named = { partner: string };
type Changed = { partner: PartnerInfo };

const MAX_LIVE = 2;

async function change(app: App, read: Partner, changes: Partial<Profile>): Promise<Changed> {
  return { partner: await partnerInfo(app, await saveProfile(app, read, { ...read.profile, ...changes })) };
}

async function newWebhookSecret(app: App, partner: string): Promise<{ webhookSecret: string; encrypted: string }> {
  const secret = app.random(32);
  const encrypted = encrypt(app, await loadKeyring(app), webhookSecretPlace(partner), secret);
  return { webhookSecret: `whsec_${secret.toString("base64")}`, encrypted };
}

/** A partner gets its first webhook secret with its first URL to call. */
async function saveTerms(app: App, read: Partner | undefined, profile: Profile): Promise<OpsResults["updatePartner"]> {
  const needsSecret = profile.secrets.length === 0 && (profile.wallet || profile.eventsUrl);
  const issued = needsSecret ? await newWebhookSecret(app, profile.id) : undefined;
  const saved = await saveProfile(app, read, issued ? { ...profile, secrets: [issued.encrypted] } : profile);
  const partner = await partnerInfo(app, saved);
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

export async function createPartner(app: App, input: OpsInput<"createPartner">): Promise<OpsResults["createPartner"]> {
  const { partner: id, games, dealing, currencies, walletUrl, eventsUrl, allowIps } = input;
  if (id === DEMO_PARTNER || (await loadPartner(app, id, 0))) {
    refuse("request-conflict", `The name ${id} is taken.`, "partner");
  }
  checkOffering(app, input);
  const { apiKey, stored } = await newApiKey(app, id);
  const created = await saveTerms(app, undefined, {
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

export async function updatePartner(app: App, input: OpsInput<"updatePartner">): Promise<OpsResults["updatePartner"]> {
  const read = await existingPartner(app, input.partner);
  const before = read.profile;
  const { games = before.games, dealing = before.dealing, allowIps = before.allowIps } = input;
  const { walletUrl, eventsUrl = before.eventsUrl ?? null } = input;
  const known = [...before.currencies, ...(before.formerCurrencies ?? [])];
  checkOffering(app, input, known);
  const currencies = changedCurrencies(input, before.currencies);
  if (walletUrl !== undefined && !before.wallet)
    refuse("wrong-table-kind", "The partner has a transfer wallet, for good.", "partner");
  return saveTerms(app, read, {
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

export async function rotateKey(app: App, { partner }: Named): Promise<OpsResults["rotateKey"]> {
  const read = await existingPartner(app, partner);
  const { keys } = read.profile;
  if (keys.length >= MAX_LIVE) refuse("limit-reached", "Two API keys are live. Retire one first.");
  const { apiKey, stored } = await newApiKey(app, partner);
  return { ...(await change(app, read, { keys: [...keys, stored] })), apiKey };
}

export async function retireKey(app: App, { partner, keyId }: OpsInput<"retireKey">): Promise<Changed> {
  const read = await existingPartner(app, partner);
  const keys = read.profile.keys.filter(({ id }) => id !== keyId);
  if (keys.length === read.profile.keys.length) refuse("not-found", `The partner has no key ${keyId}.`, "keyId");
  return change(app, read, { keys });
}

export async function rotateSecret(app: App, { partner }: Named): Promise<OpsResults["rotateSecret"]> {
  const read = await existingPartner(app, partner);
  const secrets = liveSecrets(read);
  if (secrets.length >= MAX_LIVE) refuse("limit-reached", "Two webhook secrets are live. Retire the older first.");
  const { webhookSecret, encrypted } = await newWebhookSecret(app, partner);
  return { ...(await change(app, read, { secrets: [...secrets, encrypted] })), webhookSecret };
}

export async function retireSecret(app: App, { partner }: Named): Promise<Changed> {
  const read = await existingPartner(app, partner);
  const secrets = liveSecrets(read);
  if (secrets.length < MAX_LIVE) refuse("limit-reached", "The partner has only one webhook secret. Rotate first.");
  return change(app, read, { secrets: secrets.slice(1) });
}

/** A backup has the keys that were retired after it, and lacks the stops that were set after it. */
export async function releasePartner(
  app: App,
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
  return { ...(await change(app, read, { home: app.storeId, keys: [stored] })), apiKey };
}
