// One session's rows come straight from its table's log, which saves a third copy of every row.
import { toIso } from "../../shared/calendar.ts";
import { type Entry, seatOf, type TableState } from "../../shared/table/state.ts";
import type { Ports } from "../runtime/ports.ts";
import type { Table } from "../table/commit.ts";
import { entriesFrom, positionAfter } from "../table/log.ts";
import { stateBefore } from "../table/search.ts";
import { type Keyed, type Rows, rowKey, rowsOf } from "./rows.ts";

const MAX_ENTRIES_A_PAGE = 5000;
/** Each read is larger than the last, so a short range reads little and a long one makes few calls. */
const READS = { first: 4, growth: 3, largest: 500 };

export interface SessionPage<Row> {
  rows: Keyed<Row>[];
  /** The first row key that was not looked at. */
  next?: string;
}

function holds(state: TableState, session: string): boolean {
  return seatOf(state, session) !== undefined || state.owed.some((payment) => payment.session === session);
}

function isLastOf(session: string, { state, events }: Entry): boolean {
  const parts = events.some((event) =>
    event.type === "confirmed"
      ? event.payments.some((payment) => payment.session === session)
      : event.type === "left" && event.session === session,
  );
  return parts && !holds(state, session);
}

export async function sessionRows<Kind extends keyof Rows>(
  ports: Ports,
  { ref, terms, entry }: Table,
  kind: Kind,
  query: { session: string; position: string; from?: string; to?: string; limit: number },
): Promise<SessionPage<Rows[Kind]>> {
  const { session, from = "", to = "~", limit } = query;
  const rows: Keyed<Rows[Kind]>[] = [];
  let { position } = query;
  let read = 0;
  for (let size = READS.first; ; size = Math.min(size * READS.growth, READS.largest)) {
    const batch = await entriesFrom(ports, ref, position, size);
    for (const logged of batch) {
      if (toIso(logged.data.at) >= to) return { rows };
      if (read++ === MAX_ENTRIES_A_PAGE) return { rows, next: rowKey(ref.id, logged, 0) };
      for (const keyed of rowsOf(kind, ref, terms, logged)) {
        if (keyed.row.session !== session || keyed.key < from) continue;
        if (rows.length === limit) return { rows, next: keyed.key };
        rows.push(keyed);
      }
      if (isLastOf(session, logged.data)) return { rows };
    }
    const last = batch[size - 1]?.data;
    if (!last) return { rows };
    let { state } = last;
    // Skipping waits until the session has sat down, so that its absence afterwards means that it has ended.
    if (toIso(last.at) < from && holds(state, session)) {
      state = await stateBefore(ports, ref, Date.parse(from.split("#")[0] as string), { early: last, late: entry });
      if (!holds(state, session)) return { rows };
    }
    position = positionAfter(state);
  }
}
