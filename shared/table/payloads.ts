// Rebuilds an entry's records, with the builder that the entry names.
import type { PayloadOf, RecordVersion } from "../contract/records.ts";
import { type Addressed, type Builder, version1 } from "./payloads-v1.ts";
import { version2 } from "./payloads-v2.ts";
import { spotOf, type Terms, type UnsignedEntry } from "./state.ts";

export { bettingTimes } from "./payloads-v1.ts";

const BUILDERS: Record<RecordVersion, Builder> = { 1: version1, 2: version2 };

/** The offer that stands after an entry. */
export function offerOf(
  table: string,
  terms: Terms,
  { at, state, recordVersion = 1 }: UnsignedEntry,
): PayloadOf<"offer"> {
  return BUILDERS[recordVersion].offer(table, terms, at, spotOf(state));
}

export function recordsOf(table: string, terms: Terms, { at, events, recordVersion = 1 }: UnsignedEntry): Addressed[] {
  const { offer, records } = BUILDERS[recordVersion];
  return events.flatMap((event) =>
    "spot" in event && event.type !== "placed" ? records(offer(table, terms, at, event.spot), terms, event) : [],
  );
}
