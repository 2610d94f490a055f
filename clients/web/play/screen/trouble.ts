// The SDK's errors, in a player's words. The API's own are for programmers, and are never shown.
import {
  ClockError,
  type ErrorCode,
  type Finding,
  LateAcceptanceError,
  NeedsUpgrade,
  PendingBetError,
  VerificationError,
} from "../../../sdk/index.ts";
import { faultIn } from "../../parts/faults.ts";
import { type PlainKey, t } from "../../parts/words.ts";
import { codeOf, isOutage } from "../state/errors.ts";

/** A button or a link beside a notice. */
export type Action =
  | { kind: "retry" | "reload" | "history" | "new-demo" | "back" | "bet-untimed" }
  | { kind: "dismiss"; event: "dismiss" | "warnings-read" }
  | { kind: "lobby" | "cashier"; url: string }
  | { kind: "evidence"; evidence: object }
  | { kind: "proof"; shoe: number };

const REASONS: Partial<Record<ErrorCode | "unconfirmed", PlainKey>> = {
  unconfirmed: "notice.unconfirmed",
  unauthorized: "error.badLink",
  "not-found": "error.badLink",
  forbidden: "error.forbidden",
  "token-expired": "error.expired",
  "session-closed": "error.sessionClosed",
  "table-closed": "error.tableClosed",
  "table-expired": "error.demoExpired",
  "table-frozen": "error.frozen",
  "betting-closed": "error.bettingClosed",
  "insufficient-balance": "error.balanceTooLow",
  "balance-limit": "error.balanceTooHigh",
  "request-conflict": "error.otherWindow",
  "stale-commitment": "error.movedOn",
  "wrong-round": "error.movedOn",
  "bet-undecided": "error.undecided",
  "bet-not-open": "error.outsideLimits",
  "stake-outside-limits": "error.outsideLimits",
  "limit-reached": "error.outsideLimits",
  stopped: "error.stopped",
  "too-soon": "error.tooSoon",
  "payments-pending": "error.paymentsPending",
  "wallet-unavailable": "error.walletDown",
};

export function reasonFor(error: unknown): string {
  if (error instanceof VerificationError)
    return t("error.failedCheck", { fault: faultIn(error.field, error.verdict.failure.code) });
  if (error instanceof LateAcceptanceError) return t("error.lateAcceptance");
  if (error instanceof ClockError) return t("prompt.clocks-differ");
  if (error instanceof NeedsUpgrade) return t("error.outdated");
  if (error instanceof PendingBetError) return t("error.undecided");
  const name = error instanceof DOMException && error.name;
  if (name === "QuotaExceededError") return t("error.storageFull");
  // Only the host's pause withdraws a bet.
  if (name === "AbortError") return t("error.stopped");
  if (isOutage(error)) return t("error.unreachable");
  return t(REASONS[codeOf(error) as ErrorCode] ?? "error.unknown");
}

/** A bet that ended with no error was held back by the page, or else the table went on without it. */
export function refusalFor({ code, error }: { code?: string; error?: unknown }): string {
  if (error) return reasonFor(error);
  return t((code !== "betting-closed" && REASONS[code as ErrorCode]) || "notice.neverArrived");
}

export function evidenceOf(error: unknown): Action[] {
  const isEvidence = error instanceof VerificationError || error instanceof LateAcceptanceError;
  return isEvidence ? [{ kind: "evidence", evidence: error.evidence }] : [];
}

/** A stand-in beacon is said once, beside the last rounds, and is held against no round. */
export function isWarning({ status, code }: Finding): boolean {
  return status === "warning" && code !== "stand-in-beacon";
}
