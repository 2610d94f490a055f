// What a table's items and records ask of the release that reads them.

import type { StepName } from "../contract/one-way-steps.ts";
import { requireKnownVersion } from "../contract/record-versions.ts";
import { NeedsUpgrade } from "../input-error.ts";
import { requireKnownBets } from "../rules/settle.ts";
import type { Entry, Event, TableState, Terms } from "./state.ts";

const EVENTS: Record<Event["type"], true> = {
  opened: true,
  joined: true,
  left: true,
  transferred: true,
  "transfer-declined": true,
  adjusted: true,
  placed: true,
  accepted: true,
  dealt: true,
  forfeited: true,
  voided: true,
  revealed: true,
  confirmed: true,
};

/** The one-way steps that a table's terms use, with those of one of its states. They decide its items' format. */
export function stepsAt(terms: Terms, state?: TableState): StepName[] {
  const steps: StepName[] = [];
  if (terms.signs) steps.push("record-version-2");
  if (terms.maxReturn !== undefined || terms.opposingBets === false) steps.push("bet-set-rules");
  if (state && [...state.seats, ...state.owed].some(({ hasMetadata }) => hasMetadata)) steps.push("session-metadata");
  return steps;
}

export function requireKnownTerms({ signs, game }: Terms): void {
  requireKnownVersion(signs?.version, "The table");
  requireKnownBets(game.limits);
}

/** Deciding on an entry that is only partly understood could lose a stake, so its table stops instead. */
export function requireKnownEntry({ recordVersion, events, state }: Entry): void {
  requireKnownVersion(recordVersion, "An entry of the table");
  const unknown = events.find(({ type }) => !Object.hasOwn(EVENTS, type));
  if (unknown) throw new NeedsUpgrade(`The table's log has an event called ${unknown.type}`);
  for (const { wager } of state.seats) requireKnownBets(wager?.bets ?? {});
}
