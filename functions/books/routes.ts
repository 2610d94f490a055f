import { countOf, MAX_REPORT_DAYS, toIso } from "../../shared/calendar.ts";
import { DailyRow, MovementRow, RoundRow } from "../../shared/contract/partner-answers.ts";
import { toCsv } from "../../shared/csv.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { refuse } from "../runtime/failures.ts";
import { json, type Reply, text } from "../runtime/reply.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { noSuchSession, sessionClaim } from "../sessions/claims.ts";
import { findTable } from "../table/commit.ts";
import { IN_FLIGHT_MS, progressOf } from "./progress.ts";
import { reportOf } from "./report.ts";
import { positionIn, ROW_KEY, type Rows } from "./rows.ts";
import { sessionRows } from "./session-rows.ts";
import { readRows } from "./stored-rows.ts";

type ListCall = PartnerCall<"listRoundRecords" | "listMovements">;

const DEFAULT_LIMIT = 100;
/** After this a year has five digits, and its times no longer sort as text. */
const LAST_TIME = Date.parse("9999-12-31T23:59:59.999Z");

interface Page<Row> {
  rows: Row[];
  cursor?: string;
  completeThrough: string;
}

function asCsv(columns: object, { rows, cursor, completeThrough }: Page<Record<string, unknown>>): Reply<never> {
  return text("text/csv; charset=utf-8", toCsv(Object.keys(columns), rows), {
    "fairshoe-complete-through": completeThrough,
    ...(cursor && { "fairshoe-cursor": cursor }),
  });
}

/** A row's key starts with its time, so the bare times as bounds include `from` and leave out `to`. */
async function pageOf<Kind extends keyof Rows>({ app, who, query }: ListCall, kind: Kind): Promise<Page<Rows[Kind]>> {
  const { player, session, limit = DEFAULT_LIMIT } = query;
  const [since, until] = [query.from, query.to].map(
    (time) => time && toIso(Math.min(Math.max(Date.parse(time), 0), LAST_TIME)),
  );
  if (since && until && since > until) refuse("invalid-request", "to: Expected a time after from", "to");
  const cursor = fromCursor(query.cursor, ROW_KEY);
  const descending = query.order === "newest";
  const from = cursor && !descending && cursor > (since ?? "") ? cursor : since;
  const to = cursor && descending && cursor < (until ?? "~") ? cursor : until;
  if (session === undefined) {
    const through = toIso((await progressOf(app, who.profile.id)).through);
    const found = await readRows(app, who.profile.id, kind, { player, from, to, descending, limit: limit + 1 });
    return {
      rows: found.slice(0, limit).map(({ row }) => row),
      cursor: toCursor(found[limit]?.key),
      completeThrough: through,
    };
  }
  if (descending) refuse("invalid-request", "order: A session's rows come oldest first", "order");
  const through = toIso(app.now() - IN_FLIGHT_MS);
  const claim = await sessionClaim(app, who, session, "session");
  if ((player ?? claim.request.player) !== claim.request.player) return { rows: [], completeThrough: through };
  const table =
    (await findTable(app, { partner: who.profile.id, id: claim.table })) ?? noSuchSession(session, "session");
  const position = cursor ? positionIn(cursor) : claim.position;
  const { rows, next } = await sessionRows(app, table, kind, { session, position, from, to, limit });
  return { rows: rows.map(({ row }) => row), cursor: toCursor(next), completeThrough: through };
}

export async function listRoundRecords(call: ListCall): PartnerReply<"listRoundRecords"> {
  const { rows, ...page } = await pageOf(call, "rounds");
  return call.query.format === "csv" ? asCsv(RoundRow.shape, { rows, ...page }) : json({ rounds: rows, ...page });
}

export async function listMovements(call: ListCall): PartnerReply<"listMovements"> {
  const { rows, ...page } = await pageOf(call, "movements");
  return call.query.format === "csv" ? asCsv(MovementRow.shape, { rows, ...page }) : json({ movements: rows, ...page });
}

export async function getDailyReport({
  app,
  who,
  query,
}: PartnerCall<"getDailyReport">): PartnerReply<"getDailyReport"> {
  const { from, to = from, timeZone = "UTC", player, by = "game" } = query;
  const length = countOf({ from, to });
  if (length < 1 || length > MAX_REPORT_DAYS)
    refuse("invalid-request", `to: Expected a report of 1 to ${MAX_REPORT_DAYS} days`, "to");
  const { byDay, completeThrough } = await reportOf(app, { partner: who.profile.id, player, from, to, timeZone });
  const days = [...byDay].flatMap(([day, sums]) => sums.rows(by).map((row) => ({ day, ...row })));
  if (query.format === "csv") return asCsv(DailyRow.shape, { rows: days, completeThrough });
  const largestWins = [...byDay].flatMap(([day, sums]) => sums.largestWins().map((win) => ({ day, ...win })));
  return json({ days, largestWins, completeThrough });
}
