// The one function that changes the state.
import { totalStake } from "../../../../shared/rules/index.ts";
import {
  type Checked,
  LateAcceptanceError,
  type PastRound,
  type Round,
  type TableView,
  VoidError,
} from "../../../sdk/index.ts";
import { finished, isTurning, nextStep, shownFacts, squeezedHands } from "./deal.ts";
import { codeOf, isFinal, isOutage } from "./errors.ts";
import { betInPlay, endingOf, secondsToBet, takesChips } from "./phase.ts";
import { openingPurse, purseAfterPoll, purseAfterRound } from "./purse.ts";
import { isOwn, stakesOn, timeOf, withRounds } from "./rounds.ts";
import { type Edit, edited, fitted, stakesIn } from "./slip.ts";
import { type Bet, type Coup, type Deal, type Facts, nameOf, type State } from "./state.ts";

/** The table as the SDK now has it, with the rounds that have just ended, oldest first. */
interface Sighting {
  view: TableView;
  ended: Checked<PastRound>[];
  coups: Facts["coups"];
  pending: State["pending"];
  /** The view is the service's own, and not one that the SDK worked out from a bet's answer. */
  polled: boolean;
}

export type Event =
  | { type: "tick" }
  // The player
  | { type: "chip"; value: number }
  | { type: "edit"; edit: Edit }
  | { type: "squeeze"; on: boolean }
  | { type: "turn"; card: string }
  | { type: "hurry" }
  | { type: "replay"; round: Checked<Round> }
  | { type: "dismiss" | "warnings-read" }
  | { type: "play-on" | "bet-untimed" }
  | { type: "quit" }
  // The croupier
  | { type: "step" }
  // The service
  | { type: "sending"; bet: Bet }
  | { type: "cards"; coup: Coup; pending: State["pending"] }
  | { type: "answered"; pending: State["pending"] }
  | { type: "refused"; bet: Bet; error: unknown }
  | { type: "reported"; reported: State["reported"] }
  | { type: "missed" | "never-arrived"; bet: Bet }
  | ({ type: "seen" } & Sighting)
  | { type: "recalled"; rounds: Checked<PastRound>[]; through: number }
  | { type: "wallet"; balance: number; owed: number }
  | { type: "revealed"; shoe: number; seed: string }
  | { type: "failed"; error: unknown }
  // The page that frames this one
  | { type: "pause"; on: boolean }
  | { type: "renewed" };

function newDeal(state: State, coup: Coup, stakes: Deal["stakes"]): Deal {
  return nextStep(state, { coup, stakes, stepsShown: 0, faceDown: [], before: shownFacts(state) });
}

/**
 * A round is acted out only as it happens, which at a private table is when this page's bet brings its cards.
 * After a reload, a lost connection or another tab's bet, it is just there.
 */
function dealFor(state: State, round: Checked<PastRound>): Deal | undefined {
  if (round.status !== "dealt") return;
  if (state.deal?.coup.round === round.round) return { ...state.deal, round };
  const { view } = state.facts;
  const live = view.kind === "shared" && state.online && round.round === view.round;
  const deal = { ...newDeal(state, round, stakesOn(round)), round };
  return live ? deal : finished(deal);
}

function factsAfter(state: State, { view, coups, ended, polled }: Sighting, own?: Checked<PastRound>): Facts {
  let { purse } = state.facts;
  if (view.wallet === "transfer") purse = openingPurse(view);
  else {
    if (own && own.status !== "void") purse = purseAfterRound(purse, own);
    if (polled) purse = purseAfterPoll(purse, view);
  }
  return withRounds({ ...state.facts, view, coups, purse }, ended);
}

function see(state: State, sighting: Sighting): State {
  const { view, ended, pending } = sighting;
  const before = state.facts.view;
  const bet = betInPlay(state);
  const own = ended.find((round) => round.round === bet?.round && isOwn(round));
  const latest = ended.at(-1);
  let next: State = { ...state, facts: factsAfter(state, sighting, own), pending, online: true };

  // An error that the table has since got over is no longer news. A late acceptance stays true.
  const { upshot } = state;
  if (sighting.polled && upshot?.kind === "error" && !(upshot.error instanceof LateAcceptanceError)) delete next.upshot;
  if (latest) next.deal = dealFor(state, latest);
  else if (view.shoe > before.shoe) next.deal = undefined;
  if (view.shoe > before.shoe) next.endedShoe = before.shoe;
  if (view.round > before.round && !bet) next = withChipsMissed(next, before.round);

  if (own?.status === "void" && next.upshot?.kind !== "voided") next.upshot = { kind: "voided", round: own };
  if (own?.status === "dealt" && own !== latest) next.upshot = { kind: "settled-unseen", round: own };
  if (own?.status === "forfeit") next.upshot = { kind: "forfeited", round: own };
  const taken = (own && own.status !== "void") || view.bet?.status === "accepted";
  if (taken && (state.sending || state.pending)) next = { ...next, slip: [], lastBets: bet?.bets ?? state.lastBets };
  // A side bet may have closed under chips that were laid before.
  if (view.coup !== before.coup && view.offer && !betInPlay(next)) {
    const refit = fitted(next, stakesIn(next));
    if (refit.slip !== next.slip) next = { ...next, ...refit };
  }
  return next;
}

