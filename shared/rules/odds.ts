import { InputError } from "../input-error.ts";
import type { PerBet } from "./bets.ts";
import { betOf, firstMatch, type PayLine } from "./bets.ts";
import { cardsLeft, countsOf, fullShoe, type Remaining } from "./cards.ts";
import type { Winner } from "./drawing.ts";
import type { Game } from "./games.ts";
import { ALL_PAIRS, countPairs, countScores, outcomesOf } from "./outcomes.ts";
import { mapBets } from "./settle.ts";

/** Per unit staked, before winnings are rounded down. */
export interface BetOdds {
  /** Of a win. */
  probability: number;
  pushProbability: number;
  houseEdge: number;
  standardDeviation: number;
}

export interface Odds {
  /** Ordered six-card sequences that end each way. */
  sequences: Record<Winner, number>;
  bets: PerBet<BetOdds>;
}

/** How often each score and each way to pair came up, by slot: counted exactly, or tallied in a simulation. */
export type Frequencies = Record<"score" | "pairs", Float64Array>;

/** A bet's net win per unit staked, by slot. */
interface Payoffs {
  reads: keyof Frequencies;
  net: Float64Array;
}

const compiled = new WeakMap<Game, PerBet<Payoffs>>();

function netWins<Facts>(lines: PayLine<Facts>[], slots: readonly (Facts | undefined)[]): Float64Array {
  return Float64Array.from(slots, (facts) => {
    const line = facts && firstMatch(lines, facts);
    return line ? line.pays * (1 - (line.commissionBps ?? 0) / 10_000) : -1;
  });
}

function compile(game: Game): PerBet<Payoffs> {
  const payoffs = mapBets(game.limits, (_, name): Payoffs => {
    const bet = betOf(name, game);
    const net =
      bet.reads === "score" ? netWins(bet.lines, outcomesOf(game.rule).scores) : netWins(bet.lines, ALL_PAIRS);
    return { reads: bet.reads, net };
  });
  compiled.set(game, payoffs);
  return payoffs;
}

export function betOdds(game: Game, frequencies: Frequencies): Odds["bets"] {
  return mapBets(compiled.get(game) ?? compile(game), ({ reads, net }) => {
    const counts = frequencies[reads];
    let [total, wins, pushes, sum, squares] = [0, 0, 0, 0, 0];
    for (let slot = 0; slot < net.length; slot++) {
      const count = counts[slot] as number;
      const won = net[slot] as number;
      total += count;
      if (won > 0) wins += count;
      else if (won === 0) pushes += count;
      sum += count * won;
      squares += count * won * won;
    }
    const mean = sum / total;
    return {
      probability: wins / total,
      pushProbability: pushes / total,
      houseEdge: -mean,
      standardDeviation: Math.sqrt(Math.max(0, squares / total - mean * mean)),
    };
  });
}

/** The exact odds of the next coup from `remaining`, for every bet that the game offers. */
export function exactOdds(game: Game, remaining: Remaining = fullShoe(game.decks)): Odds {
  // With nine decks the counts would pass 2^53, and no longer be exact.
  if (!/^[0-8]{52}$/.test(remaining)) throw new InputError("The remaining cards must be 52 digits from 0 to 8.");
  if (cardsLeft(remaining) < 6) throw new InputError("A coup can need 6 cards, and fewer remain.");
  const counts = countsOf(remaining);
  const score = countScores(game.rule, counts);
  const sequences = { player: 0, banker: 0, tie: 0 };
  outcomesOf(game.rule).scores.forEach((reached, slot) => {
    sequences[(reached as NonNullable<typeof reached>).winner] += score[slot] as number;
  });
  return { sequences, bets: betOdds(game, { score, pairs: countPairs(counts) }) };
}
