import { type ErrorCode, type Refusal, refusal } from "../../shared/contract/errors.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";

/** Carries an expected "no" out to the handler. */
export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(refusal.detail);
    this.refusal = refusal;
  }
}

export function refuse(code: ErrorCode, detail: string, field?: string): never {
  throw new Refused(refusal(code, detail, field));
}

/** The store or the secret failed, or was too busy. Repeating the request is safe. */
export class Unavailable extends Error {
  override name = "Unavailable";
}

/** A retry must repeat the request that used the id. */
export function requireSameRequest(first: object, again: object, what: string): void {
  const field = firstDifference("", again, first)?.field;
  if (field) refuse("request-conflict", `${what} was already used by a request that differs in ${field}.`, field);
}
