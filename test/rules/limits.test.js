import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bestReturn, faultInSet } from "../../shared/rules/bet-sets.ts";
import { BUILT_IN_GAMES, PUNTO_BANCO } from "../../shared/rules/built-in-games.ts";
import { MAX_STAKE } from "../../shared/rules/money.ts";
import { rangeOf, scaleLimits } from "../../shared/rules/scaled-limits.ts";

const SEEDED = { seed: 12, numRuns: 300 };

describe("scaled limits", () => {
  it("keep the game's proportions and cut-offs", () => {
    expect(scaleLimits(PUNTO_BANCO.limits, { min: 50_000, max: 200_000_000 })).toMatchObject({
      player: { min: 50_000, max: 200_000_000 },
      banker: { min: 50_000, max: 200_000_000 },
      tie: { min: 50_000, max: 20_000_000 },
      playerPair: { min: 2000, max: 2_000_000, lastCoup: 60 },
    });
  });

  it("give Player and Banker the partner's range, even where the game's own differ", () => {
    const limits = { player: { min: 10, max: 100 }, banker: { min: 20, max: 50 }, tie: { min: 10, max: 10 } };
    const range = { min: 30, max: 1000 };
    expect(scaleLimits(limits, range)).toEqual({ player: range, banker: range, tie: { min: 30, max: 100 } });
  });

  it("leave out a bet that would be under one unit, and lower a minimum that would pass its maximum", () => {
    const narrow = { min: 50, max: 99 };
    expect(scaleLimits(PUNTO_BANCO.limits, narrow)).toEqual({
      player: narrow,
      banker: narrow,
      tie: { min: 9, max: 9 },
    });
  });

  it.each(BUILT_IN_GAMES)("never give a bet of $id a larger share of the maximum", ({ limits }) => {
    const units = fc.oneof(fc.integer({ min: 1, max: 1000 }), fc.integer({ min: 1, max: MAX_STAKE }));
    const holds = fc.property(units, units, (one, other) => {
      const range = { min: Math.min(one, other), max: Math.max(one, other) };
      const scaled = scaleLimits(limits, range);
      expect(rangeOf(scaled)).toEqual(range);
      for (const [name, { min, max, lastCoup }] of Object.entries(scaled)) {
        expect([min >= 1, min <= max, lastCoup]).toEqual([true, true, limits[name].lastCoup]);
        expect(BigInt(max) * BigInt(limits.player.max)).toBeLessThanOrEqual(
          BigInt(limits[name].max) * BigInt(range.max),
        );
      }
    });
    fc.assert(holds, SEEDED);
  });
});

it("a game with neither Player nor Banker has the range of all its bets", () => {
  const limits = { tie: { min: 20, max: 500 }, small: { min: 5, max: 100 } };
  expect([rangeOf(limits), rangeOf({ ...limits, banker: { min: 50, max: 60 } })]).toEqual([
    { min: 5, max: 500 },
    { min: 50, max: 60 },
  ]);
});

it.each([
  [false, { player: 1, banker: 1 }, "opposingBets"],
  [false, { player: 1, tie: 1 }, undefined],
  [false, { banker: 1 }, undefined],
  [undefined, { player: 1, banker: 1 }, undefined],
])("with opposingBets %s, the stakes %j break %s", (opposingBets, stakes, rule) => {
  expect(faultInSet({ game: PUNTO_BANCO, opposingBets }, stakes)?.rule).toBe(rule);
});

it("opposing bets are refused in words", () => {
  expect(faultInSet({ game: PUNTO_BANCO, opposingBets: false }, { player: 1, banker: 1 }).detail).toBe(
    "This table takes Player or Banker, and not both in one round.",
  );
});

describe("the best return", () => {
  it.each([
    [{ banker: 1000 }, 1950],
    [{ player: 1000, banker: 1000 }, 2000],
    [{ player: 1000, tie: 1000 }, 10_000],
    [{ banker: 1000, bankerSeven: 100, playerEight: 100 }, 6050],
    [{ tie: 100, playerPair: 100, bankerPair: 100, small: 100 }, 3550],
    [{ suitedPair: 100 }, 2600],
  ])("of %j is %i", (stakes, best) => expect(bestReturn(PUNTO_BANCO, stakes)).toBe(best));

  it("may equal maxReturn, and not pass it", () => {
    const table = { game: PUNTO_BANCO, maxReturn: 2000 };
    expect(faultInSet(table, { player: 1000, banker: 1000 })).toBeUndefined();
    expect(faultInSet(table, { player: 1001 })).toEqual({
      rule: "maxReturn",
      detail: "These bets could return 2002, and the table's maxReturn is 2000.",
    });
  });
});
