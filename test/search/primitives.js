// Quick stand-ins for the cryptography, which would otherwise take nearly all of a scenario's time. SHA-256 and HMAC
// are real. A signature, a beacon and a lock are plain hashes, which nobody in a scenario tries to forge.
import { createHmac, hash } from "node:crypto";

export const digest = (data) => hash("sha256", data);
export const signatureOf = (x, text) => hash("sha512", x + text, "base64url");
export const beaconOf = (chain, round) => hash("sha384", `${chain.publicKey}:${round}`);

/** The secret in the clear, and a tag that only its round's beacon matches. */
export const lockOf = (beacon, secret) => (secret + digest(beacon + secret)).padEnd(320, "0");
export function secretIn(beacon, lock) {
  const secret = lock.slice(0, 64);
  return lock === lockOf(beacon, secret) ? secret : undefined;
}

// The rest takes the place of the modules that product.js names.
const text = (bytes, encoding) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(encoding);

export const sha256 = (bytes) => Buffer.from(hash("sha256", bytes, "latin1"), "latin1");
export const sha512 = undefined;
export const hashes = {};
export const hmac = (_, key, message) => createHmac("sha256", key).update(message).digest();
export const verify = (signature, message, key) =>
  text(signature, "base64url") === signatureOf(text(key, "base64url"), text(message, "utf8"));
export const verifyBeacon = (chain, round, signature) => signature === beaconOf(chain, round);
export const lockTo = async (chain, round, secret) => lockOf(beaconOf(chain, round), text(secret, "hex"));
export async function openLock(beacon, lock) {
  const secret = secretIn(beacon, lock);
  return secret && Buffer.from(secret, "hex");
}
