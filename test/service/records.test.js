import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const SITTINGS = [
  ["one", { player: "p1" }],
  ["two", { player: "p1", currency: "JPY" }],
  ["three", { player: "p2", game: "no-commission" }],
];
const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const total = (rows, field) => rows.reduce((sum, row) => sum + Number(row[field]), 0);

let store, server, house;
const played = [];
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
  house = backend(server, "sandbox-transfer");
  for (const [session, options] of SITTINGS) {
    const player = await house.seat(session, { ...options, buyIn: 100_000 });
    for (let round = 1; round <= 7; round++) {
      const { stake: staked, returned, commission } = (await player.play({ banker: 2500 + round })).bets.banker;
      played.push({ game: "punto-banco", currency: "USD", ...options, session, round, staked, returned, commission });
      if (round === 4) await Promise.all([server.sweep(), server.sweep()]);
    }
    await ok(house.call("DELETE", `/v1/sessions/${session}`));
  }
  await server.sweep();
});
afterAll(() => server.stop());

async function allRows(kind, filter) {
  const rows = [];
  let cursor;
  do {
    const query = new URLSearchParams({ ...filter, limit: 4, ...(cursor && { cursor }) });
    const page = await ok(house.call("GET", `/v1/records/${kind}?${query}`));
    rows.push(...page[kind]);
    ({ cursor } = page);
  } while (cursor);
  return rows;
}

test.each([{}, { player: "p1" }, { session: "three" }, { player: "p2", session: "one" }])(
  "the rounds by %j are those played, in order",
  async (filter) => {
    const expected = played.filter((row) => Object.entries(filter).every(([field, value]) => row[field] === value));
    expect(await allRows("rounds", filter)).toMatchObject(expected);
  },
);

test.each([{}, { session: "two" }])(
  "by %j, a range of time includes its start and leaves out its end",
  async (filter) => {
    const rows = await allRows("rounds", filter);
    expect(await allRows("rounds", { ...filter, from: rows[1].time, to: rows[6].time })).toEqual(rows.slice(1, 6));
  },
);

test("a closed session's movements and winnings come to nothing", async () => {
  const [movements, own] = [
    await allRows("movements", { player: "p2" }),
    played.filter(({ player }) => player === "p2"),
  ];
  expect(movements.map(({ type }) => type)).toEqual(["buy-in", "final-balance"]);
  expect(total(movements, "amount") + total(own, "returned") - total(own, "staked")).toBe(0);
});

test("the daily report equals the rounds to the unit, as JSON and as CSV", async () => {
  const path = `/v1/records/daily?from=${day(-1)}&to=${day(0)}`;
  const [{ days }, csv] = [await ok(house.call("GET", path)), await house.call("GET", `${path}&format=csv`)];
  expect(parse(csv.body, { columns: true })).toEqual(
    days.map((row) => ({ ...row, rounds: String(row.rounds), decimals: String(row.decimals), bet: "" })),
  );
  for (const [session] of SITTINGS) {
    const own = played.filter((row) => row.session === session);
    const rows = days.filter(({ game, currency }) => game === own[0].game && currency === own[0].currency);
    for (const field of ["staked", "returned", "commission"]) expect(total(rows, field)).toBe(total(own, field));
    expect([total(rows, "rounds"), total(rows, "grossRevenue")]).toEqual([
      7,
      total(own, "staked") - total(own, "returned"),
    ]);
  }
});

test("a CSV page carries its cursor in a header, and its bets as JSON", async () => {
  const { headers, body } = await house.call("GET", "/v1/records/rounds?format=csv&limit=20");
  expect(JSON.parse(parse(body, { columns: true })[0].bets).banker.stake).toBe(2501);
  const rest = await ok(house.call("GET", `/v1/records/rounds?format=csv&cursor=${headers.get("fairshoe-cursor")}`));
  expect(parse(rest, { columns: true })).toMatchObject([{ session: "three", round: "7" }]);
});

test("completeThrough moves only when a sweep has recorded every table", async () => {
  const through = async () => (await ok(house.call("GET", "/v1/records/rounds"))).completeThrough;
  await house.seat("late", { buyIn: 1 });
  store.intercept = ({ action, kind }) => action === "PutItem" && kind === "rows" && "fail";
  expect((await server.sweep()).UnsweptTables).toBe(1);
  const held = await through();
  await server.sweep();
  expect(await through()).toBe(held);
  store.intercept = undefined;
  await server.sweep();
  expect(Date.parse(await through())).toBeGreaterThan(Date.parse(held));
  expect(store.calls.filter(({ action }) => action === "Scan")).toEqual([]);
});

test("an idle table costs a sweep one query and no write, and its records stay complete", async () => {
  const cost = async () => {
    for (const _ of [1, 2]) await server.sweep();
    const calls = await store.during(server.sweep);
    const count = (action, kind) => calls.filter((call) => call.action === action && call.kind === kind).length;
    return { logReads: count("Query", "log"), registerWrites: count("PutItem", "register") };
  };
  const before = await cost();
  const players = await Promise.all(Array.from({ length: 40 }, (_, at) => house.seat(`idle-${at}`, { buyIn: 5000 })));
  expect(await cost()).toEqual({ logReads: before.logReads + 40, registerWrites: 0 });

  const sweptAt = Date.now();
  await players[0].play();
  await server.sweep();
  const { rounds, completeThrough } = await ok(house.call("GET", "/v1/records/rounds?player=idle-0"));
  expect(rounds).toHaveLength(1);
  expect(Date.parse(completeThrough)).toBeGreaterThanOrEqual(sweptAt - 30_000);
});

test("the books go on while the money worker can do nothing", async () => {
  const player = await house.seat("alone", { buyIn: 5000 });
  for (const _ of [1, 2]) await server.sweep();
  await player.play();
  store.intercept = ({ caller }) => caller === "money" && "fail";
  await server.sweep();
  store.intercept = undefined;
  expect((await ok(house.call("GET", "/v1/records/rounds?player=alone"))).rounds).toHaveLength(1);
});
