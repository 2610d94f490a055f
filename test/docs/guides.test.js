// Runs the examples of the README and the partner's guide as a reader would type them.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Problem } from "../../shared/contract/answers.ts";
import { FollowingCall, WalletAnswer } from "../../shared/contract/wallet.ts";
import { CLI, cli, startServer, temporaryFolder } from "../support/server.js";

const root = new URL("../../", import.meta.url);
const read = (page) => readFileSync(new URL(page, root), "utf8");

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
});
afterAll(() => server.stop());

const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) =>
    code.replaceAll("http://127.0.0.1:8787", server.url).replaceAll("npm run -s cli --", `node "${CLI}"`),
  );
const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout;

test("the README's commands prove a round, which fails against any other bet", async () => {
  const [start, sealed, commands, ...untested] = blocksOf("README.md", "sh");
  expect([start, untested]).toEqual(["npm start\n", []]);
  const cwd = temporaryFolder();
  expect(await run("sh", ["-ec", sealed], { cwd })).toMatch(/sealed table.*Round 1 is proved./s);
  expect(await run("sh", ["-ec", commands], { cwd })).toContain("Round 1 is proved.");

  const bet = JSON.parse(readFileSync(join(cwd, "bet.json")));
  const verify = (flags, input) =>
    cli(["verify", "round.json", "--json", "--keys", server.url, ...flags], { cwd, input });
  const other = await verify(
    ["--offer", "session.json", "--bet", "-"],
    JSON.stringify({ ...bet, clientSeed: "other" }),
  );
  expect([other.code, JSON.parse(other.stdout).failure.field]).toEqual([1, "entropy"]);
  expect(await verify(["--bet", "bet.json"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--offer") });
  expect((await verify(["--offer", "bet.json", "--bet", "bet.json"])).stderr).toContain("bet.json has no offer");
});

test("the README's script proves a round", async () => {
  const [script] = blocksOf("README.md", "js");
  expect(await run(process.execPath, ["--input-type=module", "--eval", script], { cwd: root })).toMatch(
    /is proved.\n$/,
  );
});

test("the partner's guide goes from nothing to a paid round in USDT, and says what happened to its debit", async () => {
  const output = await run("sh", ["-ec", blocksOf("docs/partners.md", "sh").join("")], { cwd: temporaryFolder() });
  expect(output).toContain("Round 1 is proved.");
  const [round, closed, records, buyIn, cashOut, stop] = output.match(/^\{.*/gm).map((line) => JSON.parse(line));
  const player = "p-7f3a";
  expect(round).toMatchObject({ status: "dealt", playerId: player, staked: 2_500_000, currency: { code: "USDT" } });
  const [debit, credit] = await server.wallet.ledger(player);
  expect(round.payments).toMatchObject(
    [debit, credit].map(({ transactionId }) => ({ transactionId, status: "confirmed" })),
  );
  expect(credit.balance).toBe(10_000_000 - round.staked + round.returned);
  expect(closed).toMatchObject({ status: "closed", limits: { min: 100_000, max: 500_000_000 } });
  expect(records.rounds).toMatchObject([{ roundId: round.roundId }]);
  expect([buyIn, cashOut]).toMatchObject([{ balance: 10_000 }, { amount: 10_000, balance: 0 }]);
  expect(stop).toMatchObject({ stopped: true, target: player });
});

test("the examples of JSON fit the contract", () => {
  const examples = ["docs/partners.md", "docs/api.md"]
    .flatMap((page) => blocksOf(page, "json"))
    .map((text) => JSON.parse(text));
  const schemas = [FollowingCall, WalletAnswer, WalletAnswer, Problem];
  expect(examples.map((example, at) => schemas[at].parse(example))).toEqual(examples);
});
