// What needs hundreds of tables or days of play, on the simulator's clock with no fault injected.
import { beforeAll, expect, test } from "vitest";
import { sitDown } from "./players.js";
import { loadProduct } from "./product.js";
import { newWorld } from "./world.js";

const HOUR_MS = 3_600_000;

let product;
beforeAll(async () => {
  product = await loadProduct();
});

async function seat(world, partner, id) {
  const sitting = await sitDown(world, partner, id, {
    player: id,
    game: "punto-banco",
    currency: "USD",
    dealing: "open",
  });
  await sitting.transfer("top-up", 10_000_000);
  sitting.play = async () => {
    const { round, commitment } = await sitting.look();
    const { body } = await sitting.call("playRound", {}, { round, commitment, bets: { tie: 2500 }, clientSeed: id });
    expect(body.round).toBe(round);
  };
  return sitting;
}

async function sweep({ lambda, clock }) {
  await lambda.invoke("sweeper", {});
  await clock.sleep(60_000);
}

/** Resolves to the answer's body, with how many items were read for it. */
async function read({ api, store }, { token }, name, query) {
  const { query: original } = store;
  let items = 0;
  store.query = (...given) => {
    const page = original(...given);
    items += page.items.length;
    return page;
  };
  const { body } = await api.call(name, { token, query });
  store.query = original;
  return { ...body, items };
}

function scenario(name, run) {
  test(name, async () => {
    const world = await newWorld(product, 1);
    await world.clock.run(run(world, world.partners.transfer));
  });
}

scenario("a failing wallet meets a cap, is tried for every debt, and is paid in full once it mends", async (world) => {
  const { outside, clock, partners, api } = world;
  const { request } = outside;
  const calls = { open: 0, most: 0, made: 0 };
  outside.request = async (call, die) => {
    if (!call.url.endsWith("/credit")) return request(call, die);
    calls.made++;
    calls.most = Math.max(calls.most, ++calls.open);
    await clock.sleep(2500);
    calls.open--;
    return { status: 504, json: {} };
  };
  await Promise.all(
    Array.from({ length: 150 }, async (_, at) => (await seat(world, partners.seamless, `s${at}`)).play()),
  );
  await clock.sleep(10_000);
  Object.assign(calls, { most: 0, made: 0 });
  const sweptAt = clock.now;
  await sweep(world);
  expect(calls.most).toBeGreaterThan(16);
  expect(calls.most).toBeLessThanOrEqual(32);
  expect(calls.made).toBe(150);
  const { completeThrough } = await read(world, partners.seamless, "listRoundRecords", {});
  expect(Date.parse(completeThrough)).toBeGreaterThan(sweptAt - 30_000);

  outside.request = request;
  await sweep(world);
  const { tables } = (await api.ops({ command: "listTables" })).result;
  expect(tables.flatMap(({ owed }) => owed)).toEqual([]);
  expect(outside.ledger.entries.filter(({ type }) => type === "credit")).toHaveLength(150);
});

// Each is a day, its first instant and its length in hours.
for (const [timeZone, day, start, hours] of [
  ["Asia/Kolkata", "2030-01-10", "2030-01-09T18:30Z", 24],
  ["Asia/Kathmandu", "2030-01-10", "2030-01-09T18:15Z", 24],
  ["America/New_York", "2030-03-10", "2030-03-10T05:00Z", 23],
  ["America/New_York", "2030-11-03", "2030-11-03T04:00Z", 25],
  ["Australia/Lord_Howe", "2030-04-07", "2030-04-06T13:00Z", 24.5],
  ["Pacific/Kiritimati", "2030-01-10", "2030-01-09T10:00Z", 24],
]) {
  scenario(
    `${day} in ${timeZone} has ${hours} hours, before its rows are added up and after`,
    async (world, partner) => {
      const { clock, store } = world;
      for (const edge of [Date.parse(start), Date.parse(start) + hours * HOUR_MS]) {
        await clock.sleep(edge - 5000 - clock.now);
        const player = await seat(world, partner, `s${edge}`);
        await player.play();
        await clock.sleep(edge - clock.now + 100);
        await player.play();
        await player.play();
      }
      await sweep(world);
      const [from, to] = [-24, 24].map((by) => new Date(Date.parse(day) + by * HOUR_MS).toISOString().slice(0, 10));
      const report = async (query) => (await read(world, partner, "getDailyReport", { timeZone, ...query })).days;
      const days = await report({ from, to });
      expect(days).toMatchObject([
        { day: from, rounds: 1 },
        { day, rounds: 3, staked: "7500" },
        { day: to, rounds: 2 },
      ]);
      expect(await report({ from: day })).toEqual([days[1]]);
      const inUtc = await report({ from, to, timeZone: "UTC" });

      // This leaves the books as release 1 posts them.
      store.partitions.delete("totals#transfer");
      store.partitions.delete("swept#partner#transfer");
      for (let pass = 0; pass < 2; pass++) {
        expect(await report({ from, to })).toEqual(days);
        expect(await report({ from, to, timeZone: "UTC" })).toEqual(inUtc);
        await sweep(world);
      }
    },
  );
}

scenario("a daily report reads no more after 40 sessions than after 2", async (world, partner) => {
  await world.clock.sleep(120_000);
  const reports = [];
  for (const sessions of [2, 38]) {
    for (let at = 0; at < sessions; at++) await (await seat(world, partner, `s${sessions}-${at}`)).play();
    await sweep(world);
    reports.push(await read(world, partner, "getDailyReport", { from: "2030-01-02" }));
  }
  expect(reports.map(({ days }) => days[0].rounds)).toEqual([2, 40]);
  expect(reports[1].items).toBeLessThanOrEqual(reports[0].items + 1);
});

scenario("one row of a long session is found by its time in a few reads", async (world, partner) => {
  const player = await seat(world, partner, "long");
  for (let round = 0; round < 300; round++) await player.play();
  const { rounds } = await read(world, partner, "listRoundRecords", { session: "long", limit: "500" });
  expect(rounds).toHaveLength(300);
  for (const at of [0, 1, 2, 150, 298, 299]) {
    const query = { session: "long", from: rounds[at].time, to: rounds[at + 1]?.time };
    const page = await read(world, partner, "listRoundRecords", query);
    expect(page.rounds).toEqual([rounds[at]]);
    expect(page.items).toBeLessThan(35);
  }
});

scenario("dates at the calendar's ends work, and a bad one is refused with its cause", async (world, partner) => {
  await (await seat(world, partner, "one")).play();
  await sweep(world);
  const always = { from: "0000-01-01T00:00:00+05:00", to: "9999-12-31T23:59:59-05:00" };
  for (const by of [{}, { player: "one" }, { session: "one" }]) {
    expect((await read(world, partner, "listRoundRecords", { ...always, ...by })).rounds).toHaveLength(1);
  }
  for (const from of ["0000-01-01", "9999-12-31"]) {
    expect((await read(world, partner, "getDailyReport", { from, timeZone: "Asia/Manila" })).days).toEqual([]);
  }
  expect(await read(world, partner, "listMovements", { from: "2030-01-01T00:00:00 08:00" })).toMatchObject({
    field: "from",
    detail: expect.stringContaining("ISO 8601"),
  });
  for (const timeZone of ["Mars/Olympus", "+08:00", ""]) {
    const { field } = await read(world, partner, "getDailyReport", { from: "2030-01-01", timeZone });
    expect(field).toBe("timeZone");
  }
});
