export { bestReturn, faultInSet, type SetRules } from "./bet-sets.ts";
export { BET_NAMES, type Bet, type BetName, betOf, type PayTerms, type PerBet, rulesText } from "./bets.ts";
export { BUILT_IN_GAMES } from "./built-in-games.ts";
export { type Step, stepsOf } from "./calls.ts";
export { type Card, cardsLeft, cardValue, DECK, fullShoe, handTotal, type Remaining } from "./cards.ts";
export { type Coup, type Hand, playCoup, type Rule, type Side, type Winner } from "./drawing.ts";
export { faultInStakes, type Game, type GameDefinition, gameIn, type Limit, type Limits, openBets } from "./games.ts";
export { type Currency, formatAmount, formatMoney, parseAmount } from "./money.ts";
export { type BetOdds, exactOdds, type Odds } from "./odds.ts";
export { parseCards } from "./parse-cards.ts";
export { RESULT_LETTERS, type Roads, roadsOf } from "./roads.ts";
export { type StakeRange, scaleLimits } from "./scaled-limits.ts";
export {
  betEntries,
  mapBets,
  type SettledBet,
  type Settlement,
  type Stakes,
  settle,
  stakesOf,
  totalOf,
  totalStake,
} from "./settle.ts";
