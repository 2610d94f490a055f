import { assert, present } from "../assert.ts";
import { type Refusal, refusal } from "../contract/errors.ts";
import type { VoidReason } from "../contract/records.ts";
import type { WalletOutcome } from "../contract/wallet-reply.ts";
import { beaconDueAt } from "../fairness/beacon.ts";
import { totalStake } from "../rules/settle.ts";
import { afterUse } from "./allowance.ts";
import { openNextRound } from "./dealing.ts";
import type { Draft } from "./draft.ts";
import { owe } from "./payments.ts";
import { chainOf, type DebitFate, isOpen, type Seat, sitterOf, spotOf, type Wager } from "./state.ts";

/** How overdue a beacon must be before ops may void its round. */
export const BEACON_OVERDUE_MS = 10_000;

function fateOf({ status }: Wager, answer?: WalletOutcome): DebitFate {
  if (status === "accepted" || answer?.status === "ok") return "taken";
  return answer?.status === "refused" ? "refused" : "unknown";
}

/** Gives a seat its stake back. At a private table this uses up the round's number, but no coup or key. */
export function voidWager(draft: Draft, seat: Seat, reason: VoidReason, answer?: WalletOutcome): void {
  const { state } = draft;
  const wager = present(seat.wager, "the wager");
  const { bets, clientSeed, seal, nonce } = wager;
  assert(nonce === undefined, "an accepted sealed bet is never voided");
  const debit = draft.terms.wallet === "seamless" ? fateOf(wager, answer) : undefined;
  if (wager.status === "accepted") seat.balance += totalStake(bets);
  wager.status = "void";
  seat.wholeAt = afterUse(seat.wholeAt, draft.now);
  owe(draft, seat, "rollback", totalStake(bets), debit);
  draft.events.push({
    type: "voided",
    spot: spotOf(state),
    reason,
    walletCode: answer?.status === "refused" ? answer.walletCode : undefined,
    debit,
    betting: state.betting,
    wager: { ...sitterOf(seat), bets, clientSeed, seal },
  });
  if (draft.terms.dealing !== "shared") openNextRound(state);
}

export function voidOpenRound(draft: Draft, reason: VoidReason): void {
  const { state } = draft;
  for (const seat of state.seats) if (isOpen(seat.wager)) voidWager(draft, seat, reason);
  if (!state.betting) return;
  draft.events.push({ type: "voided", spot: spotOf(state), reason, betting: state.betting });
  openNextRound(state);
}

/** Ends the shoe too, so that anyone can work out what the voided coup would have been. */
export function voidRoundByOps(draft: Draft, { round }: { round: number }): Refusal | undefined {
  const { state, terms, now } = draft;
  if (round !== state.round) return refusal("wrong-round", `The open round is ${state.round}.`, "round");
  if (terms.dealing === "sealed")
    return refusal("forbidden", "A sealed bet is never voided. It waits for its lock.", "round");
  if (!state.betting || now < beaconDueAt(chainOf(terms), state.betting.beaconRound) + BEACON_OVERDUE_MS) {
    return refusal(
      "forbidden",
      `Only a round whose beacon is ${BEACON_OVERDUE_MS / 1000} s overdue can be voided.`,
      "round",
    );
  }
  voidOpenRound(draft, "ops");
  state.shoe.ending = "ops";
}
