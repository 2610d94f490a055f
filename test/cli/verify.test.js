import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli, startServer, temporaryFolder } from "../support/server.js";

const cwd = temporaryFolder();
const read = (name) => readFileSync(join(cwd, name), "utf8");

let [server, round] = [];
afterAll(() => server.stop());
// The answers are saved byte for byte, as `curl > file` saves them.
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
  const { token, table } = (await server.call("POST", "/v1/demo-sessions", { body: { dealing: "open" } })).body;
  async function save(name, path, body) {
    const request = { headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
    const response = await fetch(server.url + path, { method: body ? "POST" : "GET", ...request });
    writeFileSync(join(cwd, name), Buffer.from(await response.arrayBuffer()));
  }
  const bet = { round: 1, bets: { banker: 2500 }, clientSeed: "my séed", commitment: table.commitment };
  await save("round.json", `/v1/tables/${table.id}/rounds`, bet);
  await save("refusal.json", `/v1/tables/${table.id}/rounds`, { ...bet, round: 9 });
  await save("reveal.json", `/v1/tables/${table.id}/shoes/1/reveal`, {});
  await save("shoe.json", `/v1/tables/${table.id}/shoes/1`);
  await save("keys.json", "/.well-known/jwks.json");
  round = JSON.parse(read("round.json"));
  writeFileSync(join(cwd, "receipt.txt"), round.receipt);
  const write = (name, content) => writeFileSync(join(cwd, name), content);
  write("held.json", JSON.stringify({ ...round, held: [{ offer: table.offer, request: bet }] }));
  write("table.json", JSON.stringify(table));
  write("bet.json", JSON.stringify(bet));
  write("misnamed.json", read("keys.json").replace(/"kid":"./, '"kid":"!'));
  write("wide.json", Buffer.from(`\ufeff${read("round.json")}`, "utf16le"));
  write("western.json", Buffer.from(read("round.json"), "latin1"));
  writeFileSync(join(cwd, "no-keys.json"), '{"keys":[]}');
});

const verify = (args, input) => cli(["verify", ...args], { cwd, input });

test.each(["round.json", "receipt.txt", "reveal.json", "shoe.json"])(
  "%s passes with keys, and only adds up without",
  async (file) => {
    const trusted = await verify([file, "--keys", "keys.json", "--json"]);
    expect([trusted.code, JSON.parse(trusted.stdout)]).toMatchObject([
      0,
      { ok: true, signer: "trusted", level: "consistent" },
    ]);
    const { code, stdout, stderr } = await verify([file, "--json"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      2,
      { ok: false, failure: { code: "no-keys" }, provedRounds: [], owed: [] },
    ]);
    expect(stderr).toContain("without --keys");
  },
);

test("the keys can come from the service's address", async () => {
  for (const url of [server.url, `${server.url}/.well-known/jwks.json`])
    expect(await verify(["round.json", "--keys", url])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Round 1 is consistent."),
    });
  expect(await verify(["round.json", "--keys", `${server.url}/keys`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("It answered 404"),
  });
});

test("a copy of the bet proves a round only if the caller vouches for it", async () => {
  const told = async (...args) => (await verify([...args, "--keys", "keys.json"])).stdout;
  expect(await told("held.json")).toMatch(/Round 1 is consistent.*could have added it.*add --own-device/s);
  expect(await told("held.json", "--own-device")).toContain(
    "Round 1 is proved. The table deals open, so the house knew",
  );
  expect(await told("round.json", "--offer", "table.json", "--bet", "bet.json")).toContain("Round 1 is proved.");
});

test("people are shown the cards, and what the file cannot show", async () => {
  const { stdout } = await verify(["round.json"]);
  expect(stdout).toContain(`Player ${round.player.cards.join(" ")} (${round.player.total})`);
  expect(stdout).toContain("It adds up, but with no keys");
  expect(stdout).not.toMatch(/^ +ok /m);
  expect(stdout).toMatch(/open .* does not show who signed/);
});

test.each([
  ["with curl's headers", () => `HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n\r\n${read("round.json")}`],
  ["indented and saved on Windows", () => `\ufeff${JSON.stringify(round, null, 2).replaceAll("\n", "\r\n")}\r\n`],
  ["wrapped and quoted in a mail", () => round.receipt.replace(/.{1,72}/g, "> $&\r\n")],
])("a round %s still passes", async (_, text) => {
  const { code, stdout } = await verify(["-", "--keys", "keys.json"], text());
  expect([code, stdout]).toEqual([0, expect.stringContaining("Round 1 is consistent.")]);
});

test("a changed field fails with exit 1, and is named", async () => {
  const changed = JSON.stringify({ ...round, balance: round.balance + 1 });
  expect(await verify(["-", "--keys", "keys.json"], changed)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Field: balance"),
  });
  const { code, stdout } = await verify(["receipt.txt", "--keys", "no-keys.json", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, failure: { record: 1, type: "receipt", field: "kid" } });
  expect(code).toBe(1);
});

test.each([
  ["missing.json", "Cannot read missing.json"],
  ["-", "There is no receipt, round or transcript here"],
  ["refusal.json", 'the error "wrong-round"'],
  ["round.json --keys receipt.txt", "receipt.txt is not valid JSON"],
  ["round.json --keys shoe.json", "shoe.json is no key set"],
  ["round.json --keys http://casino.invalid/jwks.json", "Use https://"],
  ["round.json --keys misnamed.json", "is not its thumbprint"],
  ["keys.json", "These are the service's keys"],
  ["wide.json", "wide.json: It is not UTF-8 text, but another encoding or a picture. Save it as UTF-8."],
  ["western.json", "Save it as UTF-8"],
  ["round.json --offer table.json --bet bet.json --accepted-at noon", "--accepted-at"],
])("%s cannot be used: exit 2", async (args, message) => {
  expect(await verify(args.split(" "))).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
