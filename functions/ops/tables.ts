import type { OpsInput, OpsResults, TableInfo } from "../../shared/contract/ops.ts";
import { debtId, debtsOf, isFinished } from "../../shared/table/state.ts";
import { refuse } from "../failures.ts";
import type { App } from "../ports.ts";
import { fromCursor, toCursor } from "../store/cursor.ts";
import { LIST_POSITION, listed } from "../store/register.ts";
import { dueBeacon, finishOwed } from "../table/catch-up.ts";
import { type Committed, commit, findTable, isFrozen, loadTable, statusOf, type Table } from "../table/commit.ts";
import { payNow } from "../table/pay.ts";
import { existingPartner } from "./partner-info.ts";
import { sealedBetReturns, tableInfo } from "./table-info.ts";

type Named = { partner: string; table: string };

/** A full shared table that owes all it can takes about 22 KB, and Lambda answers with at most 6 MB. */
const TABLES_A_PAGE = 200;

function named(app: App, { partner, table }: Named): Promise<Table> {
  return loadTable(app, { partner, id: table }, "table");
}

async function paidUp(app: App, { table }: Committed): Promise<TableInfo> {
  return tableInfo(app, await payNow(app, table));
}

export async function listTables(
  app: App,
  { partner, cursor }: OpsInput<"listTables">,
): Promise<OpsResults["listTables"]> {
  if (partner) await existingPartner(app, partner);
  const tables: TableInfo[] = [];
  for await (const { ref, position } of listed(app, "register", partner, fromCursor(cursor, LIST_POSITION))) {
    if (tables.length === TABLES_A_PAGE) return { tables, cursor: toCursor(position) };
    const table = await findTable(app, ref);
    if (table && !isFinished(table.entry.state)) tables.push(tableInfo(app, table, await sealedBetReturns(app, table)));
  }
  return { tables };
}

export async function retryPayments(app: App, input: OpsInput<"retryPayments">): Promise<TableInfo> {
  const table = await named(app, input);
  if (isFrozen(app, table)) refuse("table-frozen", "Reconcile the table first.", "table");
  const only = input.transactionId;
  if (only && debtsOf(table.entry.state).every((debt) => debtId(debt) !== only)) {
    refuse("not-found", `The table does not owe ${only}.`, "transactionId");
  }
  return tableInfo(app, await payNow(app, table, only));
}

/** Tries the beacon once more first: a round that can be dealt is dealt, and the void is then refused. */
export async function voidRound(app: App, input: OpsInput<"voidRound">): Promise<TableInfo> {
  const table = await finishOwed(app, await named(app, input));
  return paidUp(app, await commit(app, table, { type: "voidRoundByOps", round: input.round }));
}

export async function endShoe(app: App, input: Named): Promise<TableInfo> {
  const table = await named(app, input);
  const { number } = table.entry.state.shoe;
  const ended = await commit(app, table, async ({ entry }) =>
    entry.state.shoe.number === number ? { type: "endShoeByOps" } : undefined,
  );
  return tableInfo(app, ended.table);
}

export async function closeTable(app: App, input: Named): Promise<TableInfo> {
  return paidUp(app, await commit(app, await finishOwed(app, await named(app, input)), { type: "closeTable" }));
}

/** Safe to repeat: a table that is already reconciled is left as it is. */
export async function reconcile(app: App, { agreements, ...input }: OpsInput<"reconcile">): Promise<TableInfo> {
  const reconciled = await commit(app, await named(app, input), async (now) =>
    statusOf(app, now) === "closed" ? undefined : { type: "reconcile", agreements, beacon: await dueBeacon(app, now) },
  );
  return paidUp(app, reconciled);
}
