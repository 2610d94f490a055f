// Lays out a coup that is already decided, one call at a time.
import type { Side, Step } from "../../../../shared/rules/index.ts";
import type { Checked, Round } from "../../../sdk/index.ts";
import { timeOf } from "./rounds.ts";
import type { Deal, Facts, State } from "./state.ts";

const PAUSE_MS: Record<Step["code"], number> = {
  burn: 220,
  card: 480,
  total: 600,
  natural: 750,
  draws: 450,
  stands: 600,
  wins: 0,
  tie: 0,
};

export const stepsShown = ({ coup, stepsShown }: Deal): Step[] => coup.steps.slice(0, stepsShown);

export function isTurning({ deal }: State): boolean {
  return deal !== undefined && deal.stepsShown < deal.coup.steps.length;
}

/** The facts that may be shown now. */
export function shownFacts(state: State): Facts {
  return state.deal && isTurning(state) ? state.deal.before : state.facts;
}

/** No total is called over a card that is still face down. */
export function awaitsSqueeze({ coup, stepsShown, faceDown }: Deal): boolean {
  const next = coup.steps[stepsShown];
  return next?.code === "total" && faceDown.some((card) => card.startsWith(next.hand as Side));
}

/** How long the step on show lasts. Undefined when only the player can go on, or nothing is left. */
export function pauseMs(state: State): number | undefined {
  const { deal } = state;
  if (!deal || !isTurning(state) || awaitsSqueeze(deal)) return;
  return PAUSE_MS[stepsShown(deal).at(-1)?.code ?? "card"];
}

/** With no skipping, a round that its own tab is still laying out is laid out here too, as after a reload. */
export function mustBeActedOut({ page, access, now }: State, round: Checked<Round>): boolean {
  if (!page.safeguards?.noSkip || access === "read") return false;
  return now < round.steps.reduce((time, { code }) => time + PAUSE_MS[code], timeOf(round));
}

/** At a shared table, Player's cards go to the highest bet on Player, and Banker's to the seat that holds the shoe. */
export function squeezedHands({ squeeze }: State, { view }: Facts): Side[] {
  const turners = { player: view.playerCardsSeat, banker: view.bankerSeat };
  const isOurs = (side: Side): boolean => view.kind === "private" || turners[side] === view.seat;
  return squeeze && view.seat ? (["player", "banker"] as const).filter(isOurs) : [];
}

export function nextStep(state: State, deal: Deal): Deal {
  const step = deal.coup.steps[deal.stepsShown];
  if (!step || awaitsSqueeze(deal)) return deal;
  const next = { ...deal, stepsShown: deal.stepsShown + 1 };
  if (step.code !== "card" || !squeezedHands(state, deal.before).includes(step.hand as Side)) return next;
  const place = stepsShown(deal).filter(({ code, hand }) => code === "card" && hand === step.hand).length;
  return { ...next, faceDown: [...deal.faceDown, `${step.hand}${place}`] };
}

export function finished(deal: Deal): Deal {
  return { ...deal, stepsShown: deal.coup.steps.length, faceDown: [] };
}
