// The SDK's state, and what the page adds to it. The screen is a function of this, and only `update` changes it.
import type { BetName, Side, Stakes } from "../../../../shared/rules/index.ts";
import type {
  BetState,
  Checked,
  Finding,
  PageOptions,
  PastRound,
  Round,
  TableState,
  TableView,
} from "../../../sdk/index.ts";
import { firstChip } from "./chips.ts";
import { openingPurse, type Purse } from "./purse.ts";

/** Where a change to the bets did not do just what was asked. */
export type Remark =
  | { kind: "raised" | "lowered"; bet: BetName; to: number }
  | { kind: "closed"; bet: BetName }
  | { kind: "maxReturn" | "opposingBets" }
  | { kind: "uncovered"; stake: number };

/** The SDK has a bet from its draft on. Until then it is only `confirmed`, and has no round. */
export type Bet = BetState | { stage: "confirmed"; round?: undefined; bets: Stakes } | Unsent;

/** A bet that never left the page. It has the `error` that stopped it, or else a `code`. */
interface Unsent {
  stage: "refused";
  round?: undefined;
  bets: Stakes;
  code?: string;
  error?: unknown;
}

/** The cards of a round. At a sealed table they are known before its receipt. */
export type Coup = Pick<Round, "round" | "steps" | "burned" | Side | "winner">;

/** What a round changes, and so what would give its result away. It follows the SDK once the round is at hand. */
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
  /** Another tab or device placed the bet. */
  elsewhere?: boolean;
}

export interface Times {
  startedAt: number;
  /** When the player last answered a reality check, or 0. */
  checkedAt: number;
}

/** What a tab keeps across a reload. */
export interface Memory extends Pick<Facts, "nets" | "countedThrough" | "seeds"> {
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

export interface State extends Omit<Memory, keyof Facts>, Times {
  /** The service's time. */
  now: number;
  page: PageOptions;
  access: "play" | "demo" | "read";
  table: TableState;
  /** The bet that this tab answers for. Once it has ended, it stays until the cloth shows it or the player moves on. */
  bet?: Bet;
  facts: Facts;
  deal?: Deal;

  chip: number;
  /** The chips that are down and not yet taken, after each change that can be undone. */
  slip: Stakes[];
  remarks: Remark[];
  /** A shoe that has just ended, and whose proof is worth saving. */
  endedShoe?: number;
  /** The end of a pause that only a refusal told of, as when the player also sits at another table. */
  opensAt: number;

  online: boolean;
  /** An error that play can go on from. */
  error?: unknown;
  /** By the page that frames this one. */
  paused: boolean;
  /** Why no more bets may be placed. With no error, the player chose to stop. */
  halt?: { error?: unknown };
}

export function openingState(
  { table, access, now }: Pick<State, "table" | "access" | "now">,
  memory: Partial<Memory & Times> = {},
): State {
  const { view } = table;
  const { nets = {}, countedThrough = 0, seeds = {}, ...rest } = memory;
  return {
    now,
    page: view.page ?? {},
    access,
    table,
    // A bet that is open when the page loads was cut off, and this tab now answers for it.
    bet: access === "read" ? undefined : table.bet,
    facts: { view, purse: openingPurse(view), rounds: [], nets, countedThrough, seeds },
    chip: firstChip(view.limits),
    slip: [],
    remarks: [],
    opensAt: 0,
    online: true,
    paused: false,
    startedAt: now,
    checkedAt: 0,
    squeeze: false,
    lastBets: {},
    untimed: false,
    warningsRead: [],
    ...rest,
  };
}
