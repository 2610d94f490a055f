// Stop switches. Ops and the partner each have their own on any subject, and neither can lift the other's.
import { present } from "../../shared/assert.ts";
import type { Stop, StopList } from "../../shared/contract/partner-answers.ts";
import type { StopRequest } from "../../shared/contract/requests.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { isMigrated, requireMigrated } from "../migrations/progress.ts";
import { earlierStops, freezeEarlierStops, withId, withWholeReason } from "../migrations/stops.ts";
import { loadPartner, PARTNER_MAX_AGE_MS, type Partner, partnerKey } from "../partners/partners.ts";
import { cached } from "../runtime/cache.ts";
import { refuse } from "../runtime/failures.ts";
import { fromCursor, readEach, readUpTo, toCursor } from "../runtime/paging.ts";
import type { Ports } from "../runtime/ports.ts";
import { isServiceStopped } from "./service.ts";
import {
  addToHistory,
  historyOf,
  isInForce,
  isSameSwitch,
  playerSwitches,
  readSwitches,
  type Subject,
  type Switch,
  saveSwitch,
  stopOf,
} from "./switches.ts";

const PAGE = 1000;
/** A page is cut short after this many switches, if most of them are lifted. */
const MOST_READ = 3 * PAGE;
/** Where the history goes on, a bar, and where the players' switches do. A part that is empty has ended. */
const LIST_CURSOR = /^([\w:.-]{24}#\w{8})?\|(\w{64}#\w+)?$/;

/** A read from before the migration ended may lack the copy, so it must not be used after. */
const playerKey = (ports: Ports, partner: Partner, player: string): string =>
  `switch#${partner.profile.id}#${isMigrated(ports, partner, "stops")}#${player}`;

/** Until a partner's earlier stops are copied, each of them holds unless its switch has been moved since. */
async function withEarlier(ports: Ports, partner: Partner, switches: Switch[], player?: string): Promise<Switch[]> {
  if (isMigrated(ports, partner, "stops")) return switches;
  const earlier = await earlierStops(ports, partner.profile.id, player);
  return [...switches, ...earlier.filter((stop) => switches.every((other) => !isSameSwitch(stop, other)))];
}

/** The stops in force on the partner, its games and this player, as of a few seconds ago. */
export async function stopsOn(ports: Ports, partner: Partner, player?: string): Promise<Stop[]> {
  const { id } = partner.profile;
  const own =
    player === undefined
      ? []
      : await cached(ports, playerKey(ports, partner, player), PARTNER_MAX_AGE_MS, () =>
          readSwitches(ports, id, { scope: "player", target: player }),
        );
  const switches = await withEarlier(ports, partner, [...partner.switches, ...own.map(({ data }) => data)], player);
  return switches.filter((stop) => isInForce(stop, ports.now()));
}

/** The scope of the first switch that stops this game or player. */
export async function stoppedBy(
  ports: Ports,
  partner: Partner | undefined,
  game: string,
  player?: string,
): Promise<Stop["scope"] | "service" | undefined> {
  if (await isServiceStopped(ports)) return "service";
  if (!partner) return;
  const targets = { partner: partner.profile.id, game, player };
  return (await stopsOn(ports, partner, player)).find(({ scope, target }) => targets[scope] === target)?.scope;
}

function subjectOf(partner: string, { scope, target }: Pick<StopRequest, "scope" | "target">): Subject {
  if (scope !== "partner")
    return { scope, target: target ?? refuse("invalid-request", `Name the ${scope}.`, "target") };
  return (target ?? partner) === partner
    ? { scope, target: partner }
    : refuse("invalid-request", "Leave out target.", "target");
}

async function switchesOn(ports: Ports, partner: Partner, subject: Subject, stored: Switch[]): Promise<Switch[]> {
  const all = await withEarlier(ports, partner, stored, subject.scope === "player" ? subject.target : undefined);
  const own = all.filter(({ scope, target }) => scope === subject.scope && target === subject.target);
  return Promise.all(own.map((each) => withWholeReason(ports, partner.profile.id, each)));
}

/** The stops in force on one subject, as of now. */
export async function stopsInForce(
  ports: Ports,
  partner: Partner,
  request: Pick<StopRequest, "scope" | "target">,
): Promise<Stop[]> {
  const subject = subjectOf(partner.profile.id, request);
  const stored = (await readSwitches(ports, partner.profile.id, subject)).map(({ data }) => data);
  return (await switchesOn(ports, partner, subject, stored)).filter((stop) => isInForce(stop, ports.now())).map(stopOf);
}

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

export async function changeStop(ports: Ports, partner: Partner, by: Stop["by"], request: StopRequest): Promise<Stop> {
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

    if (!stopped && others && (!own || others.id === id)) refuse("forbidden", `Only ${others.by} can lift this stop.`);
    if (!stopped && !own) refuse("not-found", `There has been no stop on this ${subject.scope}.`, "target");
    if (written || (stopped ? own?.id === id : !standing)) {
      for (const key of [partnerKey(partnerId), playerKey(ports, partner, subject.target)]) ports.cache.delete(key);
      // Where the other side's stop is still on after a lift, that is the truth to answer with.
      return stopOf(standing ?? others ?? { ...present(own, "the switch"), stopped: false });
    }
    if (!stopped && standing?.id !== id) refuse("request-conflict", "A newer stop is in force, and it stays.", "id");

    // The history is in order of time, and functions' clocks differ a little.
    const time = toIso(Math.max(ports.now(), own ? Date.parse(own.time) + 1 : 0));
    const historyKey = `${time}#${ports.random(4).toString("hex")}`;
    const change = { id, ...subject, stopped, by, reason, time, until: laterEnd(request.until, standing), historyKey };
    const read = items.find(({ data }) => data.by === by);
    written = (await saveSwitch(ports, partnerId, change, read)) ? change : undefined;
  }
}

