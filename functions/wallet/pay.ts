// Sends what a table's log says is owed. Whoever writes a payment sends it at once, and shared/table/retries.ts says
// when it is sent again.
import pLimit, { type LimitFunction } from "p-limit";
import type { WalletOutcome } from "../../shared/contract/wallet-reply.ts";
import { isRetryDue, paymentsOfPlayer, RETRY_WINDOW_MS } from "../../shared/table/retries.ts";
import { type Debt, debtId, debtsOf, type Payment } from "../../shared/table/state.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { noteFault } from "../runtime/telemetry.ts";
import { type Committed, commit, isFrozen, type Table } from "../table/commit.ts";
import { sendDebt } from "./calls.ts";

/** Undefined if the debt was not sent, or its answer was not waited for. */
export type Send = (debt: Debt) => Promise<WalletOutcome | undefined>;

/** Once its own seat is paid, a request waits no longer than this for the others. Their own requests follow up. */
const OTHER_SEATS_MS = 400;
/** Ten calls that all time out take half a minute, which a job has. */
const AT_ONCE = { least: 2, most: 32, callsInTurn: 10 };

/** Runs calls a few at a time: no more than it takes to get through `count` of them, even if every one hangs. */
export function limitFor(count: number): LimitFunction {
  return pLimit(Math.min(Math.max(Math.ceil(count / AT_ONCE.callsInTurn), AT_ONCE.least), AT_ONCE.most));
}

/** The payments that this very call wrote. */
export function justOwed({ table: { entry }, events }: Committed): Payment[] {
  return events.length === 0 ? [] : entry.state.owed.filter(({ owedAt, tried }) => owedAt === entry.at && !tried);
}

/** Sends each debt, and then writes in one entry what the partner confirmed and why the rest failed. */
export async function payEach(app: App, table: Table, debts: Debt[], send: Send): Promise<Table> {
  const transactionIds: string[] = [];
  const failures: Record<string, string> = {};
  const sent = await Promise.allSettled(
    debts.map(async (debt) => {
      const outcome = await send(debt);
      if (outcome?.status === "ok") transactionIds.push(debtId(debt));
      else if (outcome) failures[debtId(debt)] = outcome.cause;
    }),
  );
  const written = await commit(app, table, { type: "confirmPayments", transactionIds, failures });
  for (const each of sent) if (each.status === "rejected") throw each.reason;
  return written.table;
}

/** For ops: sends all that the table owes, or only one transaction, whether or not it is due. */
export async function payNow(app: App, table: Table, only?: string): Promise<Table> {
  const debts = debtsOf(table.entry.state).filter((debt) => debtId(debt) === (only ?? debtId(debt)));
  if (debts.length === 0) return table;
  const inTurn = limitFor(debts.length);
  return payEach(app, table, debts, (debt) => inTurn(() => sendDebt(app, table, debt)));
}

function payFirstTime(app: App, table: Table, payments: Payment[], session?: string): Promise<Table> {
  const own = payments.filter((payment) => payment.session === (session ?? payment.session));
  const sent = new Map<Debt, ReturnType<Send>>(own.map((payment) => [payment, sendDebt(app, table, payment)]));
  const patience =
    own.length < payments.length ? Promise.allSettled([...sent.values(), app.sleep(OTHER_SEATS_MS)]) : undefined;
  return payEach(app, table, payments, (debt) => sent.get(debt) ?? sendDebt(app, table, debt, patience));
}

/** One at a time, and no further than the first failure. The worker sees to the rest. */
async function retryOwn(app: App, known: Table, session: string): Promise<Table> {
  if (isFrozen(app, known) || !isRetryDue(paymentsOfPlayer(known.entry.state, session), app.now())) return known;
  const { table, wrote } = await commit(app, known, { type: "beginRetry", session });
  if (!wrote) return table;
  const lastStartAt = app.now() + RETRY_WINDOW_MS;
  let last: ReturnType<Send> = Promise.resolve({ status: "ok" });
  return payEach(app, table, paymentsOfPlayer(table.entry.state, session), (debt) => {
    last = last.then((before) =>
      before?.status === "ok" && app.now() <= lastStartAt ? sendDebt(app, table, debt) : undefined,
    );
    return last;
  });
}

/** Sends what the request wrote, or else what is due to its session's player. Its answer stands whether or not this works. */
export async function payOnRequest(app: App, committed: Committed, session?: string): Promise<Table> {
  const { table } = committed;
  const payments = justOwed(committed);
  try {
    if (payments.length > 0) return await payFirstTime(app, table, payments, session);
    return session === undefined ? table : await retryOwn(app, table, session);
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    noteFault(app, error);
    return table;
  }
}
