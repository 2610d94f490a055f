// The partner's guide needs the npm registry, so it is followed in test/package.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Problem } from "../../shared/contract/answers.ts";
import { DailyRow, Transfer } from "../../shared/contract/partner-answers.ts";
import { StopRequest } from "../../shared/contract/requests.ts";
import { FollowingCall, WalletAnswer } from "../../shared/contract/wallet.ts";
import { CLI, cli, startServer, temporaryFolder } from "../support/server.js";
import { blocksIn, openTerminal, ROOT, read } from "./reader.js";

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
});
afterAll(() => server.stop());

/** In a folder that has a checkout's build, so that the reader's files stay out of the real one. */
function terminalInCheckout(moreSwaps) {
  const cwd = temporaryFolder();
  symlinkSync(join(ROOT, "dist"), join(cwd, "dist"));
  writeFileSync(join(cwd, "package.json"), read("package.json"));
  const swaps = { ...moreSwaps, "http://127.0.0.1:8787": server.url, "npm run -s cli --": `node "${CLI}"` };
  const terminal = openTerminal({ cwd, swaps });
  onTestFinished(terminal.close);
  return { ...terminal, cwd };
}

test("the README plays a round, and has a working example for each reader", async () => {
  const [start, play, tests, partner, player, ops, ...untested] = blocksIn(read("README.md"));
  expect([start.code, tests.code, untested]).toEqual([expect.stringMatching(/^npm start /), "npm test\n", []]);
  const at = `--url ${server.url}`;
  const { follow, type } = terminalInCheckout({ " stop ": ` stop ${at} `, " audit": ` audit ${at}` });
  expect(await follow([play])).toMatch(/sealed table.*Round 1 is proved./s);
  await follow([partner]);
  expect(await type(`node round.mjs ${server.apiKeys.sandbox}`)).toMatch(/The round is proved.\n$/);
  expect(await follow([player])).toMatch(/Shoe 1 is saved in shoe.json.*Round 1 is proved.*seed/s);
  expect(await follow([ops])).toMatch(/Stopped player.*, 0 faults/s);
});

test("the ops guide's rehearsal leaves a payment owed, and then paid", async () => {
  const blocks = blocksIn(read("docs/operations.md").split("\n## Deploy\n")[0]);
  await terminalInCheckout().follow(blocks);
  const ledger = await server.wallet.ledger("p-7f3a");
  expect(ledger.filter(({ partner }) => partner === "drill")).toMatchObject([{ type: "debit" }, { type: "credit" }]);
});

test("the API's page proves a round with curl, which fails against any other bet", async () => {
  const { follow, cwd } = terminalInCheckout();
  await follow(blocksIn(read("docs/api.md")).filter(({ language }) => language !== "json"));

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

test.each([
  ["wallets", [FollowingCall, WalletAnswer, WalletAnswer, Transfer]],
  ["sessions", [StopRequest, StopRequest]],
  ["records", [DailyRow]],
  ["api", [Problem]],
])("the JSON of %s.md fits the contract", (page, schemas) => {
  const examples = blocksIn(read(`docs/${page}.md`))
    .filter(({ language }) => language === "json")
    .map(({ code }) => JSON.parse(code));
  expect(schemas.map((schema, at) => schema.parse(examples[at]))).toEqual(examples);
});
