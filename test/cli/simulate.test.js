import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, temporaryFolder } from "../support/server.js";

describe("fairshoe simulate", () => {
  it("gives the same report from a seed on any number of cores, with progress beside it", async () => {
    const run = (cores) => cli(["simulate", "--json", "--coups", 60_000, "--seed", "test", "--cores", cores]);
    const [one, two] = await Promise.all([run(1), run(2)]);
    expect(two.stdout).toBe(one.stdout);
    expect(one).toMatchObject({ code: 0, stderr: expect.stringContaining("50% dealt\n100% dealt\n") });
    expect(JSON.parse(one.stdout)).toMatchObject({ game: "punto-banco", seed: "test", coups: 60_000, ok: true });
  });

  it("writes the very coups that it reports on, the same on any number of cores, and over no file", async () => {
    const folder = temporaryFolder();
    const run = (cores) =>
      cli([
        "simulate",
        "--json",
        "--coups",
        51_000,
        "--seed",
        "test",
        "--cores",
        cores,
        "--out",
        join(folder, `${cores}`),
      ]);
    const [{ stdout }] = await Promise.all([run(1), run(2)]);
    const [one, two] = ["1", "2"].map((name) => readFileSync(join(folder, name), "utf8"));
    expect(one === two).toBe(true);
    const [header, ...lines] = one.trimEnd().split("\n");
    expect([header.split(",").length, lines.length]).toEqual([lines[0].split(",").length, 51_000]);
    const ties = lines.filter((line) => line.endsWith(",tie")).length;
    expect(JSON.parse(stdout).bets.tie.measured).toBeCloseTo((9 * ties) / 51_000, 9);
    expect(await run(1)).toMatchObject({ code: 2, stderr: expect.stringContaining("already exists") });
  });

  it("picks a seed that repeats the run, and reports the counter on request", async () => {
    const args = ["simulate", "--game", "makccarat", "--coups", 1000, "--counter"];
    const { stdout } = await cli(args);
    const [, seed] = /^Makccarat: 1000 coups from seed ([0-9a-f]{16})$/m.exec(stdout);
    expect(stdout).toMatch(/^all bets +\d+\.\d{4}% ± \d+\.\d{4}%$/m);
    expect((await cli([...args, "--seed", seed])).stdout).toBe(stdout);
  });

  it.each([
    [["--coups", "1e6"], '--coups must be a whole number from 1000 to 1000000000000, not "1e6".'],
    [["--cores", 0], '--cores must be a whole number from 1 to 1024, not "0".'],
  ])("exits 2 on %j", async (args, cause) => {
    expect(await cli(["simulate", ...args])).toEqual({ code: 2, stdout: "", stderr: `${cause}\n` });
  });
});
