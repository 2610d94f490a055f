// The checks are synchronous, and the timelock library is not. So the locks that a check will need are opened first.
import type { Payload } from "../../contract/records.ts";
import { InputError } from "../../input-error.ts";
import type { VerifyBeacon } from "../beacon.ts";

export type OpenLock = (beaconSignature: string, lock: string) => Promise<Uint8Array | undefined>;

export interface OpenedLocks {
  /** By beacon and lock. A false lock is there too, as undefined. */
  opened?: ReadonlyMap<string, Uint8Array | undefined>;
}

/** Each takes two pairings, and a shoe has at most one forfeit. */
const MAX_LOCKS = 100;

/** Opens each forfeit's lock by the beacon in it, and the lock of each acceptance that names the `given` beacon. */
export async function openLocks<Crypto extends { verifyBeacon: VerifyBeacon }>(
  crypto: Crypto,
  openLock: OpenLock,
  payloads: readonly Payload[],
  given?: string,
): Promise<Crypto & OpenedLocks> {
  if (payloads.filter(({ type }) => type === "forfeit").length > MAX_LOCKS)
    throw new InputError(`This has over ${MAX_LOCKS} forfeits. Give one round or shoe at a time.`);
  const opened = new Map<string, Uint8Array | undefined>();
  for (const payload of payloads) {
    if (payload.type !== "forfeit" && payload.type !== "accepted") continue;
    const { timelock, seal } = payload;
    const beacon = payload.type === "forfeit" ? payload.beaconSignature : given;
    if (beacon && timelock && seal && crypto.verifyBeacon(timelock.chain, seal.beaconRound, beacon))
      opened.set(beacon + seal.lock, await openLock(beacon, seal.lock));
  }
  return { ...crypto, opened };
}

/** The beacon must have been verified. Gives undefined for a false lock. */
export function contentsOf({ opened }: OpenedLocks, beaconSignature: string, lock: string): Uint8Array | undefined {
  if (!opened?.has(beaconSignature + lock))
    throw new InputError("Checking this means opening a timelock, which verify() cannot do. Use verifyAsync().");
  return opened.get(beaconSignature + lock);
}
