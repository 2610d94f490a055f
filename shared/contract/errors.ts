/** Every `code` that a problem can carry, with its status and title. Codes are never renamed. */
export const ERRORS = {
  "invalid-json": [400, "The body is not JSON"],
  "invalid-request": [400, "A field is missing, unknown or malformed"],
  unauthorized: [401, "The token or API key is missing or not valid"],
  "token-expired": [401, "The token has expired"],
  "round-void": [402, "The bet was voided, and any stake taken goes back"],
  forbidden: [403, "The token or API key does not allow this"],
  stopped: [403, "A stop switch is on"],
  "not-found": [404, "There is no such thing"],
  "request-conflict": [409, "The id or round was already used by a different request"],
  "wrong-round": [409, "That round is not open yet"],
  "stale-commitment": [409, "The commitment is not the current one"],
  "betting-closed": [409, "Betting on that round has closed"],
  "bet-undecided": [409, "A bet is still undecided"],
  "wrong-table-kind": [409, "This kind of table or wallet does not do that"],
  "seat-unavailable": [409, "The seat is taken, or the table is full"],
  "session-closed": [409, "The session is closed"],
  "table-closed": [409, "The table is closed"],
  "table-frozen": [409, "The data was restored from a backup and awaits reconciliation"],
  "table-expired": [410, "The demo table has expired"],
  "body-too-large": [413, "The body is over 16 KB"],
  "bet-not-open": [422, "The game does not take that bet now"],
  "stake-outside-limits": [422, "A stake is outside the limits"],
  "insufficient-balance": [422, "The balance is too low"],
  "balance-limit": [422, "The balance would be too high"],
  "not-offered": [422, "That game or currency is not offered"],
  "lock-outside-window": [422, "The sealed bet's lock is due too soon or too late"],
  "wrong-opening": [422, "The client seed is not the one that was sealed"],
  "limit-reached": [422, "A stated limit has been reached"],
  "too-soon": [429, "The least time between rounds has not passed"],
  internal: [500, "The service failed, and repeating the request is safe"],
  "payments-pending": [503, "The wallet has yet to confirm earlier payments"],
  "wallet-unavailable": [503, "The wallet gave no usable answer"],
  unavailable: [503, "The service is busy, and repeating the request is safe"],
} as const satisfies Record<string, readonly [number, string]>;

export type ErrorCode = keyof typeof ERRORS;

/**
 * The refusals of a bet or a transfer that looked at the table's log, so no earlier try has moved money either.
 * Any other 4xx speaks only for the try that got it.
 */
export const FINAL_CODES: readonly ErrorCode[] = [
  "round-void",
  "stopped",
  "request-conflict",
  "wrong-round",
  "stale-commitment",
  "betting-closed",
  "wrong-table-kind",
  "session-closed",
  "bet-not-open",
  "stake-outside-limits",
  "insufficient-balance",
  "balance-limit",
  "lock-outside-window",
  "limit-reached",
  "too-soon",
  "payments-pending",
];

/**
 * The answer to a seat that is past its allowance. The bet may stand, so the code is one on which every SDK keeps it
 * and retries. The status is not that code's usual 503, since one caller's loop must not look like an outage.
 */
export const PACED = { code: "unavailable", status: 429 } as const;

/** The reasons of a wallet's refusal that reach the frontend. Any other text of the wallet's stays private. */
export const WALLET_CODES = ["insufficient-funds", "player-limit", "account-blocked", "login-expired"] as const;
export type WalletCode = (typeof WALLET_CODES)[number];

/** An expected "no". Decisions return it as a value. */
export interface Refusal {
  code: ErrorCode;
  /** The code's own if left out. */
  status?: number;
  detail: string;
  field?: string;
  session?: string;
  retryAfterSeconds?: number;
  walletCode?: WalletCode;
}

export function refusal(code: ErrorCode, detail: string, field?: string): Refusal {
  return { code, detail, field };
}
