import type { SharedTable } from "../../shared/contract/partner-answers.ts";
import { freeSeats } from "../../shared/table/seating.ts";
import { sitterOf } from "../../shared/table/state.ts";
import { requireMigrated } from "../migrations/progress.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { json } from "../runtime/reply.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { finishOwed } from "../table/catch-up.ts";
import { commit, findTable, loadTable, statusOf, type Table } from "../table/commit.ts";
import { open } from "../table/open.ts";
import { indexEntry, sharedTableIds } from "./lookups.ts";
import { limitsOf, offeredTerms, otherwiseAt, requireOpenForBusiness } from "./terms.ts";

function requireShared(table: Table): Table {
  return table.terms.dealing === "shared"
    ? table
    : refuse("wrong-table-kind", "That is a session's private table.", "id");
}

function describe(app: App, table: Table): SharedTable {
  const { game, currency } = table.terms;
  const { round, seats, shoe } = table.entry.state;
  const status = statusOf(app, table);
  return {
    id: table.ref.id,
    game: game.id,
    currency,
    status,
    round,
    recordVersion: table.terms.recordVersion,
    ...limitsOf(table.terms),
    results: shoe.results,
    capacity: game.seats,
    freeSeats: freeSeats(table.entry.state, table.terms),
    seats: seats.map(sitterOf),
  };
}

export async function putTable({ app, who, path: { id }, body }: PartnerCall<"putTable">): PartnerReply<"putTable"> {
  const ref = { partner: who.profile.id, id };
  app.noted.table = id;
  const existing = await findTable(app, ref);
  if (!existing) await requireOpenForBusiness(app, who, body.game);
  const table = requireShared(existing ?? (await open(app, ref, await offeredTerms(app, who, body, "shared"))));
  const other = otherwiseAt(table.terms, body);
  if (other) {
    const detail = `The table id ${id} was already used by a request that differs in ${other.field}.`;
    refuse("request-conflict", detail, other.field);
  }
  await indexEntry(app, table);
  return json(describe(app, await finishOwed(app, table)), existing ? 200 : 201);
}

export async function listTables({ app, who, query }: PartnerCall<"listTables">): PartnerReply<"listTables"> {
  const { limit = 50 } = query;
  const partner = who.profile.id;
  await requireMigrated(app, who, "lookups");
  const ids: string[] = [];
  for await (const id of sharedTableIds(app, partner, fromCursor(query.cursor, /^\w[\w.:@-]*$/))) {
    if (ids.push(id) > limit) break;
  }
  const found = await Promise.all(ids.slice(0, limit).map((id) => loadTable(app, { partner, id })));
  const tables = found.map((table) => describe(app, table)).filter(({ status }) => status === "open");
  return json({ tables, cursor: toCursor(ids[limit]) });
}

export async function closeTable({ app, who, path: { id } }: PartnerCall<"closeTable">): PartnerReply<"closeTable"> {
  app.noted.table = id;
  const table = requireShared(await loadTable(app, { partner: who.profile.id, id }));
  const closing = await commit(app, await finishOwed(app, table), { type: "closeTable" });
  const answer = describe(app, closing.table);
  return answer.status === "closed" ? json(answer) : json(answer, 202, { "retry-after": "1" });
}
