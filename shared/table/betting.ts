import { present } from "../assert.ts";
import { toIso } from "../calendar.ts";
import { type Refusal, refusal } from "../contract/errors.ts";
import type { WalletOutcome } from "../contract/wallet-reply.ts";
import { beaconRoundFor, WRITE_GRACE_MS } from "../fairness/beacon.ts";
import { toHex } from "../fairness/encoding.ts";
import { acceptanceWindow, type Seal } from "../fairness/seal.ts";
import { faultInSet } from "../rules/bet-sets.ts";
import { faultInStakes } from "../rules/games.ts";
import { MAX_BETTING_BALANCE } from "../rules/money.ts";
import { mapBets, type Stakes, totalStake } from "../rules/settle.ts";
import { afterUse, msToWait, refusePastAllowance, refuseUntil } from "./allowance.ts";
import { coupKey, dealCoup } from "./dealing.ts";
import type { Draft } from "./draft.ts";
import { deadlineOf } from "./due.ts";
import { debitOf, refuseWhileOwing } from "./payments.ts";
import { type Seat, seatOf, sitterOf, spotOf } from "./state.ts";
import { voidWager } from "./voiding.ts";

export interface BetRequest {
  round: number;
  bets: Stakes;
  commitment?: string;
  /** Open private tables only. */
  clientSeed?: string;
  /** Sealed tables only. */
  seal?: Seal;
}

export interface PlaceBet extends BetRequest {
  session: string;
  arrivedAt: number;
  /** Names the stop switch that is on, if any. */
  stopped?: string;
}

export interface SettleDebit {
  session: string;
  round: number;
  outcome: WalletOutcome;
  arrivedAt: number;
}

/** Each is a record in the shoe's transcript, which must stay small enough to verify. */
const MAX_VOIDS_A_SHOE = 1000;
/** Enough for a second tab and a reload. */
const RESENDS_AT_ONCE = 3;

function isLate({ state, terms, now }: Draft, arrivedAt: number): boolean {
  const closesAt = deadlineOf(state, terms)?.closesAt;
  return closesAt !== undefined && (arrivedAt >= closesAt || now >= closesAt + WRITE_GRACE_MS);
}

/** A shared round's first bet starts its clock, and so names the beacon that will deal it. */
function startBetting({ state, terms, now }: Draft): void {
  if (terms.dealing !== "shared" || state.betting) return;
  const closesAt = now + terms.game.bettingSeconds * 1000;
  state.betting = { closesAt, beaconRound: beaconRoundFor(terms.chain, closesAt) };
}

function refuseLock({ terms, now }: Draft, { seal }: BetRequest): Refusal | undefined {
  if (terms.dealing !== "sealed") return;
  const { timelock } = terms;
  const { from, to } = acceptanceWindow(timelock, present(seal, "the seal").beaconRound);
  if (now >= from && now <= to) return;
  const detail = `Lock to a round about ${timelock.seconds} s after the service's time, which is ${toIso(now)}.`;
  return refusal("lock-outside-window", detail, "seal.beaconRound");
}

/** The checks run in this order, which docs/api.md repeats. */
function refuseBet(draft: Draft, seat: Seat, bet: PlaceBet): Refusal | undefined {
  const { state, terms, now } = draft;
  if (seat.leaving) return refusal("session-closed", "The session is closing.");
  if (bet.round > state.round) return refusal("wrong-round", `The open round is ${state.round}.`, "round");
  if (bet.commitment !== undefined && bet.commitment !== state.shoe.commitment) {
    return refusal("stale-commitment", "Get the table again for its current offer.", "commitment");
  }
  if (isLate(draft, bet.arrivedAt)) return refusal("betting-closed", "Bet again on the next round.", "round");
  if (bet.stopped) return refusal("stopped", `New bets are stopped for this ${bet.stopped}.`);
  const fault = faultInStakes(terms.game, state.shoe.coup, bet.bets);
  if (fault) return refusal(fault.closed ? "bet-not-open" : "stake-outside-limits", fault.detail, `bets.${fault.bet}`);
  const broken = faultInSet(terms, bet.bets);
  if (broken)
    return refusal(broken.rule === "maxReturn" ? "stake-outside-limits" : "bet-not-open", broken.detail, "bets");
  if (terms.wallet === "transfer" && totalStake(bet.bets) > seat.balance) {
    return refusal(
      "insufficient-balance",
      `The stakes come to ${totalStake(bet.bets)}, and the balance is ${seat.balance}, in minor units.`,
      "bets",
    );
  }
  if (terms.wallet === "transfer" && seat.balance > MAX_BETTING_BALANCE) {
    return refusal("balance-limit", "Cash out before betting again.", "bets");
  }
  if (state.round - state.shoe.firstRound - (state.shoe.coup - 1) >= MAX_VOIDS_A_SHOE) {
    return refusal("limit-reached", `This shoe has had ${MAX_VOIDS_A_SHOE} voided bets. Reveal it to bet again.`);
  }
  const backlog = refuseWhileOwing(state, seat);
  if (backlog) return backlog;
  const waitMs = (state.nextRoundAt ?? now) - now;
  if (waitMs > 0)
    return {
      ...refusal("too-soon", `The next round opens in ${waitMs} ms.`),
      retryAfterSeconds: Math.ceil(waitMs / 1000),
    };
  // Only a wallet's answer voids a bet, so one that is paid in chips is sure to be dealt.
  if (terms.wallet === "seamless") return refusePastAllowance(seat, now);
}

