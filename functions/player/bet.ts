// A bet, from its route to its answer. The answer always comes from the log, so a retry gets the same one.

import type { BetRequest } from "../../shared/table/betting.ts";
import { debitOf } from "../../shared/table/payments.ts";
import { type Seat, seatOf, type Terms } from "../../shared/table/state.ts";
import { refuse } from "../failures.ts";
import { json, type Reply } from "../http/reply.ts";
import type { App } from "../ports.ts";
import { stoppedBy } from "../stops.ts";
import { DEMO_PARTNER, loadPartner } from "../store/partners.ts";
import { isServiceStopped } from "../store/service-stop.ts";
import { finishOwed } from "../table/catch-up.ts";
import { type Committed, commit, loadTable, type Table } from "../table/commit.ts";
import { payOnRequest } from "../table/pay.ts";
import { recall } from "../table/records.ts";
import { sendDebit } from "../wallet.ts";
import { answerToBet, requireSameBet } from "./bet-answer.ts";
import { ownTable, type PlayerCall, type PlayerReply } from "./call.ts";
import { takeTurn } from "./pace.ts";

/** How a copy of a bet waits for the first request's debit. Most wallets have answered by the end. */
const COPY_WAITS_MS = [50, 100, 150];

function debitingSeat({ entry: { state } }: Table, session: string, round: number): Seat | undefined {
  const seat = seatOf(state, session);
  return round === state.round && seat?.wager?.status === "debiting" ? seat : undefined;
}

/** Waits for the outcome of the debit. If none comes, the copy that writes next may send the debit again. */
async function followFirstRequest(app: App, known: Table, session: string, round: number): Promise<Committed> {
  let table = known;
  for (const ms of COPY_WAITS_MS) {
    await app.sleep(ms);
    table = await loadTable(app, table.ref);
    if (!debitingSeat(table, session, round)) break;
  }
  return commit(app, table, { type: "resendDebit", session, round });
}

/** The debit's id is fixed, whichever request sends it. The first outcome to be written decides. */
async function debitIfOpen(app: App, placed: Committed, session: string, bet: BetRequest): Promise<Committed> {
  const { round } = bet;
  const { state } = placed.table.entry;
  const seat = debitingSeat(placed.table, session, round);
  if (!seat?.wager) return placed;
  const { bets, clientSeed, seal } = seat.wager;
  requireSameBet({ round, bets, clientSeed, seal, commitment: state.shoe.commitment }, bet);
  const latest = placed.wrote ? placed : await followFirstRequest(app, placed.table, session, round);
  if (!latest.wrote) return latest;
  const outcome = await sendDebit(app, latest.table, { ...debitOf(state, seat), bets });
  return commit(app, latest.table, { type: "settleDebit", session, round, outcome, arrivedAt: app.now() });
}

/** Each kind of table has its own source of entropy, and a bet must bring that one. */
function requireFit({ dealing }: Terms, { clientSeed, seal, commitment }: BetRequest): void {
  if ((dealing === "open") !== (clientSeed !== undefined)) {
    refuse("wrong-table-kind", `This table is ${dealing}, so post to ${dealing === "open" ? "rounds" : "bets"}.`);
  }
  if (dealing === "shared" && seal) refuse("wrong-table-kind", "A shared table takes no seal.", "seal");
  if (dealing === "sealed" && !(seal && commitment)) {
    const field = seal ? "commitment" : "seal";
    refuse("invalid-request", `${field}: A sealed table needs it`, field);
  }
}

async function bet({ app, who, event, body }: PlayerCall<"playRound" | "placeBets">): Promise<Reply> {
  const { session } = who;
  app.noted.round = body.round;
  const [read, partner] = await Promise.all([
    ownTable(app, who),
    who.partner === DEMO_PARTNER ? undefined : loadPartner(app, who.partner),
    // Read now, so that when its cache is stale the bet waits for no further read.
    isServiceStopped(app),
  ]);
  requireFit(read.terms, body);

  const before = await finishOwed(app, read, session);
  const { state } = before.entry;
  if (body.round < state.round) return answerToBet(app, before, session, body);

  const stopped = await stoppedBy(app, partner, before.terms.game.id, seatOf(state, session)?.player);
  const arrivedAt = event.requestContext.timeEpoch;
  const command = { type: "placeBet", ...body, session, arrivedAt, stopped } as const;
  await takeTurn(app, before, who, command);
  const placed = await commit(app, before, command);
  const decided = await debitIfOpen(app, placed, session, body);
  const answer = await answerToBet(app, decided.table, session, body);
  await payOnRequest(app, decided, session);
  return answer;
}

// `requireFit` has matched the route to the table, whose kind decides the answer.
export const playRound = bet as (call: PlayerCall<"playRound">) => PlayerReply<"playRound">;
export const placeBets = bet as (call: PlayerCall<"placeBets">) => PlayerReply<"placeBets">;

/** It does not catch up first, so that neither a late beacon nor a slow wallet stands between a bet and its cards. */
export async function openBet({ app, who, path: { round }, body }: PlayerCall<"openBet">): PlayerReply<"openBet"> {
  app.noted.round = round;
  const opened = await commit(app, await ownTable(app, who), { type: "openBet", round, ...body });
  const answer = await recall(app, opened.table, round, who.session);
  await payOnRequest(app, opened, who.session);
  return json(answer);
}
