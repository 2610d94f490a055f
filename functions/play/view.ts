// The table as one seat sees it, and the routes that show it.

import { toIso } from "../../shared/calendar.ts";
import type { GameInfo, TableView } from "../../shared/contract/answers.ts";
import type { Grant } from "../../shared/contract/grant.ts";
import { betOf, rulesText } from "../../shared/rules/bets.ts";
import { openBets } from "../../shared/rules/games.ts";
import { mapBets } from "../../shared/rules/settle.ts";
import { refuseUntil } from "../../shared/table/allowance.ts";
import { playerCardsSeat } from "../../shared/table/customs.ts";
import { bettingTimes } from "../../shared/table/payloads.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { secondsToNextPoll } from "../../shared/table/polling.ts";
import { type Seat, seatOf, spotOf, type TableState, type Terms } from "../../shared/table/state.ts";
import { useAllowance } from "../runtime/cache.ts";
import { Refused, refuse } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { json } from "../runtime/reply.ts";
import { commit, statusOf, type Table } from "../table/commit.ts";
import { offerAfter } from "../table/records.ts";
import { walletBalance } from "../wallet/calls.ts";
import { currentTable, type PlayerCall, type PlayerReply } from "./call.ts";
import { pageOptions } from "./options.ts";
import { nextBetAt } from "./pace.ts";

export function gameInfo({ name, game, odds }: Pick<Terms, "name" | "game" | "odds">): GameInfo {
  const bets = mapBets(odds, (betOdds, betName) => {
    const bet = betOf(betName, game);
    return { label: bet.label, rules: rulesText(bet), ...betOdds };
  });
  return { ...game, name, bets };
}

/** What every seat sees of the others: never an id or a balance. */
function sharedView(state: TableState, terms: Terms): Partial<TableView> {
  const seats = state.seats.map(({ seat, wager, commission }) => ({
    seat,
    bets: wager?.status === "accepted" ? wager.bets : undefined,
    commission,
  }));
  return {
    betting: state.betting && bettingTimes(terms, state.betting),
    seats,
    bankerSeat: state.banker,
    playerCardsSeat: playerCardsSeat(seats.map(({ seat, bets }) => ({ seat, stake: bets?.player }))),
  };
}

export function tableView(ports: Ports, table: Table, session: string): TableView {
  const { ref, terms, entry } = table;
  const { state } = entry;
  const [status, seat] = [statusOf(ports, table), seatOf(state, session)];
  const dealing = status === "open" || status === "closing";
  return {
    id: ref.id,
    kind: terms.dealing === "shared" ? "shared" : "private",
    recordVersion: terms.recordVersion,
    dealing: terms.dealing,
    timelock: terms.dealing === "sealed" ? terms.timelock : undefined,
    status,
    ...spotOf(state),
    seat: seat?.seat,
    balance: seat?.balance,
    owed: owedTo(state, session),
    currency: terms.currency,
    wallet: terms.wallet,
    results: state.shoe.results,
    bet: seat?.wager && { status: seat.wager.status, bets: seat.wager.bets },
    nextRoundAt: state.nextRoundAt === undefined ? undefined : toIso(state.nextRoundAt),
    expiresAt: state.expiresAt === undefined ? undefined : toIso(state.expiresAt),
    ...(terms.dealing === "shared" && sharedView(state, terms)),
    openBets: dealing ? openBets(terms.game, state.shoe.coup) : [],
    limits: terms.game.limits,
    maxReturn: terms.maxReturn,
    opposingBets: terms.opposingBets,
    offer: dealing ? offerAfter(table, entry).jws : undefined,
    game: gameInfo(terms),
  };
}

/** The table, with what belongs to this session alone. */
async function viewFor(app: App, table: Table, who: Grant, betAt: number): Promise<TableView> {
  const view = { ...tableView(app, table, who.session), page: await pageOptions(app, who) };
  return betAt > (table.entry.state.nextRoundAt ?? 0) ? { ...view, nextRoundAt: toIso(betAt) } : view;
}

/** The tag is made of all that can change the view, so an unchanged table costs no view or signature. */
export async function getTable({ app, who, event }: PlayerCall<"getTable">): PlayerReply<"getTable"> {
  const table = await currentTable(app, who);
  const { state } = table.entry;
  const betAt = await nextBetAt(app, table, who);
  const etag = `"${state.seq}-${seatOf(state, who.session)?.seat ?? 0}-${betAt}-${app.storeId}"`;
  const headers = {
    etag,
    "retry-after": String(secondsToNextPoll(state, table.terms, who.session, app.now())),
    // A browser then sends If-None-Match by itself, which unlike a script's own needs no preflight.
    "cache-control": "private, no-cache",
    vary: "authorization",
  };
  if (event.headers["if-none-match"]?.includes(etag)) return { statusCode: 304, headers };
  return json(await viewFor(app, table, who, betAt), 200, headers);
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
  return json(await viewFor(app, table, who, await nextBetAt(app, table, who)));
}
