import type { OpsInput, OpsResults } from "../../shared/contract/ops.ts";
import type { App } from "../ports.ts";
import { moveServiceStop, serviceStops } from "../store/service-stop.ts";

const HISTORY = 100;

export async function setServiceStop(
  app: App,
  { stopped, reason }: OpsInput<"setServiceStop">,
): Promise<OpsResults["setServiceStop"]> {
  return moveServiceStop(app, stopped, reason);
}

export async function getServiceStop(app: App): Promise<OpsResults["getServiceStop"]> {
  const history = (await serviceStops(app, HISTORY)).map(({ data }) => data);
  return { stopped: history[0]?.stopped === true, history };
}
