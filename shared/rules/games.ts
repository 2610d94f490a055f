import type { PerBet } from "./bets.ts";
import { BET_NAMES, type BetName, type PayTerms } from "./bets.ts";
import type { Rule } from "./drawing.ts";
import { betEntries, mapBets, type Stakes } from "./settle.ts";

/** In minor units. */
export interface Limit {
  min: number;
  max: number;
  /** The shoe's last coup on which the bet is open. Counting pays only late in a shoe. */
  lastCoup?: number | undefined;
}
export type Limits = PerBet<Limit>;

/** A game as one table plays it, and as signed records state it. */
export interface Game extends PayTerms {
  id: string;
  rule: Rule;
  decks: number;
  cutCard: number;
  /** At a shared table. */
  seats: number;
  bettingSeconds: number;
  minRoundSeconds: number;
  /** The bets on offer. */
  limits: Limits;
}

/** A game as ops define it, for every currency. */
export interface GameDefinition extends Game {
  name: string;
  currencyLimits: Record<string, PerBet<Pick<Limit, "min" | "max">>>;
}

/** The game with the limits that it sets for one currency in place of its own. */
export function gameIn({ name: _, currencyLimits, ...game }: GameDefinition, currency: string): Game {
  return { ...game, limits: mapBets(game.limits, (limit, bet) => ({ ...limit, ...currencyLimits[currency]?.[bet] })) };
}

export function openBets({ limits }: Game, coup: number): BetName[] {
  return BET_NAMES.filter((name) => limits[name] && coup <= (limits[name].lastCoup ?? coup));
}

/** The first bet that the game does not take on this coup, or not at that stake. */
export function faultInStakes(
  game: Game,
  coup: number,
  stakes: Stakes,
): { bet: BetName; closed: boolean; detail: string } | undefined {
  for (const [bet, stake] of betEntries(stakes)) {
    const limit = game.limits[bet];
    if (!limit) return { bet, closed: true, detail: `${game.id} does not offer ${bet}.` };
    if (coup > (limit.lastCoup ?? coup))
      return { bet, closed: true, detail: `${bet} closes after coup ${limit.lastCoup} of a shoe.` };
    if (stake < limit.min || stake > limit.max)
      return { bet, closed: false, detail: `${bet} takes ${limit.min} to ${limit.max}, not ${stake}.` };
  }
}
