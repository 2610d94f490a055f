// The house's secrets: its signing keys and its shoes' key chains.
import { hash } from "node:crypto";
import { digest, signatureOf } from "./primitives.js";
import { hashOfHex } from "./rules.js";

/** Longer than a shoe's 129 keys, so that a shoe can start partway along the chain of another. */
const CHAIN_KEYS = 160;
const CHAINS = 256;
const chains = [];
const keyBehind = new Map();

/** Chains are kept between scenarios, since making one costs more than playing on it. */
function chainNumber(number) {
  if (chains[number]) return chains[number];
  const keys = [digest(`chain ${number}`)];
  while (keys.length < CHAIN_KEYS) {
    keys.unshift(hashOfHex(keys[0]));
    keyBehind.set(keys[0], keys[1]);
  }
  chains[number] = keys;
  return keys;
}

/** Gives a function that gives a new chain each time. */
export function chainsFrom(chance) {
  let number = chance.between(0, CHAINS - 1);
  return () => chainNumber(number++ % CHAINS);
}

/** The key that a commitment commits to, if the house made it. */
export const keyFor = (commitment) => keyBehind.get(commitment);

const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export function signingKey(name) {
  const x = hash("sha256", name, "base64url");
  const kid = hash("sha256", JSON.stringify({ crv: "Ed25519", kty: "OKP", x }), "base64url").slice(0, 12);
  const header = encode({ alg: "EdDSA", kid });
  return {
    jwk: { kty: "OKP", crv: "Ed25519", x, kid },
    sign(payload) {
      const text = `${header}.${encode(payload)}`;
      return `${text}.${signatureOf(x, text)}`;
    },
  };
}

export const HOUSE_KEYS = [signingKey("first"), signingKey("second")];
