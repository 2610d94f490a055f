import { isDeepStrictEqual } from "node:util";
import { QUARTER_MS, toIso } from "../../shared/calendar.ts";
import type { PartitionKey, Ports } from "../runtime/ports.ts";
import { readEach, readOne, replace } from "../runtime/store.ts";
import { isCurrent } from "./progress.ts";
import { coupsIn, partitionsOf, readRows } from "./stored-rows.ts";
import { type StoredSums, Sums } from "./sums.ts";

interface Quarter {
  /** Of the rows up to `after`. No row can still arrive among them, so they are never read again. */
  settled: StoredSums;
  /** For each shard of the rows, the key of the last settled one. */
  after: string[];
  /** Of the later rows, which may have gaps, and so are added up afresh each time. */
  pending: StoredSums;
}

interface Pass {
  /** Every row dated before this is there. */
  through: number;
  hasTime(): boolean;
}

const keyOf = (partner: string): PartitionKey => `totals#${partner}`;

export function quarterOf(time: number): number {
  return Math.floor(time / QUARTER_MS) * QUARTER_MS;
}

/** False if it ran out of time, or another tally got there first. */
async function addUpQuarter(ports: Ports, partner: string, start: number, pass: Pass): Promise<boolean> {
  const sk = toIso(start);
  const stored = await readOne<Quarter>(ports, keyOf(partner), sk);
  const before = stored && isCurrent(stored) ? stored.data : undefined;
  const [settled, pending] = [new Sums(), new Sums()];
  if (before) settled.addStored(before.settled);
  const through = toIso(pass.through);
  let whole = true;
  const after = await Promise.all(
    partitionsOf(partner, "rounds").map(async (pk, shard) => {
      let last = before?.after[shard] ?? sk;
      for await (const coup of coupsIn(ports, partner, { pk, from: last, to: toIso(start + QUARTER_MS) })) {
        if (coup.key === last) continue;
        whole &&= pass.hasTime();
        if (!whole) break;
        if (coup.time < through) last = coup.key;
        (coup.time < through ? settled : pending).addCoup(coup);
      }
      return last;
    }),
  );
  const data: Quarter = { settled: settled.stored(), after, pending: pending.stored() };
  if (isDeepStrictEqual(data, before)) return whole;
  return (await replace(ports, stored, { pk: keyOf(partner), sk, data })) !== undefined && whole;
}

/** Adds up each quarter that has a row since `from`. Returns the time before which every round is now settled. */
export async function addUp(
  ports: Ports,
  partner: string,
  { from, ...pass }: Pass & { from: number },
): Promise<number> {
  for (let at = from; ; ) {
    const [next] = await readRows(ports, partner, "rounds", { from: toIso(at), limit: 1 });
    if (!next) return pass.through;
    const start = quarterOf(Date.parse(next.row.time));
    if (!(await addUpQuarter(ports, partner, start, pass))) return Math.min(at, pass.through);
    at = start + QUARTER_MS;
  }
}

/** The totals of the quarters that start at `from` or later, and before `to`. */
export async function* quarterSums(
  ports: Ports,
  partner: string,
  from: number,
  to: number,
): AsyncGenerator<{ time: number; sums: StoredSums[] }> {
  const range = { pk: keyOf(partner), from: toIso(from), to: toIso(to - 1) };
  for await (const item of readEach<Quarter>(ports, range, 3000)) {
    if (isCurrent(item)) yield { time: Date.parse(item.sk), sums: [item.data.settled, item.data.pending] };
  }
}
