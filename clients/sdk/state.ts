// What a frontend draws: one immutable value, worked out from the journal and the checked view.
import type { ForfeitRound, Round, TableView, VoidRound } from "../../shared/contract/answers.ts";
import type { WalletCode } from "../../shared/contract/errors.ts";
import { type Fact, type Finding, findingOf } from "../../shared/fairness/verify/findings.ts";
import type { Cards } from "../../shared/fairness/verify/values.ts";
import { type Stakes, totalStake } from "../../shared/rules/settle.ts";
import type { Checked } from "./checked.ts";
import type { ApiError, ConnectionError } from "./errors.ts";
import { acceptanceOf, type Bet, type Refused, type Saved } from "./saved.ts";
import type { Hands } from "./view.ts";

/** A sealed bet has its `cards` from its acceptance on. A forfeit is `settled`, with every stake lost. */
export type BetState = { round: number; bets: Stakes } & (
  | { stage: "drafted" | "sent" }
  | { stage: "accepted"; cards?: Cards | undefined }
  | { stage: "settled"; result: Checked<Round | ForfeitRound> }
  | { stage: "voided"; result: Checked<VoidRound>; walletCode?: WalletCode | undefined }
  | { stage: "refused"; code: string; error?: ApiError | ConnectionError }
);

export interface PendingBet {
  round: number;
  bets: Stakes;
  /** Set once a sealed bet is accepted. As JSON, it is a file from which a verifier says what the house owes. */
  accepted?: object;
}

/** A bet that the house saw and did not deal. */
export interface UnansweredBet {
  round: number;
  shoe: number;
  bets: Stakes;
  /** The code of the refusal, which is `round-void` for a void and `lock-expired` for a sealed bet never taken. */
  code: string;
  /** Known once the coup's key is out, by a later deal or a reveal. A sealed bet never has one. */
  wouldHaveReturned?: number | undefined;
}

export interface TableState {
  /** The table as last checked. */
  readonly view: TableView;
  /** The hands of the shoe so far, one pair for each letter of `view.results`. */
  readonly coups: readonly Hands[];
  /** The seat's open bet, from any tab, or else the end of this page's last one. */
  readonly bet: BetState | undefined;
  /** A bet that was sent, and whose outcome no call has given yet. `resume()` gets it. */
  readonly pending: PendingBet | undefined;
  /** The latest bets that the house refused or voided. */
  readonly unanswered: readonly UnansweredBet[];
  /** All that this device has to report of the session: warnings, and money that moved other than by a round. */
  readonly findings: readonly Finding[];
  /** The findings that the player must be shown. */
  readonly warnings: readonly Finding[];
  /** The evidence of the latest answers that failed a check, each a file for a verifier. */
  readonly failures: readonly object[];
  /** The last balance that the house stated to this device. The view has none once the seat is left. */
  readonly lastBalance: number | undefined;
  readonly typedSeed: string;
  /** A shared bet now needs `allowUntimedBets`. */
  readonly clocksDiffer: boolean;
  /** The storage is full, so a reload would lose some of the proof. */
  readonly unsaved: boolean;
}

/** A file from which a verifier says what the house owes. */
export function proofOf({ held, keys, ended }: Bet): object | undefined {
  return held.accepted && !ended ? { accepted: held.accepted, held: [held], keys } : undefined;
}

function betState(open: Bet | undefined, latest: BetState | undefined): BetState | undefined {
  if (!open) return latest?.stage === "accepted" ? undefined : latest;
  const { round, bets } = open.held.request;
  if (latest?.stage === "accepted" && latest.round === round) return latest;
  return { stage: acceptanceOf(open) ? "accepted" : "sent", round, bets };
}

function pendingOf(open: Bet | undefined): PendingBet | undefined {
  if (!open || open.accepted) return;
  const [{ round, bets }, accepted] = [open.held.request, proofOf(open)];
  return accepted ? { round, bets, accepted } : { round, bets };
}

function factOf({ held: { request }, code, informed = false, returned }: Refused): Fact {
  const bet = { round: request.round, staked: totalStake(request.bets), wouldHaveReturned: returned };
  return { code: "unanswered", ...bet, refusal: code, informed, playedOn: false };
}

export function stateOf(
  saved: Saved,
  latest: BetState | undefined,
  rest: Pick<TableState, "view" | "coups" | "clocksDiffer" | "unsaved">,
): TableState {
  const [open] = saved.open;
  const findings = [...saved.refused.map(factOf), ...saved.facts].map((fact) => findingOf(fact, rest.view.currency));
  const state: TableState = {
    ...rest,
    bet: betState(open, latest),
    pending: pendingOf(open),
    unanswered: saved.refused.map(({ held: { request }, shoe, code, returned }) => {
      return { round: request.round, shoe, bets: request.bets, code, wouldHaveReturned: returned };
    }),
    findings,
    warnings: findings.filter(({ status }) => status === "warning"),
    failures: saved.failures,
    lastBalance: saved.balance,
    typedSeed: saved.typedSeed,
  };
  for (const part of Object.values(state)) Object.freeze(part);
  return Object.freeze(state);
}
