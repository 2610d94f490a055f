// What a table's items and records ask of the release that reads them.

import { requireKnownVersion } from "../contract/record-versions.ts";
import { NeedsUpgrade } from "../input-error.ts";
import { requireKnownBets } from "../rules/settle.ts";
import type { Entry, Event, Terms } from "./state.ts";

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
