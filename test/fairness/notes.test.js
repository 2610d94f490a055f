// What the verifier makes of the things that a player's device kept beside the house's records.

import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { sealHash } from "../../shared/fairness/seal.ts";
import { InputError } from "../../shared/input-error.ts";
import { House, quickCrypto, savedRound, savedTranscript } from "../support/house.js";
import { check, jwsOf } from "../support/verifying.js";
import { HEX, shared, sharedVoid, voidedByOps, withVoid } from "./cases.js";
import { SEEDS, sealedShoe } from "./cases-v2.js";

const refused = (offer, request, refusal = "request-conflict") => ({
  code: "unanswered",
  held: { offer: jwsOf(offer), request: { round: offer.round, bets: { player: 100 }, ...request } },
  refusal,
});

/** The findings that the note adds to those of the records alone. */
function about(run, note, held) {
  const saved = savedTranscript(run);
  const known = check(saved, { held }).findings.map(({ text }) => text);
  return check({ ...saved, notes: [note] }, { held, ownDevice: true }).findings.filter(
    ({ text }) => !known.includes(text),
  );
}

describe("a refused bet at an open table", () => {
  // With "seed 1", Player wins the first coup.
  const mine = { clientSeed: "seed 1" };
  function table(play) {
    const house = new House();
    const offer = house.offer();
    play(house);
    return { offer, run: house.shoe() };
  }

  it("is a warning even while its key is secret, since the house knew its result", () => {
    const { offer, run } = table(() => {});
    expect(about(run, refused(offer, mine, "table-frozen"))).toMatchObject([
      {
        code: "unanswered",
        status: "warning",
        text: expect.stringMatching(/1.00 USD on round 1 .*table-frozen.*could know/),
      },
    ]);
  });

  it.each([
    [{ player: 100 }, 200],
    [{ banker: 100 }, 0],
    [{ player: 100, banker: 100 }, 200],
  ])("of %j is worth %i once the seed is out", (bets, wouldHaveReturned) => {
    const { offer, run } = table((house) => house.do("endShoeByOps"));
    expect(about(run, refused(offer, { ...mine, bets }))).toMatchObject([{ wouldHaveReturned, status: "warning" }]);
  });

  it("warns if its round was played with a seed that the device never sent", () => {
    const { offer, run } = table((house) => house.bet(undefined, { clientSeed: "theirs" }));
    expect(about(run, refused(offer, mine))).toMatchObject([
      { code: "other-seed", status: "warning", text: expect.stringMatching(/returned 2.00 USD.*never sent/) },
    ]);
  });

  it("blames no other seed if the device itself played on, or the round has its own seed", () => {
    const request = { round: 1, bets: { banker: 100 }, clientSeed: "second try" };
    const house = new House();
    const offer = house.offer();
    house.do("placeBet", request);
    const later = { offer: jwsOf(house.offer()), request: house.request() };
    house.bet();
    const run = house.shoe();
    expect(about(run, refused(offer, mine), [later, { offer: jwsOf(offer), request }])).toMatchObject([
      { code: "unanswered", playedOn: true },
    ]);
    expect(about(run, refused(offer, mine), [later])).toMatchObject([{ code: "other-seed" }]);
    expect(about(run, refused(offer, request))).toMatchObject([{ code: "unanswered", playedOn: false }]);
  });

  it("is told beside the void that the house signed, since that came when it knew the result", () => {
    const run = withVoid();
    expect(about(run, refused(run[0], { clientSeed: "seed 2" }, "round-void"))).toMatchObject([
      { informed: true, wouldHaveReturned: 200 },
    ]);
    expect(about(run, refused(run[0], mine, "stopped"))).toMatchObject([{ code: "unanswered", refusal: "stopped" }]);
    expect(about(new House().shoe(), refused(new House().offer(), mine, "round-void"))).toHaveLength(1);
  });
});

describe("a refused bet that the house took after all", () => {
  it("was accepted late at a shared table", () => {
    expect(about(shared(), refused(shared()[0]))).toMatchObject([{ code: "late-acceptance", round: 1 }]);
  });

  it("was accepted late at a sealed table, unless the seal is another's", () => {
    const run = sealedShoe();
    const withSeal = (seal) => about(run, refused(run[0], { seal }));
    expect(withSeal(run[1].seal)).toMatchObject([{ code: "late-acceptance", round: 1 }]);
    expect(withSeal({ ...run[1].seal, hash: HEX })).toMatchObject([{ code: "other-seed", staked: 100 }]);
  });
});

