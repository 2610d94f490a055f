// Version 2's honest runs and lies. test/fixtures/verify-vectors-v2.json is made from these.
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { vi } from "vitest";
import { nodeHashing } from "../../clients/cli/node-hashing.ts";
import { beaconDueAt, QUICKNET } from "../../shared/fairness/beacon.ts";
import { fromHex, toHex } from "../../shared/fairness/encoding.ts";
import { sealHash } from "../../shared/fairness/seal.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { beaconOf, House, SIGNER } from "../support/house.js";
import { at, from, HEX } from "./cases.js";

const signs = { version: 2, issuer: SIGNER.jwks.keys[0].kid, partner: "acme" };
/** The house starts 18 s before beacon 1000, so it may accept a bet that is locked to that for 15 s more. */
const timelock = { chain: QUICKNET, seconds: 15 };
export const BEACON = beaconOf(1000);
export const SEEDS = [1, 2, 3, 4].map((number) => toHex(nodeHashing.sha256(Uint8Array.of(number))));

/** Published vectors keep their bytes, so the lock's own randomness is fixed. */
async function fixedLock(round, seed) {
  const random = vi.spyOn(crypto, "getRandomValues").mockImplementation((bytes) => bytes.fill(7));
  return lockTo(QUICKNET, round, fromHex(seed)).finally(() => random.mockRestore());
}
const GOOD = [];
for (const seed of SEEDS) GOOD.push(await fixedLock(1000, seed));

const [LOCK] = GOOD;
const flipped = (byte, mask) => toHex(fromHex(LOCK).map((value, index) => (index === byte ? value ^ mask : value)));
const withPoint = (point) => point + LOCK.slice(192);
const unreduced = (BigInt(`0x${LOCK.slice(96, 192)}`) + bls12_381.fields.Fp.ORDER).toString(16).padStart(96, "0");

/** Name, lock, and the secret that beacon 1000 opens it to. */
export const LOCKS = [
  ...GOOD.map((lock, index) => [`good lock ${index + 1}`, lock, SEEDS[index]]),
  ["a lock to the next round", await fixedLock(1001, SEEDS[0])],
  ["a bit of V changed", flipped(96, 1)],
  ["a bit of W changed", flipped(159, 1)],
  ["U negated", flipped(0, 0x20)],
  ["U with its compression bit clear", flipped(0, 0x80)],
  ["U with its infinity bit set", flipped(0, 0x40)],
  ["U with p added to a coordinate", withPoint(LOCK.slice(0, 96) + unreduced)],
  ["U at infinity", withPoint("c".padEnd(192, "0"))],
  ["U off the curve", withPoint(`8${"1".padStart(191, "0")}`)],
  ["U outside the subgroup", withPoint(`a${"2".padStart(191, "0")}`)],
  ["all zeros", "0".repeat(320)],
];

function played(options, play) {
  const house = new House({ signs, ...options });
  play(house);
  return house.shoe();
}

function seal(house, lock = GOOD[house.table.round - 1]) {
  const hash = sealHash(nodeHashing, house.offer(), SEEDS[house.table.round - 1]);
  house.bet({ player: 100 }, { clientSeed: undefined, seal: { hash, lock, beaconRound: 1000 } });
}
const open = (house) => house.do("openBet", { round: house.table.round, clientSeed: SEEDS[house.table.round - 1] });

function unlock(house, lock, secret) {
  house.now = beaconDueAt(QUICKNET, BEACON.round);
  house.do("catchUp", { beacon: { ...BEACON, unlocked: { lock, secret } } });
}

/** offer, accepted and receipt for each coup, reveal */
export const sealedShoe = () =>
  played({ timelock }, (house) => {
    while (house.table.shoe.number === 1) {
      house.now += 1000;
      seal(house);
      open(house);
    }
  });

/** offer, accepted, offer */
export const undecided = (lock) => played({ timelock }, (house) => seal(house, lock));

/** offer, accepted, receipt, offer */
const openedByLock = () =>
  played({ timelock }, (house) => {
    seal(house);
    unlock(house, LOCK, SEEDS[0]);
  });

/** offer, accepted, forfeit, reveal */
const forfeitOf = (lock) => () =>
  played({ timelock }, (house) => {
    seal(house, lock);
    unlock(house, lock);
  });
export const forfeited = forfeitOf(flipped(159, 1));

/** offer, void, accepted, receipt, offer */
const sealedVoid = () =>
  played({ timelock, wallet: "seamless" }, (house) => {
    seal(house);
    house.debit("refused");
    seal(house);
    house.debit("ok");
    open(house);
  });

