import { type Refusal, refusal } from "../contract/errors.ts";
import type { Draft } from "./draft.ts";
import { type Beacon, useBeacon } from "./due.ts";
import { acceptedSeal } from "./opening.ts";
import { releaseSeats } from "./seating.ts";
import { endShoe } from "./shoe.ts";
import { isOpen, sitterOf } from "./state.ts";
import { voidOpenRound } from "./voiding.ts";

/** What ops and the partner agreed about one session of a restored table. */
export interface Agreement {
  session: string;
  /** Transfer wallet: what the partner is still to pay the player. */
  balance?: number;
  /** Seamless wallet, with a bet open in the backup: whether its debit is still to be rolled back. */
  rollBack?: boolean;
}

/** The only command that a restored table takes. It settles an accepted sealed bet, and closes the table for good. */
export function reconcile(
  draft: Draft,
  { agreements, beacon }: { agreements: Agreement[]; beacon?: Beacon },
): Refusal | undefined {
  const { state, terms } = draft;
  if (state.home === draft.storeId) return refusal("forbidden", "The table is not frozen.", "table");
  if (acceptedSeal(state)) {
    useBeacon(draft, beacon);
    if (acceptedSeal(state))
      return refusal("bet-undecided", "A sealed bet waits for its lock's beacon. Try again once that is out.");
    if (state.shoe.ending) endShoe(draft, state.shoe.ending);
  }
  const agreed = new Map(agreements.map((agreement) => [agreement.session, agreement]));
  const settledElsewhere = new Set<string | undefined>();
  for (const { session, wager } of state.seats) {
    const open = isOpen(wager);
    const needed = terms.wallet === "transfer" ? "balance" : open && "rollBack";
    if (needed && agreed.get(session)?.[needed] === undefined) {
      return refusal("invalid-request", `Session ${session} needs an agreed ${needed}.`, needed);
    }
    if (open && agreed.get(session)?.rollBack === false) settledElsewhere.add(wager.id);
  }

  voidOpenRound(draft, "restored");
  state.owed = state.owed.filter(({ wager }) => !settledElsewhere.has(wager));
  for (const seat of state.seats) {
    seat.leaving = "restored";
    const amount = terms.wallet === "transfer" ? (agreed.get(seat.session)?.balance as number) - seat.balance : 0;
    if (amount !== 0) draft.events.push({ type: "adjusted", ...sitterOf(seat), amount });
    seat.balance += amount;
  }
  releaseSeats(draft);
  if (state.status !== "closed") endShoe(draft, "restored");
  state.home = draft.storeId;
}
