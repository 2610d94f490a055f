import { beforeAll, describe, expect, it } from "vitest";
import { BUGS } from "./bugs.js";
import { loadProduct } from "./product.js";
import { rush } from "./rush.js";
import { simulate } from "./simulate.js";

let product;
beforeAll(async () => {
  product = await loadProduct();
});

describe("under injected faults", () => {
  it.each([1, 2, 3])("the audit of seed %i passes", async (seed) => {
    const { violations, counts } = await simulate(product, seed);
    expect(violations).toEqual([]);
    expect(counts.sealedRounds).toBeGreaterThan(counts.rounds / 2);
    for (const name of [
      "rounds",
      "sharedRounds",
      "betsVoided",
      "transfers",
      "paced",
      "overdueDebtsChecked",
      "lost-reply",
      "death-after",
    ]) {
      expect(counts[name], name).toBeGreaterThan(0);
    }
  });

  it("a seed replays exactly", async () => {
    expect(await simulate(product, 7)).toEqual(await simulate(product, 7));
  });

  it.each(Object.entries(BUGS))("the auditor catches the planted bug %s", async (_, bug) => {
    const buggy = await loadProduct(bug);
    const checks = new Set();
    for (let seed = 2; seed < 30 && !checks.has(bug.caughtBy); seed++) {
      for (const { check } of (await simulate(buggy, seed)).violations) checks.add(check);
    }
    expect(checks).toContain(bug.caughtBy);
  });
});

it.each(["transfer", "seamless"])("fifteen %s seats that bet at once for a whole shoe lose no bet", async (wallet) => {
  const { bets, violations, counts } = await rush(product, 1, wallet);
  expect(violations).toEqual([]);
  expect(bets.filter(({ status }) => status !== 200).map(({ body }) => body.detail)).toEqual([]);
  expect(counts.rounds).toBeGreaterThan(65);
  expect(counts.betsSettled).toBe(15 * counts.rounds);
});
