import type { OpsInput, OpsResults } from "../../shared/contract/ops.ts";
import { existingPartner, partnerIds } from "../partners/partners.ts";
import type { App } from "../runtime/ports.ts";
import { pageOfChanges } from "./history.ts";

export async function listChanges(
  app: App,
  { partner, cursor }: OpsInput<"listChanges">,
): Promise<OpsResults["listChanges"]> {
  if (partner) return pageOfChanges(app, [(await existingPartner(app, partner)).profile.id], { cursor });
  const everyone: (string | undefined)[] = [undefined];
  for await (const id of partnerIds(app)) everyone.push(id);
  return pageOfChanges(app, everyone, { cursor });
}
