import { present } from "../assert.ts";
import { type Refusal, refusal } from "../contract/errors.ts";
import { totalStake } from "../rules/settle.ts";
import type { Draft } from "./draft.ts";
import {
  type DebitFate,
  debtId,
  debtsOf,
  isOpen,
  type Payment,
  type Seat,
  sitterOf,
  type TableState,
  transactionId,
} from "./state.ts";

/** Every entry carries what is owed, so these bound its size too. A full table reaches its own in four rounds. */
const MAX_OWED = { player: 8, table: 60 };

function paymentFor({ round }: TableState, seat: Seat, type: Payment["type"], amount: number, owedAt: number): Payment {
  const wager = present(seat.wager?.id, "the wager's id");
  return { type, wager, ...sitterOf(seat), round, amount, owedAt, hasMetadata: seat.hasMetadata };
}

/** The debit for a seat's open bet. It is the same whoever sends it, and however often. */
export function debitOf(state: TableState, seat: Seat): Payment {
  const { bets, placedAt } = present(seat.wager, "the wager");
  return paymentFor(state, seat, "debit", totalStake(bets), placedAt);
}

/** A seamless wallet is owed exactly one of these for every debit that we meant to send. */
export function owe(
  { state, terms, now }: Draft,
  seat: Seat,
  type: "credit" | "rollback",
  amount: number,
  debit?: DebitFate,
): void {
  if (terms.wallet !== "seamless") return;
  state.owed.push({ ...paymentFor(state, seat, type, amount, now), bets: seat.wager?.bets, debit });
}

/** What the wallet has yet to confirm to a session, in minor units. The rollback of a refused debit moves nothing. */
export function owedTo({ owed }: TableState, session: string): number {
  const due = owed.filter((payment) => payment.session === session && payment.debit !== "refused");
  return due.reduce((sum, { amount }) => sum + amount, 0);
}

/** Counts by player, so a new session starts no new allowance, and counts the open bets, which will each owe one. */
export function refuseWhileOwing({ owed, seats }: TableState, { player }: Seat): Refusal | undefined {
  const pending = (detail: string): Refusal => ({ ...refusal("payments-pending", detail), retryAfterSeconds: 5 });
  if (owed.filter((payment) => payment.player === player).length >= MAX_OWED.player) {
    return pending(`${MAX_OWED.player} payments to this player await the wallet.`);
  }
  const open = seats.filter(({ wager }) => isOpen(wager));
  if (owed.length + open.length >= MAX_OWED.table)
    return pending("Too many of this table's payments await the wallet.");
}

export interface ConfirmPayments {
  /** Of events too. */
  transactionIds: string[];
  /** The cause of each try that failed, by transaction id. */
  failures?: Record<string, string>;
}

export function confirmPayments(
  { state, events, now }: Draft,
  { transactionIds, failures }: ConfirmPayments,
): undefined {
  const confirmed = state.owed.filter((payment) => transactionIds.includes(transactionId(payment)));
  state.owed = state.owed.filter((payment) => !confirmed.includes(payment));
  state.notices = state.notices?.filter(({ id }) => !transactionIds.includes(id));
  if (state.notices?.length === 0) delete state.notices;
  for (const debt of debtsOf(state)) {
    const cause = failures?.[debtId(debt)];
    if (cause) {
      debt.tried = { at: now, cause };
      delete debt.retryingUntil;
    } else if (debt.tried && confirmed.length > 0 && debt.type !== "session.closed") debt.tried.heardSince = true;
  }
  if (confirmed.length > 0) events.push({ type: "confirmed", payments: confirmed });
}
