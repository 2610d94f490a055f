// A sealed bet binds the player's secret without showing it. docs/specification.md specifies these bytes.
import { beaconDueAt, type Chain } from "./beacon.ts";
import { toHex } from "./encoding.ts";
import type { Hashing } from "./hashing.ts";

/** Part of a sealed table's terms: bets are locked to the round of `chain` that is about `seconds` ahead. */
export interface Timelock {
  chain: Chain;
  seconds: number;
}

/** The hash of the secret, and the secret itself locked to a beacon round, both in hex. */
export interface Seal {
  hash: string;
  lock: string;
  beaconRound: number;
}

export const DEFAULT_LOCK_SECONDS = 300;

/** Leaves room for a device whose clock is fast, and bounds how long an abandoned bet waits. */
const LATEST_EXTRA_MS = 900_000;

/** It names the round, so that a seal copied to another round or table opens nothing. `secret` is in hex. */
export function sealHash(
  hashing: Pick<Hashing, "sha256">,
  { issuer, partner, table, round }: { issuer?: string; partner?: string; table: string; round: number },
  secret: string,
): string {
  const text = `fairshoe/v2:seal:${issuer}:${partner}:${table}:${round}:${secret}`;
  return toHex(hashing.sha256(new TextEncoder().encode(text)));
}

export function sealedEntropy(secret: string, nonce: string): string {
  return `${secret}:${nonce}`;
}

/** The times between which, both included, the house may accept a bet that is locked to this round. */
export function acceptanceWindow({ chain, seconds }: Timelock, beaconRound: number): { from: number; to: number } {
  const dueAt = beaconDueAt(chain, beaconRound);
  return { from: dueAt - seconds * 1000 - LATEST_EXTRA_MS, to: dueAt - (seconds * 1000) / 5 };
}
