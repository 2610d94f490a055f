// Ceremony at a shared table. None of it changes a card or a payment.
import { type Refusal, refusal } from "../contract/errors.ts";
import type { Draft } from "./draft.ts";
import { seatOf, type TableState } from "./state.ts";

/** To the next seat round the table that has not declined it this round. With none, the croupier holds it. */
export function moveShoeOn(state: TableState): void {
  const willing = state.seats.filter(({ declinedIn }) => declinedIn !== state.round);
  state.banker = (willing.find(({ seat }) => seat > (state.banker ?? 0)) ?? willing[0])?.seat;
}

export function declineShoe(
  { state, terms }: Draft,
  { session, round }: { session: string; round: number },
): Refusal | undefined {
  if (terms.dealing !== "shared") return refusal("wrong-table-kind", "The shoe passes only at a shared table.");
  const seat = seatOf(state, session);
  if (!seat) return refusal("session-closed", "The session has left the table.");
  if (round !== state.round || seat.seat !== state.banker) return;
  seat.declinedIn = round;
  moveShoeOn(state);
}

/** The highest Player bettor, or of equals the lowest seat. */
export function playerCardsSeat(stakes: { seat: number; stake?: number }[]): number | undefined {
  const highest = Math.max(...stakes.map(({ stake }) => stake ?? 0));
  return stakes.find(({ stake }) => stake === highest)?.seat;
}
