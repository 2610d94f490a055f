// A table's log. An entry's position is `<round>#<shoe>#<entries so far>` of the state before it.

import { entryFrom } from "../../shared/table/format.ts";
import type { Entry, TableRef, TableState } from "../../shared/table/state.ts";
import type { Item, PartitionKey, Ports, Range } from "../runtime/ports.ts";
import { readEach, readUpTo } from "../runtime/store.ts";

export type Logged = Item<Entry>;

export const POSITION = /^\d{10}#\d{10}#\d{12}$/;

/** How long a demo's items outlast the table, which takes no command once one of them could be gone. */
const DEMO_KEPT_SECONDS = 6 * 86_400;

export const pad = (number: number, digits = 10): string => String(number).padStart(digits, "0");
const logOf = ({ partner, id }: TableRef): PartitionKey => `log#${partner}#${id}`;

/** It depends on the last state alone, so all writers compete for one position. */
export function positionAfter(state: TableState | undefined): string {
  return `${pad(state?.round ?? 0)}#${pad(state?.shoe.number ?? 0)}#${pad(state?.seq ?? 0, 12)}`;
}

export const roundAt = (position: string): number => Number.parseInt(position, 10);

export function ttlOf({ expiresAt }: TableState): number | undefined {
  return expiresAt && Math.ceil(expiresAt / 1000) + DEMO_KEPT_SECONDS;
}

/** False if the position is taken, perhaps by this very write, retried after its reply was lost. */
export async function append(
  ports: Ports,
  { ref }: { ref: TableRef },
  before: TableState | undefined,
  entry: Entry,
): Promise<boolean> {
  const item: Logged = {
    pk: logOf(ref),
    sk: positionAfter(before),
    data: entry,
    label: { at: entry.at, type: [...new Set(entry.events.map(({ type }) => type))].join(" ") || "state" },
    ttl: ttlOf(entry.state),
  };
  return ports.items.put(item, "absent");
}

function known(logged: Logged): Logged {
  return { ...logged, data: entryFrom(logged.data) };
}

/** Newest first. */
export async function lastEntries(
  ports: Ports,
  ref: TableRef,
  range: Pick<Range, "from" | "to">,
  limit: number,
): Promise<Logged[]> {
  return (await readUpTo<Entry>(ports, { pk: logOf(ref), ...range, descending: true }, limit)).map(known);
}

export async function lastEntry(ports: Ports, ref: TableRef, to?: string): Promise<Entry | undefined> {
  return (await lastEntries(ports, ref, { to }, 1))[0]?.data;
}

export async function* entries(
  ports: Ports,
  ref: TableRef,
  range: Omit<Range, "pk">,
  page?: number,
): AsyncGenerator<Logged> {
  for await (const logged of readEach<Entry>(ports, { pk: logOf(ref), ...range }, page)) yield known(logged);
}

/** The positions of the entries written while a round was open. The last of them ended it. */
export function during(round: number): { from: string; to: string } {
  return { from: pad(round), to: `${pad(round)}~` };
}

export async function entriesFrom(ports: Ports, ref: TableRef, from: string, limit: number): Promise<Logged[]> {
  return (await readUpTo<Entry>(ports, { pk: logOf(ref), from }, limit)).map(known);
}