export function placeBet(draft: Draft, bet: PlaceBet): Refusal | undefined {
  const { state, terms, now } = draft;
  const seat = seatOf(state, bet.session);
  // The session may have bet on this round already, and then the log holds its answer.
  if (!seat || bet.round < state.round || (bet.round === state.round && seat.wager)) return;
  const refused = refuseBet(draft, seat, bet) ?? refuseLock(draft, bet);
  if (refused) return refused;

  startBetting(draft);
  const bets = mapBets(bet.bets, (stake) => stake);
  const { clientSeed, seal } = bet;
  seat.activeAt = now;
  seat.wager = { status: "debiting", bets, clientSeed, seal, placedAt: now };
  if (terms.wallet === "transfer") accept(draft, seat, seat.balance - totalStake(bets));
  else {
    // A stake is taken only for a shoe that can be dealt.
    draft.vault.open(state.shoe.number, state.shoe.sealed);
    seat.wager.id = `${present(state.nonce, "the state's nonce")}-${state.seq + 1}`;
    draft.events.push({
      type: "placed",
      spot: spotOf(state),
      debit: debitOf(state, seat),
      bets,
      clientSeed,
    });
  }
}

/** The request that placed the bet may have died, so a copy of it may send the debit again. */
export function resendDebit(
  { state, now }: Draft,
  { session, round }: { session: string; round: number },
): Refusal | undefined {
  const wager = seatOf(state, session)?.wager;
  if (round !== state.round || wager?.status !== "debiting") return;
  const waitMs = msToWait(wager.wholeAt, now, RESENDS_AT_ONCE);
  if (waitMs > 0) return refuseUntil(waitMs, "This bet's debit is with the wallet.");
  wager.wholeAt = afterUse(wager.wholeAt, now);
}

/** The first outcome to be written decides, so racing copies of a debit end one way. */
export function settleDebit(draft: Draft, { session, round, outcome, arrivedAt }: SettleDebit): undefined {
  const seat = seatOf(draft.state, session);
  if (round !== draft.state.round || seat?.wager?.status !== "debiting") return;
  if (outcome.status !== "ok") voidWager(draft, seat, outcome.status, outcome);
  else if (isLate(draft, arrivedAt)) voidWager(draft, seat, "late", outcome);
  else accept(draft, seat, outcome.balance ?? carriedOn(seat.balance, totalStake(seat.wager.bets)));
}

/** The balance after a confirmed debit whose answer had none that we can use. */
function carriedOn(lastKnown: number, staked: number): number {
  return Math.min(Math.max(lastKnown - staked, 0), MAX_BETTING_BALANCE);
}

/** The stake is taken. The bet now needs only its entropy, which at an open table came with it. */
function accept(draft: Draft, seat: Seat, balance: number): void {
  const { state, vault, events } = draft;
  const wager = present(seat.wager, "the wager");
  const { bets, clientSeed, seal } = wager;
  wager.status = "accepted";
  seat.balance = balance;
  if (draft.terms.dealing === "open") {
    dealCoup(draft, present(clientSeed, "the client seed"));
    return;
  }
  // The nonce must not exist before now, or whoever can read the store could tell a winner before staking on it.
  const sealed = seal && { seal, key: toHex(coupKey(draft)), nonce: vault.nonce() };
  wager.nonce = sealed?.nonce;
  events.push({
    type: "accepted",
    spot: spotOf(state),
    ...sitterOf(seat),
    bets,
    betting: state.betting,
    sealed,
  });
}
