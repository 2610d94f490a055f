import { expect, test } from "vitest";
import { beaconDueAt, beaconRoundFor, QUICKNET } from "../../shared/fairness/beacon.ts";
import { termsFrom } from "../../shared/table/format.ts";
import { secondsToNextPoll } from "../../shared/table/polling.ts";

const START = Date.parse("2030-01-01T00:00:00Z");

/** One seat's polls, from `firstMs` until it has seen the deal of a round whose first bet comes at `betMs`. */
function follow(bettingSeconds, firstMs, betMs, jitterMs) {
  const terms = { game: { bettingSeconds }, dealing: "shared", chain: QUICKNET };
  const closesAt = START + betMs + bettingSeconds * 1000;
  const betting = { closesAt, beaconRound: beaconRoundFor(QUICKNET, closesAt) };
  const dueAt = beaconDueAt(QUICKNET, betting.beaconRound);
  const polls = [START + firstMs];
  for (let now = polls[0]; now < dueAt; polls.push(now)) {
    const state = { owed: [], betting: now >= START + betMs ? betting : undefined };
    now += secondsToNextPoll(state, terms, "ann", now) * 1000 + jitterMs;
  }
  const leftMs = closesAt - polls.find((at) => at >= START + betMs);
  return { polls: polls.length, lateMs: polls.at(-1) - dueAt, leftMs };
}

function everyTiming(bettingSeconds) {
  const runs = [];
  for (let firstMs = 0; firstMs < 1000; firstMs += 130) {
    for (let betMs = 1000; betMs < 7000; betMs += 170) {
      for (const jitterMs of [0, 250]) runs.push(follow(bettingSeconds, firstMs, betMs, jitterMs));
    }
  }
  return runs;
}

test.each([1, 3, 6, 15, 60])("with %i s to bet, the cards are seen within a second and the jitter", (seconds) => {
  expect(Math.max(...everyTiming(seconds).map(({ lateMs }) => lateMs))).toBeLessThan(1250);
});

test("a round of 15 s takes at most 7 polls, and leaves a seat that waits for others 9 s to bet", () => {
  const runs = everyTiming(15);
  expect(Math.max(...runs.map(({ polls }) => polls))).toBeLessThanOrEqual(7);
  expect(Math.min(...runs.map(({ leftMs }) => leftMs))).toBeGreaterThan(9000);
});

test("only the seat that awaits a payment is asked back sooner", () => {
  const hint = (session) =>
    secondsToNextPoll(
      { owed: [{ session: "ann" }] },
      { game: { bettingSeconds: 15 }, dealing: "shared", chain: QUICKNET },
      session,
      START,
    );
  expect([hint("ann"), hint("bob")]).toEqual([2, 5]);
});

test.each([
  ["a private table", undefined, 15, undefined, 2],
  ["a short round not yet begun", QUICKNET, 3, undefined, 2],
  ["a round of 12 s not yet begun", QUICKNET, 12, undefined, 4],
  ["betting that closes in 3 s", QUICKNET, 15, 3000, 3],
  ["betting that closes in 1 s", QUICKNET, 15, 1000, 3],
  ["a beacon that is overdue", QUICKNET, 15, -60_000, 1],
])("at %s, a seat is asked back in time", (_, chain, bettingSeconds, closesInMs, seconds) => {
  const closesAt = START + closesInMs;
  const betting = closesInMs && { closesAt, beaconRound: beaconRoundFor(QUICKNET, closesAt) };
  expect(
    secondsToNextPoll({ owed: [], betting }, termsFrom({ game: { bettingSeconds, limits: {} }, chain }), "ann", START),
  ).toBe(seconds);
});
