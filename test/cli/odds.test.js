import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, temporaryFolder } from "../support/server.js";

const odds = async (...args) => JSON.parse((await cli(["odds", "--json", ...args])).stdout);
const refusal = (cause) => ({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });

function withGameFile(contents, ...args) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "games.json"), contents);
  return cli(["odds", "--games", "games.json", ...args], { cwd });
}

describe("fairshoe odds", () => {
  it("prints each bet of a game", async () => {
    const { code, stdout } = await cli(["odds", "--game", "mini-baccarat"]);
    expect([code, stdout.split("\n")[0]]).toEqual([0, "Mini baccarat, 416 cards"]);
    expect(stdout).toMatch(/^banker +45\.8597% +9\.5156% +1\.0579% +0\.9274$/m);
  });

  it("takes another number of decks", async () => {
    const { sequences, bets } = await odds("--decks", 6);
    expect([sequences.tie, bets.tie.houseEdge]).toEqual([83_552_962_932_288, expect.closeTo(0.144382, 6)]);
  });

  it("takes the cards left, less those dealt since", async () => {
    // Once the two aces are out, only kings of clubs are left, and they always tie.
    const { remaining, bets } = await odds("--remaining", "2000000000008".padEnd(52, "0"), "--without", "Ac, A♣");
    expect(remaining).toBe("0000000000008".padEnd(52, "0"));
    expect(bets.tie).toEqual({ probability: 1, pushProbability: 0, houseEdge: -8, standardDeviation: 0 });
  });

  it.each([
    [["--decks", 9], '--decks must be a whole number from 1 to 8, not "9".'],
    [["--remaining", "888"], '--remaining must be 52 digits from 0 to 8, not "888".'],
    [["--remaining", "5".padEnd(52, "0")], "A coup can need 6 cards, and fewer remain."],
    [["--without", "AS K"], "Card 2 is K: give its suit too"],
    [["--decks", 1, "--without", "AS as"], "Card 2 is AS, and the shoe has no more of those."],
    [["--games", "absent.json"], "Cannot read absent.json: ENOENT"],
    [["--games", ""], "Cannot read : ENOENT"],
  ])("exits 2 on %j", async (args, cause) => {
    expect(await cli(["odds", ...args])).toEqual(refusal(cause));
  });
});

describe("a game file", () => {
  it("is read as Windows saves it", async () => {
    const file = '\uFEFF{"games": [\r\n  {"id": "salon", "name": "Salon privé", "tiePays": 9}\r\n]}\r\n';
    const { stdout } = await withGameFile(file, "--game", "salon");
    expect(stdout).toMatch(/^Salon privé, 416 cards.*^tie [^\n]* 4\.8440%/ms);
  });

  it.each([
    ['{"games":[{"id":"g"},]}', "games.json is not valid JSON: "],
    [
      Buffer.from('\uFEFF{"games":[]}', "utf16le"),
      "Cannot read games.json: It is not UTF-8 text, but another encoding or a picture. Save it as UTF-8.",
    ],
    ['{"games":[{"id":"g","decks":"8"}]}', "games.json: games.0.decks: Invalid input: expected number"],
    [
      '{"games":[{"id":"g","extends":"makccarat","tiePays":9}]}',
      "games.json: game g: the tie bet favours the player, with a house edge of -4.6108%.",
    ],
  ])("that is unusable exits 2 with the place and cause: case %#", async (contents, cause) => {
    expect(await withGameFile(contents)).toEqual(refusal(cause));
  });
});
