import { json } from "../runtime/reply.ts";
import type { PartnerCall, PartnerReply } from "./auth.ts";

export async function getKey({ who: { profile, key } }: PartnerCall<"getKey">): PartnerReply<"getKey"> {
  const { id: partner, wallet, currencies, formerCurrencies = [] } = profile;
  return json({
    partner,
    ...key,
    wallet: wallet ? "seamless" : "transfer",
    currencies: [...currencies, ...formerCurrencies],
  });
}
