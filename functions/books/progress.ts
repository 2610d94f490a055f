// How far each partner's books have come.
import { REQUEST_TIMEOUT_SECONDS } from "../../shared/contract/settings.ts";
import { REGISTER_SHARDS } from "../../shared/contract/storage.ts";
import { isFinished, type TableState } from "../../shared/table/state.ts";
import { readOne, readUpTo } from "../runtime/paging.ts";
import type { Item, Key, PartitionKey, Ports } from "../runtime/ports.ts";
import { positionAfter } from "../table/log.ts";
import { type Registration, refOf } from "../table/register.ts";

/** An entry is dated before it is written, by less than a request can last. Twice that allows for clocks. */
export const IN_FLIGHT_MS = 2 * REQUEST_TIMEOUT_SECONDS * 1000;

export interface Progress {
  /** Every entry dated before this has its rows. */
  through: number;
  /** Every round dated before this is in its quarter hour's totals. It is `through`, unless there is a backlog. */
  totalled: number;
  /** The store that this was saved in. */
  home?: string;
}

/** A backup is not of one instant, so it may hold a progress that is newer than its totals. */
const BACKUP_SKEW_MS = 3_600_000;

const keyOf = (partner: string): PartitionKey => `swept#partner#${partner}`;

/** The totals of formats 1 and 2 lack the bets and their odds. They count for nothing, so the tallies start again. */
export const isCurrent = ({ format = 3 }: Item): boolean => format >= 3;

export async function loadProgress(ports: Ports, partner: string): Promise<Item<Progress> | undefined> {
  const stored = await readOne<Progress>(ports, keyOf(partner), "progress");
  if (!stored) return undefined;
  const { totalled, home } = stored.data;
  const trusted = !isCurrent(stored) ? 0 : home === ports.storeId ? totalled : Math.max(0, totalled - BACKUP_SKEW_MS);
  return { ...stored, data: { ...stored.data, totalled: trusted } };
}

/** Does nothing if another tally has saved its own since `read`. */
export async function saveProgress(
  ports: Ports,
  partner: string,
  read: Item | undefined,
  progress: Progress,
): Promise<void> {
  const stamp = (read?.stamp ?? 0) + 1;
  const data = { ...progress, home: ports.storeId };
  await ports.items.put({ pk: keyOf(partner), sk: "progress", data, stamp }, read?.stamp ?? "absent");
}

/** Format 1 has one mark for each shard of the register, which holds for all partners. */
async function sweptInFormat1(ports: Ports): Promise<number> {
  const marks = await readUpTo<number>(ports, { pk: "swept#shards" }, REGISTER_SHARDS);
  return marks.length < REGISTER_SHARDS ? 0 : Math.min(...marks.map(({ data }) => data));
}

/** Read this before the books that it speaks of. */
export async function progressOf(ports: Ports, partner: string): Promise<Progress> {
  const own = (await loadProgress(ports, partner))?.data;
  return own?.through ? own : { through: await sweptInFormat1(ports), totalled: 0 };
}

// The money worker reads every table's last entry each minute. One note of what it saw spares the books a read and a
// write for each table that has nothing new. Without a note they read them all, so they never depend on that worker.

/** Of one partner's tables in one shard of the register. */
export interface IdleNote {
  /** When the worker began. Any table that is not `busy` then had all of its log posted, or had no log yet. */
  at: number;
  busy: string[];
}

type Place = { partner: string; shard: number };

/** Keeps the note far below an item's 400 KB. */
const MAX_BUSY = 3000;

const noteKey = ({ partner, shard }: Place): Key => ({ pk: `swept#idle#${partner}`, sk: String(shard) });

/** `looked` has every registration that was listed after `at`, with its table's state if that was read. */
export async function noteIdleTables(
  ports: Ports,
  place: Place,
  at: number,
  looked: { item: Item<Registration>; state?: TableState }[],
): Promise<void> {
  const busy = looked
    .filter(({ item, state }) => !state || isFinished(state) || item.data.cursor !== positionAfter(state))
    .map(({ item }) => refOf(item).id);
  if (busy.length === looked.length || busy.length > MAX_BUSY) return;
  await ports.items.put({ ...noteKey(place), data: { at, busy } satisfies IdleNote });
}

/** Gives, for a table's id, the time before which the note shows all its entries to be posted. */
export async function idleThrough(ports: Ports, place: Place, since = 0): Promise<(table: string) => number> {
  const { pk, sk } = noteKey(place);
  const note = (await readOne<IdleNote>(ports, pk, sk))?.data;
  if (!note || note.at < since) return () => 0;
  const busy = new Set(note.busy);
  return (table) => (busy.has(table) ? 0 : note.at - IN_FLIGHT_MS);
}