async function pageOfSwitches(ports: Ports, id: string, from?: string): Promise<{ switches: Switch[]; next?: string }> {
  if (from === "") return { switches: [] };
  const switches = from ? [] : [...present(await loadPartner(ports, id, 0), "the partner").switches];
  let inForce = switches.filter((stop) => isInForce(stop, ports.now())).length;
  for await (const { sk, data } of readEach<Switch>(ports, { pk: playerSwitches(id), from }, PAGE + 1)) {
    if (inForce === PAGE || switches.length === MOST_READ) return { switches, next: sk };
    switches.push(data);
    if (isInForce(data, ports.now())) inForce++;
  }
  return { switches };
}

/** Newest first. A change whose request died before it reached the history is shown from its switch. */
async function pageOfHistory(ports: Ports, id: string, to: string, switches: Switch[]): Promise<[string, Stop][]> {
  const stored = await readUpTo<Stop>(ports, { pk: historyOf(id), to, descending: true }, PAGE + 1);
  const changes = new Map(stored.map(({ sk, data }) => [sk, withId(data)]));
  for (const each of switches) if (each.historyKey && each.historyKey <= to) changes.set(each.historyKey, stopOf(each));
  return [...changes].sort(([one], [other]) => (one < other ? 1 : -1));
}

/** One cursor pages both lists, and each stop and change is on one page. */
export async function pageOfStops(ports: Ports, partner: Partner, cursor?: string): Promise<StopList> {
  const { id } = partner.profile;
  await requireMigrated(ports, partner, "stops");
  const [historyTo = "~", from] = fromCursor(cursor, LIST_CURSOR)?.split("|") ?? [];
  const { switches, next = "" } = await pageOfSwitches(ports, id, from);
  const history = historyTo === "" ? [] : await pageOfHistory(ports, id, historyTo, switches);
  const moreHistory = history[PAGE]?.[0] ?? "";
  return {
    stops: switches.filter((stop) => isInForce(stop, ports.now())).map(stopOf),
    history: history.slice(0, PAGE).map(([, change]) => change),
    cursor: moreHistory || next ? toCursor(`${moreHistory}|${next}`) : undefined,
  };
}
