import type { Passed } from "../../shared/fairness/verify/verdict.ts";

/** An answer that passed. As JSON, `evidence` is a file for the verifier page or `fairshoe verify`. */
export type Checked<Answer> = Answer & { verdict: Passed; evidence: object };
