// Where a failure says that the fault is, and how it names it.
import { describe, expect, it } from "vitest";
import { revealAnswer } from "../../shared/contract/build-answers.ts";
import { glimpse } from "../../shared/fairness/jws.ts";
import { describeFailure, sidesOf } from "../../shared/fairness/verify/explain.ts";
import { savedAs, savedRound, savedTranscript, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { lastRound, shared, sharedVoid, voidedByOps, wholeShoe, withValue, withVoid } from "./cases.js";

const faultIn = (saved, options) => describeFailure(check(saved, options)).replace(/ An edit could .*/, "");

describe("a record that cannot be read is placed", () => {
  const after = (records) => check({ records: [...records.map(jwsOf), "x"] }).failure;

  it.each([
    ["an offer", () => wholeShoe().slice(0, 1), 1, 1],
    ["a receipt", () => wholeShoe().slice(0, 2), 1, 2],
    ["a void", () => withVoid().slice(0, 2), 1, 2],
    ["a reveal", wholeShoe, 2, 4],
    ["a shared receipt", () => shared().slice(0, 3), 1, 1],
    ["a shared seat's void", () => sharedVoid().slice(0, 2), 1, 1],
    ["a shared round's void", () => voidedByOps().slice(0, 4), 1, 2],
    ["a deal", () => shared().slice(0, 4), 1, 2],
  ])("by %s before it", (_, run, shoe, round) => {
    expect(after(run())).toMatchObject({ code: "malformed", record: run().length + 1, shoe, round, signed: undefined });
  });

  it("by what is left of it, if it is the first", () => {
    const [offer, , receipt, , reveal] = wholeShoe();
    const cut = (payload) => jwsOf(payload).slice(0, -100);
    const held = [{ offer: jwsOf(offer), request: { round: 1, bets: { player: 100 } } }];
    expect(glimpse(cut({ ...receipt, round: 123, shoe: 45 }))).toEqual({ type: "receipt", round: 123, shoe: 45 });
    expect(glimpse("x")).toEqual({});
    expect(check({ receipt: cut(receipt) }, { held }).failure).toMatchObject({ type: "receipt", round: 2, shoe: 1 });
    expect(check({ reveal: cut(reveal) }).failure).toMatchObject({ type: "reveal", round: undefined, shoe: 1 });
  });
});

it("a changed record is placed by the one before it, and a true one by its own word", () => {
  const [offer, first, second] = wholeShoe();
  const changed = jwsOf({ ...first, round: 9 }).replace(/[^.]*$/, jwsOf(first).split(".")[2]);
  expect(check(`${jwsOf(offer)} ${changed}`).failure).toMatchObject({ type: "receipt", round: 1, signed: false });
  expect(check(bare([offer, second])).failure).toMatchObject({ round: 2, signed: true });
});

it("a record by an unknown key is called that, whatever else is wrong with it", () => {
  const { jws, kid } = signerOf("a stranger").sign({ ...wholeShoe()[1], winner: "tie" });
  expect(describeFailure(check(jws))).toBe(
    `The receipt of round 1 cannot be checked. It is signed by key ${kid}, which is not among the keys given. If the service has changed its keys since you saved them, fetch them again. Otherwise it did not sign this.`,
  );
});

describe("a plain field that differs", () => {
  const saved = savedRound(lastRound());

  it.each([
    ["player.cards.1", "Player's card 2"],
    ["banker.total", "Banker's total"],
    ["banker", "Banker's hand"],
    ["steps", "steps"],
    ["burned", "burned"],
    ["bets", "bets"],
    ["bets.player", "the stake on player"],
    ["bets.player.commission", "the commission on player"],
    ["next.round", "next.round"],
  ])("at %s is called %s", (path, name) => {
    expect(faultIn(withValue(saved, path, "x"))).toContain(`. For ${name} the house's record has `);
  });

  it("is shown as money only if it is an amount", () => {
    expect(faultIn({ ...saved, balance: 0.5 })).toContain("has 11.00 USD, and your copy has 0.5.");
    expect(faultIn({ ...saved, round: 7 })).toContain("has 3, and your copy has 7.");
    expect(check(withValue(saved, "next.openBets.0", 7)).failure.currency).toBeUndefined();
  });

  it("is placed by its shoe in a file that is no round", () => {
    for (const file of [savedTranscript(wholeShoe()), savedAs(revealAnswer, lastRound().slice(1))])
      expect(faultIn({ ...file, seed: "x" })).toMatch(/^The file of shoe 1 differs from its signed records\. For seed/);
    expect(faultIn({ records: [] })).toMatch(/^The file is wrong\. The transcript does not start/);
  });
});

it.each([
  ["copy", "copy", "record"],
  ["held", "record", "copy"],
  ["signature", "copy", "rules"],
  ["sequence", "record", "rules"],
])("a failure of the kind %s sets the %s against the %s", (code, actual, expected) => {
  expect(sidesOf({ code })).toEqual({ actual, expected });
});

it("records that add up without keys fail only for that", () => {
  const verdict = check(bare(wholeShoe()), { keys: undefined });
  expect(verdict.failure.field).toBe("keys");
  expect(describeFailure(verdict)).toBe(
    "The records add up, but anyone could have written them. Give the service's keys to see who signed.",
  );
});
