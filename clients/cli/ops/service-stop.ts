import { InputError } from "../../../shared/input-error.ts";
import { listing } from "../output.ts";
import type { Ops } from "./connect.ts";
import type { Report } from "./ops-command.ts";

/** A missing partner must never be taken to mean all of them. */
export function requirePartnerOrAll(partner: string | undefined, all: boolean | undefined): void {
  if ((partner === undefined) === !all) throw new InputError("Name a partner, or give --all for the whole service.");
}

export async function setServiceStop(ops: Ops, stopped: boolean, reason: string): Promise<Report> {
  if (!stopped && !(await ops("getServiceStop", {})).stopped) {
    throw new InputError(
      "No stop is on the whole service, so nothing changed. Each partner's own is lifted by its name.",
    );
  }
  const data = await ops("setServiceStop", { stopped, reason });
  return { data, text: `${stopped ? "Stopped" : "Resumed"} the whole service. It takes effect within 10 s.` };
}

/** A list of partners or of one's stops would otherwise read as if play were open. */
export async function withServiceStop(ops: Ops, { data, text }: Report): Promise<Report> {
  const { stopped } = await ops("getServiceStop", {});
  return { data, text: stopped ? `The whole service is stopped. See: fairshoe stops --all\n\n${text}` : text };
}

export async function showServiceStop(ops: Ops): Promise<Report> {
  const data = await ops("getServiceStop", {});
  const rows = data.history.map(({ time, stopped, reason }) => [time, stopped ? "stopped" : "resumed", reason]);
  const history = listing(["Time", "Switch", "Reason"], rows, "None.");
  return { data, text: `The service is ${data.stopped ? "stopped" : "running"}.\n\nHistory\n${history}` };
}
