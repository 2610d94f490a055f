import { acceptanceAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import { refusal } from "../../shared/contract/errors.ts";
import type { VoidReason } from "../../shared/contract/records.ts";
import { stakesOf } from "../../shared/rules/settle.ts";
import type { BetRequest } from "../../shared/table/betting.ts";
import { type Entry, type EventOf, seatOf } from "../../shared/table/state.ts";
import { refuse, requireSameRequest } from "../failures.ts";
import { json, problem, type Reply } from "../http/reply.ts";
import { publicKeys } from "../keys/keyring.ts";
import type { App } from "../ports.ts";
import { bettingEntries } from "../store/log-search.ts";
import type { Table } from "../table/commit.ts";
import { pastRound } from "../table/records.ts";
import { recordsFor } from "../table/signed.ts";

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

export function requireSameBet(first: BetRequest, again: BetRequest): void {
  requireSameRequest(first, { commitment: first.commitment, ...again }, `Round ${first.round}`);
}

export async function answerToBet(app: App, table: Table, session: string, bet: BetRequest): Promise<Reply> {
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
