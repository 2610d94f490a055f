// Each mutant checks the same signatures and opens the same locks, so the mutation run remembers the libraries' answers.
// These stand in for the libraries. The first answer is always the real one, and none of our own code is skipped.
import { createHash, verify as nodeVerify } from "node:crypto";
import { serialize } from "node:v8";
import { bls12_381 as bls } from "@noble/curves/bls12-381.js";
import * as ed25519 from "@noble/ed25519";
import * as ibe from "tlock-js/crypto/ibe.js";

function remembered(compute, alsoBy = () => undefined) {
  const answers = new Map();
  return (...given) => {
    const key = createHash("sha256")
      .update(serialize([given, alsoBy()]))
      .digest("base64");
    if (!answers.has(key)) answers.set(key, compute(...given));
    return answers.get(key);
  };
}

const { shortSignatures, G2 } = bls;
const [verifyInNode, verifyPortably] = [remembered(nodeVerify), remembered(ed25519.verify)];

export * from "node:crypto";
export const { hashes } = ed25519;
/** Both node:crypto and noble have a `verify`. Node's starts with an algorithm, which is null for Ed25519. */
export const verify = (...given) => (given[0] === null ? verifyInNode : verifyPortably)(...given);
export const bls12_381 = {
  ...bls,
  shortSignatures: {
    ...shortSignatures,
    hash: remembered(shortSignatures.hash),
    verify: remembered(shortSignatures.verify),
  },
  G2: {
    ...G2,
    Point: Object.create(G2.Point, { fromBytes: { value: remembered((bytes) => G2.Point.fromBytes(bytes)) } }),
  },
};
export const decryptOnG2 = remembered(ibe.decryptOnG2);
/** A lock repeats only where a test has fixed the randomness. */
export const encryptOnG2RFC9380 = remembered(ibe.encryptOnG2RFC9380, () => crypto.getRandomValues(new Uint8Array(16)));
