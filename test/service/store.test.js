import { randomUUID } from "node:crypto";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { dataOf, rawTable, withData } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, demoPlayer, ok } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

let store, server;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
});
afterEach(() => {
  store.intercept = undefined;
});
afterAll(() => server.stop());

const betOn = ({ round, commitment }) => ({ round, commitment, bets: { banker: 2500 }, clientSeed: randomUUID() });

test("every round, through two shoes' ends, is one read and one write of at most 1 KB", async () => {
  const player = await backend(server, "sandbox-transfer").seat(randomUUID(), { buyIn: 1e9, player: randomUUID() });
  let next = await player.view();
  while (next.shoe <= 2) {
    const calls = await store.during(async () => {
      ({ next } = await ok(player.call("POST", "/rounds", betOn(next))));
    });
    // The stop switches and the store's mark are read by the clock, whatever the number of rounds.
    const own = calls.filter(({ kind }) => !["partner", "switch", "service", "home", undefined].includes(kind));
    expect(own.map(({ action, kind }) => `${action} ${kind}`)).toEqual(["Query log", "PutItem log"]);
    for (const { bytes } of own) expect(bytes).toBeLessThanOrEqual(1024);
  }
});

test("a round on the seamless wallet is one read and three writes", async () => {
  const player = await backend(server, "sandbox").seat("seamless");
  const bet = betOn(await player.view());
  const calls = await store.during(() => ok(player.call("POST", "/rounds", bet)));
  const own = calls.filter(({ kind }) => kind === "log");
  expect(own.map(({ action }) => action)).toEqual(["Query", "PutItem", "PutItem", "PutItem"]);
});

test.each([
  ["throttle", "Query"],
  ["throttle", "PutItem"],
  ["fail", "PutItem"],
  ["lose-reply", "PutItem"],
])("a store that will %s on %s gives 503 with Retry-After, and the retry settles once", async (fault, broken) => {
  const player = await demoPlayer(server);
  const bet = betOn(await player.view());
  store.intercept = ({ action }) => action === broken && fault;
  const { status, headers, body } = await player.call("POST", "/rounds", bet);
  expect([status, body.code, headers.get("retry-after")]).toEqual([503, "unavailable", "1"]);
  store.intercept = undefined;
  const round = await ok(player.call("POST", "/rounds", bet));
  expect(await player.view()).toMatchObject({ round: 2, balance: 10_000_000 - 2500 + round.bets.banker.returned });
});

test("a write whose reply is lost, so that its own retry fails, answers with the round that was written", async () => {
  const player = await demoPlayer(server);
  const bet = betOn(await player.view());
  store.intercept = ({ action }) => {
    if (action !== "PutItem") return;
    store.intercept = undefined;
    return "lose-reply";
  };
  let round;
  const calls = await store.during(async () => {
    round = await ok(player.call("POST", "/rounds", bet));
  });
  expect(calls.filter(({ action }) => action === "PutItem").map((call) => call.ok)).toEqual([true, false]);
  expect(await player.view()).toMatchObject({ round: 2, balance: round.balance, commitment: round.key });
});

function withSeed(item, sealed) {
  const entry = dataOf(item);
  entry.state.shoe.sealed = sealed;
  return withData(item, entry);
}

test.each([
  ["its seed is missing", (item) => withSeed(item, undefined)],
  ["its seed is another table's", (item, other) => withSeed(item, dataOf(other).state.shoe.sealed)],
  ["its format is unknown", (item) => ({ ...item, v: { N: "99" } })],
])("a table deals nothing and takes no stake when %s", async (_, damage) => {
  const [id, raw] = [randomUUID(), rawTable(server)];
  const [player, other] = [await backend(server, "sandbox").seat(id), await demoPlayer(server)];
  const bet = betOn(await player.view());
  const [[item], [otherItem]] = [
    await raw.scan(`log#sandbox#${player.table}`),
    await raw.scan(`log#demo#${other.table}`),
  ];
  await raw.put([damage(item, otherItem)]);
  expect((await player.call("POST", "/rounds", bet)).body).toMatchObject({ status: 500, code: "internal" });
  expect(await raw.scan(item.pk.S)).toHaveLength(1);
  expect(await server.wallet.ledger(id)).toEqual([]);
});

test("a demo's items expire, and the table refuses bets days before they can", async () => {
  const [player, raw] = [await demoPlayer(server), rawTable(server)];
  const bet = betOn(await player.view());
  const [item] = await raw.scan(`log#demo#${player.table}`);
  const entry = dataOf(item);
  expect(Number(item.ttl.N) * 1000 - entry.state.expiresAt).toBeGreaterThan(86_400_000);
  entry.state.expiresAt = Date.now();
  await raw.put([withData(item, entry)]);
  expect((await player.call("POST", "/rounds", bet)).body).toMatchObject({ status: 410, code: "table-expired" });
  expect((await raw.scan("log#sandbox")).filter(({ ttl }) => ttl)).toEqual([]);
});
