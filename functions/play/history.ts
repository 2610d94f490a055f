// Past rounds: a table's, or at a shared table one seat's own.

import { present } from "../../shared/assert.ts";
import type { History, PastRound } from "../../shared/contract/answers.ts";
import { voidAnswer } from "../../shared/contract/build-answers.ts";
import { type Entry, eventsOf } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { json } from "../runtime/reply.ts";
import { findClaim } from "../sessions/claims.ts";
import { joiningEntry, lastRoundSeated } from "../sessions/stay.ts";
import type { Table } from "../table/commit.ts";
import { during, entries, roundAt } from "../table/log.ts";
import { pastRound, recall, recordsFor, roundIdOf } from "../table/records.ts";
import { roundEndings } from "../table/search.ts";
import { currentTable, type PlayerCall, type PlayerReply } from "./call.ts";

/** Bounds one request's reading, for a seat that sat out many rounds. Its page is then short, and has a cursor. */
const MOST_ENTRIES = 1000;

interface Page {
  limit: number;
  /** The newest round to give. */
  cursor?: number;
}

function outcomeIn(table: Table, entry: Entry, session: string): PastRound | undefined {
  if (eventsOf(entry, "voided").some(({ wager }) => wager?.session === session)) {
    return voidAnswer(recordsFor(table, entry, session), publicKeys(table.keyring));
  }
  const settled = eventsOf(entry, "dealt").some(({ seats }) => seats.some((seat) => seat.session === session));
  return settled ? pastRound(table, entry, session) : undefined;
}

/** The rounds on which the session's bet was settled or voided, newest first. */
async function ownRounds(app: App, table: Table, session: string, { limit, cursor }: Page): Promise<History> {
  const claim = present(
    await findClaim(app, { kind: "session", partner: table.ref.partner, id: session }),
    "its claim",
  );
  const joined = present(await joiningEntry(app, table, session, claim.position), "the entry that seated it");
  let round = cursor ?? (await lastRoundSeated(app, table, session, joined));
  const range = { from: during(joined.state.round).from, to: during(round).to, descending: true };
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

const DEFAULT_LIMIT = 20;

export async function getRound({ app, who, path: { round } }: PlayerCall<"getRound">): PlayerReply<"getRound"> {
  const table = await currentTable(app, who);
  if (round >= table.entry.state.round) refuse("not-found", `Round ${round} has not ended.`, "round");
  return json(await recall(app, table, round, who.session));
}

async function everyRound(app: App, table: Table, session: string, { limit, cursor }: Page): Promise<History> {
  const newest = Math.min(cursor ?? Number.POSITIVE_INFINITY, table.entry.state.round - 1);
  const length = Math.min(limit, newest);
  const endings = await roundEndings(app, table.ref, table.entry.state, { oldest: newest - length + 1, newest });
  const rounds = endings.map((entry) => pastRound(table, entry, session));
  return { rounds, cursor: newest > length ? String(newest - length) : undefined };
}

export async function listRounds({ app, who, query }: PlayerCall<"listRounds">): PlayerReply<"listRounds"> {
  const table = await currentTable(app, who);
  const { session } = who;
  const page = { limit: query.limit ?? DEFAULT_LIMIT, cursor: query.cursor };
  if (query.own !== "true") return json(await everyRound(app, table, session, page));
  const history = await (table.terms.dealing === "shared" ? ownRounds : everyRound)(app, table, session, page);
  const ids = history.rounds.map(({ round }) => [round, roundIdOf(table.ref, table.entry.state, { session, round })]);
  return json({ ...history, roundIds: Object.fromEntries(ids) });
}
