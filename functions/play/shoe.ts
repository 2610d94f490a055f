import type { Transcript } from "../../shared/contract/answers.ts";
import { revealAnswer, transcriptAnswer } from "../../shared/contract/build-answers.ts";
import type { Signed } from "../../shared/contract/records.ts";
import { type Entry, eventsOf } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { json, type Reply } from "../runtime/reply.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { commit, type Table } from "../table/commit.ts";
import { entries, POSITION, positionAfter } from "../table/log.ts";
import { offerAfter, recordsFor, recordsWithOffer } from "../table/records.ts";
import { shoeOpening } from "../table/search.ts";
import { currentTable, type PlayerCall, type PlayerReply } from "./call.ts";

/** Keeps a page well inside Lambda's 6 MB answer and its time. An ordinary shoe takes one page. */
const PAGE = { records: 1000, entries: 5000 };

/** The entry that ended a shoe also opened the next, unless the table closed. */
async function shoeEnding(app: App, { ref, entry }: Table, shoe: number): Promise<Entry> {
  const ends = (candidate: Entry): boolean => eventsOf(candidate, "revealed").some(({ spot }) => spot.shoe === shoe);
  if (ends(entry)) return entry;
  if (shoe < entry.state.shoe.number) return shoeOpening(app, ref, entry.state, shoe + 1);
  for await (const { data } of entries(app, ref, { descending: true }, 10)) if (ends(data)) return data;
  throw new Error(`shoe ${shoe} has no reveal`);
}

export async function revealShoe({ app, who, path: { shoe } }: PlayerCall<"revealShoe">): PlayerReply<"revealShoe"> {
  const before = await currentTable(app, who);
  const { table } = await commit(app, before, { type: "revealOnRequest", shoe });
  const records = recordsWithOffer(table, await shoeEnding(app, table, shoe), who.session);
  const about = records.filter(({ payload }) => payload.type === "offer" || payload.shoe === shoe);
  return json(revealAnswer(about, publicKeys(table.keyring)));
}

export async function getTranscript({
  app,
  who,
  path: { shoe },
  query,
}: PlayerCall<"getTranscript">): PlayerReply<"getTranscript"> {
  const table = await currentTable(app, who);
  const { state } = table.entry;
  if (shoe > state.shoe.number) refuse("not-found", `The table is on shoe ${state.shoe.number}.`, "shoe");
  const records: Signed[] = [];
  const add = (entry: Entry): void => {
    records.push(...recordsFor(table, entry, who.session).filter(({ payload }) => payload.shoe === shoe));
  };
  const ended = (): boolean => records.at(-1)?.payload.type === "reveal";
  const page = (next?: string): Reply<Transcript> => {
    const answer =
      records.length > 0 ? transcriptAnswer(records, publicKeys(table.keyring)) : { records: [], keys: { keys: [] } };
    return json({ table: table.ref.id, shoe, ...answer, cursor: toCursor(next) });
  };

  let from = fromCursor(query.cursor, POSITION);
  if (from === undefined) {
    const opening = await shoeOpening(app, table.ref, state, shoe);
    records.push(offerAfter(table, opening));
    // A table can close in the very write that commits its last shoe.
    add(opening);
    if (ended()) return page();
    from = positionAfter(opening.state);
  }
  let read = 0;
  for await (const { sk, data } of entries(app, table.ref, { from })) {
    if (data.state.seq > state.seq) break;
    if (records.length >= PAGE.records || read++ >= PAGE.entries) return page(sk);
    add(data);
    if (ended()) return page();
  }
  const onlyFirstOffer = query.cursor === undefined && records.length === 1;
  if (!onlyFirstOffer && shoe === state.shoe.number) records.push(offerAfter(table, table.entry));
  return page();
}
