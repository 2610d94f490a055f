import { NeedsUpgrade } from "../input-error.ts";
import type { PerBet } from "./bets.ts";
import { BET_NAMES, type BetName, betOf, type PayLine, type PayTerms, payLineFor } from "./bets.ts";
import type { Coup } from "./drawing.ts";

/** Stakes in the currency's minor unit. */
export type Stakes = PerBet<number>;

export interface SettledBet {
  stake: number;
  /** Includes the stake. */
  returned: number;
  commission: number;
}
export type Settlement = PerBet<SettledBet>;

const BPS = 10_000n;

/** An unknown bet must never be passed over, since its stake would vanish. */
export function requireKnownBets(bets: object): void {
  const unknown = Object.keys(bets).find((name) => !(BET_NAMES as readonly string[]).includes(name));
  if (unknown !== undefined) throw new NeedsUpgrade(`There is a bet called ${JSON.stringify(unknown.slice(0, 40))}`);
}

/** Each bet with its value, always in one order, so that equal bets sign to equal bytes. */
export function betEntries<T>(bets: PerBet<T>): [BetName, T][] {
  requireKnownBets(bets);
  return BET_NAMES.filter((name) => bets[name] !== undefined).map((name) => [name, bets[name] as T]);
}

export function mapBets<From, To>(bets: PerBet<From>, change: (value: From, name: BetName) => To): PerBet<To> {
  return Object.fromEntries(betEntries(bets).map(([name, value]) => [name, change(value, name)]));
}

export function totalStake(stakes: Stakes): number {
  return Object.values(stakes).reduce<number>((sum, stake = 0) => sum + stake, 0);
}

export function totalOf(settlement: Settlement, part: keyof SettledBet): number {
  return Object.values(settlement).reduce((sum, bet) => sum + (bet?.[part] ?? 0), 0);
}

export function stakesOf(settlement: Settlement): Stakes {
  return mapBets(settlement, ({ stake }) => stake);
}

/** Winnings round down to a whole unit. BigInt keeps the products exact at the largest stakes. */
export function settleLine(stake: number, line: PayLine<never> | undefined): SettledBet {
  if (!line) return { stake, returned: 0, commission: 0 };
  const scaled = BigInt(stake) * BigInt(Math.round(line.pays * Number(BPS)));
  const gross = scaled / BPS;
  const net = (scaled * (BPS - BigInt(line.commissionBps ?? 0))) / (BPS * BPS);
  return { stake, returned: stake + Number(net), commission: Number(gross - net) };
}

export function settle(terms: PayTerms, stakes: Stakes, coup: Coup): Settlement {
  return mapBets(stakes, (stake, name) => settleLine(stake, payLineFor(betOf(name, terms), coup)));
}
