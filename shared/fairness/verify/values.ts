// Works out what a bet without a receipt is worth.
import type { Payload, PayloadOf, RoundPayload } from "../../contract/records.ts";
import { InputError } from "../../input-error.ts";
import { type Step, stepsOf } from "../../rules/calls.ts";
import type { Currency } from "../../rules/money.ts";
import { type Settlement, type Stakes, settle, totalOf, totalStake } from "../../rules/settle.ts";
import { beaconRandomness, type Chain } from "../beacon.ts";
import { type Drawn, drawCoup } from "../draw.ts";
import { fromHex } from "../encoding.ts";
import type { Hashing } from "../hashing.ts";
import { keyAt } from "../key-chain.ts";
import { sealedEntropy } from "../seal.ts";
import type { Crypto } from "./check-record.ts";
import { fitsSeal, hasSeal, type SealedAccepted, seedInLock } from "./check-seal.ts";
import type { UndealtBet } from "./findings.ts";

/** A round's cards, and what the seat's bets return on them. */
export interface Cards extends Pick<Drawn, "burned" | "player" | "banker" | "winner"> {
  round: number;
  shoe: number;
  coup: number;
  steps: Step[];
  bets: Settlement;
}

/** A sealed bet that was accepted, with no receipt at hand. By its seed, it is owed provided that its lock opens. */
export type Owed = Cards & { by: "seed" | "beacon"; currency: Currency };

/** What the caller adds to the evidence, in hex. */
export interface Openers {
  /** A sealed bet's seed. */
  opening?: string | undefined;
  /** The signature of the drand round that a sealed bet is locked to, or that would have dealt a voided round. */
  beacon?: string | undefined;
}

/** A seed or beacon that fits nothing in the evidence. It says nothing against the house. */
export class WrongOpening extends InputError {
  readonly code: "wrong-seed" | "wrong-beacon";

  constructor(code: WrongOpening["code"], message: string) {
    super(message);
    this.code = code;
  }
}

export function dealSealed(hashing: Hashing, accepted: SealedAccepted, seed: string): Cards {
  const { round, shoe, coup, game, key, nonce } = accepted;
  const drawn = drawCoup(hashing, game, { ...accepted, key: fromHex(key), entropy: sealedEntropy(seed, nonce) });
  const { burned, player, banker, winner } = drawn;
  const steps = stepsOf(game.rule, drawn, burned);
  return { round, shoe, coup, burned, player, banker, winner, steps, bets: settle(game, accepted.bets, drawn) };
}

export function beaconNamedBy(payload: Payload): { chain: Chain; round: number } | undefined {
  if (hasSeal(payload)) return { chain: payload.timelock.chain, round: payload.seal.beaconRound };
  if ("betting" in payload && payload.betting && payload.chain)
    return { chain: payload.chain, round: payload.betting.beaconRound };
}

function isItsBeacon(crypto: Crypto, payload: Payload, beacon: string | undefined): beacon is string {
  const named = beaconNamedBy(payload);
  return !!beacon && !!named && crypto.verifyBeacon(named.chain, named.round, beacon);
}

/** The openers as people copy them, in one form. */
export function readOpeners({ opening, beacon }: Openers): Openers {
  const clean = (text?: string): string | undefined => text?.replace(/\s/g, "").toLowerCase();
  const read = { opening: clean(opening), beacon: clean(beacon) };
  if (read.opening !== undefined && !/^[0-9a-f]{64}$/.test(read.opening))
    throw new WrongOpening("wrong-seed", "A sealed bet's seed is 64 hex digits.");
  if (read.beacon !== undefined && !/^[0-9a-f]{96}$/.test(read.beacon))
    throw new WrongOpening("wrong-beacon", "A beacon's signature is 96 hex digits.");
  return read;
}

export function requireOpenersFit(crypto: Crypto, records: readonly Payload[], { opening, beacon }: Openers): void {
  if (opening && !records.some((one) => hasSeal(one) && fitsSeal(crypto, one, opening)))
    throw new WrongOpening("wrong-seed", "That seed belongs to no sealed bet here.");
  // The bets in doubt are nearly always the last, and each try costs a pairing.
  if (beacon && !records.findLast((one) => isItsBeacon(crypto, one, beacon)))
    throw new WrongOpening("wrong-beacon", "That is not the signature of a beacon that these records name.");
}

/** The beacon decides where both are given, since it shows whether the lock opens. */
export function valueAcceptance(
  crypto: Crypto,
  accepted: SealedAccepted,
  seeds: readonly string[],
  beacon: string | undefined,
): Owed | "false-lock" | undefined {
  const { currency } = accepted;
  if (isItsBeacon(crypto, accepted, beacon)) {
    const seed = seedInLock(crypto, accepted, beacon);
    return seed ? { ...dealSealed(crypto, accepted, seed), by: "beacon", currency } : "false-lock";
  }
  const seed = seeds.find((one) => fitsSeal(crypto, accepted, one));
  return seed ? { ...dealSealed(crypto, accepted, seed), by: "seed", currency } : undefined;
}

/** A coup's key, if some record of its shoe gives it away. */
export function keyFrom(
  hashing: Hashing,
  records: readonly Payload[],
  { shoe, coup }: RoundPayload,
): Uint8Array | undefined {
  for (const record of records) {
    if (record.shoe !== shoe) continue;
    if (record.type === "reveal") return keyAt(hashing, fromHex(record.seed), coup);
    if ("key" in record && record.key && record.coup === coup) return fromHex(record.key);
  }
}

/** Values a bet that was voided or refused. A sealed one has no value, since its nonce was never drawn. */
export function valueUndealt(
  hashing: Hashing,
  records: readonly Payload[],
  offer: RoundPayload,
  bets: Stakes,
  knownEntropy: string | undefined,
): UndealtBet {
  const { round, game } = offer;
  const deal = records.find((one): one is PayloadOf<"deal"> => one.type === "deal" && one.round === round);
  const key = keyFrom(hashing, records, offer);
  const entropy = knownEntropy ?? deal?.entropy;
  const settled = key && entropy ? settle(game, bets, drawCoup(hashing, game, { ...offer, key, entropy })) : undefined;
  return { round, staked: totalStake(bets), wouldHaveReturned: settled && totalOf(settled, "returned") };
}

export function valueVoids(crypto: Crypto, records: readonly Payload[], beacon: string | undefined): UndealtBet[] {
  return records.flatMap((payload) => {
    if (payload.type !== "void" || !payload.bets) return [];
    const entropy = isItsBeacon(crypto, payload, beacon) ? beaconRandomness(crypto, beacon) : payload.entropy;
    return [valueUndealt(crypto, records, payload, payload.bets, entropy)];
  });
}
