import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { BET_NAMES, betOf, pairsOf, rulesText } from "../../shared/rules/bets.ts";
import { BUILT_IN_GAMES, PUNTO_BANCO } from "../../shared/rules/built-in-games.ts";
import { DECK } from "../../shared/rules/cards.ts";
import { playCoup } from "../../shared/rules/drawing.ts";
import { faultInStakes, gameIn, openBets } from "../../shared/rules/games.ts";
import { formatAmount, formatMoney, MAX_BETTING_BALANCE, MAX_STAKE, parseAmount } from "../../shared/rules/money.ts";
import { settle, stakesOf, totalOf, totalStake } from "../../shared/rules/settle.ts";
import { coupOf } from "../support/coups.js";

const gameOf = (id) => BUILT_IN_GAMES.find((game) => game.id === id);
const onEveryBet = (stake) => Object.fromEntries(BET_NAMES.map((name) => [name, stake]));

describe("settlement", () => {
  it.each([
    ["9C 2D KH 3S", { player: 200, small: 250, playerMargin: 200 }],
    ["2C 9D 3H KS", { banker: 195, small: 250, bankerMargin: 200 }],
    ["8C 8D KH QS", { player: 100, banker: 100, tie: 900, small: 250, playerMargin: 100, bankerMargin: 100 }],
    ["2C KD 2H 7S 3C", { player: 100, banker: 100, tie: 900, playerPair: 1200, eitherPair: 600, big: 154 }],
    ["3C KD 3C 7S", { banker: 195, playerPair: 1200, eitherPair: 600, suitedPair: 2600, small: 250 }],
    ["7C 3D KH 3S", { player: 200, bankerPair: 1200, eitherPair: 600, small: 250 }],
    ["7C 3D KH 3D", { player: 200, bankerPair: 1200, eitherPair: 600, suitedPair: 2600, small: 250 }],
    ["KC 6D TC QS 5H", { banker: 195, big: 154, bankerSix: 1300 }],
    ["KC 2D QH JS 5H 4C", { banker: 195, big: 154, bankerSix: 2100 }],
    ["6C 2D KH JS 5H", { banker: 195, big: 154, bankerSeven: 4100 }],
    ["2C KD 3H 7S 3C", { player: 200, big: 154, playerEight: 2600 }],
    ["KC JD QH TS 8C 8D", { player: 100, banker: 100, tie: 900, big: 154 }],
    ["8C 7D KH QS", { player: 200, small: 250, playerMargin: 200 }],
  ])("returns, for 100 on every bet, only these on %s", (cards, expected) => {
    const settled = Object.entries(settle(PUNTO_BANCO, onEveryBet(100), coupOf(cards)));
    const paid = settled.filter(([, { returned }]) => returned > 0).map(([name, { returned }]) => [name, returned]);
    expect(Object.fromEntries(paid)).toEqual(expected);
  });

  it("pays a margin by its size", () => {
    const returned = (bet, cards) => settle(PUNTO_BANCO, { [bet]: 1 }, coupOf(cards))[bet].returned;
    const ranks = [..."3456789"];
    expect(ranks.map((rank) => returned("playerMargin", `K K K K ${rank} K`))).toEqual([0, 2, 3, 5, 7, 11, 31]);
    expect(ranks.map((rank) => returned("bankerMargin", `K K K K K ${rank}`))).toEqual([0, 2, 3, 5, 7, 11, 31]);
    expect(returned("playerMargin", "7 2 K K A")).toBe(2);
    expect(returned("playerMargin", "8 9 K K")).toBe(0);
  });

  it("tells a pair of one rank from a pair of one card", () => {
    expect(pairsOf(coupOf("4C 4D 4H 4D"))).toEqual({ player: "rank", banker: "suited" });
  });

  it("needs an upgrade for a bet that it does not know, and quotes only the start of its name", () => {
    const settling = () => settle(PUNTO_BANCO, { banker: 1, ["x".repeat(99)]: 1 }, coupOf("8 8 K K"));
    expect(settling).toThrow(NeedsUpgrade);
    expect(settling).toThrow(`There is a bet called "${"x".repeat(40)}"`);
  });

  it("finds no suited pair in cards without suits", () => {
    expect(settle(PUNTO_BANCO, { suitedPair: 1 }, coupOf("3 K 3 7")).suitedPair.returned).toBe(0);
  });

  it.each([
    ["punto-banco", "2 9 3 K", 10, 19, 1],
    ["punto-banco", "2 9 3 K", 2500, 4875, 125],
    ["punto-banco", "2 9 3 K", 1, 1, 1],
    ["punto-banco", "2 9 3 K", 999_999_999_999, 1_949_999_999_998, 50_000_000_000],
    ["punto-banco", "9 2 K 3", 10, 0, 0],
    ["no-commission", "2 9 3 K", 10, 20, 0],
    ["no-commission", "K 6 K K 5", 11, 16, 0],
    ["no-commission", "K 2 K K 5 4", 10, 15, 0],
    ["seven-push", "6 2 K K 5", 10, 10, 0],
    ["seven-push", "6 7 K K", 10, 20, 0],
  ])("%s on %s: Banker at %i returns %i", (game, cards, stake, returned, commission) => {
    expect(settle(gameOf(game), { banker: stake }, coupOf(cards))).toEqual({ banker: { stake, returned, commission } });
  });

  it("pays a tie at the game's odds", () => {
    expect(settle({ ...PUNTO_BANCO, tiePays: 9 }, { tie: 10 }, coupOf("8 8 K K")).tie.returned).toBe(100);
  });

  it("lists bets in one order, and adds them up", () => {
    const settled = settle(PUNTO_BANCO, { tie: 5, banker: 20 }, coupOf("2 9 3 K"));
    expect(JSON.stringify(stakesOf(settled))).toBe('{"banker":20,"tie":5}');
    expect([totalStake(stakesOf(settled)), totalOf(settled, "returned")]).toEqual([25, 39]);
  });

  it("keeps every balance a safe integer, and never pays a split stake more than a whole one", () => {
    const cards = fc.array(fc.constantFrom(...DECK), { minLength: 6, maxLength: 6 });
    const stake = fc.integer({ min: 1, max: MAX_STAKE / 2 });
    const property = fc.property(fc.constantFrom(...BUILT_IN_GAMES), cards, stake, stake, (game, six, one, other) => {
      const coup = playCoup(game.rule, () => six.pop());
      const returned = (amount) => totalOf(settle(game, onEveryBet(amount), coup), "returned");
      expect(Number.isSafeInteger(MAX_BETTING_BALANCE + returned(MAX_STAKE))).toBe(true);
      expect(returned(one) + returned(other)).toBeLessThanOrEqual(returned(one + other));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("the rules text", () => {
  const text = (name, game = PUNTO_BANCO) => `${betOf(name, game).label}. ${rulesText(betOf(name, game)).join(" ")}`;

  it("states each Banker pay table", () => {
    const tie = "The hands tie: the stake is returned.";
    expect(["punto-banco", "no-commission", "seven-push"].map((id) => text("banker", gameOf(id)))).toEqual([
      `Banker. Banker wins: pays 1 to 1, less 5% commission. ${tie}`,
      `Banker. Banker wins with 6: pays 0.5 to 1. Banker wins: pays 1 to 1. ${tie}`,
      `Banker. Banker wins with a three-card 7: the stake is returned. Banker wins: pays 1 to 1. ${tie}`,
    ]);
  });

  it("states every other bet", () => {
    expect(BET_NAMES.filter((name) => name !== "banker").map((name) => text(name))).toEqual([
      "Player. Player wins: pays 1 to 1. The hands tie: the stake is returned.",
      "Tie. The hands tie: pays 8 to 1.",
      "Player pair. Player's first two cards share a rank: pays 11 to 1.",
      "Banker pair. Banker's first two cards share a rank: pays 11 to 1.",
      "Either pair. Either hand's first two cards share a rank: pays 5 to 1.",
      "Suited pair. Either hand's first two cards are the same card: pays 25 to 1.",
      "Small. The coup has 4 cards: pays 1.5 to 1.",
      "Big. The coup has 5 or 6 cards: pays 0.54 to 1.",
      "Banker six. Banker wins with a two-card 6: pays 12 to 1. Banker wins with a three-card 6: pays 20 to 1.",
      "Banker seven. Banker wins with a three-card 7: pays 40 to 1.",
      "Player eight. Player wins with a three-card 8: pays 25 to 1.",
      "Player margin. Player wins with a natural: pays 1 to 1. Two naturals tie: the stake is returned. Player wins by 4 without a natural: pays 1 to 1. Player wins by 5 without a natural: pays 2 to 1. Player wins by 6 without a natural: pays 4 to 1. Player wins by 7 without a natural: pays 6 to 1. Player wins by 8 without a natural: pays 10 to 1. Player wins by 9 without a natural: pays 30 to 1.",
      "Banker margin. Banker wins with a natural: pays 1 to 1. Two naturals tie: the stake is returned. Banker wins by 4 without a natural: pays 1 to 1. Banker wins by 5 without a natural: pays 2 to 1. Banker wins by 6 without a natural: pays 4 to 1. Banker wins by 7 without a natural: pays 6 to 1. Banker wins by 8 without a natural: pays 10 to 1. Banker wins by 9 without a natural: pays 30 to 1.",
    ]);
  });
});

describe("a game", () => {
  const game = { id: "g", limits: { player: { min: 5, max: 50 }, big: { min: 1, max: 9, lastCoup: 60 } } };

  it("closes a bet after its last coup", () => {
    expect([openBets(game, 60), openBets(game, 61)]).toEqual([["player", "big"], ["player"]]);
    expect(faultInStakes(game, 60, { player: 5, big: 9 })).toBeUndefined();
  });

  it.each([
    [{ tie: 5 }, { bet: "tie", closed: true, detail: "g does not offer tie." }],
    [{ big: 5 }, { bet: "big", closed: true, detail: "big closes after coup 60 of a shoe." }],
    [{ player: 4 }, { bet: "player", closed: false, detail: "player takes 5 to 50, not 4." }],
    [{ player: 51 }, { bet: "player", closed: false, detail: "player takes 5 to 50, not 51." }],
  ])("does not take %o on coup 61", (stakes, fault) => {
    expect(faultInStakes(game, 61, stakes)).toEqual(fault);
  });

  it("keeps its limits in minor units, unless the currency has its own", () => {
    const definition = { ...game, name: "G", currencyLimits: { JPY: { big: { min: 2, max: 3 } } } };
    expect(gameIn(definition, "KWD")).toEqual(game);
    expect(gameIn(definition, "JPY").limits).toEqual({ ...game.limits, big: { min: 2, max: 3, lastCoup: 60 } });
  });

  it("is built in with these terms", () => {
    const row = ({ id, name, rule, seats, cutCard, limits }) => [
      id,
      name,
      rule,
      seats,
      cutCard,
      limits.banker.min,
      limits.player.max,
      limits.tie.max,
      Object.keys(limits).length,
    ];
    expect(BUILT_IN_GAMES.map(row)).toEqual([
      ["punto-banco", "Punto banco", "punto-banco", 15, 16, 2500, 1_000_000, 100_000, 14],
      ["mini-baccarat", "Mini baccarat", "punto-banco", 7, 16, 500, 50_000, 5000, 3],
      ["no-commission", "No commission", "punto-banco", 15, 16, 2500, 1_000_000, 100_000, 3],
      ["seven-push", "Seven push", "punto-banco", 15, 16, 2500, 1_000_000, 100_000, 14],
      ["makccarat", "Makccarat", "makccarat", 15, 208, 2500, 1_000_000, 100_000, 3],
    ]);
    expect(PUNTO_BANCO.limits.small).toEqual({ min: 100, max: 10_000, lastCoup: 60 });
  });
});

describe("amounts", () => {
  it.each([
    ["8.20", 2, 820],
    ["820", 0, 820],
    ["0.820", 3, 820],
    ["0.00000820", 8, 820],
    ["0.00", 2, 0],
    ["90071992547409.91", 2, Number.MAX_SAFE_INTEGER],
  ])("%s with %i decimals is %i units", (text, decimals, units) => {
    expect([parseAmount(text, { decimals }), formatAmount(units, { decimals })]).toEqual([units, text]);
  });

  it("reads short fractions, and writes losses and totals past 2^53", () => {
    expect([" 8.2 ", "8"].map((text) => parseAmount(text, { decimals: 2 }))).toEqual([820, 800]);
    expect(formatAmount(-5, { decimals: 2 })).toBe("-0.05");
    expect(formatAmount(10n ** 18n + 1n, { decimals: 2 })).toBe("10000000000000000.01");
  });

  it("are followed by the currency's label, or else its code", () => {
    expect(formatMoney(820, { code: "USD", decimals: 2 })).toBe("8.20 USD");
    expect(formatMoney(820, { code: "BTC", decimals: 2, label: "mBTC" })).toBe("8.20 mBTC");
  });

  it.each(["8.201", "-1", "1e3", "8,20", "", ".5", "8.", "90071992547409.92"])("%j is no exact amount", (text) => {
    expect(parseAmount(text, { decimals: 2 })).toBeUndefined();
  });
});
