// The secret is a JSON object. Field `N` holds version N's random text, from which its three keys derive,
// and `N.activeAt` and `N.revokedAt` are times. No version is ever removed, since old records need it.
import { createHmac, createPrivateKey, createPublicKey, hash, hkdfSync, type KeyObject } from "node:crypto";
import { assert, present } from "../../shared/assert.ts";
import type { Jwk } from "../../shared/contract/records.ts";
import type { Hashing } from "../../shared/fairness/hashing.ts";
import { keyId } from "../../shared/fairness/jws.ts";
import { cached } from "../runtime/cache.ts";
import type { Ports } from "../runtime/ports.ts";

export interface Key {
  version: number;
  activeAt?: string;
  jwk: Jwk;
  signing: KeyObject;
  encryption: Buffer;
  tokens: Buffer;
}

/** Oldest first. */
export type Keyring = Key[];

/** What RFC 8410 puts before the 32 bytes of an Ed25519 private key. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export function secretFields(secret: string): Record<string, string> {
  try {
    return JSON.parse(secret);
  } catch {
    // The parser's own message would quote the secret.
    throw new Error("the secret is not JSON");
  }
}

export function keyringFrom(fields: Record<string, string>): Keyring {
  const versions = Object.entries(fields).filter(([name]) => /^\d+$/.test(name));
  return versions.map(([version, material]) => {
    assert(material.length >= 32, `version ${version} of the secret is too short`);
    const derive = (use: string): Buffer => Buffer.from(hkdfSync("sha256", material, "", `fairshoe/v1:${use}`, 32));
    const signing = createPrivateKey({
      key: Buffer.concat([PKCS8_PREFIX, derive("signing")]),
      format: "der",
      type: "pkcs8",
    });
    const x = present(createPublicKey(signing).export({ format: "jwk" }).x, "the public key");
    const revokedAt = fields[`${version}.revokedAt`];
    return {
      version: Number(version),
      activeAt: fields[`${version}.activeAt`],
      jwk: { kty: "OKP", crv: "Ed25519", x, kid: keyId(hashing, x), alg: "EdDSA", use: "sig", revokedAt },
      signing,
      encryption: derive("sealing"),
      tokens: derive("tokens"),
    };
  });
}

export function keyringMaxAgeMs({ settings }: Ports): number {
  return settings.local ? 1000 : 60_000;
}

/** Reads the secret again if it lacks a `needed` key, but not so often that forged tokens could drive the reads. */
export async function loadKeyring(ports: Ports, needed?: (key: Key) => boolean): Promise<Keyring> {
  const read = async (): Promise<Keyring> => keyringFrom(secretFields(await ports.readSecret()));
  const keyring = await cached(ports, "keyring", keyringMaxAgeMs(ports), read);
  return !needed || keyring.some(needed) ? keyring : cached(ports, "keyring", 250, read);
}

/** The key for everything new. */
export function activeKey(keyring: Keyring, now: number): Key {
  const active = keyring.findLast(({ jwk, activeAt }) => !jwk.revokedAt && (!activeAt || Date.parse(activeAt) <= now));
  return present(active, "an active key");
}

export function publicKeys(keyring: Keyring): Jwk[] {
  return keyring.map(({ jwk }) => jwk);
}

export const hashing: Hashing = {
  // Asked for as a Buffer, each digest of the key chain would get an allocation that costs as much as the hash.
  sha256: (bytes) => Buffer.from(hash("sha256", bytes, "binary"), "binary"),
  hmac: (key, message) => createHmac("sha256", key).update(message).digest(),
};
