// The command line prints the words, and the pages translate by the codes.
import { describe, expect, it } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { describeFailure, remarksOn } from "../../shared/fairness/verify/explain.ts";
import { findingOf } from "../../shared/fairness/verify/findings.ts";
import { House, SIGNER, savedTranscript, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { shared, sharedVoid, voidedByOps, wholeShoe, withVoid } from "./cases.js";
import { forfeited, SEEDS, sealedShoe } from "./cases-v2.js";

const keys = SIGNER.jwks;
const codesOf = (verdict) => remarksOn(verdict).map(({ code }) => code);

describe("the remarks", () => {
  const [offer, accepted, receipt] = sealedShoe();
  const request = { round: 1, bets: accepted.bets, seal: accepted.seal };
  const held = [{ offer: jwsOf(offer), request, accepted: jwsOf(accepted) }];

  it("on a proved sealed round", () => {
    expect(remarksOn(check(bare([offer, accepted, receipt]), { keys, held }))).toMatchObject([
      { code: "key-committed" },
      { code: "seal-opened", text: "The player's seed matches the hash in the sealed bet." },
      { code: "cards-replayed", from: "seal", text: expect.stringContaining("sealed seed with the nonce") },
      { code: "paid" },
      { code: "accepted-in-time" },
      { code: "full-shoe" },
      { code: "held-matched", all: true, count: 1 },
      { code: "signer-trusted" },
    ]);
  });

  it("on an acceptance claim the key only at a sealed table, and the timing only if it was checked", () => {
    const late = { accepted: jwsOf(shared()[1]), notes: [{ code: "clocks-differ", round: 1 }] };
    expect([jwsOf(accepted), jwsOf(shared()[1]), late, jwsOf(offer)].map((saved) => codesOf(check(saved)))).toEqual([
      ["bet-accepted", "key-committed", "accepted-in-time", "signer-trusted", "unsettled"],
      ["bet-accepted", "accepted-in-time", "signer-trusted"],
      ["bet-accepted", "signer-trusted", "clocks-differ"],
      ["signer-trusted"],
    ]);
  });

  it("on a copy of the bet that only the file vouches for", () => {
    const saved = { receipt: jwsOf(receipt), held };
    const verdict = check(saved);
    expect(verdict.provedIfOwn).toEqual([1]);
    expect(remarksOn(verdict).filter(({ status }) => status === "open")).toEqual([
      { code: "held-unvouched", status: "open", text: expect.stringContaining("only if your own device wrote") },
    ]);
    expect(remarksOn(check(saved, { keys: undefined })).at(-1).code).toBe("signer-unchecked");
    expect(remarksOn(check({ ...saved, keys }, { keys: undefined })).at(-1).text).toMatch(/came in the same file/);
  });

  it("on the fields of an error around a void", () => {
    const saved = { code: "round-void", detail: "Sorry.", voided: { void: jwsOf(withVoid()[1]) } };
    expect(remarksOn(check(saved))).toContainEqual({
      code: "fields-unchecked",
      names: ["code", "detail"],
      status: "warning",
      text: "No signature covers these fields, so they may be false: code, detail.",
    });
  });

  it("on the rest keep their codes", () => {
    expect(codesOf(check(bare(wholeShoe().slice(2))))).toEqual(
      expect.arrayContaining(["remaining-unproved", "seed-revealed", "not-held"]),
    );
    expect(codesOf(check(bare(shared())))).toEqual(expect.arrayContaining(["beacon-valid", "not-timed"]));
  });
});

describe("a bet that the records do not deal", () => {
  const undealtIn = (records) => remarksOn(check(bare(records))).filter(({ code }) => code.startsWith("bet-"));
  const BACK = "Any stake that was taken must be given back.";

  it.each([
    ["refused", "the wallet refused the stake. No stake was taken."],
    ["timeout", `the wallet did not answer in time. ${BACK}`],
    ["unclear", `the wallet's answer was unclear. ${BACK}`],
    ["late", `the wallet confirmed the stake too late. ${BACK}`],
  ])("says why it was voided: %s", (reason, words) => {
    const voided = { ...withVoid()[1], reason, bets: { player: 100, tie: 20 } };
    const { time, bets, currency } = voided;
    const text = `The bet on round 1 (1.00 USD on player, 0.20 USD on tie) was voided at ${time}. The house says that ${words}`;
    expect(undealtIn([voided])).toEqual([
      { code: "bet-voided", status: "open", round: 1, time, bets, currency, reason, text },
    ]);
  });

  it("is told once when ops void its round, and a round without a bet is told too", () => {
    const records = voidedByOps();
    const why = `was voided at ${records[2].time}. The house says that its operators called the round off. ${BACK}`;
    expect(undealtIn(records)).toMatchObject([{ text: `The bet on round 1 (1.00 USD on player) ${why}` }]);
    expect(undealtIn([records[3]])).toMatchObject([{ text: `Round 1 ${why}` }]);
  });

  it("is told apart from the bets of other rounds", () => {
    const house = new House({ sessions: ["ann"], wallet: "seamless" });
    house.bet();
    house.debit("refused");
    house.deal();
    house.bet();
    house.debit("ok");
    expect(undealtIn(house.shoe()).map(({ code, round }) => [code, round])).toEqual([
      ["bet-voided", 1],
      ["bet-accepted", 2],
    ]);
    expect(undealtIn(sharedVoid())).toHaveLength(1);
  });

  it("says when it was accepted, and at a shared table when it could be dealt", () => {
    const told = ({ time }) =>
      `The bet on round 1 (1.00 USD on player) was accepted at ${time}, and its stake was taken. No record here settles it`;
    const [atShared, atSealed] = [shared()[1], sealedShoe()[1]];
    const dueAt = atShared.betting.beaconDueAt;
    expect([...undealtIn([atShared]), ...undealtIn([atSealed])]).toMatchObject([
      { dueAt, text: `${told(atShared)}. It could be dealt from ${dueAt}.` },
      { dueAt: undefined, text: `${told(atSealed)}.` },
    ]);
  });
});

describe("a sealed bet with no receipt", () => {
  it("says what would value it, or what it is worth", () => {
    const [, accepted, { bets }] = sealedShoe();
    const owed = (bets.player.returned / 100).toFixed(2);
    const unsettled = "A bet of 1.00 USD on round 1 was accepted, and nothing here settles it.";
    expect([{}, { opening: SEEDS[0] }].flatMap((given) => check(jwsOf(accepted), given).findings)).toMatchObject([
      {
        status: "open",
        text: `${unsettled} Its seed, or beacon 1000 from 2023-08-23T15:59:24.000Z, shows what it returns.`,
      },
      {
        status: "open",
        text: `${unsettled} Unless it was settled since, the house owes ${owed} USD for it, provided that its lock opens.`,
      },
    ]);
  });

  it("warns that it was forfeited", async () => {
    const { warnings } = await verifyAsync(savedTranscript(forfeited()));
    expect(warnings).toEqual(["A bet of 1.00 USD on round 1 was forfeited, since its lock did not hold its seed."]);
  });
});

it.each([
  [{ code: "owed", round: 2, staked: 5, returned: 10, by: "beacon" }, "open", /owes 10 for it\.$/],
  [{ code: "false-lock", round: 2, staked: 5 }, "warning", /^A bet of 5 on round 2 .* may keep the stake/],
  [
    { code: "other-round", round: 2, staked: 5, returned: 9 },
    "warning",
    /not come from this device\. It returned 9\.$/,
  ],
  [{ code: "own-words", round: 2, words: "my cat" }, "passed", /^The seed of round 2 .* the words "my cat"\.$/],
  [{ code: "unanswered", round: 2, staked: 5, refusal: "busy", informed: false }, "open", /not dealt \(busy\)\.$/],
  [{ code: "shoe-empty", shoe: 4 }, "open", /^Shoe 4 has no dealt round/],
  [{ code: "funded", round: 2, change: 7 }, "open", /rose by 7 before round 2/],
  [{ code: "other-terms", game: "g", terms: ["decks", "rule"] }, "warning", /called g, but .* in decks, rule\./],
])("the finding %j has its status and words", (fact, status, words) => {
  expect(findingOf(fact)).toEqual({ ...fact, status, text: expect.stringMatching(words) });
});

it("a false record is laid at the house's door only if trusted keys signed it", () => {
  const lie = { ...wholeShoe()[1], winner: "tie" };
  const stranger = signerOf("a stranger");
  const verdicts = [
    check(jwsOf(lie), { keys }),
    check(stranger.sign(lie).jws, { keys }),
    check({ receipt: jwsOf(lie), keys }, { keys: undefined }),
    check(stranger.sign(wholeShoe()[1]).jws, { keys }),
    check({ receipt: "x" }, { keys }),
  ];
  expect(verdicts.map((verdict) => describeFailure(verdict).split(verdict.failure.message)[1])).toEqual([
    " The house signed it.",
    expect.stringContaining("fetch them again"),
    " With no keys, this says nothing of the house.",
    expect.stringContaining("fetch them again"),
    " An edit could cause this too, so the file alone does not show that the house did wrong.",
  ]);
});
