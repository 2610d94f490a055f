// A session's stay in its table's log: when it sat down, last played and left. Play writes nothing more for these.

import { toIso } from "../../shared/calendar.ts";
import type { RoundRow, Session } from "../../shared/contract/partner-answers.ts";
import { type Entry, type EventOf, eventsOf, seatOf, settledBy, type TableRef } from "../../shared/table/state.ts";
import { partitionsOf } from "../books/stored-rows.ts";
import type { Ports, Range } from "../runtime/ports.ts";
import { readEach, readOne } from "../runtime/store.ts";
import type { Table } from "../table/commit.ts";
import { during, entries } from "../table/log.ts";
import { findRegistration } from "../table/register.ts";
import { firstRound } from "../table/search.ts";

type Times = Pick<Session, "openedAt" | "lastPlayedAt" | "closedAt">;

interface Stay {
  session: string;
  player: string;
  /** The position in the session's claim. */
  from: string;
  departure?: Departure;
}

/** What is looked for is nearly always among the first few. */
const ENTRIES_A_READ = 8;

async function firstEntry(
  ports: Ports,
  { ref }: Table,
  range: Omit<Range, "pk">,
  passes: (entry: Entry) => boolean,
): Promise<Entry | undefined> {
  for await (const { data } of entries(ports, ref, range, ENTRIES_A_READ)) if (passes(data)) return data;
}

const has =
  (type: "joined" | "left", session: string) =>
  (entry: Entry): boolean =>
    eventsOf(entry, type).some((event) => event.session === session);

const endsRoundOf =
  (session: string) =>
  ({ events }: Entry): boolean =>
    events.some((event) =>
      event.type === "voided"
        ? event.wager?.session === session
        : settledBy(event).some((seat) => seat.session === session),
    );

/** `from` is the position in the session's claim. Undefined if it never sat down. */
export function joiningEntry(ports: Ports, table: Table, session: string, from: string): Promise<Entry | undefined> {
  return firstEntry(ports, table, { from }, has("joined", session));
}

/** A session sits down once and leaves once, so bisecting the rounds since it joined finds its last. */
export async function lastRoundSeated(ports: Ports, table: Table, session: string, joined: Entry): Promise<number> {
  const now = table.entry.state;
  if (seatOf(now, session)) return now.round;
  return firstRound(ports, table.ref, [joined.state.round, now.round], ({ state }) => !seatOf(state, session));
}

/** How a session ended. At a shared table the books keep a copy, so that the search of the log stays short. */
export type Departure = EventOf<"left"> & { at?: number; seed?: string };

export async function saveDeparture({ items }: Ports, partner: string, left: Departure): Promise<void> {
  await items.put({ pk: `departure#${partner}#${left.session}`, sk: "departure", data: left });
}

function departureIn(entry: Entry, session: string, shared: boolean): Departure | undefined {
  const left = eventsOf(entry, "left").find((event) => event.session === session);
  return left && { ...left, at: entry.at, seed: shared ? undefined : eventsOf(entry, "revealed").at(-1)?.seed };
}

/** Undefined if the session has not left since position `from`. */
export async function findDeparture(
  ports: Ports,
  ref: TableRef,
  { session, from, shared }: { session: string; from: string; shared: boolean },
): Promise<Departure | undefined> {
  if (shared) {
    // Read first: the books have then saved every departure before their cursor, or all if they have dropped the table.
    const registration = await findRegistration(ports, ref);
    const saved = await readOne<Departure>(ports, `departure#${ref.partner}#${session}`, "departure");
    if (saved || !registration) return saved?.data;
    if (registration.cursor && registration.cursor > from) from = registration.cursor;
  }
  for await (const { data } of entries(ports, ref, { from, descending: true }, shared ? 50 : 10)) {
    const departure = departureIn(data, session, shared);
    if (departure) return departure;
  }
}

/** Formats 1 and 2 keep no time with a departure from a shared table. */
async function timeOfLeaving(ports: Ports, table: Table, session: string, joined: Entry): Promise<number | undefined> {
  const round = await lastRoundSeated(ports, table, session, joined);
  return (await firstEntry(ports, table, during(round), has("left", session)))?.at;
}

/** A seat at a shared table may sit out any number of rounds, so the log is read only as far back as the books lack it. */
async function lastPlay(ports: Ports, table: Table, stay: Stay, times: Times): Promise<string | undefined> {
  const { session, player, from } = stay;
  // A table that has left the register has all its log in the books.
  const registration = table.terms.dealing === "shared" ? await findRegistration(ports, table.ref) : { cursor: from };
  if (registration) {
    const { cursor = from } = registration;
    const someArePosted = cursor > from;
    const unposted = { from: someArePosted ? cursor : from, descending: true };
    const entry = await firstEntry(ports, table, unposted, endsRoundOf(session));
    if (entry || !someArePosted) return entry && toIso(entry.at);
  }
  const [pk] = partitionsOf(table.ref.partner, "rounds", player);
  const range = { pk, from: times.openedAt, to: `${times.closedAt ?? "~"}~`, descending: true } as Range;
  for await (const { data } of readEach<RoundRow>(ports, range, 50)) if (data.session === session) return data.time;
}

/** Undefined if the session never sat down. */
export async function timesOf(ports: Ports, table: Table, stay: Stay): Promise<Times | undefined> {
  const { session, from, departure } = stay;
  if (!departure && has("joined", session)(table.entry)) return { openedAt: toIso(table.entry.at) };
  const joined = await joiningEntry(ports, table, session, from);
  if (!joined) return;
  const leftAt = departure && (departure.at ?? (await timeOfLeaving(ports, table, session, joined)));
  const times = { openedAt: toIso(joined.at), closedAt: leftAt === undefined ? undefined : toIso(leftAt) };
  return { ...times, lastPlayedAt: await lastPlay(ports, table, stay, times) };
}
