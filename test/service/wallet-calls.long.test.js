// What a partner's wallet and events URL are sent, how often, and what ops see when they fail.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTable } from "../../clients/sdk/index.ts";
import { failureOf } from "../support/seats.js";
import { cli, startServer } from "../support/server.js";
import { backend, holding, ok, until } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const currencies = [{ code: "USD", decimals: 2 }];

let store, server, house;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({
    store: store.url,
    sweepSeconds: 0,
    games: { games: [{ id: "quick", bettingSeconds: 6 }] },
  });
  house = backend(server, "sandbox");
});
afterAll(() => server.stop());

const open = (at, id, more) =>
  at.call("PUT", `/v1/sessions/${id}`, { player: id, game: "punto-banco", currency: "USD", ...more });
const ops = async (...args) => JSON.parse((await cli([...args, "--url", server.url, "--json"])).stdout);

/** A partner's own endpoint. `answer(path)` gives the status and the body. */
async function endpoint(answer) {
  const heard = [];
  const listener = createServer(async (request, response) => {
    heard.push({ headers: request.headers, body: await text(request) });
    const [status, body] = answer(request.url);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return { heard, url: `http://127.0.0.1:${listener.address().port}` };
}

test("each call has the round's id, the bets and the metadata, and each entry stays one write unit", async () => {
  const id = randomUUID();
  const metadata = { token: Array.from({ length: 100 }, () => randomUUID()).join(), brand: "東京" };
  const player = holding(server, await ok(open(house, randomUUID(), { player: id, metadata, dealing: "open" })));
  const bets = { banker: 2500, tie: 2500, player: 2500 };
  const written = (await store.during(() => player.play(bets))).filter(({ action }) => action === "PutItem");
  expect(written.map(({ units }) => units)).toEqual([1, 1, 1]);

  const [balance, debit, credit] = await server.wallet.calls(id);
  expect(balance).toMatchObject({ call: "balance", metadata });
  expect(debit).toMatchObject({ call: "debit", metadata, bets, roundClosed: false });
  expect(credit).toMatchObject({ call: "credit", metadata, bets, roundClosed: true, roundId: debit.roundId });
  expect(server.logs()).not.toContain(metadata.token);
});

test("the SDK waits out the allowance of an empty wallet, and loses no bet to it", async () => {
  const statuses = [];
  const fetch = async (...given) => {
    const response = await globalThis.fetch(...given);
    statuses.push([response.status, response.headers.get("retry-after")].join());
    return response;
  };
  const table = await openTable((await ok(open(house, "empty", { dealing: "open" }))).launchUrl, {
    dealing: "open",
    fetch,
  });
  await server.wallet.setBalance("empty", 0);
  for (let bet = 0; bet < 100 && !statuses.includes("429,1"); bet++) {
    expect(await failureOf(table.play({ banker: 2500 }))).toMatchObject({ name: "VoidError" });
  }
  expect(statuses).toContain("429,1");
  await server.wallet.setBalance("empty", 5000);
  expect(await table.balance()).toBe(5000);
  expect((await table.play({ banker: 2500 })).status).toBe("dealt");
});

test("metadata that is not text or too large is refused by name", async () => {
  expect((await open(house, "a", { metadata: { token: true } })).body.field).toBe("metadata.token");
  expect((await open(house, "a", { metadata: { token: "x".repeat(4096) } })).body.field).toBe("metadata");
});

test.each([
  ["player-limit", "player-limit"],
  ["a private matter", undefined],
])("a refusal for %s reaches the SDK as %s", async (reason, walletCode) => {
  const id = randomUUID();
  const table = await openTable((await ok(open(house, id))).launchUrl);
  await server.wallet.fault("refuse", { player: id, call: "debit", reason });
  expect(await failureOf(table.play({ banker: 2500 }))).toMatchObject({ name: "VoidError", walletCode });
  await server.wallet.fault("refuse", { player: id, call: "balance", reason });
  const { body } = await holding(server, table.access).call("GET", "/balance");
  expect([body.code, body.walletCode]).toEqual(["wallet-unavailable", walletCode]);
  expect(server.logs()).not.toContain("a private matter");
});

test("a confirmed debit with an unusable balance stands, and the last known balance carries on", async () => {
  const wallet = await endpoint((path) => [200, { status: "ok", balance: path === "/balance" ? 2e15 : "n/a" }]);
  const { apiKey } = await server.ops({ command: "createPartner", partner: "odd", currencies, walletUrl: wallet.url });
  const round = await (await backend(server, apiKey).seat("odd")).play();
  expect(round.balance).toBe(2e15 - 2500 + round.bets.banker.returned);
});

test("an unconfirmed win is owed on the table, the balance and the session, and ops see why", async () => {
  const player = await house.seat("unpaid");
  await server.wallet.fault("error", { player: "unpaid", call: "credit" });
  const { bets } = await player.play({ player: 2500, banker: 2500 });
  const owed = async () => [
    (await player.view()).owed,
    (await ok(player.call("GET", "/balance"))).owed,
    (await ok(house.call("GET", "/v1/sessions/unpaid"))).owed,
  ];
  expect(await owed()).toEqual(Array(3).fill(bets.player.returned + bets.banker.returned));

  const { transactionId, cause } = (await ops("payments", "list")).payments.find((each) => each.player === "unpaid");
  expect(cause).toBe("status 500");
  const line = server
    .logs()
    .split("\n")
    .find((each) => each.includes(transactionId));
  expect(JSON.parse(line)).toMatchObject({ partner: "sandbox", call: "credit", cause });

  await server.wallet.clear();
  await until(async () => (await player.view()).owed === 0);
  expect(await owed()).toEqual([0, 0, 0]);
});

test("rows tell a refused debit from one that may have been taken, and voids count against their partner", async () => {
  const player = await house.seat("rows");
  for (const fault of ["refuse", "drop"]) {
    await server.wallet.fault(fault, { player: "rows", call: "debit", times: fault === "drop" ? 2 : 1 });
    await player.bet();
  }
  const dealt = await player.play();
  const { rounds } = await ok(house.call("GET", "/v1/records/rounds?session=rows"));
  expect(rounds).toMatchObject([
    { debit: "refused" },
    { debit: "unknown" },
    { bankerCards: dealt.banker.cards.join(" ") },
  ]);
  const { movements } = await ok(house.call("GET", "/v1/records/movements?session=rows"));
  expect(movements.filter(({ type }) => type === "rollback").map(({ debit }) => debit)).toEqual(["refused", "unknown"]);
  await server.sweep();
  expect(server.logs()).toMatch(/"Partner":"sandbox","VoidSurplus":1\.7/);
});

async function dealtTable(id, count, look) {
  await house.openTable(id);
  const seats = [];
  while (seats.length < count) seats.push(await house.seat(`${id}-${seats.length}`, { table: id }));
  const answers = await Promise.all(
    seats.map((seat) => seat.call("POST", "/bets", { round: 1, bets: { banker: 2500 } })),
  );
  const taken = answers.filter(({ status }) => status === 200);
  await sleep(Date.parse(taken[0].body.beaconDueAt) + 50 - Date.now());
  await until(async () => (await look(seats)).round === 2);
  const credits = (await server.wallet.calls()).filter(({ call, table }) => call === "credit" && table === id);
  return { bets: taken.length, credits: credits.length };
}

test.concurrent("when every seat polls at once, the one that wrote the deal pays", async () => {
  const { bets, credits } = await dealtTable(
    "herd",
    15,
    async (seats) => (await Promise.all(seats.map(({ view }) => view())))[0],
  );
  // A seat whose poll takes over 3 s may send its own credit again, but never another's.
  expect(credits).toBeLessThanOrEqual(2 * bets);
});

test.concurrent("a partner's call that writes the deal pays it", async () => {
  expect(await dealtTable("lobby", 2, () => house.openTable("lobby"))).toEqual({ bets: 2, credits: 2 });
});

test("a transfer partner is told of a closed session, under one id, until it acknowledges", async () => {
  let status = 503;
  const events = await endpoint(() => [status]);
  const { apiKey } = await server.ops({ command: "createPartner", partner: "told", currencies });
  const { webhookSecret } = await ops("partner", "update", "told", "--events-url", `${events.url}/hooks/`);
  const told = backend(server, apiKey);
  await ok(open(told, "leaver", { metadata: { token: "abc" } }));
  await ok(told.transfer("leaver", "in", "buy-in", 5000));
  await ok(told.call("DELETE", "/v1/sessions/leaver"));
  expect(events.heard).toEqual([]);

  await server.sweep();
  const owed = async () =>
    (await server.ops({ command: "listTables", partner: "told" })).tables.flatMap((table) => table.owed);
  expect(await owed()).toMatchObject([{ type: "session.closed", amount: 5000, cause: "status 503" }]);
  status = 204;
  await until(async () => (await server.sweep()) && (await owed()).length === 0);

  const [first, ...repeats] = events.heard.map(({ body, headers }) => new Webhook(webhookSecret).verify(body, headers));
  expect(first).toMatchObject({ type: "session.closed", session: "leaver", balance: 5000, closedBy: "partner" });
  expect(first).toMatchObject({ metadata: { token: "abc" }, eventId: events.heard[0].headers["webhook-id"] });
  expect(repeats.at(-1)).toEqual(first);
  expect((await ops("audit")).faults).toEqual([]);
});

test("made-up keys cause no more reads than one good key, and a new key works at once", async () => {
  const { apiKey } = await server.ops({ command: "createPartner", partner: "guessed", currencies });
  const ask = (key) => backend(server, key).call("GET", "/v1/sessions/none");
  await ask(apiKey);
  const since = Date.now();
  const calls = await store.during(async () => {
    // They look new, since they keep a real key's time.
    for (let guess = 0; guess < 40; guess++) {
      expect((await ask(apiKey.slice(0, -16) + String(guess).padStart(16, "0"))).status).toBe(401);
    }
  });
  expect(calls.length).toBeLessThanOrEqual(Math.ceil((Date.now() - since) / 5000));
  expect((await ask((await server.ops({ command: "rotateKey", partner: "guessed" })).apiKey)).status).toBe(404);
});

test("a key of a partner that does not exist is refused without a read each time", async () => {
  const stranger = backend(server, `fsk_nobody_${"0".repeat(64)}`);
  await stranger.call("GET", "/v1/sessions/none");
  const since = Date.now();
  const calls = await store.during(async () => {
    for (let tries = 0; tries < 40; tries++) expect((await stranger.call("GET", "/v1/sessions/none")).status).toBe(401);
  });
  expect(calls.length).toBeLessThanOrEqual(Math.ceil((Date.now() - since) / 5000));
});

test("a function that has just found no such partner can pay its players once it exists", async () => {
  const partner = "brand-new";
  // Creating it first checks that the name is free.
  const { apiKey } = await server.ops({ command: "createPartner", partner, currencies, walletUrl: server.wallet.url });
  const player = await backend(server, apiKey).seat("early");
  await server.wallet.fault("error", { call: "credit", player: "early" });
  await player.play();
  await server.wallet.clear();
  await server.ops({ command: "retryPayments", partner, table: player.table });
  expect((await server.wallet.ledger("early")).map(({ type }) => type)).toEqual(["debit", "credit"]);
});
