import { withoutSecrets } from "../changes/history.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { json } from "../runtime/reply.ts";
import { changeStop } from "./change.ts";
import { pageOfStops } from "./stops.ts";

export async function setStop({ app, who, body }: PartnerCall<"setStop">): PartnerReply<"setStop"> {
  const author = { by: `partner:${who.key.id}`, what: "setStop", reason: body.reason };
  return json(await changeStop({ ...app, author }, who, "partner", body));
}

export async function listStops({ app, who, query }: PartnerCall<"listStops">): PartnerReply<"listStops"> {
  const page = await pageOfStops(app, who, query.cursor);
  return json(who.key.role === "read" ? withoutSecrets(page) : page);
}
