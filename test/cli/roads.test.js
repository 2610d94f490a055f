import { describe, expect, it } from "vitest";
import { cli } from "../support/server.js";

describe("fairshoe roads", () => {
  it("draws every board", async () => {
    const { code, stdout } = await cli(["roads", "Banker", "banker", "闲和", "ppb"]);
    const boards = stdout.split("\n\n").map((board) => board.split("\n").slice(0, 4));
    expect(code).toBe(0);
    expect(boards).toEqual([
      ["Bead plate", "B B", "B .", "P ."],
      ["Big road (a digit counts ties)", "B P1B", "B P .", ". P ."],
      ["Big eye (r red, b blue)", "r b", ". b", ". ."],
      ["Small", ".", ".", "."],
      ["Cockroach", ".", ".", "."],
      [
        "If Banker wins next: big eye red, small red, cockroach -",
        "If Player wins next: big eye blue, small blue, cockroach -",
        "",
      ],
    ]);
  });

  it("reads standard input, and prints JSON", async () => {
    const { stdout } = await cli(["roads", "--json"], { input: "\uFEFFB\r\nP, p\r\nP\r\n" });
    const { bigRoad, bigEye, small } = JSON.parse(stdout);
    expect([bigRoad.at(-1), bigEye.map(({ color }) => color), small]).toEqual([
      { column: 1, row: 2, winner: "player", ties: 0 },
      ["blue", "red"],
      [],
    ]);
  });

  const coupsIn = async (input) =>
    JSON.parse((await cli(["roads", "--json"], { input })).stdout)
      .beadPlate.map(({ winner }) => winner[0])
      .join("");

  it("reads a sheet with a column for each winner, and does not count its header", async () => {
    expect(await coupsIn("Player,Banker,Tie\r\nP,,\r\n,B,\r\n,B,\r\n,,T\r\n")).toBe("pbbt");
  });

  it.each(["roads", "deal"])("%s says to save UTF-16 and Windows-1252 as UTF-8", async (command) => {
    for (const input of [Buffer.from("\uFEFFB P", "utf16le"), Buffer.from("B\xa0P", "latin1")])
      expect(await cli([command], { input })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("Save it as UTF-8."),
      });
  });

  it("exits 2 on a letter that is no result", async () => {
    expect(await cli(["roads", "BP", "X"])).toEqual({
      code: 2,
      stdout: "",
      stderr: 'Result 3 is "X": expected B, P or T, or banker, player or tie, or 庄, 闲 or 和.\n',
    });
  });
});
