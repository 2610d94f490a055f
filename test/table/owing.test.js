import { expect, test } from "vitest";
import { confirmPayments, refuseWhileOwing } from "../../shared/table/payments.ts";
import { beginRetry, dueDebts, isRetryDue, paymentsOfPlayer } from "../../shared/table/retries.ts";

const owing = (player, wager, triedAt) => ({
  type: "credit",
  player,
  session: player,
  wager,
  owedAt: 0,
  tried: triedAt && { at: triedAt },
});
const wagers = (payments) => payments.map(({ wager }) => wager);
const dueAt = (owed, now) => wagers(dueDebts({ owed }, now));

test("a player's new session starts no new allowance", () => {
  const owed = Array(8).fill({ player: "ann", session: "old" });
  expect(refuseWhileOwing({ owed, seats: [] }, { player: "ann", session: "new" }).code).toBe("payments-pending");
});

test("a table takes no bet that could make it owe more than 60 payments", () => {
  const owed = Array.from({ length: 59 }, (_, at) => ({ player: `gone-${at}` }));
  const beside = (status) => refuseWhileOwing({ owed, seats: [{}, { wager: { status } }] }, { player: "ann" });
  expect(beside("void")).toBeUndefined();
  expect(beside("accepted")).toMatchObject({ code: "payments-pending", detail: expect.stringContaining("this table") });
});

test.each([
  [undefined, 3000],
  [100, 1100],
  [8000, 16_000],
  [3_600_000, 4_500_000],
])("a payment last tried at %s is due at %i", (triedAt, due) => {
  const payments = [owing("ann", "a", triedAt)];
  expect([dueAt(payments, due - 1), dueAt(payments, due)]).toEqual([[], ["a"]]);
  expect([isRetryDue(payments, due - 1), isRetryDue(payments, due)]).toEqual([false, true]);
});

test("a request waits from the player's last failure, and the worker from each payment's own", () => {
  const owed = [owing("ann", "a", 5000), owing("ann", "b"), owing("bob", "c")];
  const own = paymentsOfPlayer({ owed, seats: [] }, "ann");
  expect(wagers(own)).toEqual(["b", "a"]);
  expect([isRetryDue(own, 9999), isRetryDue(own, 10_000)]).toEqual([false, true]);
  expect(dueAt(owed, 6000)).toEqual(["b", "c"]);
});

test("a retry keeps other requests off until it fails, or its request must have died", () => {
  const state = { owed: [owing("ann", "a")], seats: [] };
  beginRetry({ state, now: 3000 }, { session: "ann" });
  beginRetry({ state, now: 4000 }, { session: "ann" });
  expect([isRetryDue(state.owed, 7999), isRetryDue(state.owed, 8000)]).toEqual([false, true]);
  confirmPayments({ state, events: [], now: 3100 }, { transactionIds: [], failures: { "a-credit": "status 504" } });
  expect(isRetryDue(state.owed, 6200)).toBe(true);
});

test("once the wallet confirms anything, the worker need not wait out an old payment's backoff", () => {
  const now = 3_600_001;
  const state = { owed: [owing("ann", "old", now - 1), { ...owing("bob", "new"), owedAt: now }] };
  expect(dueAt(state.owed, now)).toEqual([]);
  confirmPayments({ state, events: [], now }, { transactionIds: ["new-credit"] });
  expect([dueAt(state.owed, now), isRetryDue(state.owed, now)]).toEqual([["old"], false]);
});

test("a failed try is recorded, and is no sign that the wallet is back", () => {
  const state = { owed: [owing("ann", "a", 5000), owing("ann", "b"), owing("bob", "c")] };
  confirmPayments({ state, events: [], now: 6000 }, { transactionIds: [], failures: { "b-credit": "status 504" } });
  expect(state.owed.map(({ tried }) => tried)).toEqual([{ at: 5000 }, { at: 6000, cause: "status 504" }, undefined]);
});

test("a request may retry as soon as any of the player's payments is due", () => {
  const payments = [owing("ann", "old", 60_000), { ...owing("ann", "new", 60_000), owedAt: 60_000 }];
  expect([isRetryDue(payments, 60_999), isRetryDue(payments, 61_000)]).toEqual([false, true]);
});

test("a session that has left retries its own player's payments, and no one else's", () => {
  const owed = [owing("ann", "a"), owing("bob", "b")];
  expect(wagers(paymentsOfPlayer({ owed, seats: [] }, "bob"))).toEqual(["b"]);
});

test("a retry of one payment keeps other requests off the player's others too", () => {
  const state = { owed: [owing("ann", "a"), owing("ann", "b")], seats: [] };
  beginRetry({ state, now: 3000 }, { session: "ann" });
  expect(isRetryDue(state.owed, 3001)).toBe(false);
});
