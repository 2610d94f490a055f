// A closed session is announced to its partner. The event is owed in the log, as a payment is.
import { type Refusal, refusal } from "../contract/errors.ts";
import { toHex } from "../fairness/encoding.ts";
import type { Draft } from "./draft.ts";
import { type LeaveReason, type Seat, sitterOf, type TableState } from "./state.ts";

/** Every entry carries them, so a shared table whose events go unanswered must stop seating at some point. */
const MAX_NOTICES = 100;

export function announceClose({ state, terms, table, now, hashing }: Draft, seat: Seat, reason: LeaveReason): void {
  if (!seat.announced) return;
  // A restored session may have closed after the backup, and been announced. Only chips still to pay are news.
  if (reason === "restored" && (terms.wallet !== "transfer" || seat.balance === 0)) return;
  // Nothing here changes during play, so a session has one id even if a restore closes it again.
  const digest = hashing.sha256(
    new TextEncoder().encode(JSON.stringify([table, state.terms, state.nonce, seat.session])),
  );
  state.notices ??= [];
  state.notices.push({
    type: "session.closed",
    id: `${toHex(digest).slice(0, 24)}-closed`,
    ...sitterOf(seat),
    hasMetadata: seat.hasMetadata,
    reason,
    round: state.round,
    amount: seat.balance,
    owedAt: now,
  });
}

export function refuseWhileUnheard({ notices = [] }: TableState): Refusal | undefined {
  if (notices.length < MAX_NOTICES) return;
  const detail = `${MAX_NOTICES} session.closed events of this table await an answer from the events URL.`;
  return { ...refusal("payments-pending", detail), retryAfterSeconds: 60 };
}
