// An API key is `fsk_<partner>_` and 64 hex digits: 40 random, 8 for the second of its making, and 16 of a MAC over
// the rest. It is too random to guess, so a plain hash is enough to store.
import { createHmac, hash, timingSafeEqual } from "node:crypto";
import { BlockList, isIP, isIPv6 } from "node:net";
import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type { PARTNER_ROUTES } from "../../shared/contract/routes/partner.ts";
import type { AnswerOf } from "../../shared/contract/routes/route.ts";
import { activeKey, type Key, loadKeyring } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { Call } from "../runtime/http.ts";
import type { App, Ports } from "../runtime/ports.ts";
import type { Reply } from "../runtime/reply.ts";
import { loadPartner, type Partner } from "./partners.ts";

export interface StoredKey {
  id: string;
  hash: string;
  createdAt: number;
}

export function hashOfKey(apiKey: string): string {
  return hash("sha256", apiKey);
}

export function partnerOfKey(apiKey: string): string | undefined {
  return /^fsk_([a-z0-9-]{1,32})_[0-9a-f]{64}$/.exec(apiKey)?.[1];
}

/** How long after its making a cached copy of the partner may lack a key, with room for a slow write. */
const NEW_FOR_MS = 60_000;

function macOf({ tokens }: Key, start: string): string {
  return createHmac("sha256", tokens).update(start).digest("hex").slice(0, 16);
}

/** Whether this service made the key a moment ago. No one else can make such a key, so none can drive our reads. */
export async function isNewKey(ports: Ports, apiKey: string): Promise<boolean> {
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
export function requireAllowedIp(allowed: string[] | undefined, sourceIp: string): void {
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

/** Every storage key that a route then builds starts with this partner's id, which is what keeps partners apart. */
export async function authenticate(app: App, apiKey: string, event: Event): Promise<Partner> {
  const id = partnerOfKey(apiKey) ?? refuse("unauthorized", "This is not a partner's API key.", "authorization");
  const hashed = hashOfKey(apiKey);
  const hasKey = (partner?: Partner): boolean => partner?.profile.keys.some(({ hash }) => hash === hashed) ?? false;
  let partner = await loadPartner(app, id);
  // A key made a moment ago may be newer than the cached copy.
  if (!hasKey(partner) && (await isNewKey(app, apiKey))) partner = await loadPartner(app, id, 0);
  if (!partner || !hasKey(partner)) refuse("unauthorized", "The API key is unknown or retired.", "authorization");
  app.noted.partner = id;
  requireAllowedIp(partner.profile.allowIps, event.requestContext.http.sourceIp);
  return partner;
}

type Routes = typeof PARTNER_ROUTES;
export type PartnerCall<Name extends keyof Routes> = Call<Routes[Name], Partner>;
export type PartnerReply<Name extends keyof Routes> = Promise<Reply<AnswerOf<Routes[Name]>>>;
