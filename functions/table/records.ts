// Turns log entries back into the signed records that one session may see.
import { present } from "../../shared/assert.ts";
import type { PastRound } from "../../shared/contract/answers.ts";
import { forfeitAnswer, roundAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import type { Signed } from "../../shared/contract/records.ts";
import { offerOf } from "../../shared/table/payloads.ts";
import { type Entry, eventsOf } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import { signRecord } from "../keys/signing.ts";
import type { Ports } from "../ports.ts";
import { roundEnding } from "../store/log-search.ts";
import type { Table } from "./commit.ts";
import { recordsFor } from "./signed.ts";

/** The offer that stood after an entry. It is signed on demand, with the entry's key, and so always alike. */
export function offerAfter({ ref, terms, keyring }: Table, entry: Entry): Signed {
  const key = keyring.find(({ jwk }) => jwk.kid === entry.kid);
  return signRecord(present(key, `the key ${entry.kid}`), offerOf(ref.id, terms, entry));
}

export function recordsWithOffer(table: Table, entry: Entry, session: string): Signed[] {
  const records = recordsFor(table, entry, session);
  return entry.state.status === "closed" ? records : [...records, offerAfter(table, entry)];
}

/** `entry` is the one that ended the round. */
export function pastRound(table: Table, entry: Entry, session: string): PastRound {
  const keys = publicKeys(table.keyring);
  if (eventsOf(entry, "dealt").length > 0) return roundAnswer(recordsWithOffer(table, entry, session), keys);
  if (eventsOf(entry, "forfeited").length > 0) return forfeitAnswer(recordsWithOffer(table, entry, session), keys);
  return voidAnswer(recordsFor(table, entry, session), keys);
}

/** A round that has ended. If the entry at hand ended it, that takes no read. */
export async function recall(ports: Ports, table: Table, round: number, session: string): Promise<PastRound> {
  const { events } = table.entry;
  const atHand = events.some((event) => "seats" in event && event.spot.round === round);
  const entry = atHand ? table.entry : await roundEnding(ports, table.ref, round);
  return pastRound(table, entry, session);
}
