// What a table's entries show to the outside: their signed records, and the ids of their rounds.
// An entry keeps only its records' signatures, and the records are built again from its events.

import { hash } from "node:crypto";
import { present } from "../../shared/assert.ts";
import type { PastRound } from "../../shared/contract/answers.ts";
import { forfeitAnswer, roundAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import type { Signed } from "../../shared/contract/records.ts";
import { offerOf, recordsOf } from "../../shared/table/payloads.ts";
import {
  type Entry,
  eventsOf,
  isOpen,
  seatOf,
  type TableRef,
  type TableState,
  type Terms,
  type UnsignedEntry,
} from "../../shared/table/state.ts";
import { activeKey, type Keyring, publicKeys } from "../keys/keyring.ts";
import { signatureOf, signRecord, withSignature } from "../keys/signing.ts";
import type { Ports } from "../runtime/ports.ts";
import { roundEnding } from "./search.ts";

interface Signer {
  ref: TableRef;
  terms: Terms;
  keyring: Keyring;
}

/** Spares the request that wrote an entry from building its records twice. */
const justSigned = new WeakMap<Entry, { session?: string; record: Signed }[]>();

/** An entry may be dated long ago, when a key was active that has since been revoked. So the key is that of `now`. */
export function signed({ ref, terms, keyring }: Signer, change: UnsignedEntry, now: number): Entry {
  const key = activeKey(keyring, Math.max(now, change.at));
  const records = recordsOf(ref.id, terms, change).map(({ session, payload }) => ({
    session,
    record: signRecord(key, payload),
  }));
  const entry = { ...change, kid: key.jwk.kid, signatures: records.map(({ record }) => signatureOf(record)) };
  justSigned.set(entry, records);
  return entry;
}

/** Those that one session may see. */
export function recordsFor({ ref, terms }: Signer, entry: Entry, session: string): Signed[] {
  const isVisible = (addressed: { session?: string }): boolean => (addressed.session ?? session) === session;
  const own = justSigned.get(entry);
  if (own) return own.filter(isVisible).map(({ record }) => record);
  return recordsOf(ref.id, terms, entry).flatMap((addressed, at) =>
    isVisible(addressed)
      ? withSignature(entry.kid, addressed.payload, present(entry.signatures[at], "a signature"))
      : [],
  );
}

/** The offer that stood after an entry. It is signed on demand, with the entry's key, and so always alike. */
export function offerAfter({ ref, terms, keyring }: Signer, entry: Entry): Signed {
  const key = keyring.find(({ jwk }) => jwk.kid === entry.kid);
  return signRecord(present(key, `the key ${entry.kid}`), offerOf(ref.id, terms, entry));
}

export function recordsWithOffer(table: Signer, entry: Entry, session: string): Signed[] {
  const records = recordsFor(table, entry, session);
  return entry.state.status === "closed" ? records : [...records, offerAfter(table, entry)];
}

/** `entry` is the one that ended the round. */
export function pastRound(table: Signer, entry: Entry, session: string): PastRound {
  const keys = publicKeys(table.keyring);
  if (eventsOf(entry, "dealt").length > 0) return roundAnswer(recordsWithOffer(table, entry, session), keys);
  if (eventsOf(entry, "forfeited").length > 0) return forfeitAnswer(recordsWithOffer(table, entry, session), keys);
  return voidAnswer(recordsFor(table, entry, session), keys);
}

/** A round that has ended. If the entry at hand ended it, that takes no read. */
export async function recall(
  ports: Ports,
  table: Signer & { entry: Entry },
  round: number,
  session: string,
): Promise<PastRound> {
  const { events } = table.entry;
  const atHand = events.some((event) => "seats" in event && event.spot.round === round);
  const entry = atHand ? table.entry : await roundEnding(ports, table.ref, round);
  return pastRound(table, entry, session);
}

// The name of one seat's round: `<table>-<round>-<tag>`. It is never stored, so every table has one for every round.

/**
 * The table and the round say where in the log to look. The tag has the session, since a seat can change hands within
 * a round, and the partner and the table's nonce, since a table's id can repeat. Any state of the table will do.
 */
export function roundIdOf(
  { partner, id }: TableRef,
  { nonce }: Pick<TableState, "nonce">,
  { session, round }: { session: string; round: number },
): string {
  return `${id}-${round}-${hash("sha256", JSON.stringify([partner, nonce, session])).slice(0, 16)}`;
}

/** The round id of a seat's bet that is neither settled nor returned. */
export function openRoundIdOf(ref: TableRef, state: TableState, session: string): string | undefined {
  return isOpen(seatOf(state, session)?.wager) ? roundIdOf(ref, state, { session, round: state.round }) : undefined;
}
