import { pairsOf } from "./bets.ts";
import { type Coup, isNatural, type Side, type Winner } from "./drawing.ts";
import { parseResults } from "./parse-results.ts";

export const ROAD_ROWS = 6;
export const RESULT_LETTERS: Record<Winner, string> = { player: "P", banker: "B", tie: "T" };

export const MARKS = ["playerPair", "bankerPair", "natural"] as const;
export type Mark = (typeof MARKS)[number];

export type Color = "red" | "blue";
export interface Cell {
  column: number;
  row: number;
}
export type DerivedRoad = "bigEye" | "small" | "cockroach";

/** Cells count from 0 and are listed in order of play. */
export interface Roads extends Record<DerivedRoad, (Cell & { color: Color })[]> {
  beadPlate: (Cell & { winner: Winner; marks?: Mark[] })[];
  /** A tie is marked on the result before it, and ties that open a shoe on its first result. So are its pairs. */
  bigRoad: (Cell & { winner: Side; ties: number; marks?: Mark[] })[];
  /** The mark that each derived road would get if that side won next, or null for none yet. */
  ask: Record<Side, Record<DerivedRoad, Color | null>>;
}

/** `natural` is for a coup that a natural ended, in either hand. */
function marksOf(coup: Pick<Coup, Side>): Mark[] {
  const pairs = pairsOf(coup);
  const shown: Record<Mark, boolean> = {
    playerPair: pairs.player !== "none",
    bankerPair: pairs.banker !== "none",
    natural: [coup.player, coup.banker].some(({ cards, total }) => isNatural(cards.length, total)),
  };
  return MARKS.filter((mark) => shown[mark]);
}

/** A streak runs down its column, and to the right wherever the cell below is off the board or taken. */
function layOut<Entry>(entries: Entry[], kindOf: (entry: Entry) => string): (Cell & Entry)[] {
  const taken = new Set<number>();
  const free = (column: number, row: number): boolean => row < ROAD_ROWS && !taken.has(column * ROAD_ROWS + row);
  let [head, column, row] = [0, 0, 0];
  let streak: string | undefined;
  return entries.map((entry) => {
    if (kindOf(entry) !== streak) {
      while (!free(head, 0)) head++;
      [column, row, streak] = [head, 0, kindOf(entry)];
    } else if (free(column, row + 1)) row++;
    else column++;
    taken.add(column * ROAD_ROWS + row);
    return { column, row, ...entry };
  });
}

/** One mark for each result: red where the streak `back` streaks earlier took the same course, else blue. */
function derivedMarks(sides: Side[], back: number): Color[] {
  const streaks: number[] = [];
  return sides.flatMap((side, at): Color[] => {
    const continues = side === sides[at - 1];
    const length = streaks.at(-1);
    const earlier = streaks.at(-1 - back);
    if (continues) streaks.push((streaks.pop() as number) + 1);
    else streaks.push(1);
    if (earlier === undefined) return [];
    // The earlier streak ended at this length exactly when the two are equal.
    return [(earlier === length) === continues ? "blue" : "red"];
  });
}

function eachDerived<T>(make: (back: number) => T): Record<DerivedRoad, T> {
  return { bigEye: make(1), small: make(2), cockroach: make(3) };
}

/** All scoreboards of one shoe, from the `results` that its table returns. Its `coups`, in order, add the marks. */
export function roadsOf(results: string, coups?: readonly Pick<Coup, Side>[]): Roads {
  return roadsOfWinners(parseResults(results), coups);
}

/** The same, for a page that has no need to load the reader of typed results. */
export function roadsOfWinners(winners: readonly Winner[], coups?: readonly Pick<Coup, Side>[]): Roads {
  const beads = winners.map((winner, at) => ({
    winner,
    ...(coups?.[at] && { marks: marksOf(coups[at]) }),
  }));
  const decided = beads.flatMap(({ winner }, at) => (winner === "tie" ? [] : [{ winner, at }]));
  const wins = decided.map(({ winner, at }, nth) => {
    const withTies = beads.slice(nth === 0 ? 0 : at, decided[nth + 1]?.at);
    const shown = (mark: Mark): boolean =>
      withTies.some((bead) => bead.marks?.includes(mark) && (mark !== "natural" || bead.winner !== "tie"));
    return { winner, ties: withTies.length - 1, ...(coups && { marks: MARKS.filter(shown) }) };
  });
  const sides = wins.map(({ winner }) => winner);
  const ask = (next: Side): Roads["ask"][Side] =>
    eachDerived((back) => derivedMarks([...sides, next], back).at(-1) ?? null);
  return {
    beadPlate: beads.map((bead, at) => ({ column: Math.floor(at / ROAD_ROWS), row: at % ROAD_ROWS, ...bead })),
    bigRoad: layOut(wins, ({ winner }) => winner),
    ...eachDerived((back) =>
      layOut(
        derivedMarks(sides, back).map((color) => ({ color })),
        ({ color }) => color,
      ),
    ),
    ask: { player: ask("player"), banker: ask("banker") },
  };
}
