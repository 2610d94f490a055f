// A hash of the public key and the message stands in for Ed25519, which would take a seventh of a run's time.
import { createPublicKey, hash } from "node:crypto";

const publicKeys = new WeakMap();
const signatureBy = (x, message) => hash("sha512", Buffer.concat([x, message]), "buffer");

/** In place of the one in `node:crypto`. */
export function sign(_algorithm, message, key) {
  if (!publicKeys.has(key))
    publicKeys.set(key, Buffer.from(createPublicKey(key).export({ format: "jwk" }).x, "base64url"));
  return signatureBy(publicKeys.get(key), message);
}

export const verifySignature = (x, message, signature) => signatureBy(x, message).equals(signature);
