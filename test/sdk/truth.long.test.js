// What the SDK says of a seat's money, its bet and the time, when the wallet, the token or the device's clock is off.
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ServiceClock } from "../../clients/sdk/clock.ts";
import { openTable } from "../../clients/sdk/index.ts";
import { BUY_IN, failureOf, netOf, seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const wallet = "seamless";

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

/** Bets at a shared table. A busy machine may make the acceptance late, which changes nothing here. */
async function playShared(table) {
  await table.refresh();
  await table.bet(BET).catch((error) => expect(error.name).toBe("LateAcceptanceError"));
  return table.resume();
}

describe("the view's balance", () => {
  test("stays the wallet's newest after a refused bet, and follows the next round", async () => {
    const { id, open } = await seatPlayer(server, { wallet });
    const table = await open();
    await server.wallet.setBalance(id, 10);
    expect(await table.balance()).toBe(10);
    expect(await failureOf(table.play(BET))).toMatchObject({ name: "VoidError" });
    expect(table.view).toMatchObject({ round: 2, balance: 10 });

    await server.wallet.setBalance(id, 5000);
    const round = await table.play(BET);
    expect((await table.refresh()).balance).toBe(5000 + netOf(round));
  });

  test("and what is owed beside it add up, while a credit fails and after it is paid", async () => {
    const { open } = await seatPlayer(server, { wallet });
    const table = await open();
    onTestFinished(() => server.wallet.clear());
    let total = BUY_IN;
    for (let net = -1; net < 0; total += net) {
      await server.wallet.clear();
      await expect.poll(() => server.sweep().then(() => table.balance()), { timeout: 60_000 }).toBe(total);
      await server.wallet.fault("error", { call: "credit" });
      net = netOf(await table.play(BET));
    }
    await table.askWallet();
    expect(table.view.owed).toBeGreaterThan(0);
    expect(table.view.balance + table.view.owed).toBe(total);

    await server.wallet.clear();
    const afterSweep = async () => {
      await server.sweep();
      await table.askWallet();
      return table.view;
    };
    await expect.poll(afterSweep, { timeout: 60_000 }).toMatchObject({ balance: total, owed: 0 });
  });

  test("keeps a deposit when another seat sits down", async () => {
    const shared = await sharedTable(server, { wallet });
    const { id, open } = await seatPlayer(server, { wallet, table: shared });
    const table = await open();
    await server.wallet.setBalance(id, 2 * BUY_IN);
    await table.balance();
    await seatPlayer(server, { wallet, table: shared });
    expect(await table.refresh()).toMatchObject({ seats: [{}, {}], balance: 2 * BUY_IN });
  });

  test("is not set back by a slow answer, which no bet waits for", async () => {
    let release;
    const slow = async (url, init) => {
      const response = await fetch(url, init);
      if (url.pathname.endsWith("/balance")) await new Promise((resolve) => (release = resolve));
      return response;
    };
    const { id, open } = await seatPlayer(server, { wallet });
    const table = await open({ fetch: slow });
    const asked = table.balance();
    await expect.poll(() => release, { timeout: 60_000 }).toBeDefined();
    await server.wallet.setBalance(id, 5000);
    const round = await table.play(BET);
    release();
    expect([await asked, table.view.balance]).toEqual([BUY_IN, 5000 + netOf(round)]);
  });
});

describe("a bet that meets an expired token", () => {
  const expired = () => Response.json({ code: "token-expired", status: 401, detail: "" }, { status: 401 });
  const lost = () => Promise.reject(new TypeError("fetch failed"));
  async function meeting(answers, options) {
    const faulty = (url, init) => (init.method === "POST" && answers.shift()?.()) || fetch(url, init);
    const { open } = await seatPlayer(server, { dealing: "open" });
    return { open, table: await open({ fetch: faulty, ...options }) };
  }

  test("on its only try is over, and counts as refused", async () => {
    const { open, table } = await meeting([expired]);
    expect(await failureOf(table.play(BET))).toMatchObject({ code: "token-expired" });
    const reloaded = await open();
    expect(await reloaded.resume()).toBeUndefined();
    expect(reloaded.unanswered).toMatchObject([{ round: 1, code: "token-expired" }]);
  });

  const gateway = () => new Response("<h1>Forbidden</h1>", { status: 403 });
  const forbidden = () => Response.json({ code: "forbidden", status: 403, detail: "" }, { status: 403 });

  test.each([gateway, forbidden])("or a 403 ($name) on its only try has moved nothing", async (answer) => {
    const { table } = await meeting([answer]);
    expect(await failureOf(table.play(BET))).toMatchObject({ status: 403, nothingMoved: true });
    expect(table.pending).toBeUndefined();
  });

  test.each([expired, gateway, forbidden])("after a try that was lost stays pending ($name)", async (answer) => {
    const { table } = await meeting([lost, answer]);
    expect((await failureOf(table.play(BET))).nothingMoved).toBe(false);
    expect(table.pending).toEqual({ round: 1, bets: BET });
  });

  test("when it is resumed stays pending", async () => {
    const { table } = await meeting([lost, expired], { retries: 0 });
    await failureOf(table.play(BET));
    expect(await failureOf(table.resume())).toMatchObject({ code: "token-expired" });
    expect((await table.resume()).round).toBe(1);
  });
});

test("a bet that unpaid credits hold up is refused at its first try", async () => {
  let tries = 0;
  const refusing = (url, init) => {
    if (init.method !== "POST") return fetch(url, init);
    tries++;
    return Response.json({ code: "payments-pending", status: 503, detail: "" }, { status: 503 });
  };
  const table = await (await seatPlayer(server)).open({ fetch: refusing });
  expect(await failureOf(table.play(BET))).toMatchObject({ code: "payments-pending" });
  expect([tries, table.pending]).toEqual([1, undefined]);
});

test("a seat's own history has its voids, and nothing from before it came or after it left", async () => {
  const shared = await sharedTable(server, { wallet, game: "leisurely" });
  const other = await (await seatPlayer(server, { wallet, table: shared })).open();
  await playShared(other);
  const { id, partner, open } = await seatPlayer(server, { wallet, table: shared });
  const table = await open();
  await server.wallet.fault("refuse", { call: "debit", player: id, times: 1 });
  await Promise.all([failureOf(table.bet(BET)), playShared(other)]);
  await playShared(table);
  const { historyUrl } = await partner.closeSession(id);
  await playShared(other);

  const archive = await openTable(historyUrl);
  const first = await archive.history({ own: true, limit: 1 });
  expect(first.rounds).toMatchObject([{ round: 3, status: "dealt", bets: { banker: { stake: 2500 } } }]);
  expect((await partner.findRound(first.roundIds[3])).session).toBe(id);
  const rest = await archive.history({ own: true, cursor: first.cursor });
  expect(rest).toMatchObject({ rounds: [{ round: 2, status: "void", reason: "refused" }], cursor: undefined });
  expect((await other.history({ own: true })).rounds.map(({ round }) => round)).toEqual([4, 2, 1]);
  expect((await archive.history()).rounds).toHaveLength(4);
});

describe("the service's clock", () => {
  const NOON = Date.parse("2030-01-01T12:00:00Z");
  function deviceAt(read) {
    const spy = vi.spyOn(Date, "now").mockImplementation(read);
    onTestFinished(() => spy.mockRestore());
  }

  test.each([20_000, -20_000])("is learnt on a device that is %i ms off", async (skewMs) => {
    const { open } = await seatPlayer(server);
    const { now } = Date;
    deviceAt(() => now() + skewMs);
    const before = now();
    const { clock } = await open();
    expect(Math.abs(clock.offsetMs + skewMs)).toBeLessThan(2000 + now() - before);
  });

  test.each([0, 20_000, -20_000])("comes within a round trip of the truth from %i ms off", (skewMs) => {
    const clock = new ServiceClock();
    let service = NOON;
    deviceAt(() => service + 20 + skewMs);
    for (; service < NOON + 60_000; service += 1070) clock.learn(new Date(service).toUTCString(), Date.now() - 40);
    expect(Math.abs(clock.offsetMs + skewMs)).toBeLessThanOrEqual(skewMs ? 40 : 0);
  });

  test("is not moved by a slow answer, or by one with no date", () => {
    const clock = new ServiceClock();
    deviceAt(() => NOON + 30_000);
    clock.learn(new Date(NOON).toUTCString(), NOON - 100);
    clock.learn(null, NOON);
    expect(clock.offsetMs).toBe(0);
  });
});
