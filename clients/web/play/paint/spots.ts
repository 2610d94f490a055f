import type { BetName } from "../../../../shared/rules/index.ts";
import type { TableView } from "../../../sdk/index.ts";
import { byId, fill, h } from "../../parts/dom.ts";
import { betName, payRules } from "../../parts/names.ts";
import { type BettingSpot, MAIN_BETS, printedOdds } from "../screen/spots.ts";
import { denominations } from "../state/chips.ts";
import type { Edit } from "../state/slip.ts";
import { pile } from "./chips.ts";

/** Built once, so that a spot keeps the keyboard's focus while its chips change. */
export function emptySpots(bets: BetName[], { game }: TableView, edit: (edit: Edit) => void): HTMLElement[] {
  const spot = (bet: BetName): HTMLElement =>
    h(
      "button",
      {
        type: "button",
        id: `spot-${bet}`,
        class: MAIN_BETS.includes(bet) ? `spot ${bet}` : "spot",
        title: payRules(bet, game).join("\n"),
        "aria-keyshortcuts": MAIN_BETS.includes(bet) && bet.charAt(0).toUpperCase(),
        click: () => edit({ add: bet }),
        keydown: (event) => ["Backspace", "Delete"].includes((event as KeyboardEvent).key) && edit({ remove: bet }),
      },
      h("b", {}, betName(bet)),
      h("small", {}, printedOdds(bet, game)),
      h("span", { class: "result" }),
      h("span", { class: "spoken" }),
    );
  return [
    h("div", { class: "side-bets" }, ...bets.filter((bet) => !MAIN_BETS.includes(bet)).map(spot)),
    h("div", { class: "main-bets" }, ...MAIN_BETS.filter((bet) => bets.includes(bet)).map(spot)),
  ];
}

export function paintSpot(
  { bet, spoken, stake, result, looks, enabled }: BettingSpot,
  { limits, currency }: TableView,
): void {
  const spot = byId(`spot-${bet}`);
  fill(spot.querySelector(".spoken") as Element, spoken);
  spot.ariaDisabled = String(!enabled);
  for (const [look, on] of Object.entries({ ...looks, settled: result !== "" })) spot.classList.toggle(look, on);
  fill(spot.querySelector(".result") as Element, result);
  if (spot.dataset.stake === String(stake)) return;
  spot.dataset.stake = String(stake);
  spot.querySelector(".pile")?.remove();
  if (stake) spot.append(pile(stake, denominations(limits), currency));
}
