// Every route, tried by one partner on another's data.
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROUTES } from "../../shared/contract/routes.ts";
import { rawTable } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES } from "../support/sitting.js";

const OWNER = "sandbox-transfer";
const today = () => new Date().toISOString().slice(0, 10);

let server, stranger, victim, before;
const ownersItems = async () =>
  (await rawTable(server).scan()).filter(({ pk, sk }) => `${pk.S}#${sk.S}`.includes(OWNER));

beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  const owner = backend(server, OWNER);
  await owner.openTable("big");
  await owner.seat("seated", { table: "big" });
  victim = await owner.seat("victim", { buyIn: 77_777 });
  await victim.play();
  await ok(owner.call("PUT", "/v1/stops", { scope: "player", target: "barred", stopped: true, reason: "private" }));
  await server.sweep();
  ATTEMPTS.findRound[0] += (await ok(owner.call("GET", "/v1/records/rounds?session=victim"))).rounds[0].roundId;
  await ok(owner.call("GET", ATTEMPTS.findRound[0]));
  // Its name is the start of the owner's.
  const event = { command: "createPartner", partner: "sandbox-t", currencies: [{ code: "USD", decimals: 2 }] };
  stranger = backend(server, (await server.ops(event)).apiKey);
  before = await ownersItems();
});
afterAll(() => server.stop());

const NOT_FOUND = { code: "not-found" };
// In this order, so that the stranger has nothing of its own until the last two.
const ATTEMPTS = {
  getSession: ["/v1/sessions/victim", undefined, NOT_FOUND],
  closeSession: ["/v1/sessions/victim", undefined, NOT_FOUND],
  putTransfer: ["/v1/sessions/victim/transfers/theft", { type: "cash-out" }, NOT_FOUND],
  closeTable: ["/v1/tables/big", undefined, NOT_FOUND],
  listSessions: ["/v1/sessions?player=victim", undefined, { sessions: [] }],
  listTables: ["/v1/tables", undefined, { tables: [] }],
  // `beforeAll` puts in the id of a real round.
  findRound: ["/v1/rounds/", undefined, NOT_FOUND],
  listRoundRecords: ["/v1/records/rounds?player=victim", undefined, { rounds: [] }],
  listMovements: ["/v1/records/movements", undefined, { movements: [] }],
  getDailyReport: [`/v1/records/daily?from=${today()}`, undefined, { days: [] }],
  getActivity: ["/v1/activity", undefined, { seated: [], owed: [] }],
  listChanges: ["/v1/changes", undefined, { changes: [{ partner: "sandbox-t", what: "createPartner" }] }],
  getKey: ["/v1/key", undefined, { partner: "sandbox-t" }],
  listStops: ["/v1/stops", undefined, { stops: [], history: [] }],
  setStop: ["/v1/stops", { scope: "partner", target: OWNER, stopped: true, reason: "x" }, { field: "target" }],
  putSession: ["/v1/sessions/victim", { player: "victim", table: "big" }, NOT_FOUND],
  putTable: ["/v1/tables/big", { game: "quick", currency: "USD" }, { seats: [] }],
};
const routesOf = (caller) => Object.keys(ROUTES).filter((name) => ROUTES[name].caller === caller);

test("every partner route is tried", () => {
  expect(Object.keys(ATTEMPTS).sort()).toEqual(routesOf("partner").sort());
});

test.each(Object.entries(ATTEMPTS))("%s shows nothing of another partner", async (name, [path, body, expected]) => {
  expect((await stranger.call(ROUTES[name].method, path, body)).body).toMatchObject(expected);
});

test("records by another partner's session are not found", async () => {
  expect((await stranger.call("GET", "/v1/records/rounds?session=victim")).body).toMatchObject(NOT_FOUND);
});

test.each(routesOf("player"))("%s refuses another partner's player", async (name) => {
  const { token } = await stranger.seat("seated", { table: "big" });
  const path = ROUTES[name].path.replace("{id}", victim.table).replace(/\{\w+\}/, "1");
  expect((await server.call(ROUTES[name].method, path, { token })).body.code).toBe("forbidden");
});

test.each(routesOf("partner"))("%s refuses a player's token, and a key with another partner's name", async (name) => {
  const renamed = server.apiKeys.sandbox.replace("sandbox", OWNER);
  for (const token of [victim.token, renamed]) {
    expect((await server.call(ROUTES[name].method, ATTEMPTS[name][0], { token })).status).toBe(401);
  }
});

test("the same ids make separate tables, sessions and transfers, and the owner's items never changed", async () => {
  const own = await stranger.seat("victim", { buyIn: 5000 });
  expect(own.table).not.toBe(victim.table);
  expect(await own.view()).toMatchObject({ round: 1, balance: 5000 });
  await ok((await stranger.seat("seated", { table: "big", buyIn: 5000 })).bet());
  expect(before.length).toBeGreaterThan(10);
  expect(await ownersItems()).toEqual(before);
});
