import { formatAmount, formatMoney } from "../../../shared/rules/money.ts";
import { betEntries, totalStake } from "../../../shared/rules/settle.ts";
import type { Checked, Round, TableView, UnansweredBet } from "../../sdk/index.ts";
import { describeHands } from "../draw-text.ts";
import { columns, percent } from "../output.ts";

export const COMMANDS = `banker 25       bet; several at once as "b 25, t 25, player pair 5"
again           repeat the last bets
limits          the open bets, with their limits and house edges
roads           the scoreboards
seed TEXT       put your own words into each client seed
reveal          end the shoe and check its seed (private tables)
resume          finish a bet that got no answer
save FILE       save the shoe's transcript, for fairshoe verify
help, quit`;

export function describeTable({ game, dealing, round, balance, currency, limits }: TableView): string {
  const least = limits.banker ? ` The least bet on banker is ${formatAmount(limits.banker.min, currency)}.` : "";
  const money = balance === undefined ? "" : ` Balance ${formatMoney(balance, currency)}.`;
  return `${game.id}, ${dealing} table, round ${round}.${money}${least}`;
}

export function describeLimits({ game, limits, openBets, currency }: TableView): string {
  const rows = betEntries(limits)
    .filter(([name]) => openBets.includes(name))
    .map(([name, { min, max }]) => [
      name,
      formatAmount(min, currency),
      formatAmount(max, currency),
      percent(game.bets[name]?.houseEdge ?? 0),
    ]);
  return columns([["Bet", "Least", "Most", "House edge"], ...rows]);
}

export function describeRound(round: Checked<Round>): string {
  const { verdict, balance, currency, burned } = round;
  const money = (units: number): string => formatAmount(units, currency);
  return [
    burned.length > 0 && `Shoe ${round.shoe} begins. Burned: ${burned.join(" ")}`,
    `${describeHands(round)}  ${round.winner === "tie" ? `Tie, ${round.player.total} to ${round.banker.total}` : round.steps.at(-1)?.text}`,
    ...betEntries(round.bets).map(
      ([name, { stake, returned, commission }]) =>
        `  ${name} ${money(stake)} returns ${money(returned)}${commission ? `, after ${money(commission)} commission` : ""}`,
    ),
    `Round ${round.round} is ${verdict.level}.${balance === undefined ? "" : ` Balance ${formatMoney(balance, currency)}.`}`,
    ...verdict.findings.filter(({ code }) => code === "device-away" || code === "own-words").map(({ text }) => text),
    round.seed && `The shoe has ended, and its seed checks out: ${round.seed}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeUnanswered(
  { round, bets, code, wouldHaveReturned = 0 }: UnansweredBet,
  { currency }: TableView,
): string {
  const money = (units: number): string => formatAmount(units, currency);
  return `Your bet of ${money(totalStake(bets))} on round ${round} was not dealt (${code}). It would have returned ${money(wouldHaveReturned)}.`;
}
