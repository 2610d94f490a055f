// What one record can be checked for with no other record at hand.
import type { Payload, PayloadOf, RoundPayload } from "../../contract/records.ts";
import { faultInSet } from "../../rules/bet-sets.ts";
import { cardsLeft, countsOf, DECK, fullShoe } from "../../rules/cards.ts";
import { faultInStakes } from "../../rules/games.ts";
import { mapBets, type Stakes, settle, stakesOf, totalOf, totalStake } from "../../rules/settle.ts";
import {
  beaconDueAt,
  beaconRandomness,
  beaconRoundFor,
  type Chain,
  type VerifyBeacon,
  WRITE_GRACE_MS,
} from "../beacon.ts";
import { type Drawn, drawCoup } from "../draw.ts";
import { fromHex, toHex } from "../encoding.ts";
import type { Hashing } from "../hashing.ts";
import type { VerifySignature } from "../jws.ts";
import { allKeys } from "../key-chain.ts";
import {
  checkLockWindow,
  checkSealedEntropy,
  checkSealForm,
  isSealedAccepted,
  lockDueAt,
  type Sealed,
  seedInLock,
} from "./check-seal.ts";
import type { OpenedLocks } from "./locks.ts";
import { Mismatch, requireFields, requireThat } from "./mismatch.ts";
import { bettingIn, isByOps } from "./sequence.ts";

export interface Crypto extends Hashing, OpenedLocks {
  verifySignature: VerifySignature;
  verifyBeacon: VerifyBeacon;
}

/** Returns the replayed coup, if the record has one. A forfeit can be checked only after `openLocks`. */
export function checkRecord(crypto: Crypto, payload: Payload): Drawn | undefined {
  if (payload.type === "reveal") return checkReveal(crypto, payload);
  checkSealForm(payload);
  checkRemaining(payload);
  if (payload.type === "offer") return;
  checkBetting(payload);
  if (payload.type === "accepted") return checkAccepted(crypto, payload);
  if (payload.type === "forfeit") return checkForfeit(crypto, payload);
  if (payload.type === "void") return checkVoid(payload);
  const drawn = checkDeal(crypto, payload);
  if (payload.type === "receipt") checkReceipt(payload, drawn);
  else requireThat(payload.chain, "type", "Only a shared table signs a deal apart from a receipt.");
  return drawn;
}

function checkRemaining({ coup, remaining, game }: RoundPayload): void {
  if (coup === 1) {
    requireFields({ remaining }, { remaining: fullShoe(game.decks) }, "a new shoe holds");
    return;
  }
  // The burn takes 2 to 11 cards and a coup 4 to 6, and the coup before began ahead of the cut card.
  const [full, left] = [game.decks * DECK.length, cardsLeft(remaining)];
  const most = full - 2 - 4 * (coup - 1);
  const fewest = Math.max(full - 11 - 6 * (coup - 1), game.cutCard + 1 - (coup === 2 ? 17 : 6));
  requireThat(
    left >= fewest && left <= most && countsOf(remaining).every((count) => count <= game.decks),
    "remaining",
    `No shoe of this game can hold these remaining cards at coup ${coup}.`,
  );
}

function checkBetting(payload: RoundPayload): void {
  const { chain } = payload;
  const betting = bettingIn(payload);
  requireThat(!chain === !betting, "betting", "A round has betting times exactly when it is at a shared table.");
  if (!chain || !betting) return;
  const beaconRound = beaconRoundFor(chain, Date.parse(betting.closesAt));
  requireThat(
    betting.beaconRound === beaconRound,
    "betting.beaconRound",
    `It names beacon ${betting.beaconRound}, but the first one due 2 s or more after betting closed is ${beaconRound}.`,
  );
  requireThat(
    Date.parse(betting.beaconDueAt) === beaconDueAt(chain, beaconRound),
    "betting.beaconDueAt",
    "That beacon is due at another time.",
  );
}

function checkStakes(payload: RoundPayload & { seat?: number }, stakes: Stakes): void {
  const { game, coup, chain, seat } = payload;
  requireThat((seat ?? 0) <= (chain ? game.seats : 1), "seat", "The table has no such seat.");
  requireThat(totalStake(stakes) > 0, "bets", "It has no bets.");
  const fault = faultInStakes(game, coup, stakes);
  requireThat(!fault, `bets.${fault?.bet}`, `The game does not take this bet: ${fault?.detail}`);
  const together = faultInSet(payload, stakes);
  requireThat(!together, "bets", `The table does not take these bets together: ${together?.detail}`);
}

function checkKey(crypto: Crypto, { key, commitment }: { key: string; commitment: string }): void {
  const committed = toHex(crypto.sha256(fromHex(key))) === commitment;
  requireThat(committed, "key", "Its key is not the one that the house committed to.");
}

