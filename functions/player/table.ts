import type { TableView } from "../../shared/contract/answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { refuseUntil } from "../../shared/table/allowance.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { secondsToNextPoll } from "../../shared/table/polling.ts";
import { type Seat, seatOf } from "../../shared/table/state.ts";
import { useAllowance } from "../cache.ts";
import { Refused, refuse } from "../failures.ts";
import { json } from "../http/reply.ts";
import type { Grant } from "../keys/tokens.ts";
import type { App } from "../ports.ts";
import { commit, type Table } from "../table/commit.ts";
import { tableView } from "../table/view.ts";
import { walletBalance } from "../wallet.ts";
import { currentTable, type PlayerCall, type PlayerReply } from "./call.ts";
import { nextTurnAt } from "./pace.ts";
import { pageOptions } from "./page.ts";

/** The table, with what belongs to this session alone. */
async function viewFor(app: App, table: Table, who: Grant): Promise<TableView> {
  const view = { ...tableView(app, table, who.session), page: await pageOptions(app, who) };
  const turnAt = (await nextTurnAt(app, table, who)) ?? 0;
  return turnAt > (table.entry.state.nextRoundAt ?? 0) ? { ...view, nextRoundAt: toIso(turnAt) } : view;
}

/** The tag comes from the entry alone, so an unchanged table costs one read, and no view or signature. */
export async function getTable({ app, who, event }: PlayerCall<"getTable">): PlayerReply<"getTable"> {
  const table = await currentTable(app, who);
  const { state } = table.entry;
  const etag = `"${state.seq}-${seatOf(state, who.session)?.seat ?? 0}-${app.home}"`;
  const headers = { etag, "retry-after": String(secondsToNextPoll(state, table.terms, who.session, app.now())) };
  if (event.headers["if-none-match"]?.includes(etag)) return { statusCode: 304, headers };
  return json(await viewFor(app, table, who), 200, headers);
}

/** The answer is never cached, so a deposit shows at once. */
async function askWallet(app: App, table: Table, seat: Seat): Promise<number> {
  const waitMs = useAllowance(app, `balance#${table.ref.partner}#${seat.session}`);
  const paced = refuseUntil(waitMs, "This seat has asked for its balance too often.");
  if (paced) throw new Refused(paced);
  return walletBalance(app, table, seat);
}

export async function getBalance({ app, who }: PlayerCall<"getBalance">): PlayerReply<"getBalance"> {
  if (who.scope === "read") refuse("forbidden", "The token can only read past rounds.", "authorization");
  const table = await currentTable(app, who);
  const seat = seatOf(table.entry.state, who.session) ?? refuse("session-closed", "The session has left the table.");
  const { wallet, currency } = table.terms;
  const balance = wallet === "seamless" ? await askWallet(app, table, seat) : seat.balance;
  return json({ balance, owed: owedTo(table.entry.state, who.session), currency });
}

export async function passShoe({ app, who, body }: PlayerCall<"passShoe">): PlayerReply<"passShoe"> {
  const { session } = who;
  const { table } = await commit(app, await currentTable(app, who), {
    type: "declineShoe",
    session,
    round: body.round,
  });
  return json(await viewFor(app, table, who));
}
