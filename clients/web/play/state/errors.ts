// What an error means for the rest of the sitting.
import { ApiError, ConnectionError, type ErrorCode, NeedsUpgrade, VerificationError } from "../../../sdk/index.ts";

const FINAL: ErrorCode[] = ["unauthorized", "token-expired", "session-closed", "table-closed", "table-expired"];

export const codeOf = (error: unknown): ErrorCode | undefined => (error instanceof ApiError ? error.code : undefined);

export const isUnreadable = (error: unknown): boolean =>
  error instanceof VerificationError || error instanceof NeedsUpgrade;

/** No more bets should be placed from this page. */
export function isFinal(error: unknown): boolean {
  return isUnreadable(error) || FINAL.includes(codeOf(error) as ErrorCode);
}

export function isOutage(error: unknown): boolean {
  return error instanceof ConnectionError || codeOf(error) === "internal" || codeOf(error) === "unavailable";
}
