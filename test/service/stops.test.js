import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { opsCli } from "../ops-cli/run.js";
import { rawTable, withData } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";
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

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

async function newPartner(partner) {
  const currencies = [{ code: "USD", decimals: 2 }];
  const house = backend(server, (await server.ops({ command: "createPartner", partner, currencies })).apiKey);
  const put = (target, more) =>
    house.call("PUT", "/v1/stops", { scope: "player", target, reason: "excluded", ...more });
  return {
    stop: (target, until) => put(target, { stopped: true, until }),
    lift: (target, id) => put(target, { stopped: false, id }),
    list: (cursor) => ok(house.call("GET", `/v1/stops${cursor ? `?cursor=${cursor}` : ""}`)),
    open: async (player) =>
      (await house.call("PUT", `/v1/sessions/${player}`, { player, game: "punto-banco", currency: "USD" })).status,
  };
}

test("a late retry of a lift leaves a newer stop in force", async () => {
  const house = await newPartner("retried");
  const first = await ok(house.stop("ann"));
  const lifted = await ok(house.lift("ann", first.id));
  expect(lifted).toMatchObject({ id: first.id, stopped: false });
  expect(await ok(house.lift("ann", first.id))).toEqual(lifted);

  const second = await ok(house.stop("ann"));
  expect((await house.lift("ann", first.id)).body).toMatchObject({ code: "request-conflict", field: "id" });
  expect((await house.lift("ann")).body).toMatchObject({ code: "invalid-request", field: "id" });
  expect((await house.lift("anne", second.id)).body).toMatchObject({ code: "not-found", field: "target" });
  expect(await house.open("ann")).toBe(403);
  expect(await house.list()).toEqual({ stops: [second], history: [second, lifted, first] });
});

test("a further stop gets a new id and keeps the later end, where none is for ever", async () => {
  const house = await newPartner("cooling");
  const [day, week] = [inDays(1), inDays(7)];
  const stops = [];
  for (const until of [day, week, day, undefined, day]) stops.push(await ok(house.stop("ann", until)));
  expect(stops.map(({ until }) => until)).toEqual([day, week, week, undefined, undefined]);
  expect(new Set(stops.map(({ id }) => id)).size).toBe(5);
  expect((await house.stop("bob", inDays(-1))).body).toMatchObject({ code: "invalid-request", field: "until" });
});

test("a stop lapses at its end", async () => {
  const house = await newPartner("lapsing");
  const { until } = await ok(house.stop("ann", new Date(Date.now() + 4000).toISOString()));
  const status = await house.open("ann");
  if (Date.now() < Date.parse(until)) expect(status).toBe(403);
  await sleep(Date.parse(until) - Date.now());
  expect([await house.open("ann"), (await house.list()).stops]).toEqual([status === 403 ? 201 : 200, []]);
});

test("neither side lifts the other's stop, and the command line finds the id of ops' own", async () => {
  const [house, ops] = [await newPartner("both"), opsCli(["--url", server.url])];
  const byOps = await ops.json("stop both --player ann --reason Review --until", inDays(1));
  expect((await house.lift("ann", byOps.id)).body.code).toBe("forbidden");
  const own = await ok(house.stop("ann"));
  expect(await ok(house.lift("ann", own.id))).toMatchObject({ id: byOps.id, stopped: true, by: "ops" });
  expect(await ops.text("resume both --player ann --reason Done")).toMatch(
    /^On the local server at .*\nResumed player/,
  );
  expect((await house.list()).stops).toEqual([]);
});

test("stops that are set at once all land, also on one player", async () => {
  const house = await newPartner("rush");
  const targets = Array.from({ length: 40 }, (_, at) => `p${Math.min(at, 35)}`);
  await Promise.all(targets.map((target) => ok(house.stop(target))));
  const { stops, history } = await house.list();
  expect([stops.length, history.length]).toEqual([36, 40]);
});

test("a page takes a few queries and repeats no stop, and a bet takes one", async () => {
  const house = await newPartner("many");
  const items = Array.from({ length: 2100 }, (_, at) => {
    const stop = { id: `${at}`, scope: "player", target: `p${at}`, stopped: true, by: "partner", reason: "excluded" };
    const key = { pk: { S: "switch#many" }, sk: { S: `${hash("sha256", stop.target)}#partner` } };
    return withData({ ...key, v: { N: "3" }, stamp: { N: "1" } }, { ...stop, time: inDays(-1) });
  });
  while (items.length > 0) await rawTable(server).putMany(items.splice(0, 25));
  const targets = [];
  for (let page = {}; targets.length === 0 || page.cursor; targets.push(...page.stops.map(({ target }) => target))) {
    const calls = await store.during(async () => {
      page = await house.list(page.cursor);
    });
    expect(calls.filter(({ kind }) => /switch|stop/.test(kind)).length).toBeLessThanOrEqual(2);
  }
  expect([targets.length, new Set(targets).size]).toEqual([2100, 2100]);
  const calls = await store.during(async () => expect(await house.open("p2099")).toBe(403));
  expect(calls.filter(({ kind }) => /switch|stop/.test(kind))).toHaveLength(1);
});

test("the history has a change exactly when the switch moved, whichever write fails", async () => {
  const house = await newPartner("honest");
  const failing = (broken) => {
    store.intercept = ({ action, kind }) => action === "PutItem" && kind === broken && "fail";
  };
  const listed = async () => {
    const { stops, history } = await house.list();
    return [stops.length, history.map(({ stopped }) => stopped)];
  };
  failing("switch");
  expect([(await house.stop("ann")).status, await listed()]).toEqual([503, [0, []]]);
  failing("stop-history");
  expect([(await house.stop("ann")).status, await listed()]).toEqual([503, [1, [true]]]);
  failing(undefined);
  await ok(house.lift("ann", (await house.list()).stops[0].id));
  expect(await listed()).toEqual([0, [false, true]]);
});
