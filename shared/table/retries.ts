// When a payment or event that the partner has not confirmed is sent again. Each try is in the log, so every function
// keeps the same pace.
import { present } from "../assert.ts";
import { WALLET_TIMEOUT_MS } from "../contract/wallet-reply.ts";
import type { Draft } from "./draft.ts";
import { type Debt, debtsOf, type Payment, seatOf, type TableState } from "./state.ts";

const BACKOFF = { firstMs: 1000, longestMs: 15 * 60_000 };

/** A request starts retries for this long, since its player is waiting. */
export const RETRY_WINDOW_MS = 1000;
/** The window, the last call in it, and a second to write what happened. */
const RETRY_TAKES_MS = RETRY_WINDOW_MS + WALLET_TIMEOUT_MS + 1000;

const triedAt = ({ tried }: Debt): number => tried?.at ?? -1;

/** Each wait is as long as the debt was old at the last try, so the waits double. */
export function dueAt(debt: Debt, lastTriedAt = triedAt(debt)): number {
  const { type, owedAt } = debt;
  // Whoever wrote a payment may still be sending it. An event is left to the worker.
  if (lastTriedAt < owedAt) return type === "session.closed" ? 0 : owedAt + WALLET_TIMEOUT_MS;
  return lastTriedAt + Math.min(Math.max(lastTriedAt - owedAt, BACKOFF.firstMs), BACKOFF.longestMs);
}

/** What the worker sends: each debt by its own wait, or at once if its wallet has been heard from again. */
export function dueDebts(state: TableState, now: number): Debt[] {
  return debtsOf(state).filter((debt) => now >= dueAt(debt) || debt.tried?.heardSince);
}

/**
 * What a session's request may retry: its player's payments, with the one that has waited longest for a try first.
 * It sends no event, since the partner may be holding a lock while it waits for our answer.
 */
export function paymentsOfPlayer(state: TableState, session: string): Payment[] {
  const { player } = seatOf(state, session) ?? state.owed.find((payment) => payment.session === session) ?? {};
  return state.owed.filter((payment) => payment.player === player).sort((one, other) => triedAt(one) - triedAt(other));
}

/** The waits count from the last try of any of the payments, so a player waits on a failing wallet only now and then. */
export function isRetryDue(payments: Payment[], now: number): boolean {
  if (payments.some(({ retryingUntil = 0 }) => now < retryingUntil)) return false;
  const lastTriedAt = Math.max(...payments.map(triedAt));
  return payments.some((payment) => now >= dueAt(payment, lastTriedAt));
}

/** A request writes this before it retries, so that of many which overlap only one calls the wallet. */
export function beginRetry({ state, now }: Draft, { session }: { session: string }): undefined {
  const payments = paymentsOfPlayer(state, session);
  if (isRetryDue(payments, now)) present(payments[0], "a payment").retryingUntil = now + RETRY_TAKES_MS;
}
