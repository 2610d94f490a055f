import type { Coup, Roads, Side, Winner } from "../../../shared/rules/index.ts";
import { type Cell, type DerivedRoad, MARKS, type Mark, roadsOfWinners } from "../../../shared/rules/roads.ts";
import { h } from "./dom.ts";
import { betName, initialOf, winnerName } from "./names.ts";
import { t } from "./words.ts";

const DERIVED_ROADS: DerivedRoad[] = ["bigEye", "small", "cockroach"];

/** How many of a road's latest cells a screen reader hears. */
const SPOKEN_CELLS = 8;

interface Entry extends Cell {
  /** A winner or a colour, as the cell's class. */
  kind: string;
  spoken: string;
  text?: string;
  marks?: Mark[];
}

const markName = (mark: Mark): string => (mark === "natural" ? t("road.natural") : betName(mark));
const dot = (mark: Mark): HTMLElement => h("i", { class: `dot ${mark}` });

function road(name: Exclude<keyof Roads, "ask">, entries: Entry[]): HTMLElement {
  const cells = entries.map(({ column, row, kind, text, marks = [] }) => {
    const cell = h("i", { class: `mark ${kind}` }, text, ...marks.map(dot));
    cell.style.gridArea = `${row + 1} / ${column + 1}`;
    return cell;
  });
  const latest = entries
    .slice(-SPOKEN_CELLS)
    .map(({ spoken, marks = [] }) => [spoken, ...marks.map((mark) => `(${markName(mark)})`)].join(" "));
  const words = { road: t(`road.${name}`), marks: latest.join(", ") };
  const label = t(latest.length > 0 ? "road.ends" : "road.empty", words);
  return h(
    "figure",
    { class: `road ${name}` },
    h("figcaption", { "aria-hidden": "true" }, words.road),
    // A long road scrolls, so a keyboard must be able to reach it.
    h("div", { class: "paper", role: "img", "aria-label": label, tabindex: 0 }, h("div", { class: "grid" }, ...cells)),
  );
}

function askRoad(side: Side, next: Roads["ask"][Side]): HTMLElement {
  const hand = winnerName(side);
  const marks = DERIVED_ROADS.map((name) => `${t(`road.${name}`)} ${t(`road.${next[name] ?? "none"}`)}`).join(", ");
  return h(
    "span",
    { class: "ask", role: "img", "aria-label": t("road.askLabel", { hand, marks }) },
    t("road.ask", { hand }),
    ...DERIVED_ROADS.map((name) => h("span", { class: name }, h("i", { class: `mark ${next[name] ?? ""}` }))),
  );
}

/** The counts of the shoe. Those of the marks are also their key. */
function counts(beads: Roads["beadPlate"], marked: boolean): HTMLElement[] {
  const wins = (["player", "tie", "banker"] as const).map((side) => {
    const count = beads.filter(({ winner }) => winner === side).length;
    return h("span", { class: `tag ${side}` }, `${winnerName(side)} ${count}`);
  });
  const marks = MARKS.map((mark) => {
    const count = beads.filter(({ marks }) => marks?.includes(mark)).length;
    return h("span", { class: "count" }, dot(mark), `${markName(mark)} ${count}`);
  });
  return [...wins, h("span", { class: "count" }, `${t("road.coups")} ${beads.length}`), ...(marked ? marks : [])];
}

/** The five scoreboards of a shoe, its counts and the ask roads. `coups` are the hands of `winners`, in order. */
export function roadsView(winners: readonly Winner[], coups?: readonly Pick<Coup, Side>[]): HTMLElement {
  const roads = roadsOfWinners(winners, coups);
  const won = (cell: Cell & { winner: Winner }, text: string): Entry => ({
    ...cell,
    kind: cell.winner,
    spoken: winnerName(cell.winner),
    text,
  });
  const beads = roads.beadPlate.map((cell) => won(cell, initialOf(cell.winner)));
  const wins = roads.bigRoad.map((cell) => won(cell, cell.ties ? String(cell.ties) : ""));
  const derived = (name: DerivedRoad): Entry[] =>
    roads[name].map((cell) => ({ ...cell, kind: cell.color, spoken: t(`road.${cell.color}`) }));
  return h(
    "div",
    { class: "roads" },
    h(
      "p",
      { class: "tally" },
      ...counts(roads.beadPlate, coups !== undefined),
      h("span", { class: "asks" }, askRoad("player", roads.ask.player), askRoad("banker", roads.ask.banker)),
    ),
    road("beadPlate", beads),
    road("bigRoad", wins),
    ...DERIVED_ROADS.map((name) => road(name, derived(name))),
  );
}
