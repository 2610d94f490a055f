import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, holding, ok } from "../support/sitting.js";

let server, house;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0, idleSeconds: 1 });
  house = backend(server, "sandbox-transfer");
});
afterAll(() => server.stop());

const put = (id, change) =>
  house.call("PUT", `/v1/sessions/${id}`, {
    player: id,
    game: "punto-banco",
    currency: "USD",
    dealing: "open",
    ...change,
  });

test("putting a session again renews the token and resumes play, and another request under its id is refused", async () => {
  const first = await put("again");
  expect(first.status).toBe(201);
  expect(first.body.launchUrl).toBe(`${server.url}/play#table=${first.body.table}&token=${first.body.token}`);
  await ok(house.transfer("again", "again-in", "buy-in", 50_000));
  const { balance } = await holding(server, first.body).play();
  const second = await put("again");
  expect(second).toMatchObject({ status: 200, body: { table: first.body.table, balance } });
  expect(second.body.expiresAt > first.body.expiresAt).toBe(true);
  expect((await holding(server, second.body).view()).round).toBe(2);
  expect((await put("again", { currency: "JPY" })).body).toMatchObject({ code: "request-conflict", field: "currency" });
});

test("each transfer counts once, and a declined one stays declined", async () => {
  const player = await house.seat("chips");
  const buyIn = await house.transfer("chips", "in", "buy-in", 820);
  expect(buyIn).toMatchObject({ status: 201, body: { amount: 820, balance: 820 } });
  expect((await house.transfer("chips", "early", "cash-out", 1000)).body.code).toBe("insufficient-balance");
  await ok(house.transfer("chips", "more", "top-up", 1000));
  expect((await house.transfer("chips", "early", "cash-out", 1000)).body.code).toBe("insufficient-balance");
  expect(await house.transfer("chips", "in", "buy-in", 820)).toMatchObject({ status: 200, body: buyIn.body });
  expect((await house.transfer("chips", "in", "buy-in", 821)).body).toMatchObject({ status: 409, field: "amount" });
  await house.seat("other");
  expect((await house.transfer("other", "in", "buy-in", 820)).body).toMatchObject({ status: 409, field: "session" });
  expect(await ok(house.transfer("chips", "all", "cash-out"))).toMatchObject({ amount: 1820, balance: 0 });
  expect((await player.view()).balance).toBe(0);
});

test("closing states the final balance and the seed for good, and the history link lasts", async () => {
  const player = await house.seat("done", { buyIn: 50_000 });
  const round = await player.play();
  const closed = await ok(house.call("DELETE", "/v1/sessions/done"));
  expect(closed).toMatchObject({ status: "closed", closedBy: "partner", balance: round.balance });
  expect(await ok(house.call("DELETE", "/v1/sessions/done"))).toEqual(closed);
  for (const refused of [player.bet(), put("done"), house.transfer("done", "after", "top-up", 1)]) {
    expect((await refused).body.code).toBe("session-closed");
  }
  expect((await house.transfer("done", "done-in", "buy-in", 50_000)).status).toBe(200);

  const reader = holding(server, { table: closed.table, token: closed.historyToken });
  expect(await ok(reader.call("GET", "/rounds/1"))).toEqual(round);
  const transcript = await reader.transcript();
  const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
  expect([transcript.seed, verify(transcript, { keys }).ok]).toEqual([closed.seed, true]);
});

test("a history link cannot bet, reveal or ask for the balance", async () => {
  const { table, historyToken } = await house.seat("watched", { buyIn: 50_000 });
  const reader = holding(server, { table, token: historyToken });
  for (const refused of [reader.bet(), reader.call("POST", "/shoes/1/reveal"), reader.call("GET", "/balance")]) {
    expect((await refused).body.code).toBe("forbidden");
  }
});

test("an idle session closes by itself", async () => {
  await house.seat("idle", { buyIn: 700 });
  await sleep(1000);
  await server.sweep();
  const session = await ok(house.call("GET", "/v1/sessions/idle"));
  expect(session).toMatchObject({ status: "closed", closedBy: "idle", balance: 700, seed: expect.any(String) });
});

test("ten seconds after a stop, new bets are refused, old ones still answer, and money can leave", async () => {
  const player = await house.seat("stopped", { buyIn: 50_000 });
  const bet = { round: 1, commitment: (await player.view()).commitment, bets: { banker: 2500 }, clientSeed: "seed" };
  const round = await ok(player.call("POST", "/rounds", bet));
  const stop = { scope: "player", target: "stopped", stopped: true, reason: "self-excluded" };
  await ok(house.call("PUT", "/v1/stops", stop));
  await sleep(10_000);
  expect((await player.bet()).body.code).toBe("stopped");
  expect(await ok(player.call("POST", "/rounds", bet))).toEqual(round);
  expect((await house.transfer("stopped", "stopped-more", "top-up", 1)).body.code).toBe("stopped");
  expect((await ok(house.transfer("stopped", "stopped-out", "cash-out"))).amount).toBe(round.balance);
  expect((await ok(house.call("GET", "/v1/stops"))).history).toMatchObject([{ ...stop, by: "partner" }]);
});
