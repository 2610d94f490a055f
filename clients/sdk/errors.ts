import type {
  Acceptance,
  ForfeitRound,
  PastRound,
  Problem,
  Round,
  SealedAcceptance,
  VoidRound,
} from "../../shared/contract/answers.ts";
import { type ErrorCode, FINAL_CODES, type WalletCode } from "../../shared/contract/errors.ts";
import { describeFailure } from "../../shared/fairness/verify/explain.ts";
import type { Failed } from "../../shared/fairness/verify/verdict.ts";
import type { Checked } from "./checked.ts";

export class FairshoeError extends Error {
  override name = "FairshoeError";
}

/** A request that got no good answer. */
export abstract class RequestError extends FairshoeError {
  abstract readonly status?: number | undefined;
  /** An earlier try of the same request got no clear answer, and may have taken effect. */
  retried = false;

  /**
   * The request surely had no effect: the service looked at its log and refused, or the only try was turned away.
   * If you sent the same request in an earlier call, only a code in `FINAL_CODES` speaks for that one too.
   */
  get nothingMoved(): boolean {
    if (this instanceof ApiError && FINAL_CODES.includes(this.code)) return true;
    const { status = 0 } = this;
    return !this.retried && status >= 400 && status < 500 && status !== 429;
  }
}

/** The service answered with a problem. */
export class ApiError extends RequestError {
  override name = "ApiError";
  readonly code: ErrorCode;
  readonly status: number;
  readonly field?: string;
  readonly requestId: string;
  readonly retryAfterSeconds?: number;
  /** Why the wallet refused, if it gave one of the four known reasons. */
  readonly walletCode?: WalletCode;
  readonly problem: Problem;

  constructor(problem: Problem, retryAfterSeconds?: number) {
    super(`${problem.title}. ${problem.detail}`);
    this.code = problem.code;
    this.status = problem.status;
    this.field = problem.field;
    this.requestId = problem.requestId;
    this.retryAfterSeconds = retryAfterSeconds;
    this.walletCode = problem.walletCode;
    this.problem = problem;
  }
}

/** No answer came from the service, so the request may or may not have taken effect. */
export class ConnectionError extends RequestError {
  override name = "ConnectionError";
  /** Set when something other than the service answered, such as a gateway. */
  readonly status?: number;
  readonly retryAfterSeconds?: number;

  constructor(message: string, details: { cause?: unknown; status?: number; retryAfterSeconds?: number }) {
    super(message, { cause: details.cause });
    this.status = details.status;
    this.retryAfterSeconds = details.retryAfterSeconds;
  }
}

/** An answer failed a check. Save `evidence`: it holds what the house signed. */
export class VerificationError extends FairshoeError {
  override name = "VerificationError";
  readonly field: string;
  readonly verdict: Failed;
  readonly evidence: object;

  constructor(verdict: Failed, evidence: object, message: string = describeFailure(verdict)) {
    super(message);
    this.field = verdict.failure.field;
    this.verdict = verdict;
    this.evidence = evidence;
  }
}

/** The bet was voided and its stake goes back. The signed void has been checked. */
export class VoidError extends FairshoeError {
  override name = "VoidError";
  readonly round: Checked<VoidRound>;
  readonly requestId?: string;
  /** Why the wallet refused the debit, if it gave one of the four known reasons. It is not signed. */
  readonly walletCode?: WalletCode;

  constructor(round: Checked<VoidRound>, requestId?: string, walletCode?: WalletCode) {
    super(`The bet on round ${round.round} was voided (${walletCode ?? round.reason}). Any stake taken goes back.`);
    this.round = round;
    this.requestId = requestId;
    this.walletCode = walletCode;
  }
}

/** A sealed bet's seed never came, and its lock was false, so the stake is lost. The signed forfeit has been checked. */
export class ForfeitError extends FairshoeError {
  override name = "ForfeitError";
  readonly round: Checked<ForfeitRound>;

  constructor(round: Checked<ForfeitRound>) {
    super(`The bet on round ${round.round} was forfeited, since its lock did not hold its seed.`);
    this.round = round;
  }
}

/** The bet stands, but the house may have seen the beacon first. A failing network looks the same. */
export class LateAcceptanceError extends FairshoeError {
  override name = "LateAcceptanceError";
  readonly acceptance: Checked<Acceptance | SealedAcceptance>;
  readonly evidence: object;
  readonly lateByMs: number;

  constructor(acceptance: Checked<Acceptance | SealedAcceptance>, lateByMs: number) {
    super(
      `The bet on round ${acceptance.round} stands, but by this device's clock its acceptance came ${lateByMs} ms after the beacon was due.`,
    );
    this.acceptance = acceptance;
    this.evidence = acceptance.evidence;
    this.lateByMs = lateByMs;
  }
}

/** No shared bet was sent, since this device could not tell whether its acceptance came before the beacon. */
export class ClockError extends FairshoeError {
  override name = "ClockError";
  /** The service's time less this device's. */
  readonly offsetMs: number;

  constructor(offsetMs: number) {
    super(
      `This device's clock and the service's differ by ${Math.round(Math.abs(offsetMs) / 1000)} s, so a shared round could not be proved. Set the clock, or pass allowUntimedBets (or --allow-untimed-bets).`,
    );
    this.offsetMs = offsetMs;
  }
}

/** An earlier bet has had no answer yet, and `resume()` must get one first. */
export class PendingBetError extends FairshoeError {
  override name = "PendingBetError";
}

/** Whether the same request may yet succeed. Every request of this API is safe to repeat. */
export function isTransient(error: unknown): error is ApiError | ConnectionError {
  if (!(error instanceof ApiError || error instanceof ConnectionError)) return false;
  return error.status === undefined || error.status === 429 || error.status >= 500;
}

export function isRefusal(error: unknown): error is ApiError | ConnectionError {
  return error instanceof RequestError && error.nothingMoved;
}

export function requireDealt(round: Checked<PastRound>): Checked<Round> {
  if (round.status === "void") throw new VoidError(round);
  if (round.status === "forfeit") throw new ForfeitError(round);
  return round;
}
