// Whole files, and what a verifier may say of each. test/fixtures/verify-vectors-files.json is made from these.
import { acceptanceAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import { House, SIGNER, savedAs, savedRound, savedTranscript, signerOf } from "../support/house.js";
import { bare, jwsOf } from "../support/verifying.js";
import { at, HEX, lastRound, shared, wholeShoe, withValue, withVoid } from "./cases.js";
import { SEEDS, sealedShoe } from "./cases-v2.js";

const [offer, accepted, receipt, ...later] = sealedShoe();
const opening = SEEDS[0];
const held = {
  offer: jwsOf(offer),
  request: { round: 1, bets: accepted.bets, seal: accepted.seal },
  accepted: jwsOf(accepted),
  opening,
};
const answer = savedRound([receipt]);
const evidence = { ...answer, earlier: [offer, accepted].map(jwsOf), held: [held] };
const acceptance = savedAs(acceptanceAnswer, [accepted]);
const returned = receipt.bets.player.returned;

/** Another payload under the true record's signature. */
const edited = (payload, changes) => jwsOf({ ...payload, ...changes }).replace(/[^.]*$/, jwsOf(payload).split(".")[2]);
const stranger = signerOf("a stranger");

const [sharedOffer, sharedAccepted, ...sharedRest] = shared();
const sharedRound = savedRound(sharedRest);
const sharedHeld = (acceptedAt) => [
  { offer: jwsOf(sharedOffer), request: { round: 1, bets: sharedAccepted.bets }, acceptedAt },
];

const [openOffer, voided] = withVoid();
const noteOfVoid = (bets) => ({
  ...savedAs(voidAnswer, [voided]),
  notes: [
    {
      code: "unanswered",
      refusal: "round-void",
      held: { offer: jwsOf(openOffer), request: { round: 1, bets, clientSeed: voided.entropy } },
    },
  ],
});

/** Version 1 names no partner, so these are the records of another partner's table with the same id. */
function namesake() {
  const house = new (class extends House {
    seedOf(shoe) {
      return Buffer.alloc(32, `${shoe}`);
    }
  })();
  house.do("revealOnRequest", { shoe: 1 });
  house.bet();
  return house.shoe(2);
}

const signs = { version: 2, issuer: SIGNER.jwks.keys[0].kid, partner: "acme" };

/** The last receipt of a shoe, its reveal, and the next shoe's first offer and receipt. */
function acrossShoes() {
  const house = new House({ signs });
  house.bet({ player: 100 });
  house.do("revealOnRequest", { shoe: 1 });
  house.bet({ player: 100 });
  return [...house.shoe(1).slice(1), ...house.shoe(2).slice(0, 2)];
}
const [won, reveal, nextOffer, nextReceipt] = acrossShoes();

/** The first receipt, of those that a player's seeds give, in which Banker wins 95.95 cents. */
function winWithFraction(seed = 0) {
  const house = new House({ signs });
  house.bet({ banker: 101 }, { clientSeed: `${seed}` });
  const [, dealt] = house.shoe();
  return dealt.bets.banker.returned === 196 ? dealt : winWithFraction(seed + 1);
}
const roundedDown = winWithFraction();
const roundedUp = { stake: 101, returned: 197, commission: 5 };

/**
 * Name, file, what the caller gives, and the result. The caller has the keys unless `keys` is false.
 * `fails` blames no one, and `convicts` blames the house. `owed` is what the house owes, where it owes anything.
 */
export const FILES = [
  ["the device's own evidence", evidence, { ownDevice: true }, "proved"],
  ["the caller's own copy of the bet", answer, { held: [held] }, "proved"],
  ["a copy of the bet inside the house's own answer", evidence, {}, "consistent"],
  ["the device's own evidence, with no keys", evidence, { keys: false, ownDevice: true }, "adds-up"],
  ["a shared round that the player timed", sharedRound, { held: sharedHeld(at(17.999)) }, "proved"],
  ["a shared round that only the house timed", sharedRound, { held: sharedHeld() }, "consistent"],
  ["a shared acceptance that came with its beacon", sharedRound, { held: sharedHeld(at(18)) }, "consistent"],
  [
    "a sealed acceptance that came when its lock was due",
    answer,
    { held: [{ ...held, acceptedAt: at(18) }] },
    "consistent",
  ],

  ["an acceptance alone", acceptance, { opening }, "consistent", returned],
  ["an acceptance alone, with no keys", acceptance, { keys: false, opening }, "adds-up"],
  ["an acceptance with a higher stake", edited(accepted, { bets: { player: 1000 } }), { opening }, "fails"],
  [
    "an acceptance with a higher stake, with no keys",
    edited(accepted, { bets: { player: 1000 } }),
    { keys: false, opening },
    "adds-up",
  ],
  [
    "an acceptance signed by a key in its own file",
    { accepted: stranger.sign(accepted).jws, keys: stranger.jwks },
    { keys: false, opening },
    "adds-up",
  ],
  ["an acceptance and its receipt, pasted twice", bare([accepted, receipt, accepted, receipt]), { opening }, "fails"],
  ["a receipt before its acceptance", bare([receipt, accepted]), { opening }, "fails"],
  [
    "an acceptance with its receipt among the earlier records",
    { ...acceptance, earlier: [offer, accepted, receipt].map(jwsOf) },
    { opening },
    "consistent",
  ],
  [
    "an acceptance with its receipt in the text after it",
    `${JSON.stringify(acceptance)}\n${jwsOf(receipt)}`,
    { opening },
    "consistent",
  ],
  [
    "an acceptance with a short payment that the house did not sign",
    `${jwsOf(accepted)} ${edited(receipt, { balance: 1 })}`,
    { opening },
    "fails",
  ],
  [
    "a second acceptance that the house did not sign",
    `${jwsOf(accepted)} ${edited(accepted, { nonce: "0".repeat(32) })}`,
    { opening },
    "fails",
  ],
  ["a transcript without a receipt", savedTranscript([offer, accepted, ...later]), { opening }, "fails"],
  [
    "another stake in the copy of the bet",
    withValue(evidence, "held.0.request.bets.player", 900),
    { ownDevice: true },
    "fails",
  ],
  [
    "another seed in the copy of the bet",
    withValue(evidence, "held.0.opening", SEEDS[1]),
    { ownDevice: true },
    "fails",
  ],
  ["other words in a call", withValue(answer, "steps.3.text", "KD to Banker"), {}, "fails"],
  ["a void with the device's note of it", noteOfVoid(voided.bets), {}, "consistent"],
  ["a void with another stake in the note of it", noteOfVoid({ player: 900 }), {}, "fails"],
  ["two tables of version 1 with one id", bare([lastRound()[1], ...namesake()]), {}, "fails"],
  [
    "a round of another partner's table",
    bare([won, { ...nextReceipt, partner: "other", balance: 5000, funded: 4000 }]),
    {},
    "fails",
  ],

  [
    "two acceptances of one bet",
    bare([accepted, { ...accepted, nonce: "cd".repeat(16) }]),
    { opening },
    "convicts",
    returned,
  ],
  [
    "a second acceptance among the earlier records",
    { ...acceptance, earlier: [accepted, { ...accepted, nonce: "cd".repeat(16) }].map(jwsOf) },
    { opening },
    "convicts",
    returned,
  ],
  [
    "a short payment",
    bare([accepted, withValue(receipt, "bets.player.returned", returned - 1)]),
    { opening },
    "convicts",
    returned,
  ],
  [
    "a short payment, with no keys",
    bare([accepted, withValue(receipt, "bets.player.returned", returned - 1)]),
    { keys: false, opening },
    "fails",
  ],
  [
    "a next shoe that starts with a lower balance",
    bare([won, reveal, nextOffer, { ...nextReceipt, balance: nextReceipt.balance - 100 }]),
    {},
    "convicts",
  ],
  [
    "a lower balance after a void",
    bare([
      won,
      reveal,
      { ...nextOffer, type: "void", reason: "timeout", seat: 1, bets: voided.bets, entropy: "a seed" },
      { ...nextReceipt, round: 3, balance: nextReceipt.balance - 100 },
    ]),
    {},
    "convicts",
  ],
  [
    "a next shoe that starts at the commitment just used",
    bare([won, { ...reveal, nextCommitment: won.commitment }]),
    {},
    "convicts",
  ],
  [
    "a next shoe that never states the money put in",
    bare([won, reveal, nextOffer, { ...nextReceipt, funded: undefined }]),
    {},
    "convicts",
  ],
  [
    "a next shoe that plays the same round again",
    bare([won, reveal, { ...nextOffer, round: 1 }, { ...nextReceipt, round: 1, funded: nextReceipt.funded + 100 }]),
    {},
    "convicts",
  ],
  [
    "a next shoe at another commitment than was revealed",
    bare([reveal, { ...nextOffer, commitment: HEX }]),
    {},
    "convicts",
  ],
  [
    "a shoe that ends before a round that it dealt",
    bare([won, { ...reveal, round: 1, coups: 0, commitment: won.commitment }]),
    {},
    "convicts",
  ],
  ["two seeds for one coup", bare([wholeShoe()[1], { ...withVoid()[2], round: 1, funded: undefined }]), {}, "convicts"],
  ["winnings that are rounded down", bare([roundedDown]), {}, "consistent"],
  ["winnings that are rounded up", bare([{ ...roundedDown, bets: { banker: roundedUp } }]), {}, "convicts"],
];
