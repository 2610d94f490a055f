// The tables of docs/games.md, from the built-in games.
import { isDeepStrictEqual } from "node:util";

/** @type {(head: string[], rows: unknown[][]) => string} */
export const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
const percent = (fraction) => `${(fraction * 100).toFixed(4)}%`;
const dollars = (cents) => `$${(cents / 100).toLocaleString("en-US")}`;

const betTable = (rows) =>
  table(["Bet", "Pay table", "Wins", "House edge", "Std dev", "Limits"], rows.map(Object.values));

/** A game's section has rows only for the bets that pay or win otherwise than in `base`, and names the rest. */
function differences({ name, rows }, base) {
  const asInBase = (row) => base.rows.some((known) => isDeepStrictEqual({ ...known, limits: row.limits }, row));
  const own = rows.filter((row) => !asInBase(row));
  const shared = rows.filter(asInBase);
  const ranges = [...new Set(shared.map((row) => row.limits))].map((limits) => {
    const bets = shared.filter((row) => row.limits === limits).map((row) => row.bet);
    return `${bets.join(", ")} (${limits})`;
  });
  return [
    `### ${name}`,
    own.length > 0 && betTable(own),
    shared.length > 0 && `These pay and win as in ${base.name}: ${ranges.join("; ")}.`,
  ].filter(Boolean);
}

/** @type {(rules: typeof import("../shared/rules/index.ts")) => string} */
export function gameTables({ BUILT_IN_GAMES, betEntries, betOf, exactOdds, rulesText }) {
  const overview = table(
    ["Game", "Drawing rule", "Decks", "Cut card", "Seats", "Betting time", "Bets"],
    BUILT_IN_GAMES.map(({ id, rule, decks, cutCard, seats, bettingSeconds, limits }) => [
      `\`${id}\``,
      rule,
      decks,
      cutCard,
      seats,
      `${bettingSeconds} s`,
      Object.keys(limits).length,
    ]),
  );
  const [first, ...others] = BUILT_IN_GAMES.map((game) => {
    const { bets } = exactOdds(game);
    const rows = betEntries(game.limits).map(([name, { min, max, lastCoup }]) => ({
      bet: `\`${name}\``,
      pays: rulesText(betOf(name, game)).join("<br>"),
      wins: percent(bets[name].probability),
      edge: percent(bets[name].houseEdge),
      deviation: bets[name].standardDeviation.toFixed(2),
      limits: `${dollars(min)} to ${dollars(max)}${lastCoup ? `, until coup ${lastCoup}` : ""}`,
    }));
    return { name: game.name, rows };
  });
  const games = [`### ${first.name}`, betTable(first.rows), ...others.flatMap((game) => differences(game, first))];
  return [overview, ...games].join("\n\n");
}
