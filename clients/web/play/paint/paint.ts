// Puts a screen in the DOM. A part is drawn again only when what it shows has changed, which keeps the keyboard's
// focus and a road's scrolling, and spares a screen reader from hearing it twice.
import { RESULT_LETTERS, type Winner } from "../../../../shared/rules/index.ts";
import { smallCards } from "../../parts/cards.ts";
import { handView, SIDES } from "../../parts/coup.ts";
import { byId, type Child, fill, h, setText, svg } from "../../parts/dom.ts";
import { currencyName, range } from "../../parts/money.ts";
import { gameName } from "../../parts/names.ts";
import { roadsView } from "../../parts/roads.ts";
import { locale, t } from "../../parts/words.ts";
import type { Screen } from "../screen/screen.ts";
import { LATEST_ROUNDS } from "../seat.ts";
import { denominations } from "../state/chips.ts";
import type { State } from "../state/state.ts";
import type { Event } from "../state/update.ts";
import { actionView, type Perform } from "./actions.ts";
import { rack } from "./chips.ts";
import { paintHands } from "./hands.ts";
import { verifiedMark } from "./mark.ts";
import { roundSummary } from "./rounds.ts";
import { paintSeats } from "./seats.ts";
import { emptySpots, paintSpot } from "./spots.ts";

export interface Controls {
  dispatch(event: Event): void;
  perform: Perform;
}

const HOUSE = "M3 11l9-8 9 8M6 9v11h12V9";

const painted = new Map<string, string>();

export function whenChanged(part: string, shown: unknown, draw: () => void): void {
  const key = JSON.stringify([locale(), shown]);
  if (painted.get(part) === key) return;
  painted.set(part, key);
  draw();
}

const WINNERS = Object.keys(RESULT_LETTERS) as Winner[];
const winnersIn = (results: string): Winner[] =>
  [...results].flatMap((letter) => WINNERS.filter((winner) => RESULT_LETTERS[winner] === letter));

function region(id: string, shown: unknown, children: () => Child[]): void {
  whenChanged(id, shown, () => fill(byId(id), ...children()));
}

/** What stays the same for a whole sitting. */
function paintFixtures(
  { facts: { view }, page, access, chip }: State,
  { spots }: Screen,
  { dispatch }: Controls,
): void {
  const brand = page.brand?.name ?? "Fairshoe";
  const main = view.limits.player ?? view.limits.banker;
  const limits = main ? `${range(main, view.currency)} ${currencyName(view.currency)}` : "";
  document.title = `${gameName(view.game)} · ${brand}`;
  setText("brand", brand);
  setText("game-name", gameName(view.game));
  setText(
    "limits",
    access === "read" ? t("history.yours") : view.dealing === "open" ? `${t("table.open")} · ${limits}` : limits,
  );
  byId("room").dataset.kind = access === "read" ? "read-only" : view.kind;
  byId("room").classList.toggle("branded", page.brand?.name !== undefined);
  if (page.brand?.color) byId("room").style.setProperty("--brand", page.brand.color);
  const house = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: HOUSE }));
  const lobby = access === "demo" ? { href: `play${location.search}` } : { href: page.lobbyUrl, target: "_top" };
  fill(byId("home"), lobby.href && h("a", { class: "home", ...lobby, "aria-label": t("action.lobby") }, house));
  fill(byId("cashier"), page.cashierUrl && actionView({ kind: "cashier", url: page.cashierUrl }));
  const bets = spots.map(({ bet }) => bet);
  fill(byId("spots"), ...emptySpots(bets, view, (edit) => dispatch({ type: "edit", edit })));
  fill(
    byId("rack"),
    ...rack(denominations(view.limits), view.currency, chip, (value) => dispatch({ type: "chip", value })),
  );
}

function paintCloth({ cloth, countdown, shoeLeft }: Screen, { dispatch }: Controls): void {
  const { number, player, banker, call, burned, payout, winner, checked } = cloth;
  region("hands", number, () => SIDES.map((side) => handView(side)));
  whenChanged("cards", [number, player, banker, winner], () =>
    paintHands(cloth, (card) => dispatch({ type: "turn", card })),
  );
  region("call", [call, burned, payout], () => [
    call,
    burned.length > 0 && smallCards(burned),
    payout && " ",
    payout && h("span", { class: payout.isGain ? "payout gain" : "payout" }, payout.text),
  ]);
  region("last-check", checked?.round, () => [checked && verifiedMark(checked)]);
  byId("shoe").style.setProperty("--left", String(shoeLeft));

  const clock = byId("countdown");
  clock.hidden = !countdown;
  if (!countdown) return;
  setText("countdown", String(countdown.seconds));
  clock.ariaLabel = countdown.label;
  clock.classList.toggle("urgent", countdown.urgent);
  clock.style.setProperty("--left", String(countdown.share));
}

function paintBoard({ facts: { view, rounds, coups } }: Screen): void {
  const latest = rounds.slice(0, LATEST_ROUNDS);
  whenChanged("seats", [view.seats, view.seat, view.bankerSeat, view.playerCardsSeat], () => paintSeats(view));
  region("roads", [view.results, coups?.length], () => [roadsView(winnersIn(view.results), coups)]);
  region(
    "latest",
    latest.map(({ round }) => round),
    () =>
      latest.map((round) =>
        h("li", {}, h("span", { class: "muted" }, String(round.round)), ...roundSummary(round, view.currency)),
      ),
  );
}

export function paint(state: State, screen: Screen, controls: Controls): void {
  const { texts, enabled, spots, notices, facts } = screen;
  whenChanged("fixtures", 0, () => paintFixtures(state, screen, controls));
  for (const [id, text] of Object.entries(texts)) setText(id, text);
  // A button that is truly disabled would drop the keyboard's focus.
  for (const [id, on] of Object.entries(enabled)) byId(id).ariaDisabled = String(!on);
  byId("squeeze").ariaPressed = String(state.squeeze);
  for (const spot of spots) whenChanged(`spot-${spot.bet}`, spot, () => paintSpot(spot, facts.view));
  region(
    "notice",
    notices.map(({ text, actions }) => [text, actions.length]),
    () =>
      notices.map(({ text, actions, isAlarm }) =>
        h(
          "div",
          { class: `notice ${isAlarm ? "alarm" : ""} ${actions.at(-1)?.kind === "dismiss" ? "dismissible" : ""}` },
          h("p", {}, text),
          ...actions.map((action) => actionView(action, controls.perform)),
        ),
      ),
  );
  paintCloth(screen, controls);
  paintBoard(screen);
}
