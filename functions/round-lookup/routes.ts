// From the id that a support agent has to one seat's round. Every key starts with the partner's own id.
import type { Entry, Sitter } from "../../shared/table/state.ts";
import { eventsOf } from "../../shared/table/state.ts";
import { requireMigrated } from "../migrations/progress.ts";
import type { Caller, PartnerCall, PartnerReply } from "../partners/auth.ts";
import { refuse } from "../runtime/failures.ts";
import { originOf } from "../runtime/http.ts";
import type { App } from "../runtime/ports.ts";
import { json } from "../runtime/reply.ts";
import { tableWithNonce } from "../sessions/lookups.ts";
import { finishOwed } from "../table/catch-up.ts";
import { findTable, type Table } from "../table/commit.ts";
import { roundIdOf } from "../table/records.ts";
import { bettingEntries, roundOfEntry } from "../table/search.ts";
import { reportOn, type SeatRound } from "./report.ts";

const ROUND_ID = /^(.+)-(\d{1,10})-[0-9a-f]{16}$/;
/** The table's nonce, the number of the entry that placed the bet, and the call. */
const TRANSACTION_ID = /^([0-9a-f]{24})-(\d{1,12})-(?:debit|credit|rollback)$/;

async function currentTable(app: App, { profile, key }: Caller, id: string | undefined): Promise<Table | undefined> {
  const table = id === undefined ? undefined : await findTable(app, { partner: profile.id, id });
  return table && key.role === "write" ? finishOwed(app, table) : table;
}

async function seatRound(
  app: App,
  table: Table,
  round: number,
  sittersIn: (entry: Entry) => Sitter[],
): Promise<SeatRound | undefined> {
  const entries = await bettingEntries(app, table.ref, round);
  const [sitter] = entries.flatMap(sittersIn);
  return sitter && { table, round, sitter, entries };
}

async function byRoundId(app: App, who: Caller, id: string): Promise<SeatRound | undefined> {
  const [, tableId, digits] = ROUND_ID.exec(id) ?? [];
  const table = await currentTable(app, who, tableId);
  if (!table) return;
  const round = Number(digits);
  return seatRound(app, table, round, ({ state }) =>
    state.seats.filter(({ session }) => roundIdOf(table.ref, state, { session, round }) === id),
  );
}

async function byTransactionId(app: App, who: Caller, id: string): Promise<SeatRound | undefined> {
  const [, nonce, seq] = TRANSACTION_ID.exec(id) ?? [];
  const table = await currentTable(app, who, nonce && (await tableWithNonce(app, who.profile.id, nonce)));
  if (!table) return;
  const round = await roundOfEntry(app, table.ref, table.entry.state, Number(seq));
  return seatRound(app, table, round, (entry) =>
    eventsOf(entry, "placed")
      .map(({ debit }) => debit)
      .filter(({ wager }) => wager === `${nonce}-${seq}`),
  );
}

export async function findRound({
  app,
  who,
  event,
  path: { id },
}: PartnerCall<"findRound">): PartnerReply<"findRound"> {
  const find = ROUND_ID.test(id) ? byRoundId : byTransactionId;
  const found = await find(app, who, id);
  if (!found && TRANSACTION_ID.test(id)) await requireMigrated(app, who, "lookups");
  const report = found && (await reportOn(app, found, originOf(event)));
  const ids = report ? [report.roundId, ...report.payments.map(({ transactionId }) => transactionId)] : [];
  if (!report || !ids.includes(id)) refuse("not-found", `No round has ${id} as its roundId or transaction id.`, "id");
  return json(report);
}