/** offer, receipt, offer */
const openTable = () => played({}, (house) => house.bet({ player: 100, banker: 100 }));

/** offer, accepted, receipt, deal, offer */
const sharedTable = () => played({ sessions: ["ann"] }, (house) => house.bet() && house.deal());

export const HONEST = {
  sealedShoe,
  undecided,
  openedByLock,
  forfeited,
  forfeitedForAnInvalidPoint: forfeitOf(withPoint(LOCK.slice(0, 96) + unreduced)),
  forfeitedForAnotherSeed: forfeitOf(GOOD[1]),
  sealedVoid,
  openTable,
  sharedTable,
};

export const BORDERLINE = {
  "an acceptance at the last moment": from(sealedShoe, [2, { time: at(15) }]),
  "an acceptance at the first moment": from(sealedShoe, [2, { time: at(-897) }]),
  "a sealed receipt without its acceptance": from(sealedShoe, 3),
  "a forfeit without its acceptance": from(forfeited, 3, 4),
  "bets whose best result returns exactly maxReturn": from(openTable, [2, { maxReturn: 200 }]),
};

const NONCE = "cd".repeat(16);
const { seal: SEAL, entropy: ENTROPY } = sealedShoe()[2];
const asVoid = (reason) => ({ type: "void", reason, key: undefined, nonce: undefined });

