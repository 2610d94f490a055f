// A partner's totals for each quarter of an hour, since every time zone's days begin on one.
// They are added up from the rows, so it does not matter who posted those, or how often.
import { isDeepStrictEqual } from "node:util";
import type { DailyRow } from "../../shared/contract/partner-answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { readEach, readOne } from "../runtime/paging.ts";
import type { PartitionKey, Ports } from "../runtime/ports.ts";
import { readRows, roundsByShard } from "./rows.ts";

export const QUARTER_MS = 15 * 60_000;

interface Quarter {
  /** Of the rows up to `after`. No row can still arrive among them, so they are never read again. */
  settled: Total[];
  /** For each shard of the rows, the key of the last settled one. */
  after: string[];
  /** Of the later rows, which may have gaps, and so are added up afresh each time. */
  pending: Total[];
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
  const settled = new Totals(stored?.data.settled);
  const pending = new Totals();
  const through = toIso(pass.through);
  const known = (shard: number): string => stored?.data.after[shard] ?? sk;
  const shards = roundsByShard(ports, partner, (shard) => ({ from: known(shard), to: toIso(start + QUARTER_MS) }));
  let whole = true;
  const after = await Promise.all(
    shards.map(async (rows, shard) => {
      let last = known(shard);
      for await (const { sk: key, data: row } of rows) {
        if (key === last) continue;
        whole &&= pass.hasTime();
        if (!whole) break;
        if (row.time < through) last = key;
        if (row.status !== "void") (row.time < through ? settled : pending).add(row);
      }
      return last;
    }),
  );
  const data: Quarter = { settled: settled.list(), after, pending: pending.list() };
  if (isDeepStrictEqual(data, stored?.data)) return whole;
  const stamp = (stored?.stamp ?? 0) + 1;
  return (await ports.items.put({ pk: keyOf(partner), sk, data, stamp }, stored?.stamp ?? "absent")) && whole;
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
export async function* quarterTotals(
  ports: Ports,
  partner: string,
  from: number,
  to: number,
): AsyncGenerator<{ start: number; totals: Total[] }> {
  const range = { pk: keyOf(partner), from: toIso(from), to: toIso(to - 1) };
  for await (const { sk, data } of readEach<Quarter>(ports, range, 3000)) {
    yield { start: Date.parse(sk), totals: [...data.settled, ...data.pending] };
  }
}

/** Of some dealt rounds of one game in one currency. The amounts are text, since sums can pass 2^53. */
export type Total = Omit<DailyRow, "day">;

type Amount = "staked" | "returned" | "commission";
/** A total, or the row of one round. */
export type Addend = Pick<Total, "currency" | "game"> & Record<Amount, string | number> & { rounds?: number };

export function add(total: Total | undefined, addend: Addend): Total {
  const sum = (amount: Amount): bigint => BigInt(total?.[amount] ?? 0) + BigInt(addend[amount]);
  return {
    currency: addend.currency,
    game: addend.game,
    rounds: (total?.rounds ?? 0) + (addend.rounds ?? 1),
    staked: String(sum("staked")),
    returned: String(sum("returned")),
    commission: String(sum("commission")),
    grossRevenue: String(sum("staked") - sum("returned")),
  };
}

/** One total for each currency and game. */
export class Totals {
  readonly #byKey = new Map<string, Total>();

  constructor(addends: Addend[] = []) {
    for (const addend of addends) this.add(addend);
  }

  add(addend: Addend): void {
    const key = `${addend.currency} ${addend.game}`;
    this.#byKey.set(key, add(this.#byKey.get(key), addend));
  }

  list(): Total[] {
    return [...this.#byKey.keys()].sort().map((key) => this.#byKey.get(key) as Total);
  }
}
