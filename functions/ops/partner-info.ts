import type { PartnerInfo } from "../../shared/contract/ops.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { refuse } from "../failures.ts";
import type { Ports } from "../ports.ts";
import { stopsOn } from "../stops.ts";
import { loadPartner, type Partner } from "../store/partners.ts";

export async function existingPartner(ports: Ports, id: string): Promise<Partner> {
  return (await loadPartner(ports, id, 0)) ?? refuse("not-found", `There is no partner ${id}.`, "partner");
}

export async function partnerInfo(ports: Ports, partner: Partner): Promise<PartnerInfo> {
  const { profile } = partner;
  const { id, home, wallet, games, currencies, keys } = profile;
  const stops = await stopsOn(ports, partner);
  const running = stops.some(({ scope, by }) => scope === "partner" && by === "ops") ? "suspended" : "active";
  return {
    id,
    status: home === ports.home ? running : "frozen",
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
