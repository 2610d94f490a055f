import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, ok, until } from "../support/sitting.js";

const GAMES = {
  games: [
    { id: "quick", bettingSeconds: 2 },
    { id: "patient", bettingSeconds: 8 },
  ],
};
const PARTNERS = { transfer: "sandbox-transfer", seamless: "sandbox" };
const BUY_IN = 100_000;

let server;
beforeAll(async () => {
  server = await startServer({ games: GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

async function table(id, count, { wallet = "transfer", game = "quick" } = {}) {
  const house = backend(server, PARTNERS[wallet]);
  await house.openTable(id, game);
  const seats = [];
  while (seats.length < count) {
    const session = `${id}-${seats.length + 1}`;
    seats.push(await house.seat(session, { table: id, buyIn: wallet === "transfer" ? BUY_IN : undefined }));
  }
  return { house, seats };
}
const sleepUntil = (time) => sleep(Date.parse(time) + 20 - Date.now());

test.concurrent("a seat sees the others' bets and the customs, and no id or balance of theirs", async () => {
  const { house, seats } = await table("customs", 3, { game: "patient" });
  await ok(house.transfer("customs-2", "odd-sum", "top-up", 654_321));
  await seats[1].play({ player: 9000 });
  await seats[2].play({ player: 3000, banker: 2600 });
  expect((await ok(seats[0].call("POST", "/pass", { round: 1 }))).bankerSeat).toBe(2);
  const view = await seats[0].view();
  expect(view).toMatchObject({ seat: 1, balance: BUY_IN, playerCardsSeat: 2 });
  expect(view.seats.map(({ bets }) => bets)).toEqual([undefined, { player: 9000 }, { player: 3000, banker: 2600 }]);
  const round = await seats[0].outcome(1);
  expect([round.bets, round.receipt]).toEqual([{}, undefined]);
  const after = await seats[0].view();
  expect(after.seats[2].commission).toBe(round.winner === "banker" ? 130 : 0);
  const { records } = verify(await seats[0].transcript());
  expect(JSON.stringify([view, after, round, records])).not.toMatch(/customs-[23]|"balance":7\d{5}\b/);
  expect((await seats[0].call("POST", "/shoes/1/reveal")).body.code).toBe("wrong-table-kind");
});

test.concurrent("a late bet is refused, and racing dealers deal once", async () => {
  const { seats } = await table("late", 2);
  const accepted = await seats[0].play();
  expect(Date.parse(accepted.beaconDueAt) - Date.parse(accepted.closesAt)).toBeGreaterThanOrEqual(2000);
  const bet = { round: 1, bets: { banker: 2500 } };
  await sleepUntil(accepted.closesAt);
  expect((await seats[1].call("POST", "/bets", bet)).body.code).toBe("betting-closed");
  await sleepUntil(accepted.beaconDueAt);
  const views = await Promise.all([...seats, ...seats, ...seats].map((seat) => seat.view()));
  expect(new Set(views.map(({ round, results }) => round + results)).size).toBe(1);
  expect(views[0]).toMatchObject({ round: 2, coup: 2 });
  expect(await ok(seats[0].call("POST", "/bets", bet))).toEqual(accepted);
  expect((await seats[1].call("POST", "/bets", bet)).body.code).toBe("betting-closed");
  expect((await seats[1].view()).balance).toBe(BUY_IN);
});

test.concurrent("a cash-out after the beacon deals the coup first, and takes its winnings", async () => {
  const { house, seats } = await table("cashing", 1);
  await sleepUntil((await seats[0].play({ player: 2500, banker: 2500 })).beaconDueAt);
  const { amount } = await ok(house.transfer("cashing-1", "cashing-out", "cash-out"));
  expect(amount).toBe((await seats[0].outcome(1)).balance);
});

test.concurrent("a player leaves once the open bet is settled", async () => {
  const { house, seats } = await table("leaving", 1, { game: "patient" });
  await seats[0].play();
  const close = () => house.call("DELETE", "/v1/sessions/leaving-1");
  expect(await close()).toMatchObject({ status: 202, body: { status: "closing" } });
  const { body } = await until(() => close().then((answer) => answer.status === 200 && answer));
  expect(body).toMatchObject({ status: "closed", balance: (await seats[0].outcome(1)).balance });
  expect(body.seed).toBeUndefined();
});

test.concurrent("a debit confirmed after the close is rolled back, and holds up no other seat", async () => {
  const { seats } = await table("slow", 2, { wallet: "seamless", game: "patient" });
  const { closesAt } = await seats[0].play();
  await server.wallet.fault("delay", { call: "debit", player: "slow-2", ms: 2300 });
  await sleep(Date.parse(closesAt) - 2000 - Date.now());
  const { body } = await seats[1].call("POST", "/bets", { round: 1, bets: { banker: 2500 } });
  // On a crowded machine the slow debit can also miss its own 3 s.
  expect(["late", "timeout"]).toContain(body.voided.reason);
  expect((await seats[0].outcome(1)).bets.banker.stake).toBe(2500);
  await until(async () => (await server.wallet.ledger("slow-2")).length === 2);
  expect((await server.wallet.ledger("slow-2")).at(-1).balance).toBe(10_000_000);
});

test("polling gets 304 until something changes, and the sweeper deals when no one asks", async () => {
  const { seats } = await table("polled", 1);
  const poll = (etag) =>
    server.call("GET", "/v1/tables/polled", { token: seats[0].token, headers: { "if-none-match": etag } });
  const etag = (await poll('"none"')).headers.get("etag");
  const unchanged = await poll(etag);
  expect([unchanged.status, unchanged.headers.get("retry-after")]).toEqual([304, "2"]);
  await sleepUntil((await seats[0].play()).beaconDueAt);
  await server.sweep();
  const { tables } = await server.ops({ command: "listTables", partner: PARTNERS.transfer });
  expect(tables.find((each) => each.table === "polled").round).toBe(2);
  expect((await poll(etag)).status).toBe(200);
});

test("a session that has left is found before and after the sweeper has passed, and never seated again", async () => {
  const { house } = await table("left", 2);
  const closed = await ok(house.call("DELETE", "/v1/sessions/left-1"));
  for (const next of [() => {}, server.sweep, () => house.call("DELETE", "/v1/tables/left"), server.sweep]) {
    await next();
    expect(await ok(house.call("GET", "/v1/sessions/left-1"))).toEqual(closed);
    const again = await house.call("PUT", "/v1/sessions/left-1", { player: "left-1", table: "left" });
    expect(again.body.code).toBe("session-closed");
  }
});

test("while the beacon is down the round waits, and a metric says so", async () => {
  const { seats } = await table("waiting", 1);
  await server.beacon.fault("down");
  await sleepUntil((await seats[0].play()).beaconDueAt);
  expect((await seats[0].view()).round).toBe(1);
  expect((await server.sweep()).BeaconDelay).toBeGreaterThan(0);
  await server.beacon.clear();
  const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
  expect(verify(await seats[0].outcome(1), { keys }).ok).toBe(true);
});
