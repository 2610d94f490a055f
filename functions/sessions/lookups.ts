// What a partner looks things up by, other than its own ids. Each item follows from one log entry, so writing it twice
// changes nothing. The request that made the entry writes it at once, and the books again in case that request died.
import { toIso } from "../../shared/calendar.ts";
import { type Entry, eventsOf, type TableRef, type Terms } from "../../shared/table/state.ts";
import type { Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { readEach, readOne, readUpTo } from "../runtime/store.ts";

export interface ListedSession {
  session: string;
  table: string;
}

/** The time at which a session sat down, `#`, and its id. */
export const SESSION_KEY = /^[\w:.-]{24}#[^#]+$/;

const byNonce = (partner: string, nonce: string): PartitionKey => `lookup#${partner}#nonce#${nonce}`;
const sharedTables = (partner: string): PartitionKey => `lookup#${partner}#shared`;
const sessions = (partner: string, player?: string): PartitionKey =>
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
    const listed = { sk: `${toIso(entry.at)}#${session}`, data: { session, table: id } satisfies ListedSession };
    items.push({ pk: sessions(partner), ...listed }, { pk: sessions(partner, player), ...listed });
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
export function latestSessions(
  ports: Ports,
  partner: string,
  { player, to, limit }: { player?: string; to?: string; limit: number },
): Promise<Item<ListedSession>[]> {
  return readUpTo<ListedSession>(ports, { pk: sessions(partner, player), to, descending: true }, limit);
}
