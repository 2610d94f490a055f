import type { Passed } from "../../shared/fairness/verify/verdict.ts";

/** An answer that passed. As JSON, `evidence` is a file for the verifier page or `fairshoe verify`. */
export type Checked<Answer> = Answer & { verdict: Passed; evidence: object };

/** JSON cannot carry a symbol, so no house can put this in an answer, and a saved copy does not have it. */
const OWN_DEVICE = Symbol.for("fairshoe.ownDevice");

export function markedOwn<Evidence extends object>(evidence: Evidence): Evidence {
  return Object.defineProperty(evidence, OWN_DEVICE, { value: true });
}

export const isMarkedOwn = (saved: string | object): boolean => OWN_DEVICE in Object(saved);