function checkBeacon(crypto: Crypto, chain: Chain, round: number, signature: string | undefined): asserts signature {
  const genuine = signature && crypto.verifyBeacon(chain, round, signature);
  requireThat(genuine, "beaconSignature", `This is not the beacon's signature for its round ${round}.`);
}

function checkAccepted(crypto: Crypto, payload: PayloadOf<"accepted">): undefined {
  checkStakes(payload, payload.bets);
  if (isSealedAccepted(payload)) {
    checkKey(crypto, payload);
    checkLockWindow(payload);
  }
  if (!payload.betting) return;
  const inTime = Date.parse(payload.time) < Date.parse(payload.betting.closesAt) + WRITE_GRACE_MS;
  requireThat(inTime, "time", "The bet was accepted after betting had closed.");
}

function checkForfeit(crypto: Crypto, forfeit: PayloadOf<"forfeit">): undefined {
  const payload = forfeit as Sealed<typeof forfeit>;
  const { timelock, seal, beaconSignature } = payload;
  // The beacon comes first, since under a wrong one a good lock looks false.
  checkBeacon(crypto, timelock.chain, seal.beaconRound, beaconSignature);
  requireThat(Date.parse(payload.time) >= lockDueAt(payload), "time", "It was forfeited before its lock was due.");
  if (seedInLock(crypto, payload, beaconSignature))
    throw new Mismatch("seal.lock", "It forfeits a bet whose lock opens to its seed.", { code: "good-lock-forfeited" });
  const stakes = stakesOf(payload.bets);
  checkStakes(payload, stakes);
  const lost = mapBets(stakes, (stake) => ({ stake, returned: 0, commission: 0 }));
  requireFields(payload, { bets: lost }, "a forfeit gives");
  checkBalance(payload);
}

function checkVoid(payload: PayloadOf<"void">): undefined {
  requireThat(
    !(payload.chain || payload.timelock) === (payload.entropy !== undefined),
    "entropy",
    "A void has a client seed exactly when it is at a private table that is not sealed.",
  );
  if (payload.chain && !payload.seat && !payload.bets) {
    requireThat(isByOps(payload), "reason", "Only ops can void a whole round.");
    return;
  }
  requireThat(payload.seat && payload.bets, "bets", "A seat's void names its seat and bets.");
  checkStakes(payload, payload.bets);
}

function checkDeal(crypto: Crypto, payload: PayloadOf<"deal" | "receipt">): Drawn {
  const { chain, betting, beaconSignature } = payload;
  checkKey(crypto, payload);
  if (payload.timelock) checkSealedEntropy(crypto, payload as Sealed<PayloadOf<"receipt">>);
  if (chain && betting) {
    checkBeacon(crypto, chain, betting.beaconRound, beaconSignature);
    requireFields(payload, { entropy: beaconRandomness(crypto, beaconSignature) }, "the beacon gives");
    requireThat(
      Date.parse(payload.time) >= Date.parse(betting.beaconDueAt),
      "time",
      "It was dealt before its beacon was due.",
    );
  } else requireThat(!beaconSignature, "beaconSignature", "A private table uses no beacon.");
  const drawn = drawCoup(crypto, payload.game, { ...payload, key: fromHex(payload.key) });
  const { burned, player, banker, winner, last } = drawn;
  requireFields(payload, { burned, player, banker, winner, last }, "replaying the draw gives");
  return drawn;
}

function checkReceipt(payload: PayloadOf<"receipt">, drawn: Drawn): void {
  const stakes = stakesOf(payload.bets);
  checkStakes(payload, stakes);
  requireFields(payload, { bets: settle(payload.game, stakes, drawn) }, "the pay table gives");
  checkBalance(payload);
}

function checkBalance(payload: PayloadOf<"receipt" | "forfeit">): void {
  const returned = totalOf(payload.bets, "returned");
  requireThat(payload.balance >= returned, "balance", "The balance is less than this round returned.");
  if (payload.round === 1 && payload.funded !== undefined) {
    requireFields(
      payload,
      { balance: payload.funded - totalOf(payload.bets, "stake") + returned },
      "the money put in and this round give",
    );
  }
}

function checkReveal(
  crypto: Crypto,
  { seed, coups, commitment, reason, nextCommitment }: PayloadOf<"reveal">,
): undefined {
  const keys = allKeys(crypto, fromHex(seed)).map(toHex);
  requireThat(keys[coups] === commitment, "seed", "This seed does not lead to the shoe's keys.");
  const isReused = nextCommitment !== undefined && keys.includes(nextCommitment);
  requireThat(!isReused, "nextCommitment", "The next shoe starts from a key of the one that has just been revealed.");
  const closes = reason === "closed" || reason === "restored";
  requireThat(closes === !nextCommitment, "nextCommitment", "A reveal commits the next shoe unless the table closes.");
}
