// The money queue's worker: deals what is due, closes idle sessions and sends what is owed.
import { MoneyJob } from "../../shared/contract/jobs.ts";
import { dueAt, dueDebts } from "../../shared/table/retries.ts";
import { type Debt, debtsOf, type TableRef } from "../../shared/table/state.ts";
import { noteIdleTables } from "../books/idle.ts";
import type { App, Item, Ports } from "../runtime/ports.ts";
import { count, logFault } from "../runtime/telemetry.ts";
import { queueWorker, type Run, rotated, visitEach, type Worker } from "../runtime/worker.ts";
import { catchUp } from "../table/catch-up.ts";
import { findTable, isFrozen, type Table } from "../table/commit.ts";
import { type Registration, refOf, registeredIn } from "../table/register.ts";
import { sendDebt } from "./calls.ts";
import { justOwed, limitFor, payEach } from "./pay.ts";

const READ_AT_ONCE = 16;
/** What reading the tables must leave for paying. */
const PAYING_MS = 10_000;
/** An older job has been followed by others. Doing a backlog of them at once would break the cap on calls. */
const SUPERSEDED_MS = 150_000;
const STUCK_AFTER_MS = 5 * 60_000;

/** A table as this job last saw it, if it did, and what the job is to send for it. */
interface Seen {
  ref: TableRef;
  item: Item<Registration>;
  table?: Table;
  due: Debt[];
}
type Debtor = Required<Seen>;

async function catchUpOne(app: App, seen: Seen): Promise<true> {
  seen.table = await findTable(app, seen.ref);
  if (!seen.table) return true;
  count(app, "FrozenTables", isFrozen(app, seen.table) ? 1 : 0);
  // A table that fails to deal still pays what it owed before.
  seen.due = dueDebts(seen.table.entry.state, app.now());
  const caughtUp = await catchUp(app, seen.table, app.settings.idleSeconds * 1000);
  seen.table = caughtUp.table;
  seen.due = [...new Set([...justOwed(caughtUp), ...dueDebts(seen.table.entry.state, app.now())])];
  return true;
}

/** Calls no wallet, so a failing one delays no deal. */
async function catchUpAll({ app, hasTime }: Run, { partner, shard }: MoneyJob): Promise<Debtor[]> {
  const startedAt = app.now();
  const tables: Seen[] = (await registeredIn(app, shard, { partner })).map((item) => ({
    ref: refOf(item),
    item,
    due: [],
  }));
  await visitEach(app, rotated(app, tables), READ_AT_ONCE, async (seen) => hasTime(PAYING_MS) && catchUpOne(app, seen));
  const looked = tables.map(({ item, table }) => ({ item, state: table?.entry.state }));
  await noteIdleTables(app, { partner, shard }, startedAt, looked).catch((error) => logFault(app, error, { partner }));
  return tables.filter((seen): seen is Debtor => seen.table !== undefined && !isFrozen(app, seen.table));
}

/** A first try comes before any retry, and then the retry that is most overdue. */
const urgency = (debt: Debt): number => (debt.tried ? dueAt(debt) : 0);

/** Tries every due debt of one kind, however many of the others fail. */
async function sendAll({ app, hasTime }: Run, debtors: Debtor[], isOfKind: (debt: Debt) => boolean): Promise<void> {
  const batches = debtors
    .map((debtor) => ({
      ref: debtor.ref,
      debtor,
      debts: debtor.due.filter(isOfKind).sort((one, other) => urgency(one) - urgency(other)),
    }))
    .filter(({ debts }) => debts.length > 0)
    .sort((one, other) => urgency(one.debts[0] as Debt) - urgency(other.debts[0] as Debt));
  const inTurn = limitFor(batches.flatMap(({ debts }) => debts).length);
  await visitEach(app, batches, Infinity, async ({ debtor, debts }) => {
    const { table } = debtor;
    let inTime = true;
    const paid = await payEach(app, table, debts, (debt) =>
      inTurn(async () => {
        inTime &&= hasTime();
        return inTime ? sendDebt(app, table, debt) : undefined;
      }),
    );
    if (paid.entry.state.seq > debtor.table.entry.state.seq) debtor.table = paid;
    return inTime;
  });
}

function countStuck(app: App, debtors: Debtor[]): void {
  const debts = debtors.flatMap(({ table }) => debtsOf(table.entry.state));
  count(app, "StuckPayments", debts.filter(({ owedAt }) => app.now() - owedAt >= STUCK_AFTER_MS).length);
}

export function moneyHandler(ports: Ports): Worker {
  return queueWorker(ports, MoneyJob, async (run, job) => {
    const { app } = run;
    app.noted.partner = job.partner;
    if (app.now() - job.sentAt > SUPERSEDED_MS) return;
    count(app, "FrozenTables", 0);
    const debtors = await catchUpAll(run, job);
    // Payments and events go to different URLs, so neither waits for the other.
    await Promise.all([
      sendAll(run, debtors, ({ type }) => type !== "session.closed"),
      sendAll(run, debtors, ({ type }) => type === "session.closed"),
    ]);
    countStuck(app, debtors);
  });
}
