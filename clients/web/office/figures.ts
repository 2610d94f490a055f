// Adds up a report's rows, and says how far luck may take a return from its expectation.
import type { DailyRow } from "../../../shared/contract/partner-answers.ts";

export interface Figures {
  name: string;
  rounds: number;
  staked: bigint;
  returned: bigint;
  revenue: bigint;
  expectedRevenue: bigint;
  /** These four are shares of what was staked. */
  actual: number;
  expected: number;
  low: number;
  high: number;
}

/** Of many rounds, a fair game strays further than this about once in 370 times, or less. */
const DEVIATIONS = 3;
/** With fewer, one win of a long shot can pass any such band. */
const ENOUGH_ROUNDS = 100;

export function figuresOf(name: string, rows: DailyRow[]): Figures {
  const sum = (part: "staked" | "returned" | "expectedReturned"): bigint =>
    rows.reduce((total, row) => total + BigInt(row[part]), 0n);
  const [staked, returned, expected] = [sum("staked"), sum("returned"), sum("expectedReturned")];
  // Different days and games have different coups, so their variances add.
  const reach = DEVIATIONS * Math.sqrt(rows.reduce((total, row) => total + Number(row.standardDeviation) ** 2, 0));
  const share = (units: number): number => units / Number(staked);
  return {
    name,
    rounds: rows.reduce((total, row) => total + row.rounds, 0),
    staked,
    returned,
    revenue: staked - returned,
    expectedRevenue: staked - expected,
    actual: share(Number(returned)),
    expected: share(Number(expected)),
    low: share(Math.max(Number(expected) - reach, 0)),
    high: share(Number(expected) + reach),
  };
}

export function figuresBy(rows: DailyRow[], nameOf: (row: DailyRow) => string): Figures[] {
  const groups = new Map<string, DailyRow[]>();
  for (const row of rows) if (!groups.get(nameOf(row))?.push(row)) groups.set(nameOf(row), [row]);
  return [...groups.keys()].sort().map((name) => figuresOf(name, groups.get(name) as DailyRow[]));
}

export function luckOf({ rounds, actual, low, high }: Figures): "within" | "few" | "above" | "below" {
  if (actual >= low && actual <= high) return "within";
  if (rounds < ENOUGH_ROUNDS) return "few";
  return actual > high ? "above" : "below";
}

export const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
