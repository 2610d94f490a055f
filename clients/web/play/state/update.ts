// The one function that changes the state.
import { totalStake } from "../../../../shared/rules/index.ts";
import { type Checked, LateAcceptanceError, type PastRound, type Round, type TableState } from "../../../sdk/index.ts";
import { betInPlay, follows, isCured, isOnCloth, isOut, sameStakes, warningAbout, withBet } from "./bet.ts";
import { finished, isTurning, mustBeActedOut, nextStep, shownFacts, squeezedHands } from "./deal.ts";
import { codeOf, isFinal, isOutage } from "./errors.ts";
import { endingOf, secondsToBet, takesChips } from "./phase.ts";
import { openingPurse, purseAfterPoll, purseAfterRound } from "./purse.ts";
import { stakesOn, timeOf, withRounds } from "./rounds.ts";
import { type Edit, edited, fitted, stakesIn } from "./slip.ts";
import { type Bet, type Coup, type Deal, type Facts, nameOf, type State } from "./state.ts";

/** The SDK's state at one moment, with the rounds that had just ended, oldest first. */
interface Sighting {
  table: TableState;
  ended: Checked<PastRound>[];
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
  | { type: "confirm" | "hurry" }
  | { type: "replay"; round: Checked<Round> }
  | { type: "dismiss" | "warnings-read" }
  | { type: "play-on" | "bet-untimed" }
  | { type: "quit" }
  // The croupier
  | { type: "step" }
  // The SDK
  | { type: "heard"; table: TableState }
  | { type: "bet"; bet: Bet }
  | { type: "came-back"; round: Checked<Round> }
  | ({ type: "seen" } & Sighting)
  | { type: "recalled"; rounds: Checked<PastRound>[]; through: number }
  | { type: "wallet"; balance: number; owed: number }
  | { type: "wallet-silent" }
  | { type: "revealed"; shoe: number; seed: string }
  | { type: "failed"; error: unknown }
  // The page that frames this one
  | { type: "pause"; on: boolean }
  | { type: "renewed" };

function newDeal(state: State, coup: Coup, stakes: Deal["stakes"]): Deal {
  return nextStep(state, { coup, stakes, stepsShown: 0, faceDown: [], before: shownFacts(state) });
}

function hear(before: State, table: TableState): State {
  const { bet } = table;
  if (!follows(bet, before.bet)) return { ...before, table };
  const state = withBet({ ...before, table }, bet);
  // A sealed bet's cards are known before its receipt.
  const cards = bet.stage === "accepted" && state.deal?.coup.round !== bet.round && bet.cards;
  return cards ? { ...state, deal: newDeal(state, cards, bet.bets) } : state;
}

/** The page loaded just after a round, so it has no facts from before that, and leaves out what would give it away. */
function comeBack(state: State, round: Checked<Round>): State {
  if (!mustBeActedOut(state, round)) return state;
  const { facts } = state;
  const view = { ...facts.view, round: round.round, results: facts.view.results.slice(0, -1) };
  const before = { ...facts, view, purse: { owed: 0 } };
  return { ...state, deal: { ...newDeal(state, round, stakesOn(round)), before } };
}

/** A round is acted out only as it happens. After a reload, a lost connection or another tab's bet, it is just there. */
function dealFor(state: State, round: Checked<PastRound>, wasInPlay: boolean): Deal | undefined {
  if (round.status !== "dealt") return;
  if (state.deal?.coup.round === round.round) return { ...state.deal, round };
  const { view } = state.facts;
  const isNews = round.round >= view.round;
  const live = view.kind === "shared" ? state.online && round.round === view.round : wasInPlay;
  const deal = { ...newDeal(state, round, stakesOn(round)), round, elsewhere: isNews && !wasInPlay };
  return live || (isNews && mustBeActedOut(state, round)) ? deal : finished(deal);
}

function factsAfter(state: State, { table, ended, polled }: Sighting, own?: Checked<PastRound>): Facts {
  const { view, coups } = table;
  let { purse } = state.facts;
  if (view.wallet === "transfer") purse = openingPurse(view);
  else {
    if (own && own.status !== "void") purse = purseAfterRound(purse, own);
    if (polled) purse = purseAfterPoll(purse, view);
  }
  return withRounds({ ...state.facts, view, coups, purse }, ended);
}

/** The SDK tells a bet's end to the tab that finishes it. If that was another, the table itself shows the end. */
function endedElsewhere({ bet }: State, { table, polled }: Sighting, own?: Checked<PastRound>): Bet | undefined {
  if (own && (!bet || isOut(bet))) {
    const played = { round: own.round, bets: stakesOn(own) };
    return own.status === "void"
      ? { ...played, stage: "voided", result: own }
      : { ...played, stage: "settled", result: own };
  }
  if (!polled || !isOut(bet) || follows(table.bet, bet)) return;
  const isOnTable = table.view.round === bet.round && table.view.bet && sameStakes(table.view.bet.bets, bet.bets);
  return isOnTable ? undefined : { stage: "refused", bets: bet.bets };
}

function see(state: State, sighting: Sighting): State {
  const { table, ended, polled } = sighting;
  const [before, { view }] = [state.facts.view, table];
  const inPlay = betInPlay(state);
  const own = ended.find((round) => round.round === inPlay?.round && sameStakes(stakesOn(round), inPlay.bets));
  const latest = ended.at(-1);
  let next: State = { ...state, facts: factsAfter(state, sighting, own) };

  // An error that the table has since got over is no longer news. A late acceptance stays true.
  if ((polled || own) && !table.pending) {
    next.online = true;
    if (!(state.error instanceof LateAcceptanceError)) next.error = undefined;
  }
  if (latest)
    next.deal = dealFor(state, latest, latest === own && (view.kind === "shared" || own.round === state.bet?.round));
  else if (view.shoe > before.shoe) next.deal = undefined;
  if (view.shoe > before.shoe) next.endedShoe = before.shoe;
  if (view.round > before.round && !inPlay) next = withChipsMissed(next);

  const end = endedElsewhere(state, sighting, own);
  if (end) next = withBet(next, end);
  // A side bet may have closed under chips that were laid before.
  if (view.coup !== before.coup && view.offer && !betInPlay(next)) {
    const refit = fitted(next, stakesIn(next));
    if (refit.slip !== next.slip) next = { ...next, ...refit };
  }
  return next;
}

/** Chips that were never confirmed leave the cloth when betting closes, so that they cannot pass for a bet. */
function withChipsMissed(state: State): State {
  const bets = stakesIn(state);
  if (state.facts.view.kind === "private" || totalStake(bets) === 0) return state;
  const bet = state.bet ?? { stage: "refused", bets, code: "unconfirmed" };
  return { ...state, slip: [], remarks: [], lastBets: bets, bet };
}

function fail(state: State, error: unknown): State {
  if (isFinal(error)) return { ...state, halt: state.halt ?? { error } };
  return isOutage(error) ? { ...state, online: false } : { ...state, error };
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

function movedOn(state: State): State {
  const bet = state.bet?.stage !== "refused" && betInPlay(state) ? state.bet : undefined;
  return { ...state, bet, error: undefined, endedShoe: undefined, remarks: [] };
}

function apply(state: State, event: Event): State {
  switch (event.type) {
    case "tick":
      return state;
    case "chip":
      return { ...state, chip: event.value };
    case "edit": {
      if (!takesChips(state)) return state;
      const swept = withDeal(state, (deal) => ({ ...deal, swept: true }));
      return { ...movedOn(swept), ...edited(state, event.edit) };
    }
    case "squeeze":
      return withDeal({ ...state, squeeze: event.on }, (deal) => (event.on ? deal : { ...deal, faceDown: [] }));
    case "turn":
      return withDeal(state, (deal) => ({ ...deal, faceDown: deal.faceDown.filter((card) => card !== event.card) }));
    case "hurry":
      return withDeal(state, (deal) => hurry(state, deal));
    case "replay":
      return { ...state, deal: { ...newDeal(state, event.round, stakesOn(event.round)), round: event.round } };
    case "dismiss": {
      const warning = warningAbout(state);
      return { ...movedOn(state), warningsRead: state.warningsRead.concat(warning ? nameOf(warning) : []) };
    }
    case "warnings-read":
      return { ...state, warningsRead: state.table.findings.map(nameOf) };
    case "bet-untimed":
      return { ...state, untimed: true };
    case "play-on":
      return { ...state, checkedAt: state.now };
    case "quit":
      return { ...state, halt: {} };
    case "step":
      return withDeal(state, (deal) => nextStep(state, deal));
    case "confirm":
      return { ...movedOn(state), bet: { stage: "confirmed", bets: stakesIn(state) }, deal: undefined };
    case "heard":
      return hear(state, event.table);
    case "bet":
      return withBet(state, event.bet);
    case "came-back":
      return comeBack(state, event.round);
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
    case "wallet-silent":
      return { ...state, facts: { ...state.facts, purse: { ...state.facts.purse, isSilent: true } } };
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
  return seconds === 0 && !betInPlay(state) && !endingOf(state) ? withChipsMissed(state) : state;
}

export function update(state: State, event: Event, now: number): State {
  const next = lapse(apply({ ...state, now }, event));
  return isOnCloth(next) || isCured(state, next) ? { ...next, bet: undefined } : next;
}