describe("a sealed bet that the player held", () => {
  const [offer, accepted, receipt, ...rest] = sealedShoe();
  const request = { round: 1, bets: accepted.bets, seal: accepted.seal };
  const held = { offer: jwsOf(offer), request, accepted: jwsOf(accepted) };
  const saved = { receipt: jwsOf(receipt) };

  it.each([
    ["late-acceptance", "warning", "did not reach this device before the beacon was due"],
    ["clocks-differ", "warning", "clock and the service's disagree"],
    ["device-away", "open", "was away until its lock was due"],
  ])("is not proved after %s", (code, status, words) => {
    const noting = (round) => check({ ...saved, held: [held], notes: [{ code, round }] }, { ownDevice: true });
    expect(noting(1)).toMatchObject({
      level: "consistent",
      findings: [{ code, status, round: 1, text: expect.stringContaining(words) }],
    });
    expect(noting(2).level).toBe("proved");
  });

  it("is valued by the seed in a note of its late acceptance", () => {
    const notes = [{ code: "late-acceptance", round: 1, held: { ...held, opening: SEEDS[0] } }];
    expect(check({ accepted: held.accepted, notes }).owed).toMatchObject([{ by: "seed", bets: receipt.bets }]);
  });

  it.each([
    ["no acceptance", { accepted: jwsOf(receipt) }, "held.accepted"],
    ["an acceptance of another bet", { accepted: jwsOf({ ...accepted, bets: { player: 200 } }) }, "bets.player"],
  ])("fails with %s", (_, more, field) => {
    expect(check({ ...saved, held: [{ ...held, ...more }] }).failure).toMatchObject({ code: "held", field });
  });

  it("convicts a house that dealt it with another nonce, and says what it owes", () => {
    const first = { ...held, accepted: jwsOf({ ...accepted, nonce: "cd".repeat(16) }), opening: SEEDS[0] };
    expect(check({ ...saved, held: [first] })).toMatchObject({
      failure: { code: "held", record: 1, field: "entropy", message: expect.stringContaining("Its nonce is not") },
      owed: [{ round: 1 }],
    });
    expect(check(savedTranscript([offer, accepted, receipt, ...rest]), { held: [first] }).failure).toMatchObject({
      code: "two-acceptances",
      record: 2,
    });
    expect(check(savedTranscript([offer, accepted, receipt, ...rest]), { held: [held] }).provedRounds).toEqual([1]);
  });
});

it("a seed that was made from the player's words is held to them", () => {
  const [offer, accepted] = sealedShoe();
  const opening = createHmac("sha256", Buffer.from(HEX, "hex")).update("my cat").digest("hex");
  const seal = { ...accepted.seal, hash: sealHash(quickCrypto, offer, opening) };
  const held = { offer: jwsOf(offer), request: { round: 1, bets: accepted.bets, seal }, opening };
  const from = (words) =>
    check(jwsOf({ ...accepted, seal }), { held: [{ ...held, seedFrom: { random: HEX, words } }] });
  expect(from("my cat").findings[0]).toMatchObject({ code: "own-words", round: 1, words: "my cat" });
  expect(from("my dog").failure).toMatchObject({
    code: "held",
    field: "held.seedFrom",
    message: "The seed that the player held was not made from the words beside it.",
  });
});

it("a round that another device played is told with what it staked and returned", () => {
  const noting = (run, round) => about(run, { code: "other-round", round });
  expect(noting(withVoid(), 1)).toMatchObject([{ code: "other-round", round: 1, staked: 100, returned: 100 }]);
  expect(noting(withVoid(), 2)).toMatchObject([{ code: "other-round", round: 2, staked: 100, returned: 0 }]);
  expect(noting(voidedByOps(), 1)).toMatchObject([{ staked: 100, returned: 100 }]);
  expect(noting(withVoid(), 3)).toEqual([]);
});

describe("a refused bet at a shared table", () => {
  it("is an open question, unless the device knows that the beacon was out", () => {
    const run = new House({ sessions: ["ann"] }).shoe();
    expect(about(run, refused(run[0]))).toMatchObject([{ code: "unanswered", status: "open", informed: false }]);
    expect(about(run, { ...refused(run[0]), informed: true })).toMatchObject([{ status: "warning", informed: true }]);
  });

  it("adds nothing to the void that the house signed for it", () => {
    const run = sharedVoid();
    expect(about(run, refused(run[0], {}, "round-void"))).toEqual([]);
    expect(about(run, refused(run[0], {}, "stopped"))).toMatchObject([{ code: "unanswered", wouldHaveReturned: 200 }]);
    expect(about(run.slice(0, 1), refused(run[0], {}, "round-void"))).toMatchObject([{ code: "unanswered" }]);
  });
});

describe("a note", () => {
  const house = new House();
  house.bet();
  const saved = savedRound(house.lastRound());

  it.each([
    [{ code: "unasked-reveal", shoe: 3 }, "Shoe 3 was ended early"],
    [{ code: "new-key", kid: "abc", round: 1 }, "Signing key abc first appeared during this session"],
  ])("%j is a warning, and leaves the round proved", (note, words) => {
    const held = [{ offer: jwsOf(house.offer(house.entries[0])), request: new House().request() }];
    const verdict = check({ ...saved, notes: [note] }, { held });
    expect(verdict).toMatchObject({ level: "proved", warnings: [expect.stringContaining(words)] });
  });

  it.each([
    [{ notes: [{}] }, "notes: 0.code"],
    [{ notes: [{ code: "unasked-reveal" }] }, "notes: 0.shoe"],
    [{ earlier: [7] }, "earlier: 0"],
  ])("in %j is a fault in the input", (more, cause) => {
    expect(() => check({ ...saved, ...more })).toThrow(InputError);
    expect(() => check({ ...saved, ...more })).toThrow(cause);
  });
});
