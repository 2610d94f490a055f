import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer } from "../support/server.js";
import { backend, demoPlayer } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

let store, server, player, good;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0, tokenSeconds: 1 });
  player = await demoPlayer(server);
  good = { round: 1, bets: { banker: 2500 }, clientSeed: "seed", commitment: (await player.view()).commitment };
});
afterAll(() => server.stop());

async function expectRefusal(send, status, code, field) {
  let answer;
  const calls = await store.during(async () => {
    answer = await send();
  });
  expect(answer.headers.get("content-type")).toBe("application/problem+json");
  expect(answer).toMatchObject({ status, body: { status, code, field, requestId: expect.any(String) } });
  expect(calls.filter(({ action }) => action !== "Query")).toEqual([]);
}

test.each([
  ["an unknown field", { tip: 1 }, 400, "invalid-request", "tip"],
  ["an unknown bet", { bets: { dragon: 2500 } }, 400, "invalid-request", "bets.dragon"],
  ["no bet", { bets: {} }, 400, "invalid-request", "bets"],
  ...[0, -2500, 2500.5, "2500", 1e300, 2 ** 53].map((banker) => [
    `a stake of ${JSON.stringify(banker)}`,
    { bets: { banker } },
    400,
    "invalid-request",
    "bets.banker",
  ]),
  ["a stake under the limit", { bets: { player: 2499 } }, 422, "stake-outside-limits", "bets.player"],
  ["a stake over the limit", { bets: { tie: 100_001 } }, 422, "stake-outside-limits", "bets.tie"],
  ["a skipped round", { round: 2 }, 409, "wrong-round", "round"],
  ["a stale commitment", { commitment: "0".repeat(64) }, 409, "stale-commitment", "commitment"],
  ["no commitment", { commitment: undefined }, 400, "invalid-request", "commitment"],
  ["no client seed", { clientSeed: undefined }, 400, "invalid-request", "clientSeed"],
  ["a client seed of 129 bytes", { clientSeed: `${"é".repeat(64)}!` }, 400, "invalid-request", "clientSeed"],
  ["half a surrogate pair", { clientSeed: "\ud83c" }, 400, "invalid-request", "clientSeed"],
])("a bet with %s is refused by name, and writes nothing", (_, change, ...problem) =>
  expectRefusal(() => player.call("POST", "/rounds", { ...good, ...change }), ...problem),
);

test.each([
  ["is cut short", '{"round":1,', 400, "invalid-json"],
  ["is not UTF-8", Buffer.from([0x22, 0xff, 0x22]), 400, "invalid-json"],
  ["is a list", "[1]", 400, "invalid-request"],
  ["is nested 8,000 deep", `${"[".repeat(8000)}${"]".repeat(8000)}`, 400, "invalid-request"],
  ["is over 16 KB", `${" ".repeat(16 * 1024)}{}`, 413, "body-too-large"],
])("a body that %s is refused", (_, body, status, code) => {
  const headers = { "content-type": "application/octet-stream" };
  const request = { token: player.token, body, headers };
  return expectRefusal(() => server.call("POST", `/v1/tables/${player.table}/rounds`, request), status, code, "body");
});

test("stakes over the balance are refused", async () => {
  const house = backend(server, "sandbox-transfer");
  await house.seat("poor", { buyIn: 4999 });
  // A token here lasts a second, which a busy machine can outlast.
  const bet = async () => {
    const answer = await (await house.seat("poor")).bet({ banker: 2500, player: 2500 }).catch(() => ({ status: 401 }));
    return answer.status === 401 ? bet() : answer;
  };
  await expectRefusal(bet, 422, "insufficient-balance", "bets");
});

test("a missing, made-up, altered, foreign or expired token opens nothing", async () => {
  const withToken = (token, table = player.table) =>
    server.call("POST", `/v1/tables/${table}/rounds`, { token, body: good });
  const other = await demoPlayer(server);
  const [version, , mac] = other.token.split(".");
  const altered = [version, player.token.split(".")[1], mac].join(".");
  for (const token of [undefined, "made-up", altered, server.apiKeys.sandbox]) {
    await expectRefusal(() => withToken(token), 401, "unauthorized", "authorization");
  }
  await expectRefusal(() => withToken(other.token), 403, "forbidden", "authorization");
  const brief = await backend(server, "sandbox").seat("brief");
  await sleep(1000);
  await expectRefusal(() => withToken(brief.token, brief.table), 401, "token-expired", "authorization");
});

test.each([
  ["GET", "/rounds/0", 400, "invalid-request", "round"],
  ["GET", "/rounds/1", 404, "not-found", "round"],
  ["GET", "/rounds?limit=51", 400, "invalid-request", "limit"],
  ["GET", "/shoes/2", 404, "not-found", "shoe"],
  ["GET", "/shoes/1?cursor=nonsense", 400, "invalid-request", "cursor"],
  ["POST", "/shoes/2/reveal", 404, "not-found", "shoe"],
])("%s %s is refused", (method, path, ...problem) => expectRefusal(() => player.call(method, path), ...problem));

const SESSION = { player: "p", game: "punto-banco", currency: "USD" };
test.each([
  ["PUT", "/v1/sessions/a%23b", SESSION, 400, "invalid-request", "id"],
  ["PUT", "/v1/sessions/s", { ...SESSION, player: "a\tb" }, 400, "invalid-request", "player"],
  ["PUT", "/v1/sessions/s", { ...SESSION, game: "poker" }, 422, "not-offered", "game"],
  ["PUT", "/v1/sessions/s", { ...SESSION, currency: "EUR" }, 422, "not-offered", "currency"],
  ["PUT", "/v1/sessions/s", { player: "p", table: "nowhere" }, 404, "not-found", "table"],
  ["PUT", "/v1/sessions/s/transfers/t", { type: "top-up", amount: 8.2 }, 400, "invalid-request", "amount"],
  ["GET", "/v1/records/rounds?from=yesterday", undefined, 400, "invalid-request", "from"],
  ["GET", "/v1/records/daily?from=2030-01-01&to=2030-02-01", undefined, 400, "invalid-request", "to"],
])("the partner's %s %s with %j is refused", (method, path, body, ...problem) =>
  expectRefusal(() => backend(server, "sandbox-transfer").call(method, path, body), ...problem),
);

test("after all that, the table is as it was, and the good bet is dealt", async () => {
  expect(await player.view()).toMatchObject({ round: 1, balance: 10_000_000, commitment: good.commitment });
  expect((await player.call("POST", "/rounds", good)).body).toMatchObject({ round: 1, coup: 1 });
});
