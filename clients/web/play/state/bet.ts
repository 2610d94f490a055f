// Which of the seat's bets is this tab's, and what its end does to the chips. Its life is the SDK's to tell.
import { betEntries, type Stakes, totalStake } from "../../../../shared/rules/index.ts";
import { ApiError, type BetState, type Finding } from "../../../sdk/index.ts";
import { isTurning } from "./deal.ts";
import type { Bet, State } from "./state.ts";

/** It has gone to the house, and has not ended. */
export const isOut = (bet?: Bet): bet is Extract<BetState, { stage: "drafted" | "sent" | "accepted" }> =>
  bet?.stage === "sent" || bet?.stage === "accepted";

export const sameStakes = (one: Stakes, other: Stakes): boolean => `${betEntries(one)}` === `${betEntries(other)}`;

/** The SDK tells of every tab's bets. A draft is always this page's, and each later stage has its round and stakes. */
export function follows(told: BetState | undefined, own: Bet | undefined): told is BetState {
  if (own?.stage === "confirmed") return told?.stage === "drafted";
  const isOpen = own?.stage === "drafted" || isOut(own);
  return isOpen && told?.round === own.round && sameStakes(told.bets, own.bets);
}

/** The bet whose chips are out of the player's hands, until its round is on show. */
export function betInPlay({ facts, bet }: State): { round?: number; bets: Stakes; accepted: boolean } | undefined {
  const { bet: seated, round } = facts.view;
  const found = [
    seated && seated.status !== "void" && { round, bets: seated.bets, accepted: seated.status === "accepted" },
    bet && bet.stage !== "refused" && { ...bet, accepted: bet.stage === "accepted" || bet.stage === "settled" },
  ];
  return found.find((one) => one && !facts.rounds.some((ended) => ended.round === one.round)) || undefined;
}

/** The chips of a bet that was not taken stay down for another try, where the round allows one. */
export function withBet(state: State, bet: Bet): State {
  const isShared = state.facts.view.kind === "shared";
  if (bet.stage === "accepted" || bet.stage === "settled" || (bet.stage === "voided" && isShared))
    return { ...state, bet, slip: [], lastBets: bet.bets };
  const error = "error" in bet && bet.error;
  const pauseSeconds = error instanceof ApiError && error.code === "too-soon" && error.retryAfterSeconds;
  return { ...state, bet, opensAt: pauseSeconds ? state.now + pauseSeconds * 1000 : state.opensAt };
}

/** The cloth now says all that there is to say of the bet. Until then, another tab's round could take its place. */
export function isOnCloth(state: State): boolean {
  return state.bet?.stage === "settled" && state.bet.round === state.deal?.round?.round && !isTurning(state);
}

export function lacksMoney(bet?: Bet): boolean {
  if (bet?.stage === "voided") return bet.walletCode === "insufficient-funds";
  return bet?.stage === "refused" && bet.code === "insufficient-balance";
}

/** Whether this step took away what had stood in the bet's way. */
export function isCured(before: State, { bet, facts: { purse } }: State): boolean {
  if (!bet || bet !== before.bet) return false;
  const { owed, balance: had = Number.POSITIVE_INFINITY } = before.facts.purse;
  const { balance = 0 } = purse;
  if (lacksMoney(bet)) return balance > had && balance >= totalStake(bet.bets);
  return bet.stage === "refused" && bet.code === "payments-pending" && owed > 0 && purse.owed === 0;
}

/** The SDK's warning that the house could know the result of this tab's refused or voided bet. */
export function warningAbout({ bet, table }: State): Finding | undefined {
  if (bet?.stage !== "refused" && bet?.stage !== "voided") return;
  return table.warnings.findLast((finding) => finding.code === "unanswered" && finding.round === bet.round);
}
