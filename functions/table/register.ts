// Two lists of tables, so that nothing needs a scan: the catalog of all, and the register of those that the
// workers still follow.
import { hash } from "node:crypto";
import { REGISTER_SHARDS } from "../../shared/contract/storage.ts";
import type { TableRef } from "../../shared/table/state.ts";
import type { Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { readEach, readOne } from "../runtime/store.ts";

export interface Registration extends TableRef {
  /** The first log position that is not yet posted to the books. Moving it back does no harm. */
  cursor?: string;
  /** Every entry dated before this is posted. */
  through?: number;
}

/** A shard's number, `#`, and the table's sort key. */
export const LIST_POSITION = /^\d\d#[\w#.:@-]+$/;

const sortKey = ({ partner, id }: TableRef): string => `${partner}#${id}`;
const shardName = (shard: number): string => String(shard).padStart(2, "0");

const endOf = (ref: TableRef): PartitionKey => `swept#table#${sortKey(ref)}`;

/** From the key alone, so that it works for an item that this release cannot read. */
export function refOf({ sk }: Item): TableRef {
  const [partner, id] = sk.split("#") as [string, string];
  return { partner, id };
}

export function shardOf(ref: TableRef, shards = REGISTER_SHARDS): string {
  return shardName(Number.parseInt(hash("sha256", sortKey(ref)).slice(0, 4), 16) % shards);
}

export async function addToCatalog({ items }: Ports, ref: TableRef, ttl?: number): Promise<void> {
  await items.put({ pk: `catalog#${shardOf(ref)}`, sk: sortKey(ref), data: ref, ttl });
}

/**
 * Only for a table that has just been found not to exist. The stamp is the time, so a worker that read an earlier
 * registration neither drops nor overwrites this one.
 */
export async function register({ items, now }: Ports, ref: TableRef): Promise<void> {
  await items.put({ pk: `register#${shardOf(ref)}`, sk: sortKey(ref), data: ref, stamp: now() });
}

/** Does nothing if the registration has changed since it was read. */
export async function advance(
  { items, now }: Ports,
  read: Item<Registration>,
  to: Pick<Registration, "cursor" | "through">,
  stamp = now(),
): Promise<void> {
  await items.put({ pk: read.pk, sk: read.sk, data: { ...read.data, ...to }, stamp }, read.stamp);
}

/** Drops a finished table from the register, and keeps where its log ended for the audit. */
export async function retire({ items }: Ports, read: Item<Registration>, end: string): Promise<void> {
  await items.put({ pk: endOf(refOf(read)), sk: "end", data: end });
  await items.remove(read, read.stamp as number);
}

/** Where the log of a retired table ended. Format 1 has no such note. */
export async function retiredAt(ports: Ports, ref: TableRef): Promise<string | undefined> {
  return (await readOne<string>(ports, endOf(ref), "end"))?.data;
}

export async function findRegistration(ports: Ports, ref: TableRef): Promise<Registration | undefined> {
  return (await readOne<Registration>(ports, `register#${shardOf(ref)}`, sortKey(ref)))?.data;
}

/** One shard, or one partner's tables in it, or those of them with ids from `first` to `last`. */
export async function registeredIn(
  ports: Ports,
  shard: number,
  { partner, first = "", last = "~" }: { partner?: string; first?: string; last?: string } = {},
): Promise<Item<Registration>[]> {
  const pk = `register#${shardName(shard)}` as const;
  const range = { pk, from: partner && `${partner}#${first}`, to: partner && `${partner}#${last}` };
  const all: Item<Registration>[] = [];
  for await (const item of readEach<Registration>(ports, range, 5000)) all.push(item);
  return all;
}

/** Walks a whole list, or one partner's part of it, from a `position` that an earlier walk gave. */
export async function* listed(
  ports: Ports,
  list: "catalog" | "register",
  partner: string | undefined,
  position = "00#",
): AsyncGenerator<{ ref: TableRef; position: string }> {
  const first = Number(position.slice(0, 2));
  for (let shard = first; shard < REGISTER_SHARDS; shard++) {
    const from = (shard === first && position.slice(3)) || (partner && `${partner}#`);
    const range = { pk: `${list}#${shardName(shard)}`, from, to: partner && `${partner}#~` } as const;
    for await (const item of readEach(ports, range)) {
      yield { ref: refOf(item), position: `${shardName(shard)}#${item.sk}` };
    }
  }
}
