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

export const toHex = (bytes) => text(bytes, "hex");
export const fromHex = (hex) => Buffer.from(hex, "hex");
export const toBase64Url = (bytes) => text(bytes, "base64url");
export const toIso = (ms) => new Date(ms).toISOString();
export function fromBase64Url(encoded) {
  // Node passes over what a browser refuses.
  if (encoded.length % 4 === 1 || /[^\w-]/.test(encoded)) atob(encoded);
  return Buffer.from(encoded, "base64url");
}

/** Every scenario walks the same key chains, so a key's hash is kept, and the hash of that with it. */
const keysByText = new Map();
const hashOfKey = new WeakMap();
export function sha256(bytes) {
  if (hashOfKey.has(bytes)) return hashOfKey.get(bytes);
  const hex = digest(bytes);
  if (bytes.length !== 32) return fromHex(hex);
  if (!keysByText.has(hex)) keysByText.set(hex, new Uint8Array(fromHex(hex)));
  hashOfKey.set(bytes, keysByText.get(hex));
  return keysByText.get(hex);
}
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
