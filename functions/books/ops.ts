import { countOf } from "../../shared/calendar.ts";
import type { OpsInput, OpsResults } from "../../shared/contract/ops.ts";
import { existingPartner } from "../partners/partners.ts";
import { refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { reportOf } from "./report.ts";
import { Sums } from "./sums.ts";

const MAX_DAYS = 366;

export async function getRevenue(app: App, input: OpsInput<"getRevenue">): Promise<OpsResults["getRevenue"]> {
  const days = countOf(input);
  if (days < 1 || days > MAX_DAYS) refuse("invalid-request", `to: Expected a range of 1 to ${MAX_DAYS} days`, "to");
  await existingPartner(app, input.partner);
  const { byDay, completeThrough } = await reportOf(app, input);
  const all = new Sums();
  for (const sums of byDay.values()) all.addStored(sums.stored());
  return { games: all.rows("game"), completeThrough };
}
