// A partner's routes for its sessions. Transfers, shared tables and activity have files of their own.

import { present } from "../../shared/assert.ts";
import { toIso } from "../../shared/calendar.ts";
import type { Grant } from "../../shared/contract/grant.ts";
import { pageOptionsIn } from "../../shared/contract/page-options.ts";
import type { LaunchedSession, Session, SessionPage } from "../../shared/contract/partner-answers.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { seatOf } from "../../shared/table/state.ts";
import { issueToken, pageUrl } from "../keys/tokens.ts";
import { requireMigrated } from "../migrations/progress.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { refuse } from "../runtime/failures.ts";
import { originOf } from "../runtime/http.ts";
import { json } from "../runtime/reply.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { finishOwed } from "../table/catch-up.ts";
import { commit, findTable, isFrozen, type Table } from "../table/commit.ts";
import { openRoundIdOf } from "../table/records.ts";
import { liveTables } from "./activity.ts";
import { noSuchSession, sessionClaim } from "./claims.ts";
import { indexEntry, latestSessions, SESSION_KEY } from "./lookups.ts";
import { takeSeat } from "./seating.ts";
import { findDeparture, timesOf } from "./stay.ts";
import { limitsOf } from "./terms.ts";

export { getActivity } from "./activity.ts";
export * from "./shared-tables.ts";
export * from "./transfers.ts";

type SessionCall = PartnerCall<"getSession" | "putSession" | "closeSession">;
type AnyCall = SessionCall | PartnerCall<"listSessions">;
type History = Pick<LaunchedSession, "historyUrl" | "historyToken">;

function historyOf({ app, event }: AnyCall, { ref, keyring }: Table, session: string): History {
  const grant: Grant = { partner: ref.partner, table: ref.id, session, scope: "read" };
  const historyToken = issueToken(keyring, app.now(), grant);
  return { historyUrl: pageUrl(originOf(event), grant, historyToken), historyToken };
}

/** `from` is the position in the session's claim, which saves a read where the caller has it. */
async function describeSession(call: AnyCall, table: Table, id: string, from?: string): Promise<Session> {
  const { app, who } = call;
  const { ref, terms, entry } = table;
  const seat = seatOf(entry.state, id);
  from ??= (await sessionClaim(app, who, id)).position;
  const departure = seat
    ? undefined
    : await findDeparture(app, ref, { session: id, from, shared: terms.dealing === "shared" });
  const stay = seat ?? departure ?? noSuchSession(id);
  const seated = seat?.leaving ? "closing" : "open";
  const times = (await timesOf(app, table, { session: id, player: stay.player, from, departure })) ?? noSuchSession(id);
  return {
    id,
    player: stay.player,
    table: ref.id,
    seat: stay.seat,
    game: terms.game.id,
    currency: terms.currency,
    ...limitsOf(terms),
    status: departure ? "closed" : isFrozen(app, table) ? "frozen" : seated,
    balance: stay.balance,
    owed: owedTo(entry.state, id),
    openRoundId: openRoundIdOf(ref, entry.state, id),
    recordVersion: terms.recordVersion,
    dealing: terms.dealing,
    closedBy: departure?.reason,
    ...times,
    ...(who.key.role === "write" && { seed: departure?.seed, ...historyOf(call, table, id) }),
  };
}

async function findSession({ app, who, path: { id } }: SessionCall): Promise<{ table: Table; position: string }> {
  const { table, position } = await sessionClaim(app, who, id);
  const found = (await findTable(app, { partner: who.profile.id, id: table })) ?? noSuchSession(id);
  return { table: who.key.role === "write" ? await finishOwed(app, found, id) : found, position };
}

export async function putSession(call: PartnerCall<"putSession">): PartnerReply<"putSession"> {
  const { app, who, event, path, body } = call;
  app.noted.session = path.id;
  const { table, claim, created } = await takeSeat({ app, partner: who, session: path.id, request: body });
  await indexEntry(app, table);
  const session = await describeSession(call, table, call.path.id, claim.position);
  if (session.status !== "open") refuse("session-closed", "Get the session for its final balance, and put a new id.");
  const expiresAt = app.now() + app.settings.tokenSeconds * 1000;
  const grant: Grant = { partner: who.profile.id, table: session.table, session: path.id, scope: "play", expiresAt };
  if (pageOptionsIn(body)) grant.page = true;
  const token = issueToken(table.keyring, app.now(), grant);
  const launchUrl = pageUrl(originOf(event), grant, token, body.language);
  const answer: LaunchedSession = {
    ...session,
    ...historyOf(call, table, path.id),
    token,
    expiresAt: toIso(expiresAt),
    launchUrl,
  };
  return json(answer, created ? 201 : 200);
}

export async function getSession(call: PartnerCall<"getSession">): PartnerReply<"getSession"> {
  const { table, position } = await findSession(call);
  return json(await describeSession(call, table, call.path.id, position));
}

/** Answers 202 while a bet is undecided, since the balance is not final until then. */
export async function closeSession(call: PartnerCall<"closeSession">): PartnerReply<"closeSession"> {
  const { table, position } = await findSession(call);
  const session = call.path.id;
  const left = await commit(
    call.app,
    table,
    async ({ entry }) => seatOf(entry.state, session) && { type: "leave", session },
  );
  const answer = await describeSession(call, left.table, call.path.id, position);
  return answer.status === "closed" ? json(answer) : json(answer, 202, { "retry-after": "1" });
}

type ListCall = PartnerCall<"listSessions">;

/** How many sessions a page looks at. Each takes a few reads. */
const DEFAULT_LIMIT = 50;

async function tablesById({ app, who }: ListCall, ids: string[]): Promise<Map<string, Table>> {
  const tables = await Promise.all([...new Set(ids)].map((id) => findTable(app, { partner: who.profile.id, id })));
  return new Map(tables.flatMap((table) => (table ? [[table.ref.id, table]] : [])));
}

async function newestFirst(call: ListCall): Promise<SessionPage> {
  const { app, who, query } = call;
  const { player, limit = DEFAULT_LIMIT } = query;
  await requireMigrated(app, who, "lookups");
  const to = fromCursor(query.cursor, SESSION_KEY);
  const found = await latestSessions(app, who.profile.id, { player, to, limit: limit + 1 });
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

async function seatedNow(call: ListCall): Promise<SessionPage> {
  const { tables, cursor } = await liveTables(call);
  const sessions = tables.flatMap((table) =>
    table.entry.state.seats.map(({ session }) => describeSession(call, table, session)),
  );
  return { sessions: await Promise.all(sessions), cursor };
}

export async function listSessions(call: ListCall): PartnerReply<"listSessions"> {
  const { player, status } = call.query;
  const onlySeated = player === undefined && status !== undefined && status !== "closed";
  const { sessions, cursor } = await (onlySeated ? seatedNow(call) : newestFirst(call));
  return json({ sessions: sessions.filter((session) => session.status === (status ?? session.status)), cursor });
}
