import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openTable } from "../../clients/sdk/index.ts";
import { payloadOf } from "../support/crooked-house.js";
import { startServer } from "../support/server.js";
import { backend, holding, ok } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const PAGE = {
  language: "zh-Hant",
  lobbyUrl: "https://casino.example/lobby?from=baccarat",
  cashierUrl: "https://pay.casino.example/",
  hostOrigin: "http://localhost:3000",
  brand: { name: "<b>金沙</b> & Sons", color: "#1A7F5a" },
  safeguards: { noSkip: true, realityCheckMinutes: 30 },
};
const PACED = { safeguards: { minRoundSeconds: 60 } };

let store, server, house;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
  house = backend(server, "sandbox");
});
afterAll(() => server.stop());

const put = (options, id = randomUUID()) =>
  house.call("PUT", `/v1/sessions/${id}`, {
    player: id,
    game: "punto-banco",
    currency: "USD",
    dealing: "open",
    ...options,
  });
const seat = async (options) => holding(server, await ok(put(options)));
const nextBet = async (player) => {
  const { round, commitment } = await player.view();
  return { round, commitment, bets: { banker: 2500 }, clientSeed: randomUUID() };
};

test("the service hands a session's options to its page and its history, and its link has only the language", async () => {
  const session = await ok(put(PAGE));
  expect((await openTable(session.launchUrl)).view.page).toEqual(PAGE);
  expect((await openTable(session.historyUrl)).view.page).toEqual(PAGE);
  expect(session.launchUrl).toBe(`${server.url}/play?lang=zh-Hant#table=${session.table}&token=${session.token}`);
  expect((await put({ ...PAGE, language: "es" }, session.id)).body).toMatchObject({ status: 409, field: "language" });
  expect(await (await seat()).view()).not.toHaveProperty("page");
});

test.each([
  ["lobbyUrl", { lobbyUrl: "javascript:alert(1)" }],
  ["lobbyUrl", { lobbyUrl: "javascript://localhost/%0Aalert(1)" }],
  ["lobbyUrl", { lobbyUrl: "http://casino.example/" }],
  ["lobbyUrl", { lobbyUrl: "/lobby" }],
  ["cashierUrl", { cashierUrl: "https://casino.example@elsewhere.example/" }],
  ["cashierUrl", { cashierUrl: "https://casino.example/a\nb" }],
  ["cashierUrl", { cashierUrl: `https://casino.example/${"a".repeat(1000)}` }],
  ["hostOrigin", { hostOrigin: "https://casino.example/lobby" }],
  ["hostOrigin", { hostOrigin: "*" }],
  ["language", { language: "zh CN" }],
  ["brand.name", { brand: { name: " " } }],
  ["brand.name", { brand: { name: "a\u202eb" } }],
  ["brand.color", { brand: { color: "red; background: url(x)" } }],
  ["safeguards.minRoundSeconds", { safeguards: { minRoundSeconds: 2.5 } }],
  ["safeguards.noskip", { safeguards: { noskip: true } }],
])("a bad %s is refused by name: case %#", async (field, options) => {
  expect((await put(options)).body).toMatchObject({ code: "invalid-request", field });
});

test("options add nothing to a round's writes, and the least time adds one", async () => {
  const writesOf = async (options) => {
    const player = await seat({ player: randomUUID(), ...options });
    const bet = await nextBet(player);
    const calls = await store.during(() => ok(player.call("POST", "/rounds", bet)));
    return calls.filter(({ action }) => action === "PutItem");
  };
  const writes = await writesOf({
    ...PAGE,
    lobbyUrl: `https://casino.example/${Array.from({ length: 25 }, randomUUID).join("")}`,
  });
  expect(writes.map(({ kind }) => kind)).toEqual(["log", "log", "log"]);
  const largest = (some) => Math.max(...some.map(({ bytes }) => bytes));
  expect(largest(writes)).toBeLessThan(largest(await writesOf({})) + 100);
  expect((await writesOf(PACED)).map(({ kind }) => kind)).toEqual(["pace", "log", "log", "log"]);
});

describe("the least time between rounds", () => {
  test("holds the player at every table, and no one else", async () => {
    const player = randomUUID();
    await house.openTable(player, "punto-banco");
    const first = await seat({ player, ...PACED });
    const others = [
      await seat({ player, ...PACED }),
      await seat({ player, table: player, dealing: undefined, ...PACED }),
    ];
    const time = payloadOf((await first.play()).receipt).time;
    for (const table of [first, ...others]) {
      const { body, headers } = await table.bet();
      expect(body.code).toBe("too-soon");
      expect(Number(headers["retry-after"])).toBeLessThanOrEqual(60);
      expect(Date.parse((await table.view()).nextRoundAt)).toBeGreaterThan(Date.parse(time) + 30_000);
    }
    await (await seat(PACED)).play();
  });

  test("reaches a table that polls with its tag", async () => {
    const player = randomUUID();
    const [first, { table, token }] = [await seat({ player, ...PACED }), await seat({ player, ...PACED })];
    const poll = (tag = "") => server.call("GET", `/v1/tables/${table}`, { token, headers: { "if-none-match": tag } });
    const before = await poll();
    await first.play();
    const after = await poll(before.headers.etag);
    expect([before.body.nextRoundAt, after.body.nextRoundAt]).toEqual([undefined, expect.any(String)]);
    expect((await poll(after.headers.etag)).status).toBe(304);
  });

  test("is not used up by a refused bet, and does not refuse a retry", async () => {
    const player = randomUUID();
    const [first, second] = [await seat({ player, ...PACED }), await seat({ player, ...PACED })];
    expect((await first.bet({ banker: 1 })).body.code).toBe("stake-outside-limits");
    const bet = await nextBet(second);
    const copies = await Promise.all([1, 2, 3].map(() => ok(second.call("POST", "/rounds", bet))));
    expect(new Set(copies.map(({ receipt }) => receipt)).size).toBe(1);
    expect((await ok(second.call("POST", "/rounds", bet))).receipt).toBe(copies[0].receipt);
  });

  test("lets one of several racing bets through", async () => {
    const player = randomUUID();
    const tables = await Promise.all([1, 2, 3, 4].map(() => seat({ player, ...PACED })));
    const answers = await Promise.all(tables.map((table) => table.bet()));
    expect(answers.map(({ body }) => body.code ?? "dealt").sort()).toEqual(["dealt", ...Array(3).fill("too-soon")]);
  });

  test("is waited out by the SDK, which shows when it ends", async () => {
    const table = await openTable((await ok(put({ safeguards: { minRoundSeconds: 1 }, dealing: "sealed" }))).launchUrl);
    const { time } = payloadOf((await table.play({ banker: 2500 })).receipt);
    expect(Date.parse(table.view.nextRoundAt)).toBe(Date.parse(time) + 1000);
    expect((await table.play({ banker: 2500 })).round).toBe(2);
  });
});
