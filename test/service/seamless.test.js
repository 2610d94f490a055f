import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, ok, until } from "../support/sitting.js";

const START = 10_000_000;

let server, house;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
  house = backend(server, "sandbox");
});
afterAll(() => server.stop());

const movesOf = async (player) => (await server.wallet.ledger(player)).map(({ type, moved }) => [type, moved]);
const sweepUntil = (look) => until(() => server.sweep().then(look));

test("each round is one debit and one credit, of zero for a loss", async () => {
  const player = await house.seat("steady");
  const rounds = [];
  while (rounds.at(-1)?.bets.tie.returned !== 0) rounds.push(await player.play({ tie: 2500 }));
  const expected = rounds.flatMap(({ bets }) => [
    ["debit", -2500],
    ["credit", bets.tie.returned],
  ]);
  expect(await movesOf("steady")).toEqual(expected);
  expect(rounds.at(-1).balance).toBe((await server.wallet.ledger("steady")).at(-1).balance);
});

test("the balance route asks the wallet", async () => {
  const player = await house.seat("rich");
  await server.wallet.setBalance("rich", 123);
  expect((await ok(player.call("GET", "/balance"))).balance).toBe(123);
  await server.wallet.fault("error", { player: "rich" });
  expect((await player.call("GET", "/balance")).body).toMatchObject({ status: 503, code: "wallet-unavailable" });
});

test.each([
  ["refuse", "refused"],
  ["error", "unclear"],
  ["garbage", "unclear"],
  ["redirect", "unclear"],
  ["drop", "unclear"],
  ["hang", "timeout"],
])("a debit that meets the fault %s voids the round as %s, rolls back, and uses no card", async (fault, reason) => {
  const player = await house.seat(fault);
  const { commitment, remaining } = await player.view();
  await server.wallet.fault(fault, { call: "debit", player: fault });
  const bet = { round: 1, commitment, bets: { banker: 2500 }, clientSeed: "seed" };
  const { status, body } = await player.call("POST", "/rounds", bet);
  expect([status, body.code, body.voided.reason]).toEqual([402, "round-void", reason]);
  const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
  expect(verify(body.voided, { keys }).ok).toBe(true);
  expect((await player.call("POST", "/rounds", bet)).body.voided).toEqual(body.voided);
  expect(await player.view()).toMatchObject({ round: 2, coup: 1, commitment, remaining });
  const taken = fault === "drop" ? [["debit", -2500]] : [];
  expect(await movesOf(fault)).toEqual([...taken, ["rollback", taken.length * 2500]]);
});

test("a debit whose connection is reset once goes again, and is taken once", async () => {
  const player = await house.seat("reset");
  await server.wallet.fault("drop", { call: "debit", player: "reset", times: 1 });
  const { bets } = await player.play({ banker: 2500 });
  expect(await movesOf("reset")).toEqual([
    ["debit", -2500],
    ["credit", bets.banker.returned],
  ]);
});

test("a debit that lands after its rollback takes nothing", async () => {
  const player = await house.seat("slow");
  await server.wallet.fault("delay", { call: "debit", player: "slow", ms: 6000 });
  expect((await player.bet()).body.voided.reason).toBe("timeout");
  await until(async () => (await movesOf("slow")).length === 2);
  expect((await server.wallet.ledger("slow")).at(-1).balance).toBe(START);
});

test("when two copies of a debit race and the wallet refuses only the first, the round is void and rolled back", async () => {
  const player = await house.seat("twice");
  const bet = { round: 1, commitment: (await player.view()).commitment, bets: { banker: 2500 }, clientSeed: "seed" };
  await server.wallet.fault("delay", { call: "debit", player: "twice", ms: 2000, times: 1 });
  await server.wallet.fault("refuse", { call: "debit", player: "twice", times: 1 });
  // The rollback is held back, so that the wallet does take the slower copy.
  await server.wallet.fault("error", { call: "rollback", player: "twice", times: 1 });
  const answers = await Promise.all([1, 2].map(() => player.call("POST", "/rounds", bet)));
  expect(answers.map(({ body }) => body.voided?.reason)).toEqual(["refused", "refused"]);
  await sweepUntil(async () => (await movesOf("twice")).length === 2);
  expect(await movesOf("twice")).toEqual([
    ["debit", -2500],
    ["rollback", 2500],
  ]);
});

test("a credit that is answered ok is confirmed, whatever balance comes with it", async () => {
  const wallet = createServer(({ url }, response) => {
    response.end(JSON.stringify({ status: "ok", balance: url === "/credit" ? -500 : START }));
  });
  await once(wallet.listen(0, "127.0.0.1").unref(), "listening");
  const [walletUrl, currencies] = [`http://127.0.0.1:${wallet.address().port}`, [{ code: "USD", decimals: 2 }]];
  const { apiKey } = await server.ops({ command: "createPartner", partner: "overdrawn", currencies, walletUrl });
  await (await backend(server, apiKey).seat("overdrawn")).play();
  expect((await server.ops({ command: "listTables", partner: "overdrawn" })).tables).toMatchObject([
    { round: 2, owed: [] },
  ]);
});

test("eight unconfirmed credits stop a seat, and are paid under their first ids after session and partner close", async () => {
  const player = await house.seat("owed");
  await server.wallet.fault("error", { call: "credit", player: "owed" });
  let balance = START;
  for (let round = 1; round <= 8; round++) balance += (await player.play()).bets.banker.returned - 2500;
  const { status, headers, body } = await player.bet();
  expect([status, body.code, headers.has("retry-after")]).toEqual([503, "payments-pending", true]);

  await ok(house.call("DELETE", "/v1/sessions/owed"));
  await server.ops({ command: "setStop", partner: "sandbox", scope: "partner", stopped: true, reason: "closed" });
  await server.wallet.clear();
  await sweepUntil(async () => (await movesOf("owed")).length === 16);
  expect((await server.wallet.ledger("owed")).at(-1).balance).toBe(balance);
  const credits = (await server.wallet.calls("owed")).filter(({ call }) => call === "credit");
  expect(credits.length).toBeGreaterThanOrEqual(16);
  expect(new Set(credits.map(({ transactionId }) => transactionId)).size).toBe(8);
});