/** Name, records, the field that is wrong in the last of them, and our verifier's code for the failure. */
export const LIES = [
  ["version 2 without its issuer", from(openTable, [1, { issuer: undefined }]), "issuer", "malformed"],
  ["version 1 with version 2's members", from(openTable, [1, { version: 1 }]), "issuer", "malformed"],
  ["a short lock", from(sealedShoe, [2, { "seal.lock": LOCK.slice(2) }]), "seal.lock", "malformed"],
  ["a nonce in capitals", from(sealedShoe, [2, { nonce: NONCE.toUpperCase() }]), "nonce", "malformed"],
  ["a sealed table without a timelock", from(sealedShoe, [1, { timelock: undefined }]), "timelock", "record"],
  ["an open table with a timelock", from(openTable, [1, { timelock }]), "timelock", "record"],
  ["a sealed table with a shared table's chain", from(sealedShoe, [1, { chain: QUICKNET }]), "chain", "record"],
  ["a shared table without a chain", from(sharedTable, [1, { chain: undefined }]), "chain", "record"],
  ["a seal at an open table", from(openTable, [2, { seal: SEAL }]), "seal", "record"],
  ["a nonce at a shared table", from(sharedTable, [2, { nonce: NONCE }]), "nonce", "record"],
  [
    "an acceptance at an open table",
    from(sharedTable, [2, { dealing: "open", chain: undefined, betting: undefined }]),
    "type",
    "record",
  ],
  ["an acceptance without its seal", from(sealedShoe, [2, { seal: undefined }]), "seal", "record"],
  ["an acceptance without its key", from(sealedShoe, [2, { key: undefined }]), "key", "record"],
  ["an acceptance without its nonce", from(sealedShoe, [2, { nonce: undefined }]), "nonce", "record"],
  ["an acceptance with a key that was not committed", from(sealedShoe, [2, { key: HEX }]), "key", "record"],
  [
    "an acceptance with betting times",
    from(sealedShoe, [2, { betting: sharedTable()[1].betting }]),
    "betting",
    "record",
  ],
  ["an acceptance when the lock is nearly due", from(sealedShoe, [2, { time: at(15.001) }]), "time", "record"],
  [
    "an acceptance of a lock too far ahead",
    from(sealedShoe, [2, { time: at(-897.001) }]),
    "seal.beaconRound",
    "record",
  ],
  ["an acceptance outside the limits", from(sealedShoe, [2, { "bets.player": 1001 }]), "bets.player", "record"],
  ["bets that could return more than maxReturn", from(openTable, [2, { maxReturn: 199 }]), "bets", "record"],
  ["opposing bets where they are barred", from(openTable, [2, { opposingBets: false }]), "bets", "record"],
  ["a sealed receipt without its seal", from(sealedShoe, [3, { seal: undefined }]), "seal", "record"],
  ["entropy without a nonce", from(sealedShoe, [3, { entropy: SEEDS[0] }]), "entropy", "record"],
  ["a seed that is not the sealed one", from(sealedShoe, [3, { "seal.hash": HEX }]), "entropy", "record"],
  ["a seal from another table", from(sealedShoe, [3, { table: "other" }]), "entropy", "record"],
  ["a seal from another partner", from(sealedShoe, [3, { partner: "other" }]), "entropy", "record"],
  ["a seal from another issuer", from(sealedShoe, [3, { issuer: "AAAAAAAAAAAA" }]), "entropy", "record"],
  ["a seal from another round", from(sealedShoe, [3, { round: 2 }]), "entropy", "record"],
  [
    "a sealed receipt with a beacon",
    from(openedByLock, [3, { beaconSignature: BEACON.signature }]),
    "beaconSignature",
    "record",
  ],
  ["a sealed void with a client seed", from(sealedVoid, [2, { entropy: ENTROPY }]), "entropy", "record"],
  ["a sealed void without its seal", from(sealedVoid, [2, { seal: undefined }]), "seal", "record"],
  ["a good lock forfeited", from(forfeitOf(LOCK), 3), "seal.lock", "good-lock-forfeited"],
  [
    "a forfeit by a forged beacon",
    from(forfeited, [3, { beaconSignature: `9${BEACON.signature.slice(1)}` }]),
    "beaconSignature",
    "record",
  ],
  [
    "a forfeit by another round's beacon",
    from(forfeited, [3, { "seal.beaconRound": 999 }]),
    "beaconSignature",
    "record",
  ],
  ["a forfeit before its lock is due", from(forfeited, [3, { time: at(17.999) }]), "time", "record"],
  [
    "a forfeit that returns the stake",
    from(forfeited, [3, { "bets.player.returned": 100, balance: 1000 }]),
    "bets.player.returned",
    "record",
  ],
  ["a forfeit that takes more than the stake", from(forfeited, [3, { balance: 899 }]), "balance", "record"],
  ["a forfeit at an open table", from(forfeited, [3, { dealing: "open", timelock: undefined }]), "seal", "record"],

  ["two acceptances with two nonces", from(sealedShoe, 2, [2, { nonce: NONCE }]), "nonce", "two-acceptances"],
  [
    "two acceptances, the earlier second",
    from(sealedShoe, 2, [2, { nonce: NONCE, time: at(0) }]),
    "nonce",
    "two-acceptances",
  ],
  ["two acceptances of two seals", from(sealedShoe, 2, [2, { "seal.hash": HEX }]), "seal.hash", "two-acceptances"],
  ["one acceptance twice", from(sealedShoe, 2, 2), "round", "sequence"],
  ...["late", "ops", "restored"].map((reason) => [
    `an accepted bet voided as ${reason}`,
    from(sealedShoe, 2, [2, asVoid(reason)]),
    "type",
    "accepted-bet-voided",
  ]),
  ["another nonce than was accepted", from(sealedShoe, [2, { nonce: NONCE }], 3), "entropy", "sequence"],
  ["another seed than was accepted", from(sealedShoe, [2, { "seal.hash": HEX }], 3), "seal.hash", "sequence"],
  ["another bet than was accepted", from(sealedShoe, [2, { "bets.player": 200 }], 3), "bets.player", "sequence"],
  [
    "a forfeit of another lock than was accepted",
    from(forfeited, [2, { "seal.lock": LOCK }], 3),
    "seal.lock",
    "sequence",
  ],
  ["a sealed bet settled but never accepted", from(sealedShoe, 1, 3), "bets", "sequence"],
  ["a bet forfeited but never accepted", from(forfeited, 1, 3), "bets", "sequence"],
  ["an accepted bet left behind", from(sealedShoe, 2, 4), "round", "sequence"],
  ["a shoe ended on an accepted bet", from(forfeited, 2, [4, { round: 1, reason: "player" }]), "type", "sequence"],
  ["a shoe that goes on after a forfeit", from(forfeited, 3, [1, { round: 2, time: at(18) }]), "type", "sequence"],
  ["another reason for a forfeit's reveal", from(forfeited, 3, [4, { reason: "ops" }]), "reason", "sequence"],
  ["a reveal for a forfeit that never was", from(forfeited, 1, [4, { round: 1 }]), "reason", "sequence"],
  ["a lock time that changes", from(sealedShoe, 1, [2, { "timelock.seconds": 16 }]), "timelock.seconds", "sequence"],
  [
    "a sealed table that turns open",
    from(sealedShoe, 1, [1, { dealing: "open", timelock: undefined }]),
    "dealing",
    "sequence",
  ],
  ["a maxReturn that appears", from(openTable, 1, [2, { maxReturn: 1000 }]), "maxReturn", "sequence"],
  ["a reveal by another issuer", from(forfeited, 3, [4, { issuer: "AAAAAAAAAAAA" }]), "issuer", "sequence"],
];
