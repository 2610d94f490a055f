import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RESULT_LETTERS, roadsOf } from "../../shared/rules/roads.ts";
import { coupOf } from "../support/coups.js";

const cells = (road) => road.map(({ column, row }) => `${column},${row}`).join(" ");
const colors = (road) => road.map(({ color }) => color);
const DERIVED = { bigEye: 1, small: 2, cockroach: 3 };

/** The rule as dealers teach it, on the big road's unbent columns. */
function taughtColors(results, back) {
  const lengths = (results.replaceAll("T", "").match(/B+|P+/g) ?? []).map((streak) => streak.length);
  return lengths.flatMap((length, column) =>
    Array.from({ length }, (_, row) => {
      if (column - back - (row === 0 ? 1 : 0) < 0) return [];
      if (row === 0) return lengths[column - 1] === lengths[column - 1 - back] ? "red" : "blue";
      const filled = (at) => at < lengths[column - back];
      return filled(row) === filled(row - 1) ? "red" : "blue";
    }).flat(),
  );
}

describe("the roads", () => {
  it("mark ties on the result before, and opening ties on the first", () => {
    expect(roadsOf("PBTTP").bigRoad).toEqual([
      { column: 0, row: 0, winner: "player", ties: 0 },
      { column: 1, row: 0, winner: "banker", ties: 2 },
      { column: 2, row: 0, winner: "player", ties: 0 },
    ]);
    expect(roadsOf("TTBTB").bigRoad.map(({ ties }) => ties)).toEqual([3, 0]);
  });

  it("fill the bead plate down each column", () => {
    const { beadPlate } = roadsOf("BPTBBBP");
    expect(cells(beadPlate)).toBe("0,0 0,1 0,2 0,3 0,4 0,5 1,0");
    expect(beadPlate[2].winner).toBe("tie");
  });

  it("turn a long streak right, at the bottom or above another tail", () => {
    expect(cells(roadsOf("BBBBBBBPPPPPPPB").bigRoad)).toBe(
      "0,0 0,1 0,2 0,3 0,4 0,5 1,5 1,0 1,1 1,2 1,3 1,4 2,4 2,5 2,0",
    );
  });

  it("start the big eye with the second column's second result", () => {
    expect(roadsOf("BPPP").bigEye).toEqual([
      { column: 0, row: 0, color: "blue" },
      { column: 1, row: 0, color: "red" },
    ]);
  });

  it("are empty for a new shoe", () => {
    const none = { bigEye: null, small: null, cockroach: null };
    const ask = { player: none, banker: none };
    expect(roadsOf("")).toEqual({ beadPlate: [], bigRoad: [], bigEye: [], small: [], cockroach: [], ask });
  });

  it("follow the taught rule, answer the ask, and never share a cell", () => {
    const streak = fc.tuple(fc.constantFrom(..."BPT"), fc.constantFrom(1, 1, 2, 3, 7, 14));
    const property = fc.property(fc.array(streak, { maxLength: 25, size: "max" }), (streaks) => {
      const results = streaks.map(([letter, length]) => letter.repeat(length)).join("");
      const roads = roadsOf(results);
      for (const [name, back] of Object.entries(DERIVED)) {
        expect(colors(roads[name])).toEqual(taughtColors(results, back));
        expect(roads.ask.banker[name]).toBe(taughtColors(`${results}B`, back).at(-1) ?? null);
        expect(roads.ask.player[name]).toBe(taughtColors(`${results}P`, back).at(-1) ?? null);
      }
      for (const road of [roads.bigRoad, roads.bigEye])
        expect(new Set(road.map((cell) => cells([cell]))).size).toBe(road.length);
    });
    fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  });

  it("read the letters that a table writes", () => {
    expect(RESULT_LETTERS).toEqual({ player: "P", banker: "B", tie: "T" });
  });

  it("mark only the coups that are given", () => {
    const { bigRoad } = roadsOf("BP", [coupOf("3H 9C 3S KD")]);
    expect(bigRoad.map(({ marks }) => marks)).toEqual([["playerPair", "natural"], []]);
  });

  it("read results as typed, and name a wrong one", () => {
    expect(roadsOf("b, p;\r\nT")).toEqual(roadsOf("BPT"));
    expect(() => roadsOf("BP X")).toThrow('Result 3 is "X": expected B, P or T');
    expect(() => roadsOf("tie bankr")).toThrow('Result 2 is "bankr"');
  });

  it.each(["Banker, PLAYER\ntie", "庄闲和", "莊、閒、和", "莊閑和", "Ｂ，Ｐ，Ｔ", "banker闲T", '"B","P","T"'])(
    "read %j",
    (text) => {
      expect(roadsOf(text)).toEqual(roadsOf("BPT"));
    },
  );

  it("mark pairs and naturals, and show a tie's pairs but not its natural on the result before", () => {
    const coups = ["3H 3C 3S 3D", "KH 7C 6S KD", "4H KC 4S KD", "KH 2C 7S 5D", "9H 9C KS KD", "KH 9C KS 9D"].map(
      (cards) => coupOf(cards),
    );
    const { beadPlate, bigRoad } = roadsOf("TBPTTB", coups);
    expect(beadPlate.map(({ marks }) => marks.join())).toEqual([
      "playerPair,bankerPair",
      "",
      "playerPair,bankerPair,natural",
      "",
      "natural",
      "playerPair,bankerPair,natural",
    ]);
    expect(roadsOf("BT", [coups[1], coups[4]]).bigRoad[0].marks).toEqual([]);
    expect(bigRoad[0]).toMatchObject({ ties: 1, marks: ["playerPair", "bankerPair"] });
    expect(bigRoad[1]).toMatchObject({ ties: 2, marks: ["playerPair", "bankerPair", "natural"] });
  });
});
