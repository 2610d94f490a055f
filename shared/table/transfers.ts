import { type Refusal, refusal } from "../contract/errors.ts";
import type { TransferType } from "../contract/fields.ts";
import { MAX_BALANCE } from "../rules/money.ts";
import type { Draft } from "./draft.ts";
import { type Seat, seatOf, sitterOf } from "./state.ts";

export interface Transfer {
  session: string;
  reference: string;
  transfer: TransferType;
  /** A cash-out without one takes the whole balance. */
  amount?: number;
  stopped?: string;
}

function declineFor(seat: Seat, change: number, stopped: string | undefined): Refusal | undefined {
  if (change > 0 && stopped) return refusal("stopped", `New chips are stopped for this ${stopped}.`);
  if (change > 0 && seat.balance + change > MAX_BALANCE)
    return refusal("balance-limit", `A seat holds at most ${MAX_BALANCE}.`, "amount");
  if (seat.balance + change < 0) return refusal("insufficient-balance", `The balance is ${seat.balance}.`, "amount");
}

/**
 * A "no" is written to the log too. Otherwise a delayed copy of the request could move the money
 * after the partner had been told that it would not move.
 */
export function transfer({ state, terms, now, events }: Draft, command: Transfer): Refusal | undefined {
  const { reference, transfer } = command;
  if (terms.wallet !== "transfer")
    return refusal("wrong-table-kind", "With a seamless wallet, the partner keeps the balance.");
  const seat = seatOf(state, command.session);
  if (!seat) return refusal("session-closed", "Its final balance is in the session.");
  if (command.amount === undefined && transfer !== "cash-out")
    return refusal("invalid-request", `A ${transfer} needs an amount.`, "amount");
  const amount = command.amount ?? seat.balance;
  const change = transfer === "cash-out" ? -amount : amount;
  const declined = declineFor(seat, change, command.stopped);
  if (declined) events.push({ type: "transfer-declined", ...sitterOf(seat), reference, refusal: declined });
  else {
    seat.balance += change;
    seat.funded += change;
    seat.activeAt = now;
    events.push({ type: "transferred", ...sitterOf(seat), reference, transfer, amount, balance: seat.balance });
  }
}
