import type { GameInfo, TableView } from "../../shared/contract/answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { betOf, rulesText } from "../../shared/rules/bets.ts";
import { openBets } from "../../shared/rules/games.ts";
import { mapBets } from "../../shared/rules/settle.ts";
import { playerCardsSeat } from "../../shared/table/customs.ts";
import { bettingTimes } from "../../shared/table/payloads.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { seatOf, spotOf, type TableState, type Terms } from "../../shared/table/state.ts";
import type { Ports } from "../ports.ts";
import { statusOf, type Table } from "./commit.ts";
import { offerAfter } from "./records.ts";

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
