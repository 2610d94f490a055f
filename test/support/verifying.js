import { evidenceIn, readEvidence } from "../../shared/fairness/verify/evidence.ts";
import { verifyEvidence } from "../../shared/fairness/verify/verify.ts";
import { quickCrypto, SIGNER } from "./house.js";

/** The verifier, on text or a parsed answer, with the in-memory house's keys and quick cryptography. */
export const check = (saved, options) =>
  verifyEvidence(quickCrypto, typeof saved === "string" ? readEvidence(saved) : evidenceIn(saved), {
    keys: SIGNER.jwks,
    ...options,
  });

export const jwsOf = (payload) => SIGNER.sign(payload).jws;
export const bare = (payloads) => payloads.map(jwsOf).join("\n");
