// A run of coups, as roads and as a list.

import type { Card, Coup, Side } from "../../../shared/rules/index.ts";
import { smallCards } from "../parts/cards.ts";
import { smallHands, winnerTag } from "../parts/coup.ts";
import { type Child, dataTable, h } from "../parts/dom.ts";
import { winnerName } from "../parts/names.ts";
import { roadsView } from "../parts/roads.ts";
import { t } from "../parts/words.ts";

export type ShownCoup = Pick<Coup, Side | "winner"> & { burned: readonly Card[] };

export function burnOf({ burned }: ShownCoup): Child {
  return burned.length > 0 && h("p", {}, t("report.burned"), " ", smallCards(burned));
}

/** `headings` and `cellsOf` give each row's number, and then two columns of the caller's own. */
export function shoeView<Shown extends ShownCoup>(
  coups: Shown[],
  [number, ...headings]: [string, string, string],
  cellsOf: (coup: Shown, at: number) => [Child, Child, Child],
): Child[] {
  const rows = coups.map((coup, at) => {
    const [first, ...rest] = cellsOf(coup, at);
    return [first, winnerTag(coup.winner), ...smallHands(coup), ...rest];
  });
  const list = dataTable([number, t("column.winner"), winnerName("player"), winnerName("banker"), ...headings], rows);
  list.classList.add("coups");
  return [
    roadsView(
      coups.map(({ winner }) => winner),
      coups,
    ),
    coups[0] && burnOf(coups[0]),
    list,
  ];
}
