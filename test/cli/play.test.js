import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readBets } from "../../clients/cli/play/read-bets.ts";
import { BUILT_IN_GAMES, gameIn } from "../../shared/rules/index.ts";
import { startCheatingHouse } from "../support/cheating-house.js";
import { BUY_IN, netOf, seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { cli, startServer, temporaryFolder } from "../support/server.js";

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

const trusting = ({ url }) => ["--keys", `${url}/.well-known/jwks.json`, "--own-device", "--json"];
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a sitting bets, repeats, reveals and saves a transcript that verify proves", async () => {
  const cwd = temporaryFolder();
  const input = "limits\r\n\r\nBanker 25\r\nagain\r\nroads\r\nreveal\r\nquit\r\nbanker 25\r\n";
  const { code, stdout } = await cli(["play", server.url, "--save", "shoe.json"], { input, cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/banker +25.00 +10000.00 +1.0579%.*Round 2 is proved.*Big road.*its seed checks out/s);
  const [verdict] = linesOf(await cli(["verify", "shoe.json", ...trusting(server)], { cwd }));
  expect(verdict).toMatchObject({ ok: true, level: "proved", provedRounds: [1, 2] });
});

test("a launch URL plays the partner's session, with the player's own seed", async () => {
  const { id, partner, session } = await seatPlayer(server, { dealing: "open" });
  const unasked = await cli(["play", session.launchUrl], { input: "p 25.50" });
  expect(unasked).toMatchObject({ code: 2, stderr: expect.stringContaining("--dealing open") });
  const args = ["play", session.launchUrl, "--dealing", "open", "--json", "--seed", "my luck"];
  const [round] = linesOf(await cli(args, { input: "p 25.50" }));
  expect(round).toMatchObject({ level: "proved", bets: { player: { stake: 2550 } } });
  expect(round.entropy).toMatch(/^my luck:[0-9a-f]{32}$/);
  expect((await partner.getSession(id)).balance).toBe(BUY_IN + netOf(round));
});

test("a win that the wallet has not confirmed is said to be on its way", async () => {
  const { id, session } = await seatPlayer(server, { wallet: "seamless" });
  await server.wallet.fault("error", { call: "credit", player: id });
  onTestFinished(() => server.wallet.clear());
  const { stdout } = await cli(["play", session.launchUrl], { input: "b 25, p 25\nagain\n" });
  const [first, both] = [...stdout.matchAll(/On its way: ([\d.]+) USD/g)].map(([, amount]) => amount);
  expect(both - first).toBeGreaterThanOrEqual(48.75);
  expect(stdout).toContain(`the balance fell by ${first} USD before round 2`);
});

test("a sitting opens with the wallet's own balance", async () => {
  const { id, session } = await seatPlayer(server, { wallet: "seamless" });
  await server.wallet.setBalance(id, 12_345);
  expect((await cli(["play", session.launchUrl], { input: "" })).stdout).toContain("Balance 123.45 USD");
});

test("at a shared table it waits for the deal", async () => {
  const { session } = await seatPlayer(server, { table: await sharedTable(server) });
  const { code, stdout } = await cli(["play", session.launchUrl], { input: "b 5" });
  expect(stdout).toMatch(/Waiting for betting to close.*banker 5.00 returns.*not the public drand/s);
  expect(code).toBe(0);
});

test("in a script, a refused bet or an unreadable line is exit 2, and play goes on", async () => {
  const { session } = await seatPlayer(server);
  const refused = await cli(["play", session.launchUrl, "--json"], { input: "b 10000 p 10000\nb 25" });
  expect(linesOf(refused).filter(({ warning }) => !warning)).toMatchObject([
    { ok: false, code: "insufficient-balance" },
    { round: 1 },
  ]);
  const unread = await cli(["play", session.launchUrl], { input: "dragon 5\nb 25" });
  expect(unread).toMatchObject({
    stderr: expect.stringContaining("dragon"),
    stdout: expect.stringContaining("Round 2"),
  });
  expect([refused.code, unread.code]).toEqual([2, 2]);
});

test("a transcript that could not be saved is refused before any bet", async () => {
  const played = await cli(["play", server.url, "--save", "nowhere/shoe.json"], { input: "b 25" });
  expect(played).toMatchObject({ code: 2, stdout: "", stderr: "--save: there is no folder nowhere.\n" });
});

test("a house that cheats stops play, and leaves evidence that verify fails", async () => {
  const [house, cwd] = [await startCheatingHouse(server.url), temporaryFolder()];
  onTestFinished(house.stop);
  house.cheat("other-seed");
  const played = await cli(["play", house.url, "--dealing", "open"], { input: "b 25\nb 25", cwd });
  expect(played).toMatchObject({ code: 1, stderr: expect.stringContaining("The check FAILED") });
  expect(house.requests.filter(({ body }) => body?.bets)).toHaveLength(1);
  const [verdict] = linesOf(await cli(["verify", ...readdirSync(cwd), ...trusting(house)], { cwd }));
  expect(verdict).toMatchObject({ ok: false, failure: { field: "entropy" } });
});

describe("a typed bet", () => {
  const view = { currency: { code: "USD", decimals: 2 }, game: gameIn(BUILT_IN_GAMES[0], "USD"), coup: 1 };

  test.each(["banker 25, player pair 8.20", "B25 playerPair 8.2", "Banker: $25.00; player-pair = 8.20"])(
    "%s is read",
    (line) => expect(readBets(line, view)).toEqual({ banker: 2500, playerPair: 820 }),
  );

  test.each([
    ["b 1,000", "no thousands separator"],
    ["b 1.000", "written like 25.00"],
    ["b -25", "positive stake"],
    ["b", "positive stake"],
    ["b 25 b 30", "named twice"],
    ["25", "no bet or command"],
    ["tie 1001", "tie takes 25.00 to 1000.00"],
  ])("%s is refused", (line, message) => expect(() => readBets(line, view)).toThrow(message));
});
