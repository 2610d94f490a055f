// The player's examples are dealt and signed for real, from a fixed seed and key, so each one verifies.
import { ed25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { present } from "../../assert.ts";
import { toIso } from "../../calendar.ts";
import { beaconDueAt, beaconRoundFor, QUICKNET } from "../../fairness/beacon.ts";
import { drawCoup } from "../../fairness/draw.ts";
import { toBase64Url, toHex } from "../../fairness/encoding.ts";
import type { Hashing } from "../../fairness/hashing.ts";
import { keyId } from "../../fairness/jws.ts";
import { keyAt } from "../../fairness/key-chain.ts";
import { BUILT_IN_GAMES } from "../../rules/built-in-games.ts";
import { fullShoe } from "../../rules/cards.ts";
import { gameIn } from "../../rules/games.ts";
import { settle, totalOf, totalStake } from "../../rules/settle.ts";
import { acceptanceAnswer, revealAnswer, roundAnswer, transcriptAnswer, voidAnswer } from "../build-answers.ts";
import type { Jwk, Payload, Signed } from "../records.ts";

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);
const hashing: Hashing = { sha256, hmac: (key, message) => hmac(sha256, key, utf8(message)) };
const [seed, nextSeed, signingKey] = [sha256(utf8("shoe 1")), sha256(utf8("shoe 2")), sha256(utf8("example key"))];

const x = toBase64Url(ed25519.getPublicKey(signingKey));
const kid = keyId(hashing, x);
export const keys: Jwk[] = [{ kty: "OKP", crv: "Ed25519", x, kid }];

function signed(payload: Payload): Signed {
  const input = [{ alg: "EdDSA", kid }, payload].map((part) => toBase64Url(utf8(JSON.stringify(part)))).join(".");
  return { jws: `${input}.${toBase64Url(ed25519.sign(utf8(input), signingKey))}`, kid, payload };
}

export const time = "2026-01-15T20:00:00.000Z";
export const table = "example-table";
export const currency = { code: "USD", decimals: 2 } as const;
export const definition = present(
  BUILT_IN_GAMES.find(({ id }) => id === "mini-baccarat"),
  "the example's game",
);
export const game = gameIn(definition, currency.code);
export const funded = 100_000;

const commitment = toHex(keyAt(hashing, seed, 0));
export const request = { round: 1, bets: { banker: 2500 }, clientSeed: "5f0c2a9e71d34b68a0e4c7d1926b83fa", commitment };
const { bets: stakes, clientSeed: entropy } = request;

const stamp = { version: 2, issuer: kid, partner: "example", time, table, shoe: 1 } as const;
const spot = { round: 1, coup: 1, commitment, remaining: fullShoe(game.decks) };
export const offer = { ...stamp, ...spot, game, currency, dealing: "open" } as const;
const key = keyAt(hashing, seed, 1);
const drawn = drawCoup(hashing, game, { ...offer, key, entropy });
const { after, draws: _, ...coup } = drawn;
const bets = settle(game, stakes, drawn);
const balance = funded - totalStake(stakes) + totalOf(bets, "returned");
const receipt = signed({
  type: "receipt",
  ...offer,
  key: toHex(key),
  entropy,
  ...coup,
  seat: 1,
  bets,
  balance,
  funded,
});
const second = { ...offer, round: 2, coup: 2, commitment: toHex(key), remaining: after };
const nextCommitment = toHex(keyAt(hashing, nextSeed, 0));
const reveal = signed({
  type: "reveal",
  ...stamp,
  round: 2,
  coups: 1,
  commitment: toHex(key),
  seed: toHex(seed),
  reason: "player",
  nextCommitment,
});
const closesAt = Date.parse(time) + game.bettingSeconds * 1000;
const beaconRound = beaconRoundFor(QUICKNET, closesAt);
const betting = { closesAt: toIso(closesAt), beaconRound, beaconDueAt: toIso(beaconDueAt(QUICKNET, beaconRound)) };

export const firstOffer = signed({ type: "offer", ...offer });
export const round = roundAnswer([receipt, signed({ type: "offer", ...second })], keys);
export const revealed = revealAnswer(
  [reveal, signed({ type: "offer", ...offer, round: 2, shoe: 2, commitment: nextCommitment })],
  keys,
);
export const transcript = transcriptAnswer([firstOffer, receipt, reveal], keys);
export const voided = voidAnswer(
  [signed({ type: "void", ...offer, reason: "refused", seat: 1, bets: stakes, entropy })],
  keys,
);
export const acceptance = acceptanceAnswer(
  [signed({ type: "accepted", ...offer, dealing: "shared", chain: QUICKNET, seat: 3, bets: stakes, betting })],
  keys,
);