/** Chips that were never confirmed leave the cloth when betting closes, so that they cannot pass for a bet. */
function withChipsMissed(state: State, round: number): State {
  const bets = stakesIn(state);
  if (state.facts.view.kind === "private" || totalStake(bets) === 0) return state;
  const upshot = state.upshot ?? { kind: "missed", bet: { round, bets } };
  return { ...state, slip: [], remarks: [], lastBets: bets, upshot };
}

function fail(state: State, error: unknown): State {
  if (isFinal(error)) return { ...state, halt: state.halt ?? { error } };
  return isOutage(error) ? { ...state, online: false } : { ...state, upshot: { kind: "error", error } };
}

function refuse(state: State, bet: Bet, error: unknown): State {
  if (!(error instanceof VoidError)) return { ...state, upshot: { kind: "refused", bet, error } };
  const { round, walletCode } = error;
  return { ...state, facts: withRounds(state.facts, [round]), upshot: { kind: "voided", round, walletCode } };
}

/** Changes the facts, and equally those on show, with news that gives no result away. */
function learn(state: State, change: (facts: Facts) => Facts): State {
  const deal = state.deal && { ...state.deal, before: change(state.deal.before) };
  return { ...state, facts: change(state.facts), deal };
}

function withDeal(state: State, change: (deal: Deal) => Deal): State {
  return state.deal ? { ...state, deal: change(state.deal) } : state;
}

function hurry(state: State, deal: Deal): Deal {
  if (deal.faceDown.length > 0) return { ...deal, faceDown: [] };
  return state.page.safeguards?.noSkip && state.access !== "read" ? deal : finished(deal);
}

const MOVED_ON = { upshot: undefined, endedShoe: undefined, remarks: [] };

function apply(state: State, event: Event): State {
  switch (event.type) {
    case "tick":
      return state;
    case "chip":
      return { ...state, chip: event.value };
    case "edit": {
      if (!takesChips(state)) return state;
      const swept = withDeal(state, (deal) => ({ ...deal, swept: true }));
      return { ...swept, ...MOVED_ON, ...edited(state, event.edit) };
    }
    case "squeeze":
      return withDeal({ ...state, squeeze: event.on }, (deal) => (event.on ? deal : { ...deal, faceDown: [] }));
    case "turn":
      return withDeal(state, (deal) => ({ ...deal, faceDown: deal.faceDown.filter((card) => card !== event.card) }));
    case "hurry":
      return withDeal(state, (deal) => hurry(state, deal));
    case "replay":
      return { ...state, deal: { ...newDeal(state, event.round, stakesOn(event.round)), round: event.round } };
    case "dismiss":
      return { ...state, ...MOVED_ON };
    case "warnings-read":
      return { ...state, warningsRead: state.reported.findings.map(nameOf) };
    case "bet-untimed":
      return { ...state, untimed: true };
    case "play-on":
      return { ...state, checkedAt: state.now };
    case "quit":
      return { ...state, halt: {} };
    case "step":
      return withDeal(state, (deal) => nextStep(state, deal));
    case "sending":
      return { ...state, ...MOVED_ON, sending: event.bet, deal: state.pending ? state.deal : undefined };
    case "cards": {
      const bet = betInPlay(state);
      if (!bet || state.deal?.coup.round === event.coup.round) return state;
      return { ...state, pending: event.pending, deal: newDeal(state, event.coup, bet.bets) };
    }
    case "answered":
      return { ...state, sending: undefined, pending: event.pending };
    case "refused":
      return refuse({ ...state, sending: undefined, pending: undefined }, event.bet, event.error);
    case "reported":
      return { ...state, reported: event.reported };
    case "missed":
      return withChipsMissed(
        { ...state, sending: undefined, upshot: { kind: "missed", bet: event.bet } },
        event.bet.round,
      );
    case "never-arrived":
      return { ...state, upshot: { kind: event.type, bet: event.bet } };
    case "seen":
      return see(state, event);
    case "recalled": {
      const startedAt = Math.min(state.startedAt, ...event.rounds.map(timeOf));
      return learn({ ...state, startedAt }, (facts) => {
        const past = event.rounds.filter(({ round }) => round < facts.view.round);
        return { ...withRounds(facts, past), countedThrough: Math.max(facts.countedThrough, event.through) };
      });
    }
    case "wallet": {
      const purse = { balance: event.balance, owed: event.owed, stakedOn: betInPlay(state)?.round };
      return { ...state, facts: { ...state.facts, purse } };
    }
    case "revealed":
      return learn(state, (facts) => ({ ...facts, seeds: { ...facts.seeds, [event.shoe]: event.seed } }));
    case "failed":
      return fail(state, event.error);
    case "pause":
      return { ...state, paused: event.on };
    case "renewed": {
      const lapsed = codeOf(state.halt?.error) === "token-expired" || codeOf(state.halt?.error) === "unauthorized";
      return lapsed ? { ...state, halt: undefined } : state;
    }
  }
}

/** What the passing of time does by itself. */
function lapse(state: State): State {
  const seconds = secondsToBet(state);
  const { view } = state.facts;
  if (seconds === undefined) return state;
  // The table does not wait for a squeeze, so one that lasts would cost the player the next round.
  const lingers = isTurning(state) && seconds < view.game.bettingSeconds / 2;
  if (lingers && squeezedHands(state, shownFacts(state)).length > 0) return withDeal(state, finished);
  return seconds === 0 && !betInPlay(state) && !endingOf(state) ? withChipsMissed(state, view.round) : state;
}

export function update(state: State, event: Event, now: number): State {
  return lapse(apply({ ...state, now }, event));
}
