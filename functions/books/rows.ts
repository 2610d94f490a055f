// The rows of a partner's books are a pure function of each log entry, so writing them twice changes nothing.

import { toIso } from "../../shared/calendar.ts";
import type { MovementRow, RoundRow } from "../../shared/contract/partner-answers.ts";
import { mapBets, type Settlement, totalOf } from "../../shared/rules/settle.ts";
import {
  type Event,
  type Payment,
  type Sitter,
  type TableRef,
  type Terms,
  transactionId,
} from "../../shared/table/state.ts";
import type { Logged } from "../table/log.ts";
import { roundIdOf } from "../table/records.ts";

export interface Rows {
  rounds: RoundRow;
  movements: MovementRow;
}

/** `key` is `<time>#<table>#<log position>#<number in the entry>`, which orders all of a partner's rows. */
export interface Keyed<Row> {
  key: string;
  row: Row;
}
export const ROW_KEY = /^[\w:.-]{24}#[\w.:@-]+#\d{10}#\d{10}#\d{12}#\d{3}$/;

type Particular<Row> = Sitter & Omit<Row, "time" | "table" | "game" | "currency" | "roundId">;

function totals(bets: Settlement): Pick<RoundRow, "bets" | "staked" | "returned" | "commission"> {
  return {
    bets,
    staked: totalOf(bets, "stake"),
    returned: totalOf(bets, "returned"),
    commission: totalOf(bets, "commission"),
  };
}

function roundsIn(event: Event): Particular<RoundRow>[] {
  if (event.type === "dealt") {
    const { spot, winner } = event;
    const cards = { playerCards: event.player.cards.join(" "), bankerCards: event.banker.cards.join(" ") };
    return event.seats.map(({ seat, session, player, bets }) => {
      return { seat, session, player, round: spot.round, status: "dealt", winner, ...totals(bets), ...cards };
    });
  }
  if (event.type === "forfeited") {
    return event.seats.map(({ seat, session, player, bets }) => {
      return { seat, session, player, round: event.spot.round, status: "forfeit", ...totals(bets) };
    });
  }
  if (event.type !== "voided" || !event.wager) return [];
  const { seat, session, player, bets } = event.wager;
  const returned = mapBets(bets, (stake) => ({ stake, returned: stake, commission: 0 }));
  const { spot, reason, debit } = event;
  return [{ seat, session, player, round: spot.round, status: "void", reason, ...totals(returned), debit }];
}

function paymentRow(payment: Payment): Particular<MovementRow> {
  const { seat, session, player, type, round, amount, debit } = payment;
  return {
    seat,
    session,
    player,
    type,
    reference: transactionId(payment),
    round,
    amount: type === "debit" ? -amount : amount,
    debit,
  };
}

/** An amount is the change to the balance that the player bets from. */
function movementsIn(event: Event, { wallet }: Terms): Particular<MovementRow>[] {
  if (event.type === "placed") return [paymentRow(event.debit)];
  if (event.type === "confirmed") return event.payments.map(paymentRow);
  if (!("session" in event) || wallet !== "transfer") return [];
  const { seat, session, player } = event;
  const row = (type: MovementRow["type"], amount: number, reference = session): Particular<MovementRow>[] => [
    { seat, session, player, type, reference, amount },
  ];
  if (event.type === "left") return row("final-balance", -event.balance);
  if (event.type === "adjusted") return row("adjustment", event.amount);
  if (event.type !== "transferred") return [];
  return row(event.transfer, event.transfer === "cash-out" ? -event.amount : event.amount, event.reference);
}

export function rowKey(table: string, { sk, data }: Logged, number: number): string {
  return `${toIso(data.at)}#${table}#${sk}#${String(number).padStart(3, "0")}`;
}

export function positionIn(key: string): string {
  return key.split("#").slice(2, 5).join("#");
}

/** The part of a key that all the rows of one entry share. */
export function entryIn(key: string): string {
  return key.slice(0, key.lastIndexOf("#"));
}

export function rowsOf<Kind extends keyof Rows>(
  kind: Kind,
  ref: TableRef,
  terms: Terms,
  logged: Logged,
): Keyed<Rows[Kind]>[] {
  const { at, events, state } = logged.data;
  const common = { time: toIso(at), table: ref.id, game: terms.game.id, currency: terms.currency.code };
  return events
    .flatMap<Sitter & { round?: number }>((event) => (kind === "rounds" ? roundsIn(event) : movementsIn(event, terms)))
    .map(({ seat: _, ...row }, number) => {
      const { session, round } = row;
      const roundId = round === undefined ? undefined : roundIdOf(ref, state, { session, round });
      return { key: rowKey(ref.id, logged, number), row: { ...common, ...row, roundId } as Rows[Kind] };
    });
}
