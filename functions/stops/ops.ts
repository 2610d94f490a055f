// What ops do with stops.
import type { OpsInput, OpsResults } from "../../shared/contract/ops.ts";
import { type Acting, withHistory } from "../changes/history.ts";
import { existingPartner } from "../partners/partners.ts";
import type { App } from "../runtime/ports.ts";
import { changeStop } from "./change.ts";
import { moveServiceStop, serviceStops } from "./service.ts";
import { pageOfStops, stopsInForce } from "./stops.ts";

export async function setStop(app: Acting, { partner, ...stop }: OpsInput<"setStop">): Promise<OpsResults["setStop"]> {
  return changeStop(app, await existingPartner(app, partner), "ops", stop);
}

export async function findStops(app: App, input: OpsInput<"findStops">): Promise<OpsResults["findStops"]> {
  return { stops: await stopsInForce(app, await existingPartner(app, input.partner), input) };
}

export async function listStops(app: App, input: OpsInput<"listStops">): Promise<OpsResults["listStops"]> {
  return pageOfStops(app, await existingPartner(app, input.partner), input.cursor);
}

const HISTORY = 100;

export async function setServiceStop(
  app: Acting,
  { stopped, reason }: OpsInput<"setServiceStop">,
): Promise<OpsResults["setServiceStop"]> {
  const [last] = await serviceStops(app, 1);
  if (last?.data.stopped === stopped) return last.data;
  const change = { before: { stopped: last?.data.stopped ?? false }, intended: { stopped } };
  return withHistory(app, change, () => moveServiceStop(app, last, stopped, reason));
}

export async function getServiceStop(app: App): Promise<OpsResults["getServiceStop"]> {
  const history = (await serviceStops(app, HISTORY)).map(({ data }) => data);
  return { stopped: history[0]?.stopped === true, history };
}
