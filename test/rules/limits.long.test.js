import fc from "fast-check";
import { expect, it } from "vitest";
import { runBatch } from "../../clients/cli/simulate/batch.ts";
import { reportOf } from "../../clients/cli/simulate/report.ts";
import { hashing } from "../../functions/keys/keyring.ts";
import { bestReturn } from "../../shared/rules/bet-sets.ts";
import { BET_NAMES, pairsOf, scoreOf } from "../../shared/rules/bets.ts";
import { BUILT_IN_GAMES, PUNTO_BANCO } from "../../shared/rules/built-in-games.ts";
import { playCoup } from "../../shared/rules/drawing.ts";
import { scaleLimits } from "../../shared/rules/scaled-limits.ts";
import { settle, totalOf } from "../../shared/rules/settle.ts";

it("scaled limits give the perfect counter no more of the same shoes", () => {
  const share = (limits) => {
    const game = { ...BUILT_IN_GAMES.find(({ id }) => id === "seven-push"), limits };
    const batch = { game, seed: "counter", index: 0, coups: 500, counter: true };
    return reportOf(game, runBatch(hashing, batch), true).counter.total;
  };
  const own = share(PUNTO_BANCO.limits);
  expect(own).toBeGreaterThan(0);
  expect(share(scaleLimits(PUNTO_BANCO.limits, { min: 1e6, max: 5e9 }))).toBeCloseTo(own, 12);
  expect(share(scaleLimits(PUNTO_BANCO.limits, { min: 199, max: 199 }))).toBeLessThan(own);
});

it.each(["punto-banco", "makccarat"])(
  "the best return is what the best of all dealt coups settles for, in %s",
  (id) => {
    const game = BUILT_IN_GAMES.find((each) => each.id === id);
    const coups = new Map();
    // Every sequence of six card values, in one suit so that each pair is a suited one.
    for (let number = 1_000_000; number < 2_000_000; number++) {
      const digits = String(number);
      // Swapping a hand's first two cards changes nothing.
      if (digits[1] > digits[3] || digits[2] > digits[4]) continue;
      let at = 1;
      const coup = playCoup(game.rule, () => `${"TA23456789"[digits[at++]]}S`);
      const { player, banker } = scoreOf(coup);
      coups.set(
        [player.total, player.cardCount, banker.total, banker.cardCount, ...Object.values(pairsOf(coup))].join(),
        coup,
      );
    }
    const stakes = fc.dictionary(fc.constantFrom(...BET_NAMES), fc.integer({ min: 1, max: 10_000 }), { minKeys: 1 });
    const agrees = fc.property(stakes, (bets) => {
      const returns = [...coups.values()].map((coup) => totalOf(settle(game, bets, coup), "returned"));
      expect(bestReturn(game, bets)).toBe(Math.max(...returns));
    });
    fc.assert(agrees, { seed: 12, numRuns: 40 });
  },
);
