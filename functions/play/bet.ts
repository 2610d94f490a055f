// A bet, from its route to its answer. The answer always comes from the log, so a retry gets the same one.

import { acceptanceAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import { refusal } from "../../shared/contract/errors.ts";
import type { VoidReason } from "../../shared/contract/records.ts";
import { stakesOf } from "../../shared/rules/settle.ts";
import type { BetRequest } from "../../shared/table/betting.ts";
import { debitOf } from "../../shared/table/payments.ts";
import { type Entry, type EventOf, type Seat, seatOf, type Terms } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import { DEMO_PARTNER, loadPartner } from "../partners/partners.ts";
import { refuse, requireSameRequest } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { json, problem, type Reply } from "../runtime/reply.ts";
import { isServiceStopped } from "../stops/service.ts";
import { stoppedBy, stopsOn } from "../stops/stops.ts";
import { finishOwed } from "../table/catch-up.ts";
import { type Committed, commit, loadEntry, loadTable, type Table, tableAsOf } from "../table/commit.ts";
import { pastRound, recall, recordsFor } from "../table/records.ts";
import { bettingEntries } from "../table/search.ts";
import { sendDebit } from "../wallet/calls.ts";
import { payOnRequest } from "../wallet/pay.ts";
import { ownTable, type PlayerCall, type PlayerReply } from "./call.ts";
import { keepLeastTime } from "./pace.ts";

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
  const ref = { partner: who.partner, id: who.table };
  const [entry, partner] = await Promise.all([
    loadEntry(app, ref),
    who.partner === DEMO_PARTNER ? undefined : loadPartner(app, who.partner),
    // The stops are read into the cache beside the table, so that the bet waits for no further read.
    isServiceStopped(app),
  ]);
  const player = seatOf(entry.state, session)?.player;
  const [read] = await Promise.all([tableAsOf(app, ref, entry), partner && stopsOn(app, partner, player)]);
  requireFit(read.terms, body);

  const before = await finishOwed(app, read, session);
  if (body.round < before.entry.state.round) return answerToBet(app, before, session, body);

  const stopped = await stoppedBy(app, partner, before.terms.game.id, player);
  const arrivedAt = event.requestContext.timeEpoch;
  const command = { type: "placeBet", ...body, session, arrivedAt, stopped } as const;
  await keepLeastTime(app, before, who, command);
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

const WHY_VOID: Record<VoidReason, string> = {
  refused: "The wallet refused the debit.",
  timeout: "The wallet did not answer the debit in time.",
  unclear: "The wallet's answer to the debit was unclear.",
  late: "The wallet confirmed the debit after betting had closed.",
  ops: "Ops voided the round.",
  restored: "The table was restored from a backup.",
};

interface Outcome {
  entry: Entry;
  event: EventOf<"accepted" | "dealt" | "voided">;
  bet: BetRequest;
}

function outcomeIn(entry: Entry, session: string, round: number): Outcome | undefined {
  for (const event of entry.events) {
    if (!("spot" in event) || event.spot.round !== round) continue;
    const { commitment } = event.spot;
    if (event.type === "accepted" && event.session === session) {
      return { entry, event, bet: { round, commitment, bets: event.bets, seal: event.sealed?.seal } };
    }
    if (event.type === "voided" && event.wager?.session === session) {
      const { bets, clientSeed, seal } = event.wager;
      return { entry, event, bet: { round, commitment, bets, clientSeed, seal } };
    }
    if (event.type === "dealt" && !event.betting && !event.seal && event.seats[0]) {
      return {
        entry,
        event,
        bet: { round, commitment, bets: stakesOf(event.seats[0].bets), clientSeed: event.entropy },
      };
    }
  }
}

/** The first word that the log has on the bet. It is usually in the entry at hand. */
async function firstOutcome(app: App, table: Table, session: string, round: number): Promise<Outcome | undefined> {
  const latest = outcomeIn(table.entry, session, round);
  const mayFollowAcceptance = latest?.event.type === "voided" && ["ops", "restored"].includes(latest.event.reason);
  if (latest && !mayFollowAcceptance) return latest;
  for (const entry of await bettingEntries(app, table.ref, round)) {
    const outcome = outcomeIn(entry, session, round);
    if (outcome) return outcome;
  }
}

function requireSameBet(first: BetRequest, again: BetRequest): void {
  requireSameRequest(first, { commitment: first.commitment, ...again }, `Round ${first.round}`);
}

async function answerToBet(app: App, table: Table, session: string, bet: BetRequest): Promise<Reply> {
  const outcome = await firstOutcome(app, table, session, bet.round);
  if (!outcome) {
    const { state } = table.entry;
    if (!seatOf(state, session)) refuse("session-closed", "The session has left the table.");
    refuse("betting-closed", `The open round is ${state.round}.`, "round");
  }
  requireSameBet(outcome.bet, bet);
  const { entry, event } = outcome;
  if (event.type === "dealt") return json(pastRound(table, entry, session));
  const [records, keys] = [recordsFor(table, entry, session), publicKeys(table.keyring)];
  if (event.type === "accepted") return json(acceptanceAnswer(records, keys));
  const refused = { ...refusal("round-void", WHY_VOID[event.reason]), walletCode: event.walletCode };
  return problem(app, refused, voidAnswer(records, keys));
}
