import { present } from "../assert.ts";
import { type Card, handTotal } from "./cards.ts";
import { type Hands, isNatural, type Rule, type Side, turnOrder } from "./drawing.ts";

export const STEP_CODES = ["burn", "card", "total", "natural", "draws", "stands", "wins", "tie"] as const;

/** One beat of the deal. Frontends animate or translate by `code`; `text` is the call in English. */
export interface Step {
  code: (typeof STEP_CODES)[number];
  hand?: Side | undefined;
  card?: Card | undefined;
  total?: number | undefined;
  text: string;
}

const SIDES: readonly Side[] = ["player", "banker"];
const NAMES: Record<Side, string> = { player: "Player", banker: "Banker" };

/** Saved rounds are checked against these words, so they never change. */
export function stepsOf(rule: Rule, coup: Hands, burned: readonly Card[]): Step[] {
  const opening = (hand: Side): number => handTotal(coup[hand].cards.slice(0, 2));
  const deal = (hand: Side, index: number): Step => {
    const card = present(coup[hand].cards[index], "a dealt card");
    return { code: "card", hand, card, text: `${card} to ${NAMES[hand]}` };
  };
  const announce = (hand: Side, total: number): Step => ({
    code: "total",
    hand,
    total,
    text: `${NAMES[hand]} has ${total}`,
  });
  const decide = (hand: Side): Step[] =>
    coup[hand].cards.length === 3
      ? [{ code: "draws", hand, text: `${NAMES[hand]} draws` }, deal(hand, 2), announce(hand, coup[hand].total)]
      : [{ code: "stands", hand, total: opening(hand), text: `${NAMES[hand]} stands on ${opening(hand)}` }];

  const naturals = SIDES.filter((hand) => isNatural(2, opening(hand))).map(
    (hand): Step => ({
      code: "natural",
      hand,
      total: opening(hand),
      text: `${NAMES[hand]} has a natural ${opening(hand)}`,
    }),
  );
  return [
    ...burned.map((card): Step => ({ code: "burn", card, text: `${card} is burned` })),
    ...[0, 1].flatMap((index) => SIDES.map((hand) => deal(hand, index))),
    ...SIDES.map((hand) => announce(hand, opening(hand))),
    ...(naturals.length > 0 ? naturals : turnOrder(rule, opening("player"), opening("banker")).flatMap(decide)),
    verdict(coup),
  ];
}

function verdict({ winner, player, banker }: Hands): Step {
  if (winner === "tie") return { code: "tie", total: player.total, text: "Égalité" };
  const [high, low] = winner === "player" ? [player, banker] : [banker, player];
  return {
    code: "wins",
    hand: winner,
    total: high.total,
    text: `${NAMES[winner]} wins, ${high.total} to ${low.total}`,
  };
}
