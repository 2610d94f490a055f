// Which true records, taken in any order, show that the house lied.
import { describe, expect, it } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { describeFailure } from "../../shared/fairness/verify/explain.ts";
import { House, SIGNER, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import * as v1 from "./cases.js";
import * as v2 from "./cases-v2.js";

const { at, HEX, withValue } = v1;
const signs = { version: 2, issuer: SIGNER.jwks.keys[0].kid, partner: "acme" };

/** The unreadable receipt fails the file whatever else it holds, so that the verifier looks for a proof. */
const failing = (records, options) => check({ receipt: "x", attached: records.map(jwsOf) }, options);
const proofIn = (...records) => failing(records).failure.proof;

function played(options, play) {
  const house = new House({ signs, ...options });
  play(house);
  return house;
}
const twoShoes = (house) => [...house.shoe(1), ...house.shoe(2)];

const open = twoShoes(played({}, (house) => [1, 2, 3, 4].map(() => house.bet({ player: 100 }))));
const [offer, first, second, third, reveal, nextOffer, fourth] = open;
const [, accepted, receipt, deal] = v2.HONEST.sharedTable();
const [, sealedAccepted, sealedReceipt] = v2.sealedShoe();
const asVoid = (bet, more) => ({ ...bet, type: "void", reason: "late", key: undefined, nonce: undefined, ...more });

describe("an honest house is not convicted", () => {
  const { sealedShoe, sealedVoid, openedByLock, sharedTable } = v2.HONEST;

  it.each(Object.entries({ ...v1.HONEST, sealedShoe, sealedVoid, openedByLock, sharedTable, open: () => open }))(
    "by the records of %s",
    (_, run) => {
      const records = run();
      expect([proofIn(...records), proofIn(...records.toReversed())]).toEqual([undefined, undefined]);
    },
  );

  it("by two seats' bets on two shared rounds, of which the wallet refused one", () => {
    const house = played({ sessions: ["ann", "bob"], wallet: "seamless" }, (house) => {
      for (const status of ["ok", "refused"]) {
        house.bet({ player: 100 });
        house.debit("ok");
        house.now += 1000;
        house.bet({ banker: 200 }, { session: "bob" });
        house.debit(status, { session: "bob" });
        house.deal();
      }
    });
    expect(proofIn(...house.shoe(1, "ann"), ...house.shoe(1, "bob"))).toBeUndefined();
  });

  it("by a rightful forfeit and its reveal", async () => {
    const { failure } = await verifyAsync(bare(v2.forfeited().toReversed()), { keys: SIGNER.jwks });
    expect(failure).toMatchObject({ code: "sequence", proof: undefined });
  });

  it("by a refused bet and the next player's bet from the same seat", () => {
    const refused = asVoid(accepted, { reason: "refused", bets: { banker: 200 } });
    expect(proofIn(refused, accepted, receipt)).toBeUndefined();
  });

  it("by the balances of two players who had one seat in turn", () => {
    const house = played({ sessions: ["ann"] }, (house) => [1, 2].map(() => house.bet() && house.deal()));
    const [one, other] = house.shoe().filter(({ type }) => type === "receipt");
    expect(proofIn(one, { ...other, balance: 5000 })).toBeUndefined();
  });

  it.each([
    ["another table", { table: "other" }],
    ["another partner", { partner: "other" }],
    ["another shoe", { shoe: 2, commitment: nextOffer.commitment, seed: new House().seedOf(2).toString("hex") }],
  ])("by an acceptance and an earlier reveal of %s", (_, changes) => {
    const closing = { ...played({}, (house) => house.do("leave")).shoe()[1], ...changes };
    expect(proofIn(accepted, closing)).toBeUndefined();
  });
});

describe("two records convict it, in either order,", () => {
  const closing = played({}, (house) => house.do("leave")).shoe()[1];

  it.each([
    ["two ends of one shoe", reveal, { ...reveal, round: 9 }, "round"],
    ["two next shoes", reveal, { ...reveal, nextCommitment: HEX }, "nextCommitment"],
    ["two commitments to one coup", offer, { ...offer, commitment: HEX }, "commitment"],
    ["one commitment to two shoes", offer, { ...offer, shoe: 7 }, "shoe"],
    ["a reveal at another commitment than was offered", { ...offer, commitment: HEX }, closing, "commitment"],
    ["a next coup at another commitment than the key", first, { ...open.at(-1), shoe: 1, round: 2 }, "commitment"],
    ["one coup in two rounds", second, { ...second, round: 7 }, "round"],
    ["a shoe that ends after its last coup", third, { ...closing, round: 9 }, "coups"],
    [
      "two balances after one bet",
      { ...second, funded: undefined },
      { ...second, funded: undefined, balance: 5000 },
      "balance",
    ],
    ["a bet that is settled and voided", receipt, asVoid(accepted, { reason: "ops" }), "type"],
    ["a next shoe that starts with other winnings", third, { ...fourth, funded: fourth.funded + 1 }, "balance"],
    ["a round that is dealt after its shoe ended", deal, closing, "type"],
    ["a sealed bet that is dealt and voided", sealedReceipt, asVoid(sealedAccepted), "type"],
  ])("with %s", (_, one, other, field) => {
    expect([proofIn(one, other)?.field, proofIn(other, one)?.field]).toEqual([field, field]);
  });

  it("with a void that comes after the same seat's acceptance, and only then", () => {
    const later = { time: at(1) };
    expect(proofIn(accepted, asVoid(accepted, later))).toMatchObject({ field: "type", round: 1 });
    for (const changes of [{}, { ...later, seat: 2 }, { ...later, round: 2 }, { ...later, reason: "ops" }])
      expect(proofIn(accepted, asVoid(accepted, changes))).toBeUndefined();
    expect(proofIn(receipt, asVoid(accepted, { time: at(99) }))).toBeUndefined();
  });
});

it("a proof names a revoked key only if that key signed part of it", () => {
  const revokedAt = "2024-01-01T00:00:00Z";
  const older = signerOf("older");
  const keys = { keys: [...SIGNER.jwks.keys, { ...older.jwks.keys[0], revokedAt }] };
  const lie = { ...offer, commitment: HEX };
  expect(check(bare([offer, lie]), { keys }).failure.proof.revokedAt).toBeUndefined();
  expect(describeFailure(check(`${jwsOf(offer)} ${older.sign(lie).jws}`, { keys }))).toContain(
    `which disagree on commitment. But its key was revoked on ${revokedAt}, so someone else may have signed.`,
  );
});

describe("with a proof, the house owes", () => {
  const opening = v2.SEEDS[0];
  const owedIn = (records, more) => failing(records, { opening, ...more }).owed?.map(({ bets }) => bets);
  const other = { ...sealedAccepted, nonce: "01".repeat(16) };

  it("an accepted bet that it voided, if the seed is at hand", () => {
    const records = [v2.sealedShoe()[0], sealedAccepted, asVoid(sealedAccepted)];
    expect(owedIn(records)).toEqual([sealedReceipt.bets]);
    expect(owedIn(records, { opening: undefined })).toEqual([]);
  });

  it("nothing for a bet that a receipt pays rightly, whatever else is wrong", () => {
    expect(owedIn([sealedAccepted, { ...sealedReceipt, balance: 5000 }])).toEqual([]);
    expect(owedIn([sealedAccepted, other, sealedReceipt])).toEqual([]);
  });

  it("nothing for another round than the proof's, or by an acceptance that is wrong in itself", () => {
    const later = v2.sealedShoe()[3];
    expect(owedIn([sealedAccepted, later, asVoid(later)])).toEqual([]);
    expect(owedIn([withValue(sealedAccepted, "bets.player", 1001)])).toEqual([]);
  });

  it("by the acceptance that the player held, where there are two", () => {
    const request = { round: 1, bets: other.bets, seal: other.seal };
    const held = [{ offer: jwsOf(v2.sealedShoe()[0]), request, accepted: jwsOf(other) }];
    const cardsOf = ({ owed }) => owed.map(({ player }) => player);
    const verdict = check({ receipt: "x", attached: jwsOf(sealedAccepted), held }, { opening });
    expect(cardsOf(verdict)).toEqual(cardsOf(check(jwsOf(other), { opening })));
    expect(cardsOf(verdict)).not.toEqual([sealedReceipt.player]);
  });
});
