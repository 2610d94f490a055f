import { present } from "../../shared/assert.ts";
import type { SessionPage } from "../../shared/contract/partner-answers.ts";
import { json } from "../http/reply.ts";
import { requireMigrated } from "../migrations/progress.ts";
import { fromCursor, toCursor } from "../store/cursor.ts";
import { latestStays, STAY_KEY } from "../store/lookup.ts";
import { listed } from "../store/register.ts";
import { findTable, type Table } from "../table/commit.ts";
import type { PartnerCall, PartnerReply } from "./call.ts";
import { describeSession } from "./sessions.ts";

type ListCall = PartnerCall<"listSessions">;

/** How many sessions or tables a page looks at. Each takes a few reads. */
const DEFAULT_LIMIT = 50;

async function tablesById({ app, who }: ListCall, ids: string[]): Promise<Map<string, Table>> {
  const tables = await Promise.all([...new Set(ids)].map((id) => findTable(app, { partner: who.profile.id, id })));
  return new Map(tables.flatMap((table) => (table ? [[table.ref.id, table]] : [])));
}

async function newestFirst(call: ListCall): Promise<SessionPage> {
  const { app, who, query } = call;
  const { player, limit = DEFAULT_LIMIT } = query;
  await requireMigrated(app, who, "lookups");
  const to = fromCursor(query.cursor, STAY_KEY);
  const found = await latestStays(app, who.profile.id, { player, to, limit: limit + 1 });
  const stays = found.slice(0, limit).map(({ data }) => data);
  const tables = await tablesById(
    call,
    stays.map(({ table }) => table),
  );
  const sessions = stays.map(({ table, session }) =>
    describeSession(call, present(tables.get(table), "the session's table"), session),
  );
  return { sessions: await Promise.all(sessions), cursor: toCursor(found[limit]?.sk) };
}

/** From the register, so that finding who is seated does not page through every session there ever was. */
async function seatedNow(call: ListCall): Promise<SessionPage> {
  const { app, who, query } = call;
  const ids: string[] = [];
  let next: string | undefined;
  // The register holds every partner's tables, so a cursor must not start the walk among another's.
  const start = fromCursor(query.cursor, new RegExp(`^\\d\\d#${who.profile.id}#[\\w.:@-]+$`));
  for await (const { ref, position } of listed(app, "register", who.profile.id, start)) {
    if (ids.length === (query.limit ?? DEFAULT_LIMIT)) {
      next = position;
      break;
    }
    ids.push(ref.id);
  }
  const tables = await tablesById(call, ids);
  const sessions = [...tables.values()].flatMap((table) =>
    table.entry.state.seats.map(({ session }) => describeSession(call, table, session)),
  );
  return { sessions: await Promise.all(sessions), cursor: toCursor(next) };
}

export async function listSessions(call: ListCall): PartnerReply<"listSessions"> {
  const { player, status } = call.query;
  const onlySeated = player === undefined && status !== undefined && status !== "closed";
  const { sessions, cursor } = await (onlySeated ? seatedNow(call) : newestFirst(call));
  return json({ sessions: sessions.filter((session) => session.status === (status ?? session.status)), cursor });
}
