// What ops see of a table, and do at one.

import { toIso } from "../../shared/calendar.ts";
import type { LogLine, OpsInput, OpsResults, TableInfo } from "../../shared/contract/ops.ts";
import { totalOf, totalStake } from "../../shared/rules/settle.ts";
import type { Command } from "../../shared/table/decide.ts";
import { deadlineOf } from "../../shared/table/due.ts";
import { acceptedSeal } from "../../shared/table/opening.ts";
import { bettingTimes } from "../../shared/table/payloads.ts";
import { debtId, debtsOf, isFinished, isOpen, type Seat, settledBy, transactionId } from "../../shared/table/state.ts";
import { type Acting, withHistory } from "../changes/history.ts";
import { existingPartner, loadPartner } from "../partners/partners.ts";
import { refuse } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { payNow } from "../wallet/pay.ts";
import { dueBeacon, finishOwed } from "./catch-up.ts";
import { commit, findTable, isFrozen, loadTable, type Plan, statusOf, type Table, tryOut } from "./commit.ts";
import { during, entriesFrom, type Logged, POSITION } from "./log.ts";
import { LIST_POSITION, listed } from "./register.ts";

function undecidedStake({ wager }: Seat, returned?: number): TableInfo["seats"][number]["openBet"] {
  if (!isOpen(wager)) return;
  const debitId = wager.id && transactionId({ wager: wager.id, type: "debit" });
  return { amount: totalStake(wager.bets), debitId, sealed: wager.nonce ? { returned } : undefined };
}

/** Ops and the partner must know this before they can agree on a restored balance. Nothing is written. */
async function sealedBetReturns(app: App, table: Table): Promise<number | undefined> {
  if (!isFrozen(app, table) || !acceptedSeal(table.entry.state)) return;
  const beacon = await dueBeacon(app, table);
  const change = tryOut({ ...app, storeId: table.entry.state.home }, table, { type: "catchUp", beacon });
  const settled = change?.events.flatMap(settledBy)[0];
  return settled && totalOf(settled.bets, "returned");
}

function tableInfo(ports: Ports, table: Table, sealedReturns?: number): TableInfo {
  const { ref, terms, entry } = table;
  const { round, seats } = entry.state;
  const deadline = deadlineOf(entry.state, terms);
  return {
    partner: ref.partner,
    table: ref.id,
    kind: terms.dealing === "shared" ? "shared" : "private",
    status: statusOf(ports, table),
    wallet: terms.wallet,
    game: terms.game.id,
    currency: terms.currency,
    round,
    lastEntryAt: toIso(entry.at),
    beaconDueAt: deadline && bettingTimes(terms, deadline).beaconDueAt,
    seats: seats.map((seat) => ({
      session: seat.session,
      player: seat.player,
      balance: seat.balance,
      openBet: undecidedStake(seat, sealedReturns),
    })),
    owed: debtsOf(entry.state).map((debt) => {
      const { type, session, player, round, amount, owedAt, tried } = debt;
      return {
        transactionId: debtId(debt),
        type,
        session,
        player,
        round,
        amount,
        owedAt: toIso(owedAt),
        triedAt: tried && toIso(tried.at),
        cause: tried?.cause,
      };
    }),
  };
}

type Named = { partner: string; table: string };

/** A full shared table that owes all it can takes about 22 KB, and Lambda answers with at most 6 MB. */
const TABLES_A_PAGE = 200;

function named(app: App, { partner, table }: Named): Promise<Table> {
  return loadTable(app, { partner, id: table }, "table");
}

/** What the record of changes keeps of a table. */
function valuesOf(app: App, table: Table): Record<string, unknown> {
  const { status, round, seats, owed } = tableInfo(app, table);
  const debts = owed.map(({ transactionId, amount }) => ({ transactionId, amount }));
  return { status, round, shoe: table.entry.state.shoe.number, seats, owed: debts };
}

/** Acts on the table, and records how that left it. `asked` is what ops gave, beyond the table's name. */
async function change(app: Acting, table: Table, act: () => Promise<Table>, asked = {}): Promise<TableInfo> {
  const before = valuesOf(app, table);
  const subject = { partner: table.ref.partner, target: `table ${table.ref.id}` };
  const outcome = (left: Table): Record<string, unknown> =>
    left.entry.state.seq === table.entry.state.seq ? before : { ...valuesOf(app, left), ...asked };
  return tableInfo(
    app,
    await withHistory(app, { ...subject, before, intended: { ...before, ...asked } }, act, outcome),
  );
}

async function commitAndPay(app: App, table: Table, plan: Command | Plan): Promise<Table> {
  return payNow(app, (await commit(app, table, plan)).table);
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

export async function retryPayments(app: Acting, input: OpsInput<"retryPayments">): Promise<TableInfo> {
  const table = await named(app, input);
  if (isFrozen(app, table)) refuse("table-frozen", "Reconcile the table first.", "table");
  const only = input.transactionId;
  if (only && debtsOf(table.entry.state).every((debt) => debtId(debt) !== only)) {
    refuse("not-found", `The table does not owe ${only}.`, "transactionId");
  }
  // Ops may have mended the wallet's URL a moment ago, so the cached one will not do.
  await loadPartner(app, input.partner, 0);
  return change(app, table, () => payNow(app, table, only), { retried: only ?? "all" });
}

/** Tries the beacon once more first: a round that can be dealt is dealt, and the void is then refused. */
export async function voidRound(app: Acting, input: OpsInput<"voidRound">): Promise<TableInfo> {
  const table = await finishOwed(app, await named(app, input));
  const { round } = input;
  return change(app, table, () => commitAndPay(app, table, { type: "voidRoundByOps", round }), { voidedRound: round });
}

export async function endShoe(app: Acting, input: Named): Promise<TableInfo> {
  const table = await named(app, input);
  const { number } = table.entry.state.shoe;
  const plan: Plan = async ({ entry }) => (entry.state.shoe.number === number ? { type: "endShoeByOps" } : undefined);
  return change(app, table, async () => (await commit(app, table, plan)).table, { endedShoe: number });
}

export async function closeTable(app: Acting, input: Named): Promise<TableInfo> {
  const table = await finishOwed(app, await named(app, input));
  return change(app, table, () => commitAndPay(app, table, { type: "closeTable" }));
}

/** Safe to repeat: a table that is already reconciled is left as it is. */
export async function reconcile(app: Acting, { agreements, ...input }: OpsInput<"reconcile">): Promise<TableInfo> {
  const table = await named(app, input);
  const plan: Plan = async (now) =>
    statusOf(app, now) === "closed" ? undefined : { type: "reconcile", agreements, beacon: await dueBeacon(app, now) };
  return change(app, table, () => commitAndPay(app, table, plan), { agreements });
}

/** Keeps a page of the fullest entries inside Lambda's 6 MB answer. */
const ENTRIES_A_PAGE = 100;

function lineOf({ sk, data: { at, events, state } }: Logged): LogLine {
  return { position: sk, time: toIso(at), events, state: { ...state, shoe: { ...state.shoe, sealed: undefined } } };
}

export async function readLog(app: App, input: OpsInput<"readLog">): Promise<OpsResults["readLog"]> {
  const { ref } = await loadTable(app, { partner: input.partner, id: input.table }, "table");
  const from = fromCursor(input.cursor, POSITION) ?? during(input.round ?? 0).from;
  const found = await entriesFrom(app, ref, from, ENTRIES_A_PAGE + 1);
  return { entries: found.slice(0, ENTRIES_A_PAGE).map(lineOf), cursor: toCursor(found[ENTRIES_A_PAGE]?.sk) };
}
