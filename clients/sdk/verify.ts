import { verifyBeacon } from "../../shared/fairness/bls.ts";
import { type Evidence, evidenceIn, readEvidence } from "../../shared/fairness/verify/evidence.ts";
import type { Verdict } from "../../shared/fairness/verify/verdict.ts";
import { type VerifyOptions, verifyEvidence, verifyOpeningLocks } from "../../shared/fairness/verify/verify.ts";
import { isMarkedOwn } from "./checked.ts";
import { openLock, portableCrypto } from "./crypto.ts";

export { describeFailure, headline, type Remark, remarksOn } from "../../shared/fairness/verify/explain.ts";
export type { Finding } from "../../shared/fairness/verify/findings.ts";
export { BadKeys } from "../../shared/fairness/verify/keys.ts";
export { type Owed, WrongOpening } from "../../shared/fairness/verify/values.ts";
export {
  addsUp,
  type Failed,
  type Passed,
  type Proof,
  type Reading,
  type Signer,
  type Unverified,
  type Verdict,
} from "../../shared/fairness/verify/verdict.ts";
export { InputError, NeedsUpgrade } from "../../shared/input-error.ts";
export type { VerifyOptions };

/** The very object that the SDK made is known to be the device's own. */
const vouched = (saved: string | object, options: VerifyOptions = {}): VerifyOptions => ({
  ...options,
  ownDevice: options.ownDevice ?? isMarkedOwn(saved),
});

const read = (saved: string | object): Evidence =>
  typeof saved === "string" ? readEvidence(saved) : evidenceIn(saved);

/**
 * Checks a receipt, round or transcript, as text or parsed JSON. Throws `InputError` if it is none of these, and its
 * subclass `NeedsUpgrade` if a later release wrote it. It also throws `InputError` if a timelock must be opened.
 */
export function verify(saved: string | object, options?: VerifyOptions): Verdict {
  return verifyEvidence(portableCrypto(verifyBeacon), read(saved), vouched(saved, options));
}

/** Like `verify`, but it can open timelocks: that of a forfeit, or of an acceptance whose `beacon` is given. */
export async function verifyAsync(saved: string | object, options?: VerifyOptions): Promise<Verdict> {
  return verifyOpeningLocks(portableCrypto(verifyBeacon), openLock, read(saved), vouched(saved, options));
}
