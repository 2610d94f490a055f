// Which of a transcript's records are checked ahead of a round that the transcript lacks, and what they add.
import { expect, it } from "vitest";
import { House } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { closed, shared, wholeShoe } from "./cases.js";
import { sealedShoe } from "./cases-v2.js";

const after = (earlier, ...records) => check(bare(records), { earlier: earlier.map(jwsOf) });

it("records of later rounds, and the round's own result, are passed over", () => {
  const [offer, first, second, ...later] = wholeShoe();
  expect(after([offer, first, ...later], second)).toMatchObject({ ok: true, fromFullShoe: true });
  const [sealedOffer, accepted, receipt, nextAccepted] = sealedShoe();
  expect(after([sealedOffer, accepted, nextAccepted], receipt).ok).toBe(true);
  const run = shared();
  expect(after(run.toSpliced(2, 1), run[2], run[3]).ok).toBe(true);
});

it("the first offer is kept even for the first round", () => {
  const [offer, first] = wholeShoe();
  expect(after([{ ...offer, table: "other" }], first).failure).toMatchObject({ record: 2, field: "table" });
});

it("a record that cannot be read fails in its place", () => {
  const [offer, , second] = wholeShoe();
  expect(check(jwsOf(second), { earlier: [jwsOf(offer), "x"] }).failure).toMatchObject({
    code: "malformed",
    record: 2,
  });
});

it("an offer from inside a shoe may be younger than its round's acceptance", () => {
  const house = new House({ sessions: ["ann"] });
  house.bet();
  house.deal();
  house.bet();
  const offer = house.offer();
  house.deal();
  expect(check(bare([offer, ...house.lastRound()])).ok).toBe(true);
});

it("a change of the money put in is counted from the last receipt, whatever lies between", () => {
  const [offer, accepted, receipt, nextAccepted, next] = sealedShoe();
  const raised = { ...next, funded: next.funded + 300, balance: next.balance + 300 };
  const funded = [{ code: "funded", round: 2, change: 300 }];
  expect(after([offer, accepted, receipt, nextAccepted], raised).findings).toMatchObject(funded);
  expect(check(bare([receipt, nextAccepted, raised])).findings).toMatchObject(funded);
});

it("they give the currency to a file that has only a reveal", () => {
  const [offer, reveal] = closed();
  const held = { offer: jwsOf(offer), request: { round: 1, bets: { player: 100 }, clientSeed: "seed 1" } };
  const notes = [{ code: "unanswered", refusal: "stopped", held }];
  expect(check({ reveal: jwsOf(reveal), earlier: [held.offer], notes }).warnings).toEqual([
    expect.stringContaining("A bet of 1.00 USD on round 1"),
  ]);
});
