// What a partner looks things up by, other than its own ids. Each item follows from one log entry, so writing it twice
// changes nothing. The request that made the entry writes it at once, and the books again in case that request died.
import { toIso } from "../../shared/fairness/encoding.ts";
import { type Entry, type EventOf, eventsOf, type TableRef, type Terms } from "../../shared/table/state.ts";
import { readEach, readOne, readUpTo } from "../runtime/paging.ts";
import type { Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { entries } from "../table/log.ts";
import { findRegistration } from "../table/register.ts";

export interface Stay {
  session: string;
  table: string;
}

/** The time at which a session sat down, `#`, and its id. */
export const STAY_KEY = /^[\w:.-]{24}#[^#]+$/;

const byNonce = (partner: string, nonce: string): PartitionKey => `lookup#${partner}#nonce#${nonce}`;
const sharedTables = (partner: string): PartitionKey => `lookup#${partner}#shared`;
const stays = (partner: string, player?: string): PartitionKey =>
  player === undefined ? `lookup#${partner}#sessions` : `lookup#${partner}#player#${player}`;

function itemsOf({ partner, id }: TableRef, terms: Terms, entry: Entry): Item[] {
  const { nonce, status } = entry.state;
  const opened = eventsOf(entry, "opened").length > 0;
  const items: Item[] = [];
  if (opened && nonce) items.push({ pk: byNonce(partner, nonce), sk: "table", data: id });
  if (terms.dealing === "shared" && (opened || status === "closed")) {
    items.push({ pk: sharedTables(partner), sk: id, data: { closed: status === "closed" } });
  }
  for (const { session, player } of eventsOf(entry, "joined")) {
    const stay = { sk: `${toIso(entry.at)}#${session}`, data: { session, table: id } satisfies Stay };
    items.push({ pk: stays(partner), ...stay }, { pk: stays(partner, player), ...stay });
  }
  return items;
}

/** An entry that only plays a round writes nothing. */
export async function indexEntry(
  { items }: Ports,
  { ref, terms, entry }: { ref: TableRef; terms: Terms; entry: Entry },
): Promise<void> {
  await Promise.all(itemsOf(ref, terms, entry).map((item) => items.put(item)));
}

/** The id of the table whose transaction ids start with this nonce. */
export async function tableWithNonce(ports: Ports, partner: string, nonce: string): Promise<string | undefined> {
  return (await readOne<string>(ports, byNonce(partner, nonce), "table"))?.data;
}

/** In order of id. One that has just closed may still be among them. */
export async function* sharedTableIds(ports: Ports, partner: string, from?: string): AsyncGenerator<string> {
  for await (const { sk, data } of readEach<{ closed: boolean }>(ports, { pk: sharedTables(partner), from }, 1000)) {
    if (!data.closed) yield sk;
  }
}

/** Newest first, from the key `to`. */
export function latestStays(
  ports: Ports,
  partner: string,
  { player, to, limit }: { player?: string; to?: string; limit: number },
): Promise<Item<Stay>[]> {
  return readUpTo<Stay>(ports, { pk: stays(partner, player), to, descending: true }, limit);
}

// How a session ended. At a shared table the books keep a copy, so that the search of the log stays short.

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
