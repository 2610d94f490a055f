// Which stops are in force, and their history.
import { present } from "../../shared/assert.ts";
import type { Stop, StopList } from "../../shared/contract/partner-answers.ts";
import type { StopRequest } from "../../shared/contract/requests.ts";
import { isMigrated, requireMigrated } from "../migrations/progress.ts";
import { earlierStops, withId, withWholeReason } from "../migrations/stops.ts";
import { loadPartner, PARTNER_MAX_AGE_MS, type Partner } from "../partners/partners.ts";
import { cached } from "../runtime/cache.ts";
import { refuse } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { fromCursor, readEach, readUpTo, toCursor } from "../runtime/store.ts";
import { isServiceStopped } from "./service.ts";
import {
  historyOf,
  isInForce,
  isSameSwitch,
  playerSwitches,
  readSwitches,
  type Subject,
  type Switch,
  stopOf,
} from "./switches.ts";

const PAGE = 1000;
/** A page is cut short after this many switches, if most of them are lifted. */
const MOST_READ = 3 * PAGE;
/** Where the history goes on, a bar, and where the players' switches do. A part that is empty has ended. */
const LIST_CURSOR = /^([\w:.-]{24}#\w{8})?\|(\w{64}#\w+)?$/;

/** A read from before the migration ended may lack the copy, so it must not be used after. */
export const playerKey = (ports: Ports, partner: Partner, player: string): string =>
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

export function subjectOf(partner: string, { scope, target }: Pick<StopRequest, "scope" | "target">): Subject {
  if (scope !== "partner")
    return { scope, target: target ?? refuse("invalid-request", `Name the ${scope}.`, "target") };
  return (target ?? partner) === partner
    ? { scope, target: partner }
    : refuse("invalid-request", "Leave out target.", "target");
}

export async function switchesOn(
  ports: Ports,
  partner: Partner,
  subject: Subject,
  stored: Switch[],
): Promise<Switch[]> {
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
