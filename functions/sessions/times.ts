// When a session opened, last played and closed. The log has all three, so play writes nothing for them.
import type { RoundRow, Session } from "../../shared/contract/partner-answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { type Entry, eventsOf, seatOf, settledBy } from "../../shared/table/state.ts";
import { partitionsOf } from "../books/stored-rows.ts";
import { readEach } from "../runtime/paging.ts";
import type { Ports, Range } from "../runtime/ports.ts";
import type { Table } from "../table/commit.ts";
import { during, entries } from "../table/log.ts";
import { findRegistration } from "../table/register.ts";
import { firstRound } from "../table/search.ts";
import type { Departure } from "./lookups.ts";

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

/** Formats 1 and 2 keep no time with a departure from a shared table. */
async function timeOfLeaving(ports: Ports, table: Table, session: string, joined: Entry): Promise<number | undefined> {
  const rounds: [number, number] = [joined.state.round, table.entry.state.round];
  const round = await firstRound(ports, table.ref, rounds, ({ state }) => !seatOf(state, session));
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
  const joined = await firstEntry(ports, table, { from }, has("joined", session));
  if (!joined) return;
  const leftAt = departure && (departure.at ?? (await timeOfLeaving(ports, table, session, joined)));
  const times = { openedAt: toIso(joined.at), closedAt: leftAt === undefined ? undefined : toIso(leftAt) };
  return { ...times, lastPlayedAt: await lastPlay(ports, table, stay, times) };
}
