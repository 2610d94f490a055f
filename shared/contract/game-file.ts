import * as z from "zod/mini";
import { present } from "../assert.ts";
import { InputError } from "../input-error.ts";
import { BUILT_IN_GAMES, PUNTO_BANCO } from "../rules/built-in-games.ts";
import { DECK } from "../rules/cards.ts";
import type { GameDefinition } from "../rules/games.ts";
import { exactOdds, type Odds } from "../rules/odds.ts";
import { betEntries } from "../rules/settle.ts";
import { CurrencyCode, perBet, Slug, Stake } from "./fields.ts";
import { Game } from "./game.ts";
import { parseInput } from "./parse.ts";

const GameEntry = z.extend(z.partial(Game), {
  id: Slug,
  name: z.optional(
    z.string().check(z.minLength(1), z.maxLength(60), z.regex(/^\P{Cc}*$/u, "Expected one line of text")),
  ),
  extends: z.optional(z.enum(BUILT_IN_GAMES.map(({ id }) => id))),
  currencyLimits: z.optional(z.record(CurrencyCode, perBet(z.strictObject({ min: Stake, max: Stake })))),
});
// Counted first, since zod would otherwise list the faults of every entry of a huge array.
const GameFile = z.strictObject({ games: z.pipe(z.array(z.any()).check(z.maxLength(50)), z.array(GameEntry)) });
export type GameFile = z.infer<typeof GameFile>;

/** Odds are worked out when games are loaded, so that no function enumerates at a cold start. */
export interface PricedGame {
  definition: GameDefinition;
  odds: Odds["bets"];
}

/** The built-in games and those of a game file, which may also replace a built-in one by its id. */
export function loadGames(file: unknown = { games: [] }, fileName = "The game file"): PricedGame[] {
  const { games } = parseInput(GameFile, file, fileName);
  const definitions = new Map(BUILT_IN_GAMES.map((game) => [game.id, game]));
  games.forEach(({ extends: parent, ...entry }, at) => {
    if (games.findIndex(({ id }) => id === entry.id) < at)
      throw new InputError(`${fileName}: game ${entry.id} is defined twice.`);
    const base = BUILT_IN_GAMES.find(({ id }) => id === (parent ?? entry.id)) ?? PUNTO_BANCO;
    definitions.set(entry.id, { ...base, name: base.id === entry.id ? base.name : entry.id, ...entry });
  });
  return [...definitions.values()].map((definition) => {
    const odds = exactOdds(definition).bets;
    const faults = [...faultsIn(definition, odds)];
    if (faults.length > 0) throw new InputError(`${fileName}: game ${definition.id}: ${faults.join("; ")}.`);
    return { definition, odds };
  });
}

function* faultsIn({ decks, cutCard, limits, currencyLimits }: GameDefinition, odds: Odds["bets"]): Generator<string> {
  if (cutCard >= decks * DECK.length) yield `cutCard ${cutCard} is outside a shoe of ${decks} decks`;
  if (betEntries(limits).length === 0) yield "limits offers no bet";
  const perCurrency = Object.entries(currencyLimits).map(([code, bets]) => [`currencyLimits.${code}`, bets] as const);
  for (const [place, bets] of [["limits", limits] as const, ...perCurrency]) {
    for (const [name, { min, max }] of betEntries(bets)) {
      if (!limits[name]) yield `${place}.${name} is a bet that limits does not offer`;
      if (min > max) yield `${place}.${name} has min ${min} above max ${max}`;
    }
  }
  for (const [name] of betEntries(limits)) {
    const { houseEdge } = present(odds[name], "a bet's odds");
    if (houseEdge < 0)
      yield `the ${name} bet favours the player, with a house edge of ${(houseEdge * 100).toFixed(4)}%`;
  }
}
