// Where the player stands in a round.
import { betInPlay } from "./bet.ts";
import { firstChip } from "./chips.ts";
import { isTurning } from "./deal.ts";
import type { State } from "./state.ts";

export type Phase =
  | "open"
  | "pausing"
  | "paused"
  | "clocks-differ"
  | "reality-check"
  | "sending"
  | "unanswered"
  | "accepted"
  | "voided"
  | "waiting"
  | "dealing"
  | "stopped"
  | "closed"
  | "left"
  | "frozen";

/** Undefined until the first bet starts a shared table's clock. */
export function secondsToBet({ facts: { view }, now }: State): number | undefined {
  return view.betting && Math.max(0, (Date.parse(view.betting.closesAt) - now) / 1000);
}

/** What is left of the least time between rounds. */
export function secondsToWait({ facts: { view }, opensAt, now }: State): number {
  return Math.max(0, opensAt - now, view.nextRoundAt ? Date.parse(view.nextRoundAt) - now : 0) / 1000;
}

/** Why this seat will take no more bets, as far as the table says. */
export function endingOf({ facts, now, access }: State): "frozen" | "expired" | "closed" | "left" | undefined {
  const { status, seat, expiresAt } = facts.view;
  if (access === "read") return "left";
  if (expiresAt && now >= Date.parse(expiresAt)) return "expired";
  if (status === "frozen") return "frozen";
  if (status !== "open") return "closed";
  return seat === undefined ? "left" : undefined;
}

/** No shared round could be proved, and the player has yet to say whether to bet all the same. */
export function awaitsClockChoice({ facts, table, untimed }: State): boolean {
  return facts.view.kind === "shared" && table.clocksDiffer && !untimed;
}

export function phaseOf(state: State): Phase {
  const { view } = state.facts;
  if (isTurning(state)) return "dealing";
  if (state.halt) return "stopped";
  const bet = betInPlay(state);
  const closed = secondsToBet(state) === 0;
  if (bet?.accepted) return closed ? "waiting" : "accepted";
  if (bet && state.bet) return state.online ? "sending" : "unanswered";
  const ending = endingOf(state);
  if (ending) return ending === "expired" ? "closed" : ending;
  if (bet) return "sending";
  const minutes = state.page.safeguards?.realityCheckMinutes;
  if (minutes && state.now >= Math.max(state.startedAt, state.checkedAt) + minutes * 60_000) return "reality-check";
  if (view.bet) return "voided";
  if (closed) return "waiting";
  if (state.paused) return "paused";
  if (awaitsClockChoice(state)) return "clocks-differ";
  return secondsToWait(state) > 0 ? "pausing" : "open";
}

/** Chips can be laid out during the pause before a round. */
export function takesChips(state: State): boolean {
  return ["open", "pausing"].includes(phaseOf(state));
}

/** The balance is too low for Player or Banker, and nothing is on its way. */
export function isBroke(state: State): boolean {
  const { view, purse } = state.facts;
  return takesChips(state) && purse.owed === 0 && (purse.balance ?? Number.POSITIVE_INFINITY) < firstChip(view.limits);
}
