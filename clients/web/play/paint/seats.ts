// A shared table's seats and their customs.
import { betEntries, type Stakes, totalStake } from "../../../../shared/rules/index.ts";
import type { TableView } from "../../../sdk/index.ts";
import { byId, fill, h } from "../../parts/dom.ts";
import { compactAmount, money } from "../../parts/money.ts";
import { initialOf, winnerName } from "../../parts/names.ts";
import { t } from "../../parts/words.ts";

/** How many letters fit across the seats of a phone, and of any wider table. */
const LETTERS_ACROSS = { narrow: 44, wide: 90 };
/** A tag's edges take as much room as this many letters. */
const EDGE_LETTERS = 1.5;

const pictured = (label: string): Record<string, string> => ({ role: "img", title: label, "aria-label": label });

function seatBets({ player, tie, banker, ...others }: Stakes, { currency }: TableView): HTMLElement[] {
  const stakes = { player, tie, banker, side: totalStake(others) };
  return (["player", "tie", "banker", "side"] as const).flatMap((bet) => {
    const stake = stakes[bet];
    if (!stake) return [];
    const words = { stake: money(stake, currency), bet: bet === "side" ? t("seat.sideBets") : winnerName(bet) };
    const text = `${bet === "side" ? "+" : initialOf(bet)} ${compactAmount(stake, currency)}`;
    return h("span", { class: `tag ${bet}`, ...pictured(t("seat.bet", words)) }, h("span", {}, text));
  });
}

function seatView(table: TableView, number: number): HTMLElement {
  const seat = table.seats?.find((taken) => taken.seat === number);
  const own = number === table.seat;
  const occupied = own ? "own" : "taken";
  const commission = seat?.commission ?? 0;
  const view = h(
    "li",
    {
      class: seat ? `seat taken ${occupied}` : "seat",
      "aria-label": t(`seat.${seat ? occupied : "empty"}`, { seat: number }),
    },
    h("span", { class: "seat-bets" }, ...seatBets(seat?.bets ?? {}, table)),
    h(
      "span",
      { class: "seat-number" },
      own ? t("seat.you") : String(number),
      number === table.bankerSeat && h("i", { class: "honour holds-shoe", ...pictured(t("seat.holdsShoe")) }),
      number === table.playerCardsSeat && h("i", { class: "honour turns-cards", ...pictured(t("seat.turnsCards")) }),
    ),
    commission > 0 &&
      h(
        "small",
        pictured(t("seat.commission", { amount: money(commission, table.currency) })),
        `−${compactAmount(commission, table.currency)}`,
      ),
  );
  view.style.setProperty("--offset", String((2 * number - 1) / table.game.seats - 1));
  return view;
}

function allBets({ seats = [] }: TableView): Stakes {
  const sums: Stakes = {};
  for (const [bet, stake] of seats.flatMap(({ bets = {} }) => betEntries(bets))) sums[bet] = (sums[bet] ?? 0) + stake;
  return sums;
}

/** Where the amounts do not fit, each seat shows only which bets it has, under a line with the table's sums. */
export function paintSeats(table: TableView): void {
  const seats = table.seats ? Array.from({ length: table.game.seats }, (_, at) => seatView(table, at + 1)) : [];
  const amounts = seats.flatMap((seat) => [...seat.querySelectorAll(".tag, small")]);
  const letters = Math.max(0, ...amounts.map(({ textContent }) => textContent.length)) + EDGE_LETTERS;
  byId("room").classList.toggle("crowded-narrow", letters * seats.length > LETTERS_ACROSS.narrow);
  byId("room").classList.toggle("crowded", letters * seats.length > LETTERS_ACROSS.wide);
  fill(byId("table-bets"), ...seatBets(allBets(table), table));
  fill(byId("seats"), ...seats);
}
