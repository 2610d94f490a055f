import * as ed25519 from "@noble/ed25519";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import type { VerifyBeacon } from "../../shared/fairness/beacon.ts";
import type { Crypto } from "../../shared/fairness/verify/check-record.ts";
import type { OpenLock } from "../../shared/fairness/verify/locks.ts";
import type { MakeLock } from "./lock-maker.ts";

// This small edition of noble's Ed25519 keeps the client light, and takes its hash from the caller.
ed25519.hashes.sha512 = sha512;

/** Plain JavaScript, so that it is synchronous and also runs in a page opened from disk. */
export function portableCrypto(verifyBeacon: VerifyBeacon): Crypto {
  return {
    sha256,
    hmac: (key, message) => hmac(sha256, key, new TextEncoder().encode(message)),
    verifySignature: (publicKey, message, signature) =>
      ed25519.verify(signature, message, publicKey, { zip215: false }),
    verifyBeacon,
  };
}

/** The default `makeLock`. It loads the timelock's code when it is first called. */
export const lockTo: MakeLock = async (chain, round, secret) =>
  (await import("../../shared/fairness/timelock.ts")).lockTo(chain, round, secret);

export const openLock: OpenLock = async (beaconSignature, lock) =>
  (await import("../../shared/fairness/timelock.ts")).openLock(beaconSignature, lock);
