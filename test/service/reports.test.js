// The report by day, bet and player, the revenue of all partners, and a session's times.
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { opsCli } from "../ops-cli/run.js";
import { MONTH, seedMonth } from "../support/month.js";
import { rawTable, withData } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const TIME_ZONE = "Asia/Manila";
const dayOf = ({ time }) => new Date(Date.parse(time) + 8 * 3_600_000).toISOString().slice(0, 10);
const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const total = (rows, part) => rows.reduce((sum, row) => sum + Number(row[part]), 0);

let store, server, house, chips, inMonth, odds;
const report = (from, query) => ok(from.call("GET", `/v1/records/daily?${new URLSearchParams(query)}`));
const ofMonth = (query) => report(house, { ...MONTH, timeZone: TIME_ZONE, ...query });
const recent = (query) => report(chips, { from: day(-1), to: day(1), ...query });

beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, games: QUICK_GAMES, sweepSeconds: 0 });
  [house, chips] = [backend(server, "sandbox"), backend(server, "sandbox-transfer")];
  const rows = await seedMonth(server, { partner: "sandbox", apiKey: "sandbox", rounds: 640 });
  inMonth = rows.filter((row) => dayOf(row).startsWith("2026-03"));
  odds = (await ok(server.call("GET", "/v1/games"))).games.find(({ id }) => id === "punto-banco").bets;
});
afterAll(() => server.stop());

test("the report is the same from the rows as from the totals, which spare it the rows", async () => {
  const fromRows = [await ofMonth(), await ofMonth({ by: "bet" })];
  await server.sweep();
  const calls = await store.during(async () => {
    for (const [at, by] of ["game", "bet"].entries())
      expect(await ofMonth({ by })).toEqual({ ...fromRows[at], completeThrough: expect.any(String) });
  });
  expect(calls.filter(({ kind }) => kind === "rows" || kind === "log")).toEqual([]);
  expect(total(fromRows[0].days, "staked")).toBe(total(inMonth, "staked"));
});

test("each bet's row has its stakes, what the exact odds expect of them, and their deviation", async () => {
  const { days } = await ofMonth({ by: "bet" });
  expect(new Set(days.map(({ bet }) => bet))).toEqual(new Set(["banker", "tie"]));
  for (const row of days) {
    const bets = inMonth.filter((each) => dayOf(each) === row.day).flatMap(({ bets }) => bets[row.bet] ?? []);
    const { houseEdge, standardDeviation } = odds[row.bet];
    expect(row).toMatchObject({
      decimals: 2,
      rounds: bets.length,
      staked: String(total(bets, "stake")),
      returned: String(total(bets, "returned")),
      expectedReturned: String(Math.round(total(bets, "stake") * (1 - houseEdge))),
    });
    const deviation = standardDeviation * Math.hypot(...bets.map(({ stake }) => stake));
    expect(Math.abs(row.standardDeviation - deviation)).toBeLessThan(2);
  }
});

test("it lists each day's three largest wins", async () => {
  const { days, largestWins } = await ofMonth();
  const won = (rows) => rows.map(({ staked, returned }) => returned - staked);
  for (const { day } of days) {
    const all = won(inMonth.filter((row) => dayOf(row) === day)).filter((amount) => amount > 0);
    expect(won(largestWins.filter((win) => win.day === day))).toEqual(all.sort((a, b) => b - a).slice(0, 3));
  }
});

test("seats that back one hand in one coup count as one large bet, and a player's report has only their own", async () => {
  await chips.openTable("big");
  const seats = await Promise.all(["ann", "ben", "cat"].map((id) => chips.seat(id, { table: "big", buyIn: 10_000 })));
  await Promise.all(seats.slice(0, 2).map((seat) => seat.play()));
  await seats[0].outcome(1);
  await server.sweep();
  const [all] = (await recent()).days;
  expect(all).toMatchObject({ rounds: 2, staked: "5000" });
  expect(Number(all.standardDeviation)).toBe(Math.ceil(5000 * odds.banker.standardDeviation));
  expect((await recent({ player: "ann", by: "bet" })).days).toMatchObject([
    { rounds: 1, bet: "banker", staked: "2500" },
  ]);
  expect((await recent({ player: "cat" })).days).toEqual([]);
});

