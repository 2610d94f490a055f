// Answers repeat their signed records as plain fields. The service builds them here, and the verifier
// builds them again from a saved answer's records, so that no plain field can differ from what was signed.
import { present } from "../assert.ts";
import { toIso } from "../calendar.ts";
import { beaconDueAt } from "../fairness/beacon.ts";
import { stepsOf } from "../rules/calls.ts";
import { openBets } from "../rules/games.ts";
import type {
  Acceptance,
  ForfeitRound,
  Next,
  Reveal,
  Round,
  SealedAcceptance,
  Transcript,
  VoidRound,
} from "./answers.ts";
import type { Jwk, Jwks, Payload, PayloadOf, Signed } from "./records.ts";

export function findRecord<Type extends Payload["type"]>(
  records: readonly Signed[],
  type: Type,
): Signed<PayloadOf<Type>> | undefined {
  return records.find((record): record is Signed<PayloadOf<Type>> => record.payload.type === type);
}

/** The keys that signed the records, without what may change about them, so that a repeated answer is equal. */
export function keysOf(records: readonly Signed[], keys: readonly Jwk[]): Jwks {
  const used = keys.filter((key) => records.some(({ kid }) => kid === key.kid));
  return { keys: used.map(({ x, kid }) => ({ kty: "OKP", crv: "Ed25519", x, kid })) };
}

function nextOf(records: readonly Signed[]): Next | undefined {
  const offer = findRecord(records, "offer");
  if (!offer) return;
  const { round, shoe, coup, commitment, remaining, game } = offer.payload;
  return { round, shoe, coup, commitment, remaining, openBets: openBets(game, coup), offer: offer.jws };
}

/** What follows a round: any reveal, the next offer, and the keys. */
function aftermath(records: readonly Signed[], keys: readonly Jwk[]): Pick<Round, "seed" | "reveal" | "next" | "keys"> {
  const reveal = findRecord(records, "reveal");
  return { seed: reveal?.payload.seed, reveal: reveal?.jws, next: nextOf(records), keys: keysOf(records, keys) };
}

export function roundAnswer(records: readonly Signed[], keys: readonly Jwk[]): Round {
  const [receipt, deal] = [findRecord(records, "receipt"), findRecord(records, "deal")];
  const { payload } = present(receipt ?? deal, "the round's record");
  const { table, round, shoe, coup, commitment, key, entropy, burned, player, banker, winner, last, currency, game } =
    payload;
  return {
    status: "dealt",
    table,
    round,
    shoe,
    coup,
    commitment,
    key,
    entropy,
    burned,
    player,
    banker,
    winner,
    last,
    steps: stepsOf(game.rule, payload, burned),
    currency,
    bets: receipt?.payload.bets ?? {},
    balance: receipt?.payload.balance,
    receipt: receipt?.jws,
    deal: deal?.jws,
    ...aftermath(records, keys),
  };
}

export function voidAnswer(records: readonly Signed[], keys: readonly Jwk[]): VoidRound {
  const { jws, payload } = present(findRecord(records, "void"), "the void");
  const { table, round, reason } = payload;
  return { status: "void", table, round, reason, void: jws, keys: keysOf(records, keys) };
}

export function forfeitAnswer(records: readonly Signed[], keys: readonly Jwk[]): ForfeitRound {
  const { jws, payload } = present(findRecord(records, "forfeit"), "the forfeit");
  const { table, round, shoe, currency, bets, balance } = payload;
  return { status: "forfeit", table, round, shoe, currency, bets, balance, forfeit: jws, ...aftermath(records, keys) };
}

export function acceptanceAnswer(records: readonly Signed[], keys: readonly Jwk[]): Acceptance | SealedAcceptance {
  const { jws, payload } = present(findRecord(records, "accepted"), "the acceptance");
  const { table, round, seat, bets, betting, timelock, seal, key, nonce } = payload;
  const sealed = timelock &&
    seal &&
    key &&
    nonce && { seal, key, nonce, beaconDueAt: toIso(beaconDueAt(timelock.chain, seal.beaconRound)) };
  const awaited = sealed || present(betting, "the betting times");
  return { table, round, seat, bets, ...awaited, accepted: jws, keys: keysOf(records, keys) };
}

export function revealAnswer(records: readonly Signed[], keys: readonly Jwk[]): Reveal {
  const { jws, payload } = present(findRecord(records, "reveal"), "the reveal");
  const { table, shoe, coups, reason, seed } = payload;
  return { table, shoe, coups, reason, ...aftermath(records, keys), seed, reveal: jws };
}

export function transcriptAnswer(records: readonly Signed[], keys: readonly Jwk[]): Transcript {
  const { table, shoe } = present(records[0], "the first record").payload;
  const seed = findRecord(records, "reveal")?.payload.seed;
  return { table, shoe, seed, records: records.map(({ jws }) => jws), keys: keysOf(records, keys) };
}
