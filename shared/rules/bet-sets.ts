// A table's rules on one seat's bets taken together. A game's own limits are for each bet alone.
import { betOf, firstMatch, type Pairs, type Score } from "./bets.ts";
import type { Rule } from "./drawing.ts";
import type { Game } from "./games.ts";
import { endings, scoreSlot } from "./outcomes.ts";
import { betEntries, type Stakes, settleLine } from "./settle.ts";

export interface SetRules {
  /** The most that one seat's round may return, stakes included. */
  maxReturn?: number | undefined;
  /** False where one seat may not bet on both Player and Banker. */
  opposingBets?: false | undefined;
}

interface Result {
  score: Score;
  pairs: Pairs;
}

const derived = new Map<Rule, Result[]>();

/** Every score with the best pairs that it allows. Two cards can be a pair exactly when their total is even. */
function resultsOf(rule: Rule): Result[] {
  const known = derived.get(rule);
  if (known) return known;
  const pairOf = (total: number): Pairs["player"] => (total % 2 === 0 ? "suited" : "none");
  const results = new Map<string, Result>();
  for (let player = 0; player < 10; player++) {
    for (let banker = 0; banker < 10; banker++) {
      const pairs = { player: pairOf(player), banker: pairOf(banker) };
      for (const { score } of endings(rule, player, banker)) {
        results.set(`${scoreSlot(score)} ${pairs.player} ${pairs.banker}`, { score, pairs });
      }
    }
  }
  derived.set(rule, [...results.values()]);
  return [...results.values()];
}

/** The most that any one coup from a full shoe returns on these stakes. Bets that cannot win together do not add up. */
export function bestReturn(game: Game, stakes: Stakes): number {
  const placed = betEntries(stakes).map(([name, stake]) => ({ bet: betOf(name, game), stake }));
  const returnOn = ({ score, pairs }: Result): number =>
    placed.reduce((sum, { bet, stake }) => {
      const line = bet.reads === "score" ? firstMatch(bet.lines, score) : firstMatch(bet.lines, pairs);
      return sum + settleLine(stake, line).returned;
    }, 0);
  return Math.max(...resultsOf(game.rule).map(returnOn));
}

/** The first rule that the stakes break together. A table's terms, its view and a version 2 offer all fit `table`. */
export function faultInSet(
  { game, maxReturn, opposingBets }: SetRules & { game: Game },
  stakes: Stakes,
): { rule: keyof SetRules; detail: string } | undefined {
  if (opposingBets === false && stakes.player && stakes.banker) {
    return { rule: "opposingBets", detail: "This table takes Player or Banker, and not both in one round." };
  }
  if (maxReturn === undefined) return;
  const best = bestReturn(game, stakes);
  if (best > maxReturn) {
    return { rule: "maxReturn", detail: `These bets could return ${best}, and the table's maxReturn is ${maxReturn}.` };
  }
}
