import type { TableInfo } from "../../shared/contract/ops.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { totalOf, totalStake } from "../../shared/rules/settle.ts";
import { deadlineOf } from "../../shared/table/due.ts";
import { acceptedSeal } from "../../shared/table/opening.ts";
import { bettingTimes } from "../../shared/table/payloads.ts";
import { debtId, debtsOf, type Seat, settledBy, transactionId } from "../../shared/table/state.ts";
import type { App, Ports } from "../ports.ts";
import { dueBeacon } from "../table/catch-up.ts";
import { isFrozen, statusOf, type Table, tryOut } from "../table/commit.ts";

function openBet({ wager }: Seat, returned?: number): TableInfo["seats"][number]["openBet"] {
  if (!wager || wager.status === "void") return;
  const debitId = wager.id && transactionId({ wager: wager.id, type: "debit" });
  return { amount: totalStake(wager.bets), debitId, sealed: wager.nonce ? { returned } : undefined };
}

/** Ops and the partner must know this before they can agree on a restored balance. Nothing is written. */
export async function sealedBetReturns(app: App, table: Table): Promise<number | undefined> {
  if (!isFrozen(app, table) || !acceptedSeal(table.entry.state)) return;
  const beacon = await dueBeacon(app, table);
  const change = tryOut({ ...app, home: table.entry.state.home }, table, { type: "catchUp", beacon });
  const settled = change?.events.flatMap(settledBy)[0];
  return settled && totalOf(settled.bets, "returned");
}

export function tableInfo(ports: Ports, table: Table, sealedReturns?: number): TableInfo {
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
      openBet: openBet(seat, sealedReturns),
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
