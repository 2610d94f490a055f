import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { json } from "../runtime/reply.ts";
import { pageOfChanges } from "./history.ts";

export async function listChanges({ app, who, query }: PartnerCall<"listChanges">): PartnerReply<"listChanges"> {
  return json(await pageOfChanges(app, [who.profile.id], query));
}
