// Runs each example of docs/sdk.md against the real service, importing the built package by its name.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const cwd = new URL("../..", import.meta.url);
const page = readFileSync(new URL("docs/sdk.md", cwd), "utf8");
const examples = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code]) =>
  // A checkout has the modules under the whole package's names.
  code.replace(/fairshoe-client(\/\w+)?/g, (_, module = "/client") => `fairshoe${module}`),
);

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

async function run(code, given = {}) {
  const script = `Object.assign(globalThis, ${JSON.stringify(given)});
    ${code.replaceAll("http://127.0.0.1:8787", server.url)}`;
  const env = { ...process.env, FAIRSHOE_API_KEY: server.apiKeys["sandbox-transfer"] };
  return (await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script], { cwd, env })).stdout;
}

test("every example runs, and the first proves a round within ten lines", async () => {
  const [first, backend, frontend, shared, saved, ...untested] = examples;
  expect(untested).toEqual([]);
  expect(first.trim().split("\n").length).toBeLessThanOrEqual(10);
  expect(await run(first)).toMatch(/Returned \d+, balance \d+\nRound 1 is proved.\n$/);

  const launchUrl = (await run(backend)).trim();
  expect(await run(frontend, { launchUrl })).toMatch(/Balance: \d+.\nThe shoe of seed \w{64} is proved/);

  const { session } = await seatPlayer(server, { table: await sharedTable(server, { game: "leisurely" }) });
  expect(await run(shared, { sharedLaunchUrl: session.launchUrl })).toMatch(/1 seated\nRound 1 is dealt/);
  expect(await run(saved)).toMatch(/^Round 1 is proved\. Warning: The beacon/);
});
