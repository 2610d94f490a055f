// Sets and lifts stops. Ops and the partner each have their own switch on any subject, and neither can lift the other's.
import { present } from "../../shared/assert.ts";
import { toIso } from "../../shared/calendar.ts";
import type { Stop } from "../../shared/contract/partner-answers.ts";
import type { StopRequest } from "../../shared/contract/requests.ts";
import { type Acting, withHistory } from "../changes/history.ts";
import { isMigrated } from "../migrations/progress.ts";
import { freezeEarlierStops } from "../migrations/stops.ts";
import { type Partner, partnerKey } from "../partners/partners.ts";
import { refuse } from "../runtime/failures.ts";
import type { Item, Ports } from "../runtime/ports.ts";
import { readOne } from "../runtime/store.ts";
import { playerKey, subjectOf, switchesOn } from "./stops.ts";
import { addToHistory, historyOf, isInForce, readSwitches, type Switch, saveSwitch, stopOf } from "./switches.ts";

function checkRequest(ports: Ports, { profile }: Partner, by: Stop["by"], request: StopRequest): void {
  const { scope, target, stopped, id, until } = request;
  if (stopped) {
    if (id !== undefined) refuse("invalid-request", "id: Each stop gets a new id. Send one only to lift", "id");
    if (until && Date.parse(until) <= ports.now()) refuse("invalid-request", "until: Expected a future time", "until");
    if (scope === "game" && ports.settings.games.every(({ definition }) => definition.id !== target))
      refuse("not-offered", `There is no game ${target}.`, "target");
    return;
  }
  if (id === undefined) {
    const why = "so that a late retry cannot lift a newer stop. It is in the stop's answer, and in GET /v1/stops";
    refuse("invalid-request", `id: A lift must name its stop, ${why}`, "id");
  }
  if (until) refuse("invalid-request", "until: Only a stop has an end", "until");
  // A restore brings back retired API keys, and their holders must not undo the stops that are being set again.
  if (by === "partner" && profile.home !== ports.storeId)
    refuse("table-frozen", "No stop can be lifted until ops have released the partner.");
}

/** A further stop never shortens the one in force. No end means for ever. */
function laterEnd(asked: string | undefined, standing: Stop | undefined): string | undefined {
  if (!asked || (standing && !standing.until)) return;
  return toIso(Math.max(Date.parse(asked), Date.parse(standing?.until ?? asked)));
}

/** The write that beat ours may be our own, retried. Whoever has moved the switch since has put ours in the history. */
async function hasLanded(ports: Ports, partner: string, change: Switch & { historyKey: string }): Promise<boolean> {
  const { historyKey } = change;
  if ((await readSwitches(ports, partner, change)).some(({ data }) => data.historyKey === historyKey)) return true;
  return (await readOne(ports, historyOf(partner), historyKey)) !== undefined;
}

/** False if someone else has moved the switch since it was `read`. */
function move(
  app: Acting,
  partner: string,
  change: Switch & { historyKey: string },
  standing: Stop | undefined,
  read: Item | undefined,
): Promise<boolean> {
  const valuesOf = (stop?: Stop): Record<string, unknown> =>
    stop?.stopped ? { stopped: true, id: stop.id, until: stop.until, reason: stop.reason } : { stopped: false };
  const [before, intended] = [valuesOf(standing), valuesOf(change)];
  return withHistory(
    app,
    { partner, target: `${change.scope} ${change.target}`, before, intended },
    async () => (await saveSwitch(app, partner, change, read)) || hasLanded(app, partner, change),
    (landed) => (landed ? intended : before),
  );
}

export async function changeStop(ports: Acting, partner: Partner, by: Stop["by"], request: StopRequest): Promise<Stop> {
  const { id: partnerId } = partner.profile;
  const subject = subjectOf(partnerId, request);
  checkRequest(ports, partner, by, request);
  if (!isMigrated(ports, partner, "stops")) await freezeEarlierStops(ports, partnerId);
  const { stopped, reason, id = ports.random(12).toString("hex") } = request;
  let written: Switch | undefined;
  // A write fails only if another has landed, so this ends. The pass after a write puts it in the history.
  for (;;) {
    const items = await readSwitches(ports, partnerId, subject);
    const switches = await switchesOn(
      ports,
      partner,
      subject,
      items.map(({ data }) => data),
    );
    const own = switches.find((each) => each.by === by);
    const inForce = switches.filter((each) => isInForce(each, ports.now()));
    const [standing, others] = [inForce.find((each) => each === own), inForce.find((each) => each !== own)];
    if (own) await addToHistory(ports, partnerId, own);

    if (!stopped && others && (!own || others.id === id))
      refuse("forbidden", `Only ${others.by === "ops" ? "ops" : "the partner"} can lift this stop.`);
    if (!stopped && !own) refuse("not-found", `There has been no stop on this ${subject.scope}.`, "target");
    if (written || (stopped ? own?.id === id : !standing)) {
      for (const key of [partnerKey(partnerId), playerKey(ports, partner, subject.target)]) ports.cache.delete(key);
      // Where the other side's stop is still on after a lift, that is the truth to answer with.
      return stopOf(standing ?? others ?? { ...present(own, "the switch"), stopped: false });
    }
    if (!stopped && standing?.id !== id)
      refuse("request-conflict", "The stop in force has another id, so it stays.", "id");

    // The history is in order of time, and functions' clocks differ a little.
    const time = toIso(Math.max(ports.now(), own ? Date.parse(own.time) + 1 : 0));
    const historyKey = `${time}#${ports.random(4).toString("hex")}`;
    const change = { id, ...subject, stopped, by, reason, time, until: laterEnd(request.until, standing), historyKey };
    const read = items.find(({ data }) => data.by === by);
    written = (await move(ports, partnerId, change, standing, read)) ? change : undefined;
  }
}
