// From what is stored of a table, in any released format, to what the decisions take.

import { requireKnownVersion } from "../contract/record-versions.ts";
import type { Chain } from "../fairness/beacon.ts";
import type { Timelock } from "../fairness/seal.ts";
import { NeedsUpgrade } from "../input-error.ts";
import { requireKnownBets } from "../rules/settle.ts";
import type { Entry, Event, Offering, Terms } from "./state.ts";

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

/** Terms are stored without the two fields that follow from the rest. */
export type StoredTerms = Offering & { chain?: Chain; timelock?: Timelock };

export function termsFrom(stored: StoredTerms): Terms {
  const { chain, timelock, signs, game } = stored;
  requireKnownVersion(signs?.version, "The table");
  requireKnownBets(game.limits);
  const recordVersion = signs?.version ?? 1;
  if (chain) return { ...stored, recordVersion, dealing: "shared", chain };
  if (timelock) return { ...stored, recordVersion, dealing: "sealed", timelock };
  return { ...stored, recordVersion, dealing: "open" };
}

export function storedTerms({ dealing: _, recordVersion: __, ...stored }: Terms): StoredTerms {
  return stored;
}

/** Deciding on an entry that is only partly understood could lose a stake, so its table stops instead. */
export function entryFrom(stored: Entry): Entry {
  const { recordVersion, events, state } = stored;
  requireKnownVersion(recordVersion, "An entry of the table");
  const unknown = events.find(({ type }) => !Object.hasOwn(EVENTS, type));
  if (unknown) throw new NeedsUpgrade(`The table's log has an event called ${unknown.type}`);
  for (const { wager } of state.seats) requireKnownBets(wager?.bets ?? {});
  // Format 2 also has a sealed bet's deadline in `betting`, which follows from its seal.
  return state.seats[0]?.wager?.seal ? { ...stored, state: { ...state, betting: undefined } } : stored;
}
