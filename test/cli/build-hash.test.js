import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { cli, startServer, temporaryFolder } from "../support/server.js";
import { QUICK_GAMES } from "../support/sitting.js";

test("/health shows the hash that the command gives for the same games, and no others", async () => {
  const server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  onTestFinished(server.stop);
  const games = join(temporaryFolder(), "games.json");
  writeFileSync(games, JSON.stringify(QUICK_GAMES, null, 2));
  const hashOf = async (...flags) => JSON.parse((await cli(["build-hash", "--json", ...flags])).stdout).build;
  const build = await hashOf("--games", games);
  expect((await server.call("GET", "/health")).body).toEqual({ status: "ok", version: manifest.version, build });
  expect(await hashOf()).not.toBe(build);
});
