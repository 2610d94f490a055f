// The sweeper and its two workers, over the real bundles. The fault simulator covers their races.
import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { dataOf, rawTable, withData } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

let store, server, raw;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
  raw = rawTable(server);
});
afterEach(() => server.call("DELETE", "/_local/queues/faults"));
afterAll(() => server.stop());

async function newPartner(partner) {
  const event = { command: "createPartner", partner, currencies: [{ code: "USD", decimals: 2 }] };
  const house = backend(server, (await server.ops(event)).apiKey);
  const get = (path) => ok(house.call("GET", `/v1/records/${path}`));
  return {
    ...house,
    get,
    through: async () => (await get("rounds")).completeThrough,
    async dailyRounds() {
      const [from, to] = [-1, 1].map((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));
      return (await get(`daily?from=${from}&to=${to}`)).days.reduce((sum, { rounds }) => sum + rounds, 0);
    },
  };
}
const lines = () => server.logs().trim().split("\n").map(JSON.parse);
const registrationOf = async (table) => (await raw.scan("register#")).find(({ sk }) => sk.S.endsWith(table));

test("lost, repeated and reordered jobs cost time and nothing else", async () => {
  const house = await newPartner("shaken");
  const player = await house.seat("one", { buyIn: 100_000 });
  const fault = (fault) => ok(server.call("POST", "/_local/queues/faults", { body: { fault } }));
  await fault("repeat");
  await fault("reorder");
  for (let round = 1; round <= 3; round++) {
    await player.play();
    await server.sweep();
  }
  await fault("lose");
  await player.play();
  const before = await house.through();
  await server.sweep();
  expect(await house.get("rounds")).toMatchObject({ rounds: { length: 3 }, completeThrough: before });

  await server.call("DELETE", "/_local/queues/faults");
  await server.sweep();
  expect((await house.get("rounds")).rounds.map(({ round }) => round)).toEqual([1, 2, 3, 4]);
  expect(await house.dailyRounds()).toBe(4);
});

test("tables that cannot be read hold back only their own partner, and each is logged at its source", async () => {
  const [broken, sound] = [await newPartner("broken"), await newPartner("sound")];
  const seats = [];
  for (const id of ["newer", "garbled", "fine"]) seats.push(await broken.seat(id, { buyIn: 100_000 }));
  const other = await sound.seat("other", { buyIn: 100_000 });
  await server.sweep();
  for (const seat of [...seats, other]) await seat.play();
  const originals = [(await raw.scan(`log#broken#${seats[0].table}`)).at(-1), await registrationOf(seats[1].table)];
  await raw.put([
    { ...originals[0], v: { N: "99" } },
    { ...originals[1], data: { B: "//8=" } },
  ]);

  const before = [await broken.through(), await sound.through()];
  expect(await server.sweep()).toMatchObject({ UnsweptTables: 2 });
  expect(await broken.through()).toBe(before[0]);
  expect(await sound.through()).not.toBe(before[1]);
  expect([await broken.dailyRounds(), await sound.dailyRounds()]).toEqual([1, 1]);

  const faults = lines().filter(({ error, functionName }) => error && functionName === "local-books");
  // A job that an earlier test held back may come as well, and fail on the same table.
  expect(new Set(faults.map(({ table }) => table))).toEqual(new Set([seats[0].table, seats[1].table]));
  const { error } = faults.find(({ table }) => table === seats[0].table);
  const [, file, line] = /at (\S+):(\d+):\d+/.exec(error);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("has format");

  await raw.put(originals);
  await server.sweep();
  expect(await broken.through()).not.toBe(before[0]);
  expect(await broken.dailyRounds()).toBe(3);
});

test("the table that holds a partner back for five minutes is named in the alarm's metric", async () => {
  const house = await newPartner("late");
  const { table } = await house.seat("stuck");
  const registration = await registrationOf(table);
  await raw.put([withData(registration, { ...dataOf(registration), cursor: "9", through: Date.now() - 400_000 })]);
  await server.sweep();
  await raw.put([registration]);
  expect(lines().filter(({ BooksLag }) => BooksLag >= 400)).toMatchObject([{ Partner: "late", Table: table }]);
});

test("a log that has lost its last entries fails the audit, whether its table is open or finished", async () => {
  const house = await newPartner("cut");
  const seats = [await house.seat("open", { buyIn: 100_000 }), await house.seat("over", { buyIn: 100_000 })];
  for (const seat of seats) await seat.play();
  await ok(house.call("DELETE", "/v1/sessions/over"));
  await server.sweep();
  const faults = async () => (await server.ops({ command: "audit", partner: "cut" })).faults;
  expect(await faults()).toEqual([]);

  for (const { table } of seats) {
    const log = await raw.scan(`log#cut#${table}`);
    for (const lost of [log.slice(-1), log]) {
      for (const item of lost) await raw.remove(item);
      const detail = `The log ends here, and the books have seen ${log.length} entries.`;
      expect(await faults()).toEqual([{ partner: "cut", table, entry: log.length - lost.length + 1, detail }]);
      await raw.put(lost);
    }
  }

  // Release 1 notes nothing when it retires a table.
  await raw.remove((await raw.scan("swept#table#cut#"))[0]);
  expect(await faults()).toEqual([]);
  await raw.remove((await raw.scan(`log#cut#${seats[1].table}`)).at(-1));
  expect(await faults()).toMatchObject([{ detail: expect.stringContaining("seen it finish") }]);
});

test("a backup restored under the table's old name is frozen, each time", async () => {
  const options = { store: store.url, table: "in-place", sweepSeconds: 0 };
  let running = await startServer(options);
  let apiKey = running.apiKeys["sandbox-transfer"];
  try {
    for (const session of ["first", "second"]) {
      const { token, table } = await backend(running, apiKey).seat(session, { buyIn: 100_000 });
      const backup = await rawTable(running).scan();
      await running.kill();
      await rawTable(running).drop();
      await rawTable(running).createWith(backup);
      running = await startServer({ ...options, data: running.data });

      const status = async () => (await ok(running.call("GET", `/v1/tables/${table}`, { token }))).status;
      expect(await status()).toBe("frozen");
      expect((await running.sweep()).FrozenTables).toBe(1);
      const agreements = [{ session, balance: 100_000 }];
      await running.ops({ command: "reconcile", partner: "sandbox-transfer", table, agreements });
      ({ apiKey } = await running.ops({
        command: "releasePartner",
        partner: "sandbox-transfer",
        stopsConfirmed: true,
      }));
    }
  } finally {
    await running.stop();
  }
});