test("a session says when it opened, last played and closed, before and after the books have it", async () => {
  const dan = await chips.seat("dan", { buyIn: 10_000 });
  const session = (id) => ok(chips.call("GET", `/v1/sessions/${id}`));
  expect(await session("dan")).not.toHaveProperty("lastPlayedAt");
  for (const _ of [1, 2]) await dan.play();
  await ok(chips.transfer("dan", "more", "top-up", 1));
  const ids = ["ann", "cat", "dan"];
  const closed = [];
  for (const id of ids) closed.push(await ok(chips.call("DELETE", `/v1/sessions/${id}`)));
  await ok(chips.call("DELETE", "/v1/tables/big"));
  await server.sweep();
  for (const [at, id] of ids.entries()) {
    const last = async (kind) => (await ok(chips.call("GET", `/v1/records/${kind}?session=${id}`)))[kind].at(-1)?.time;
    const { openedAt, lastPlayedAt, closedAt } = closed[at];
    expect([lastPlayedAt, closedAt]).toEqual([await last("rounds"), await last("movements")]);
    expect(openedAt < (lastPlayedAt ?? closedAt)).toBe(true);
    expect(await session(id)).toMatchObject({ openedAt, closedAt, ...(lastPlayedAt && { lastPlayedAt }) });
  }
});

test("rows also come newest first, a page at a time", async () => {
  const times = [];
  let cursor;
  do {
    const query = new URLSearchParams({ order: "newest", from: "2026-03-30", limit: 7, ...(cursor && { cursor }) });
    const page = await ok(house.call("GET", `/v1/records/rounds?${query}`));
    times.push(...page.rounds.map(({ time }) => time));
    ({ cursor } = page);
  } while (cursor);
  const { rounds } = await ok(house.call("GET", "/v1/records/rounds?from=2026-03-30"));
  expect(rounds).toHaveLength(40);
  expect(rounds[0]).not.toHaveProperty("terms");
  expect(times).toEqual(rounds.map(({ time }) => time).reverse());
});

test("`revenue` gives every partner's totals, as a table, JSON and CSV", async () => {
  const ops = opsCli(["--url", server.url, "--read-only"]);
  const month = `revenue --from ${MONTH.from} --to ${MONTH.to} --time-zone ${TIME_ZONE}`;
  const grossRevenue = String(total(inMonth, "staked") - total(inMonth, "returned"));
  const row = { partner: "sandbox", currency: "USD", grossRevenue };
  expect((await ops.json(month)).revenue).toMatchObject([{ ...row, decimals: 2, rounds: inMonth.length }]);
  expect(parse(await ops.text(`${month} --csv`), { columns: true, bom: true })).toMatchObject([row]);
  expect(await ops.text(month)).toContain(` ${(grossRevenue / 100).toFixed(2)} `);

  const { stdout, stderr } = await ops.run(`revenue --from ${day(-1)} --to ${day(1)} --by game --json`);
  expect(JSON.parse(stdout).revenue.map(({ game }) => game)).toEqual(["punto-banco", "quick"]);
  expect(stderr).toContain("Not final");
  expect(await ops.refused("revenue --from 2026-03-02 --to 2026-03-01")).toContain("1 to 366 days");
});

test("a backup that holds a newer progress than its totals still reports every round", async () => {
  await (await house.seat("restored")).play();
  await server.sweep();
  const today = async () => (await report(house, { from: day(-1), to: day(1) })).days;
  const whole = await today();
  expect(total(whole, "rounds")).toBe(1);

  const raw = rawTable(server);
  await raw.remove((await raw.scan("totals#sandbox")).findLast(({ pk }) => pk.S === "totals#sandbox"));
  const [progress] = await raw.scan("swept#partner#sandbox");
  await raw.put([withData(progress, { through: Date.now(), totalled: Date.now(), home: "the lost store" })]);
  expect(await today()).toEqual(whole);
  await server.sweep();
  expect(await today()).toEqual(whole);
});
