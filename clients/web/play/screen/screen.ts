// The one function from the state to all that the page says. `paint/` puts its answer in the DOM, and decides nothing.
import { cardsLeft, DECK, type Stakes, totalStake } from "../../../../shared/rules/index.ts";
import type { TableView } from "../../../sdk/index.ts";
import { gainOrLoss, money } from "../../parts/money.ts";
import { t } from "../../parts/words.ts";
import { betInPlay } from "../state/bet.ts";
import { awaitsSqueeze, isTurning, shownFacts } from "../state/deal.ts";
import { isBroke, type Phase, phaseOf, secondsToBet, secondsToWait, takesChips } from "../state/phase.ts";
import { sessionNet } from "../state/rounds.ts";
import { stakesIn } from "../state/slip.ts";
import type { Facts, State } from "../state/state.ts";
import { type Cloth, clothOf } from "./cloth.ts";
import { type Notice, noticesOf } from "./notices.ts";
import { type BettingSpot, MAIN_BETS, spotsOf } from "./spots.ts";

const URGENT_SECONDS = 5;
const UNKNOWN = "–";

export interface Screen {
  phase: Phase;
  /** For the seats, the roads and the last rounds. */
  facts: Facts;
  /** Short texts, by the id of their element. An empty one is hidden. */
  texts: Record<string, string>;
  /** Whether each button does anything, by its id. */
  enabled: Record<string, boolean>;
  cloth: Cloth;
  spots: BettingSpot[];
  notices: Notice[];
  countdown?: { seconds: number; share: number; urgent: boolean; label: string };
  shoeLeft: number;
}

function promptOf(state: State, phase: Phase, staked: number): string {
  const { kind, betting } = state.facts.view;
  if (state.access === "read") return state.deal ? t("round.number", { round: state.deal.coup.round }) : "";
  if (phase === "dealing") return state.deal?.faceDown.length ? t("prompt.squeeze") : "";
  if (phase === "waiting" && betInPlay(state)) return t("prompt.waitingWithBet");
  if (phase !== "open") return t(`prompt.${phase}`);
  if (!state.online) return t("prompt.offline");
  if (staked > 0) return t(kind === "shared" ? "prompt.confirm" : "prompt.open");
  if (isBroke(state)) return t("prompt.broke");
  return t(kind === "shared" && !betting ? "prompt.firstBet" : "prompt.open");
}

function dealButton(state: State, phase: Phase, staked: number): { label: string; enabled: boolean } {
  const { deal, page, facts } = state;
  if (deal?.faceDown.length) return { label: t("action.turn"), enabled: true };
  if (deal && isTurning(state) && !awaitsSqueeze(deal) && !page.safeguards?.noSkip) {
    return { label: t("action.skip"), enabled: true };
  }
  const label = t(facts.view.kind === "shared" ? "action.confirm" : "action.deal");
  return { label, enabled: phase === "open" && staked > 0 };
}

/** `1:02:03`. */
export function elapsed({ now, startedAt }: State): string {
  const seconds = Math.max(0, Math.floor((now - startedAt) / 1000));
  const twoDigits = (part: number): string => String(Math.floor(part) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}

/** A small screen cannot show every side bet, so their sum stands beside the total. */
function sideStakeOf(stakes: Stakes, { currency }: TableView): string {
  const side = totalStake(stakes) - MAIN_BETS.reduce((sum, bet) => sum + (stakes[bet] ?? 0), 0);
  return side > 0 ? t("purse.onSideBets", { stake: money(side, currency) }) : "";
}

/** The time left to bet, or else to wait. */
function countdownOf(state: State, phase: Phase): Screen["countdown"] {
  const { game } = state.facts.view;
  const waits = phase === "pausing";
  const left = waits ? secondsToWait(state) : secondsToBet(state);
  if (!left || state.halt) return;
  const pause = Math.max(left, game.minRoundSeconds, state.page.safeguards?.minRoundSeconds ?? 0);
  const seconds = Math.ceil(left);
  return waits
    ? { seconds, share: left / pause, urgent: false, label: t("clock.wait", { seconds }) }
    : {
        seconds,
        share: left / game.bettingSeconds,
        urgent: left <= URGENT_SECONDS,
        label: t("clock.left", { seconds }),
      };
}

export function screenOf(state: State): Screen {
  const facts = shownFacts(state);
  const { view, purse } = facts;
  const { currency } = view;
  const phase = phaseOf(state);
  const free = takesChips(state);
  const placed = isTurning(state) ? state.deal?.stakes : betInPlay(state)?.bets;
  const stakes = placed ?? stakesIn(state);
  const staked = totalStake(stakes);
  const net = sessionNet(facts);
  const deal = dealButton(state, phase, staked);
  const left = cardsLeft(view.remaining);
  const hasLeft = view.seat === undefined && !isTurning(state);
  const balance = purse.balance ?? (hasLeft ? state.table.lastBalance : undefined);
  const isDraft = !placed && view.kind === "shared";
  return {
    phase,
    facts,
    texts: {
      prompt: promptOf(state, phase, staked),
      "balance-label": t(hasLeft ? "purse.lastBalance" : "purse.balance"),
      balance: balance === undefined ? UNKNOWN : money(balance, currency),
      owed: purse.owed > 0 ? t("purse.onItsWay", { amount: money(purse.owed, currency) }) : "",
      "staked-label": t(isDraft && staked > 0 ? "purse.unconfirmed" : "purse.bet"),
      staked: money(staked, currency),
      "side-stake": sideStakeOf(stakes, view),
      net: net === undefined ? UNKNOWN : gainOrLoss(net, currency),
      elapsed: elapsed(state),
      deal: deal.label,
      "shoe-state": view.offer ? t("shoe.left", { shoe: view.shoe, left }) : t("shoe.ended", { shoe: view.shoe }),
      "open-dealing": view.dealing === "open" ? t("board.open") : "",
      "stand-in": facts.rounds.some(({ verdict }) => verdict.beacon === "stand-in") ? t("board.standIn") : "",
    },
    enabled: {
      undo: free && state.slip.length > 0,
      clear: free && staked > 0,
      repeat: free && totalStake(state.lastBets) > 0,
      double: free && staked > 0,
      deal: deal.enabled,
      pass: phase === "open" && view.seat !== undefined && view.seat === view.bankerSeat,
    },
    cloth: clothOf(state),
    spots: spotsOf(state, stakes, isDraft),
    notices: noticesOf(state),
    countdown: countdownOf(state, phase),
    shoeLeft: left / (view.game.decks * DECK.length),
  };
}
