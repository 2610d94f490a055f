// Makes each sealed bet's seed and its lock. A lock does not depend on the stakes, so it is made ahead.
import { beaconDueAt, type Chain } from "../../shared/fairness/beacon.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import type { Hashing } from "../../shared/fairness/hashing.ts";
import type { Timelock } from "../../shared/fairness/seal.ts";
import type { ServiceClock } from "./clock.ts";
import { FairshoeError } from "./errors.ts";

/** Locks 32 bytes until a round of a drand chain, and gives the lock as hex. */
export type MakeLock = (chain: Chain, round: number, secret: Uint8Array) => Promise<string>;

export interface Lock {
  opening: string;
  /** How the seed was made, if the player's own words are in it. */
  seedFrom?: { random: string; words: string } | undefined;
  beaconRound: number;
  /** By this device's clock. */
  dueAt: number;
}

type Making = Lock & { words: string; made: Promise<string> };

/** The shares of the table's lock time that must be left to use a lock, and to send it again. The service asks 0.2. */
const FRESH = 0.5;
const SENDABLE = 0.3;
const TRIES = 3;
/** A house that claimed a time years ahead would put off for years the proof that a lock opens. */
const MOST_AHEAD_MS = 86_400_000;

/** After this time on the device, a lock is nearly due, and must not be sent. */
export const lastSendAt = (dueAt: number, { seconds }: Timelock): number => dueAt - SENDABLE * seconds * 1000;

export class LockMaker {
  readonly #clock: ServiceClock;
  readonly #makeLock: MakeLock;
  readonly #hashing: Hashing;
  #next?: Making;

  constructor(hashing: Hashing, clock: ServiceClock, makeLock: MakeLock) {
    this.#hashing = hashing;
    this.#clock = clock;
    this.#makeLock = makeLock;
  }

  /** Starts on a lock, unless a fresh one is at hand. `words` are the player's own, to mix into the seed. */
  prepare(timelock: Timelock, words: string): Making {
    if (this.#next?.words === words && this.#isFresh(this.#next, timelock)) return this.#next;
    const { chain, seconds } = timelock;
    // The later clock picks the round. The deadline is the same span on the device, which the house cannot stretch.
    const aheadMs = Math.min(Math.max(0, this.#clock.offsetMs), MOST_AHEAD_MS);
    const sinceGenesis = (Date.now() + aheadMs) / 1000 + seconds - chain.genesisTime;
    const beaconRound = Math.ceil(sinceGenesis / chain.period) + 1;
    const random = crypto.getRandomValues(new Uint8Array(32));
    const secret = this.#hashing.hmac(random, words);
    const next = {
      words,
      opening: toHex(secret),
      seedFrom: words ? { random: toHex(random), words } : undefined,
      beaconRound,
      dueAt: beaconDueAt(chain, beaconRound) - aheadMs,
      made: this.#makeLock(chain, beaconRound, secret),
    };
    // Whoever awaits this lock hears of its failure, and the next bet starts on another.
    next.made.catch(() => {
      if (this.#next === next) this.#next = undefined;
    });
    this.#next = next;
    return next;
  }

  /** Each lock is given out once. */
  async take(timelock: Timelock, words: string): Promise<Lock & { lock: string }> {
    for (let tries = 0; tries < TRIES; tries++) {
      const { made, ...next } = this.prepare(timelock, words);
      this.#next = undefined;
      const lock = await made;
      if (this.#isFresh(next, timelock)) return { ...next, lock };
    }
    throw new FairshoeError("This device could not make a lock in time, so no bet was sent.");
  }

  #isFresh({ dueAt, beaconRound }: Lock, { chain, seconds }: Timelock): boolean {
    const leftMs = Math.min(dueAt - Date.now(), beaconDueAt(chain, beaconRound) - this.#clock.now());
    return leftMs >= FRESH * seconds * 1000;
  }
}
