// All that the page knows. The screen is a function of this, and only `update` changes it.
import type { BetName, Side, Stakes } from "../../../../shared/rules/index.ts";
import type {
  Checked,
  Finding,
  ForfeitRound,
  PageOptions,
  PastRound,
  PendingBet,
  Round,
  TableState,
  TableView,
  VoidError,
  VoidRound,
} from "../../../sdk/index.ts";
import { firstChip } from "./chips.ts";
import { openingPurse, type Purse } from "./purse.ts";

/** Where a change to the bets did not do just what was asked. */
export type Remark =
  | { kind: "raised" | "lowered"; bet: BetName; to: number }
  | { kind: "closed"; bet: BetName }
  | { kind: "maxReturn" | "opposingBets" }
  | { kind: "uncovered"; stake: number };

export interface Bet {
  round: number;
  bets: Stakes;
}

/** The cards of a round. At a sealed table they are known before its receipt. */
export type Coup = Pick<Round, "round" | "steps" | "burned" | Side | "winner">;

/** What a round changes, and so what would give its result away. */
export interface Facts {
  view: TableView;
  /** The hands of the shoe so far, for the marks on the roads. */
  coups?: readonly Pick<Round, Side>[];
  purse: Purse;
  /** This seat's latest settled or voided bets, newest first. */
  rounds: Checked<PastRound>[];
  /** What each of the session's rounds won or lost, by its number. */
  nets: Record<number, number>;
  /** No round up to this one is missing from `nets`. */
  countedThrough: number;
  /** The seeds of ended shoes, by shoe. */
  seeds: Record<number, string>;
}

/** The coup on the cloth. */
export interface Deal {
  coup: Coup;
  round?: Checked<Round>;
  stakes: Stakes;
  stepsShown: number;
  /** The cards that wait for the player's own hand, as `player0`. */
  faceDown: string[];
  /** Shown in place of the latest facts until the last call. */
  before: Facts;
  /** The player has started on the next bet, so the results have left the spots. */
  swept?: boolean;
}

/** What became of the last bet, where the cloth does not show it. It stays until the player moves on. */
export type Upshot =
  | { kind: "missed" | "never-arrived"; bet: Bet }
  | { kind: "forfeited"; round: Checked<ForfeitRound> }
  | { kind: "refused"; bet: Bet; error: unknown }
  | { kind: "voided"; round: Checked<VoidRound>; walletCode?: VoidError["walletCode"] }
  | { kind: "settled-unseen"; round: Checked<Round> }
  | { kind: "error"; error: unknown };

/** What a tab keeps across a reload, beside the SDK's journal. */
export interface Memory extends Pick<Facts, "nets" | "countedThrough" | "seeds"> {
  startedAt: number;
  /** When the player last answered a reality check. */
  checkedAt: number;
  squeeze: boolean;
  /** For Repeat. */
  lastBets: Stakes;
  /** The player chose to bet though the clocks disagree. */
  untimed: boolean;
  /** The findings that the player has put away, by `nameOf`. */
  warningsRead: string[];
}

/** A finding keeps its name when more is learnt of it, such as what a refused bet would have returned. */
export function nameOf(finding: Finding): string {
  return JSON.stringify({ ...finding, text: undefined, wouldHaveReturned: undefined });
}

export interface State extends Omit<Memory, keyof Facts> {
  /** The service's time. */
  now: number;
  page: PageOptions;
  access: "play" | "demo" | "read";
  facts: Facts;
  deal?: Deal;

  chip: number;
  /** The chips that are down and not yet sent, after each change that can be undone. */
  slip: Stakes[];
  remarks: Remark[];
  /** The bet that this page is sending now. */
  sending?: Bet;
  /** A bet that was sent and has no result yet. The house may have taken it. */
  pending?: PendingBet;
  upshot?: Upshot;
  /** A shoe that has just ended, and whose proof is worth saving. */
  endedShoe?: number;

  reported: Pick<TableState, "findings" | "clocksDiffer" | "unsaved">;

  online: boolean;
  /** By the page that frames this one. */
  paused: boolean;
  /** Why no more bets may be placed. With no error, the player chose to stop. */
  halt?: { error?: unknown };
}

export function openingState(
  { view, page, access, now, pending }: Pick<State, "page" | "access" | "now" | "pending"> & { view: TableView },
  memory: Partial<Memory>,
): State {
  const { nets = {}, countedThrough = 0, seeds = {}, startedAt = now, checkedAt = now, squeeze = false } = memory;
  return {
    now,
    page,
    access,
    facts: { view, purse: openingPurse(view), rounds: [], nets, countedThrough, seeds },
    chip: firstChip(view.limits),
    slip: [],
    remarks: [],
    lastBets: memory.lastBets ?? {},
    pending,
    reported: { findings: [], clocksDiffer: false, unsaved: false },
    warningsRead: memory.warningsRead ?? [],
    untimed: memory.untimed ?? false,
    online: true,
    paused: false,
    startedAt,
    checkedAt,
    squeeze,
  };
}

export function memoryOf({ facts, startedAt, checkedAt, squeeze, lastBets, untimed, warningsRead }: State): Memory {
  const { nets, countedThrough, seeds } = facts;
  return { nets, countedThrough, seeds, startedAt, checkedAt, squeeze, lastBets, untimed, warningsRead };
}
