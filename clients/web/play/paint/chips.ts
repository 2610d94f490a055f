import type { Currency } from "../../../../shared/rules/index.ts";
import { h } from "../../parts/dom.ts";
import { compactAmount, money } from "../../parts/money.ts";

const TALLEST_PILE = 4;
/** A longer amount goes on a plaque, where it can still be read. */
const MOST_LETTERS = 5;

function chip(rank: number, text: string, isPlaque: boolean): HTMLElement {
  const view = h("span", { class: isPlaque ? "chip plaque" : "chip", "data-rank": rank }, text);
  view.style.setProperty("--letters", String(text.length));
  return view;
}

/** A stake as the fewest chips, with its total on the top one. */
export function pile(stake: number, chips: number[], currency: Currency): HTMLElement {
  const ranks: number[] = [];
  for (let left = stake; left > 0 && ranks.length < TALLEST_PILE; ) {
    const rank = Math.max(
      0,
      chips.findLastIndex((value) => value <= left),
    );
    ranks.unshift(rank);
    left -= chips[rank] ?? left;
  }
  const total = compactAmount(stake, currency);
  const stack = ranks.map((rank, height) => {
    const view = chip(rank, height === ranks.length - 1 ? total : "", total.length > MOST_LETTERS);
    view.style.setProperty("--height", String(height));
    return view;
  });
  return h("span", { class: "pile", "aria-hidden": "true" }, ...stack);
}

export function rack(
  chips: number[],
  currency: Currency,
  chosen: number,
  choose: (value: number) => void,
): HTMLElement[] {
  const plaques = chips.some((value) => compactAmount(value, currency).length > MOST_LETTERS);
  return chips.map((value, rank) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "chip",
        id: `chip-${rank + 1}`,
        checked: value === chosen,
        "aria-label": money(value, currency),
        "aria-keyshortcuts": rank + 1,
        change: () => choose(value),
      }),
      chip(rank, compactAmount(value, currency), plaques),
    ),
  );
}
