// One seat's rounds at a shared table, whose log also holds every round before it came and after it left.
import { present } from "../../shared/assert.ts";
import type { History, PastRound } from "../../shared/contract/answers.ts";
import { voidAnswer } from "../../shared/contract/build-answers.ts";
import { type Entry, eventsOf, seatOf } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import type { App } from "../ports.ts";
import { findClaim } from "../store/claims.ts";
import { during, entries, roundAt } from "../store/log.ts";
import { firstRound } from "../store/log-search.ts";
import type { Table } from "../table/commit.ts";
import { pastRound } from "../table/records.ts";
import { recordsFor } from "../table/signed.ts";

/** Bounds one request's reading, for a seat that sat out many rounds. Its page is then short, and has a cursor. */
const MOST_ENTRIES = 1000;

export interface Page {
  limit: number;
  /** The newest round to give. */
  cursor?: number;
}

async function roundOfJoining(app: App, { ref }: Table, session: string): Promise<number> {
  const claim = await findClaim(app, { kind: "session", partner: ref.partner, id: session });
  for await (const { sk, data } of entries(app, ref, { from: present(claim, "the session's claim").position }, 5)) {
    if (seatOf(data.state, session)) return roundAt(sk);
  }
  throw new Error(`the session ${session} never sat down`);
}

/** A session sits down once and leaves once, so bisecting the rounds since it joined finds its last. */
async function lastRoundSeated(app: App, { ref, entry }: Table, session: string, joined: number): Promise<number> {
  const { round } = entry.state;
  if (seatOf(entry.state, session)) return round;
  return firstRound(app, ref, [joined, round], ({ state }) => !seatOf(state, session));
}

function outcomeIn(table: Table, entry: Entry, session: string): PastRound | undefined {
  if (eventsOf(entry, "voided").some(({ wager }) => wager?.session === session)) {
    return voidAnswer(recordsFor(table, entry, session), publicKeys(table.keyring));
  }
  const settled = eventsOf(entry, "dealt").some(({ seats }) => seats.some((seat) => seat.session === session));
  return settled ? pastRound(table, entry, session) : undefined;
}

/** The rounds on which the session's bet was settled or voided, newest first. */
export async function ownRounds(app: App, table: Table, session: string, { limit, cursor }: Page): Promise<History> {
  const joined = await roundOfJoining(app, table, session);
  let round = cursor ?? (await lastRoundSeated(app, table, session, joined));
  const range = { from: during(joined).from, to: during(round).to, descending: true };
  const rounds: PastRound[] = [];
  let read = 0;
  for await (const { sk, data } of entries(app, table.ref, range, 50)) {
    const full = rounds.length >= limit || read++ >= MOST_ENTRIES;
    if (full && roundAt(sk) < round) return { rounds, cursor: String(roundAt(sk)) };
    round = roundAt(sk);
    const outcome = outcomeIn(table, data, session);
    if (outcome) rounds.push(outcome);
  }
  return { rounds };
}
