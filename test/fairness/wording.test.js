// The command line prints the words, and the pages translate by the codes.
import { describe, expect, it } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { describeFailure, remarksOn } from "../../shared/fairness/verify/explain.ts";
import { findingOf } from "../../shared/fairness/verify/findings.ts";
import { SIGNER, savedTranscript, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { shared, wholeShoe } from "./cases.js";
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

  it("on the rest keep their codes", () => {
    expect(codesOf(check(bare(wholeShoe().slice(2))))).toEqual(
      expect.arrayContaining(["remaining-unproved", "seed-revealed", "not-held"]),
    );
    expect(codesOf(check(bare(shared())))).toContain("beacon-valid");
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
  [{ code: "shoe-empty", shoe: 4 }, "open", /^Shoe 4 has no dealt round/],
  [{ code: "funded", round: 2, change: 7 }, "open", /7 was put on the seat before round 2/],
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
