// The money worker reads every table's last entry each minute. One note of what it saw spares the books a read and a
// write for each table that has nothing new. Without a note they read them all, so they never depend on that worker.
import { isFinished, type TableState } from "../../shared/table/state.ts";
import type { Item, Key, Ports } from "../runtime/ports.ts";
import { readOne } from "../runtime/store.ts";
import { positionAfter } from "../table/log.ts";
import { type Registration, refOf } from "../table/register.ts";
import { IN_FLIGHT_MS } from "./progress.ts";

/** Of one partner's tables in one shard of the register. */
interface IdleNote {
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
