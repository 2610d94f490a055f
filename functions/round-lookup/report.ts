// What the log says of one seat's round: its signed records give the play, and its events the wallet calls.

import { toIso } from "../../shared/calendar.ts";
import type { PaymentReport, RoundReport } from "../../shared/contract/partner-answers.ts";
import type { Payload } from "../../shared/contract/records.ts";
import { mapBets, type Settlement, type Stakes, stakesOf, totalOf, totalStake } from "../../shared/rules/settle.ts";
import {
  type Entry,
  eventsOf,
  type Payment,
  type Sitter,
  transactionId,
  type Voided,
} from "../../shared/table/state.ts";
import type { App } from "../runtime/ports.ts";
import type { Table } from "../table/commit.ts";
import { recordsFor, roundIdOf } from "../table/records.ts";
import { entryThatPaid } from "../table/search.ts";
import { paymentReport } from "../wallet/report.ts";

export interface SeatRound {
  table: Table;
  round: number;
  sitter: Sitter;
  /** Of the whole table, from the round's first bet on. */
  entries: Entry[];
}

/** A record about the seat's own bet, and the entry that it came from. */
interface Own {
  entry: Entry;
  jws: string;
  payload: Payload;
}

type Play = Pick<RoundReport, "status" | "reason" | "player" | "banker" | "winner"> & {
  stakes: Stakes;
  settled?: Settlement;
};

function ownRecords({ table, sitter, entries }: SeatRound): Own[] {
  return entries.flatMap((entry) =>
    recordsFor(table, entry, sitter.session)
      .filter(({ payload }) => "seat" in payload && payload.seat !== undefined)
      .map(({ jws, payload }) => ({ entry, jws, payload })),
  );
}

function playIn(payload: Payload): Play | undefined {
  switch (payload.type) {
    case "accepted":
      return { status: "accepted", stakes: payload.bets };
    case "receipt": {
      const { player, banker, winner, bets } = payload;
      return { status: "dealt", player, banker, winner, stakes: stakesOf(bets), settled: bets };
    }
    case "forfeit":
      return { status: "forfeit", stakes: stakesOf(payload.bets), settled: payload.bets };
    case "void": {
      const { reason, bets: stakes = {} } = payload;
      const settled = mapBets(stakes, (stake) => ({ stake, returned: stake, commission: 0 }));
      return { status: "void", reason, stakes, settled };
    }
  }
}

/** The seat's first record was signed when the wallet's answer, or the lack of one, was written down. */
function debitStatus(first: Own | undefined, voided: Voided | undefined): PaymentReport["status"] {
  if (!first) return "pending";
  if (!voided || voided.debit === "taken") return "confirmed";
  return voided.reason === "refused" ? "refused" : "unanswered";
}

/** The credit or rollback that `ending` made owed. A restore may have settled it elsewhere. */
async function following(app: App, { ref, entry }: Table, debit: Payment, ending?: Entry): Promise<PaymentReport[]> {
  const follows = ({ wager }: Payment): boolean => wager === debit.wager;
  const pending = entry.state.owed.find(follows);
  if (pending) return [paymentReport(pending, "pending")];
  const payment = ending?.state.owed.find(follows);
  if (!ending || !payment) return [];
  const paid = await entryThatPaid(app, ref, transactionId(payment), { owing: ending.state, now: entry.state });
  return [paymentReport(payment, "confirmed", paid)];
}

/** Undefined if the seat sat the round out. */
export async function reportOn(app: App, found: SeatRound, origin: string): Promise<RoundReport | undefined> {
  const { table, round, sitter, entries } = found;
  const { seat, session, player } = sitter;
  const placed = entries.flatMap((entry) => eventsOf(entry, "placed")).find(({ debit }) => debit.session === session);
  const records = ownRecords(found);
  const first = records[0];
  const last = records.at(-1);
  const play: Play | undefined = last ? playIn(last.payload) : placed && { status: "debiting", stakes: placed.bets };
  const placedAt = placed?.debit.owedAt ?? first?.entry.at;
  if (!play || placedAt === undefined) return;

  const { stakes, settled, ...result } = play;
  const voided = first && eventsOf(first.entry, "voided").find(({ wager }) => wager?.session === session);
  const ending = settled && last?.entry;
  const payments = placed && [
    paymentReport(placed.debit, debitStatus(first, voided), first?.entry),
    ...(await following(app, table, placed.debit, ending)),
  ];
  return {
    roundId: roundIdOf(table.ref, table.entry.state, { session, round }),
    ...result,
    walletCode: voided?.walletCode,
    table: table.ref.id,
    round,
    seat,
    session,
    playerId: player,
    game: table.terms.game.id,
    currency: table.terms.currency,
    bets: settled ?? mapBets(stakes, (stake) => ({ stake })),
    staked: totalStake(stakes),
    returned: settled && totalOf(settled, "returned"),
    placedAt: toIso(placedAt),
    endedAt: ending && toIso(ending.at),
    payments: payments ?? [],
    // The link holds the record itself and no token, so it can show nothing else, and it never expires.
    url: last && `${origin}/verify#${last.jws}`,
  };
}
