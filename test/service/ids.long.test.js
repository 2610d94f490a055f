// The ids and currencies that operators really have.
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTable, Partner } from "../../clients/sdk/index.ts";
import { withoutApostrophe } from "../../shared/csv.ts";
import { opsCli } from "../ops-cli/run.js";
import { failureOf, partnerAt } from "../support/seats.js";
import { cli, startServer } from "../support/server.js";
import { demoPlayer, until } from "../support/sitting.js";

const PLACE = { game: "punto-banco", currency: "USD" };
let server, ops;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
});
afterAll(() => server.stop());

const PLAYERS = [
  "google-oauth2|1048",
  "a+b@example.com",
  "_V1StGXR8",
  12345,
  "a",
  "a#",
  "a#2030",
  "a~",
  "A",
  " a",
  "+4915112345678",
  "玩家🀄",
  '=HYPERLINK("x",1);@b',
  "'quoted",
  "é".repeat(64),
];

test("each player's id stays text, and matches only that player's rows and sessions", async () => {
  const partner = partnerAt(server, "seamless");
  for (const [at, player] of PLAYERS.entries()) {
    const session = await partner.putSession(`visit-${at}`, { player, ...PLACE });
    expect(session.player).toBe(String(player));
    await (await openTable(session.launchUrl)).play({ banker: 2500 });
  }
  await server.sweep();
  for (const [at, player] of PLAYERS.map(String).entries()) {
    const own = [{ player, session: `visit-${at}` }];
    expect((await partner.roundPage({ player })).rounds).toMatchObject(own);
    expect((await partner.sessionPage({ player })).sessions).toMatchObject([{ player, id: `visit-${at}` }]);
    expect((await server.wallet.ledger(player)).map(({ type }) => type)).toEqual(["debit", "credit"]);
  }
  const rows = parse((await partner.csv("rounds", {})).csv, { columns: true });
  expect(rows.map(({ player }) => withoutApostrophe(player))).toEqual(PLAYERS.map(String));
  expect(rows.filter(({ player }) => /^[=+@-]/.test(player))).toEqual([]);
});

test("a number and its digits are one player", async () => {
  const partner = partnerAt(server);
  const { table } = await partner.putSession("numbered", { player: 77, ...PLACE });
  expect((await partner.putSession("numbered", { player: "77", ...PLACE })).table).toBe(table);
  expect((await partner.setStop({ scope: "player", target: 77, stopped: true, reason: "Asked" })).target).toBe("77");
  await until(
    async () =>
      (await partner.putSession(crypto.randomUUID(), { player: "77", ...PLACE }).catch((error) => error)).code ===
      "stopped",
  );
});

test.each([
  ["", "Too small"],
  [`${"é".repeat(64)}!`, "at most 128 bytes"],
  ["two\nlines", "no control characters"],
  ["\ud83c", "well-formed"],
  [1.5, "text, or a whole number"],
  [2 ** 53, "text, or a whole number"],
  [null, "text, or a whole number"],
])("the player %j is refused, with the cause", async (player, cause) => {
  const error = await failureOf(partnerAt(server).putSession("refused", { player, ...PLACE }));
  expect(error).toMatchObject({ code: "invalid-request", field: "player", message: expect.stringContaining(cause) });
});

test.each(["_V1StGXR8-Z5", "-x", "q+8Zr1w==", "{3F2504E0-4F89-11D3}", "auth0|7~", "z".repeat(128)])(
  "%s is a session's id and a reference",
  async (id) => {
    const partner = partnerAt(server);
    const { launchUrl } = await partner.putSession(id, { player: "generated", ...PLACE });
    expect(await partner.transfer(id, id, { type: "buy-in", amount: 5000 })).toMatchObject({
      session: id,
      reference: id,
    });
    const { balance } = await (await openTable(launchUrl)).play({ player: 2500 });
    expect(await partner.closeSession(id)).toMatchObject({ id, status: "closed", balance });
    expect((await partner.roundPage({ session: id })).rounds).toHaveLength(1);
  },
);

test("a stake of 0 is no bet, over HTTP, in the SDK and at the command line", async () => {
  const player = await demoPlayer(server);
  const request = { round: 1, clientSeed: "seed", commitment: (await player.view()).commitment };
  const first = await player.call("POST", "/rounds", { ...request, bets: { player: 0, banker: 2500, tie: 0 } });
  expect(Object.keys(first.body.bets)).toEqual(["banker"]);
  expect((await player.call("POST", "/rounds", { ...request, bets: { banker: 2500 } })).body).toEqual(first.body);

  const { launchUrl } = await partnerAt(server, "seamless").putSession("zero", { player: "zero", ...PLACE });
  const round = await (await openTable(launchUrl)).play({ player: 0, banker: 2500 });
  expect([Object.keys(round.bets), round.verdict.level]).toEqual([["banker"], "proved"]);
  expect((await cli(["play", launchUrl], { input: "p 0 b 25 t 0.00\n" })).stdout).toContain("Round 2 is proved.");
});

test("currencies outside ISO 4217 are played and proved", async () => {
  const terms = ["--currencies", "USD:2,USDT:6,GC:0,MBTC:5:mBTC,SOL:9", "--wallet-url", server.wallet.url];
  const created = await ops.json("partner create coins", ...terms);
  const partner = new Partner({ url: server.url, apiKey: created.apiKey });
  expect(created.partner.currencies).toContainEqual({ code: "MBTC", decimals: 5, label: "mBTC" });
  const place = { player: "coin", ...PLACE, limits: { min: 100, max: 10_000 } };
  for (const currency of created.partner.currencies) {
    const session = await partner.putSession(currency.code, { ...place, currency: currency.code });
    expect(session).toMatchObject({ currency });
    const round = await (await openTable(session.launchUrl)).play({ banker: 2500 });
    expect([round.currency, round.verdict.level]).toEqual([currency, "proved"]);
  }
  const { launchUrl } = await partner.putSession("label", { ...place, currency: "MBTC" });
  expect((await cli(["play", launchUrl])).stdout).toMatch(/Balance [\d.]+ mBTC/);
  expect(await ops.refused("partner update coins --currencies ETH:18")).toContain(
    "give ETH:8, and have the partner multiply each amount by 10^10",
  );
});
