import { describe, expect, it } from "vitest";
import { stepsOf } from "../../shared/rules/calls.ts";
import {
  cardsLeft,
  cardValue,
  countsOf,
  DECK,
  fullShoe,
  pileOf,
  remainingIn,
  remainingOf,
} from "../../shared/rules/cards.ts";
import { inDealOrder, playCoup } from "../../shared/rules/drawing.ts";
import { parseCards } from "../../shared/rules/parse-cards.ts";
import { coupOf } from "../support/coups.js";

const VALUES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

function drawsFor(rule, player, banker, third) {
  const values = [player, banker, 0, 0, third, 0];
  return playCoup(rule, () => "TA23456789"[values.shift()]).draws;
}

describe("cards", () => {
  it("count aces as 1, and tens and faces as 0", () => {
    expect([..."A23456789TJQK"].map(cardValue)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0]);
  });

  it("are ordered by suit, then rank", () => {
    expect([0, 1, 12, 13, 26, 51].map((kind) => DECK[kind])).toEqual(["AC", "2C", "KC", "AD", "AH", "KS"]);
    expect(cardsLeft(fullShoe(6))).toBe(312);
    expect(countsOf("0817")).toEqual([0, 8, 1, 7]);
    expect(remainingOf([0, 8, 1, 7])).toBe("0817");
  });

  it("are laid out in that order, and counted again up to those that are left", () => {
    const pile = pileOf("2013".padEnd(52, "0"));
    expect(pile).toEqual({ kinds: Uint8Array.of(0, 0, 2, 3, 3, 3), left: 6 });
    expect(remainingIn({ ...pile, left: 4 })).toBe("2011".padEnd(52, "0"));
  });

  it("read alike however they are typed", () => {
    expect(parseCards(`10h, Th;T♥\tt♡ "T♥\uFE0F" '10'`)).toEqual(["TH", "TH", "TH", "TH", "TH", "T"]);
    expect(parseCards("a♣ 2♦ q♠ k♧ 9♢ j♤")).toEqual(["AC", "2D", "QS", "KC", "9D", "JS"]);
    expect(parseCards(" ")).toEqual([]);
  });

  it.each(["1", "11", "AX", "ASS", "XAS", "♥"])("refuse %s, by its place", (word) => {
    expect(() => parseCards(`K ${word}`)).toThrow(`Card 2 is "${word}": expected A, 2 to 10`);
  });

  it("quote only the start of a long word", () => {
    expect(() => parseCards("z".repeat(999))).toThrow(`"${"z".repeat(20)}"`);
  });
});

describe("punto banco", () => {
  it("follows the tableau for every pair of totals and every third card", () => {
    const any = "0123456789";
    const bankerDrawsOn = [any, any, any, "012345679", "234567", "4567", "67", ""];
    const expected = (player, banker, third) => {
      if (player > 7 || banker > 7) return [];
      if (player > 5) return banker > 5 ? [] : ["banker"];
      return bankerDrawsOn[banker].includes(third) ? ["player", "banker"] : ["player"];
    };
    const table = (draws) => VALUES.map((p) => VALUES.map((b) => VALUES.map((third) => draws(p, b, third)).join("|")));
    expect(table((...hand) => drawsFor("punto-banco", ...hand))).toEqual(table(expected));
  });

  it.each([
    ["2 K 3 4 K", 5, 4, "player"],
    ["A K 2 3 8", 1, 3, "banker"],
    ["2 K 2 7 3", 7, 7, "tie"],
    ["9 9 9 K", 8, 9, "banker"],
    ["6 2 K 3 4", 6, 9, "banker"],
  ])("deals %s as %i to %i", (cards, player, banker, winner) => {
    const coup = coupOf(cards);
    expect(coup).toMatchObject({ player: { total: player }, banker: { total: banker }, winner });
    expect(inDealOrder(coup).join(" ")).toBe(cards);
  });
});

describe("makccarat", () => {
  it.each([
    ["the lower hand draws, and stays behind", 3, 6, 2, ["player"]],
    ["drawing level is not overtaking", 3, 6, 3, ["player"]],
    ["an overtaken hand draws", 3, 6, 4, ["player", "banker"]],
    ["Banker draws first when lower", 7, 2, 6, ["banker", "player"]],
    ["a total wraps past 9", 7, 2, 9, ["banker"]],
    ["Player draws on equal totals", 7, 7, 0, ["player"]],
    ["a natural ends the coup", 0, 8, 9, []],
  ])("%s", (_, player, banker, third, draws) => {
    expect(drawsFor("makccarat", player, banker, third)).toEqual(draws);
  });
});

describe("the croupier's calls", () => {
  const calls = (cards, rule = "punto-banco") =>
    stepsOf(rule, coupOf(cards, rule), [])
      .slice(6)
      .map(({ text }) => text);

  it("give every beat of a deal, in order", () => {
    expect(stepsOf("punto-banco", coupOf("4S KD 2H 4C 3H"), ["AD", "9C"])).toEqual([
      { code: "burn", card: "AD", text: "AD is burned" },
      { code: "burn", card: "9C", text: "9C is burned" },
      { code: "card", hand: "player", card: "4S", text: "4S to Player" },
      { code: "card", hand: "banker", card: "KD", text: "KD to Banker" },
      { code: "card", hand: "player", card: "2H", text: "2H to Player" },
      { code: "card", hand: "banker", card: "4C", text: "4C to Banker" },
      { code: "total", hand: "player", total: 6, text: "Player has 6" },
      { code: "total", hand: "banker", total: 4, text: "Banker has 4" },
      { code: "stands", hand: "player", total: 6, text: "Player stands on 6" },
      { code: "draws", hand: "banker", text: "Banker draws" },
      { code: "card", hand: "banker", card: "3H", text: "3H to Banker" },
      { code: "total", hand: "banker", total: 7, text: "Banker has 7" },
      { code: "wins", hand: "banker", total: 7, text: "Banker wins, 7 to 6" },
    ]);
  });

  it("announce each natural, and a tie", () => {
    expect(stepsOf("punto-banco", coupOf("8 4 K 4"), []).slice(6)).toEqual([
      { code: "natural", hand: "player", total: 8, text: "Player has a natural 8" },
      { code: "natural", hand: "banker", total: 8, text: "Banker has a natural 8" },
      { code: "tie", total: 8, text: "Égalité" },
    ]);
  });

  it("do not call a three-card 8 a natural", () => {
    expect(calls("2 K 3 7 3").join("; ")).toBe(
      "Player draws; 3 to Player; Player has 8; Banker stands on 7; Player wins, 8 to 7",
    );
  });

  it("let the lower hand act first in makccarat", () => {
    expect(calls("7 2 K K A", "makccarat").join("; ")).toBe(
      "Banker draws; A to Banker; Banker has 3; Player stands on 7; Player wins, 7 to 3",
    );
  });
});
