import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openTable, VoidError } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import {
  BUY_IN,
  failureOf,
  netOf,
  neverLate,
  partnerAt,
  seatPlayer,
  sharedTable,
  TEST_GAMES,
} from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const STAND_IN = [expect.stringContaining("not the public drand")];

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
beforeAll(neverLate);
afterAll(() => server.stop());

async function seatAlone(options = {}) {
  const table = await sharedTable(server, options);
  return { table, ...(await seatPlayer(server, { ...options, table })) };
}

async function nextRound(table, from) {
  for await (const event of table.follow({ from })) if (event.type === "round") return event.round;
}

describe("side by side", { concurrent: true }, () => {
  test.each(["transfer", "seamless"])(
    "with a %s wallet, two seats bet on one coup and a third watches",
    async (wallet) => {
      const id = await sharedTable(server, { wallet, game: "leisurely" });
      const players = await Promise.all([1, 2, 3].map((seat) => seatPlayer(server, { wallet, table: id, seat })));
      const [one, two, watcher] = await Promise.all(players.map(({ open }) => open()));
      await Promise.all([one.bet(BET), two.bet({ player: 500 })]);
      const [first, second, seen] = await Promise.all([one.resume(), two.resume(), nextRound(watcher)]);

      for (const [table, round] of [
        [one, first],
        [two, second],
      ]) {
        expect(round).toMatchObject({ key: seen.key, player: seen.player, banker: seen.banker });
        expect(round.verdict).toMatchObject({ level: "proved", beacon: "stand-in", warnings: STAND_IN });
        expect(verify(JSON.stringify(round.evidence), { keys: table.keys, ownDevice: true })).toMatchObject({
          ok: true,
          level: "proved",
        });
        expect(await table.balance()).toBe(BUY_IN + netOf(round));
      }
      expect([Object.keys(first.bets), Object.keys(second.bets), seen.bets]).toEqual([["banker"], ["player"], {}]);
      expect((await one.transcript()).verdict.level).toBe("proved");
    },
  );

  test("a reload between the acceptance and the deal still proves the round", async () => {
    const { open } = await seatAlone();
    const before = await open();
    const { closesAt } = await before.bet(BET);
    expect(before.view).toMatchObject({ bet: { status: "accepted", bets: BET }, betting: { closesAt } });
    const table = await open();
    expect(await table.resume()).toMatchObject({ round: 1, verdict: { level: "proved", warnings: STAND_IN } });
    expect(await table.resume()).toBeUndefined();
    expect((await table.play(BET)).round).toBe(2);
    expect((await (await openTable(table.access)).recall(2)).verdict.level).toBe("consistent");
  });

  test("a seat's bets are final, and the same ones are safe to send again", async () => {
    const table = await (await seatAlone({ game: "leisurely" })).open();
    const { accepted } = await table.bet(BET);
    expect((await table.bet(BET)).accepted).toBe(accepted);
    expect(await failureOf(table.bet({ banker: 5000 }))).toMatchObject({ name: "PendingBetError" });
    expect(await table.resume()).toMatchObject({ bets: { banker: { stake: 2500 } }, verdict: { level: "proved" } });
    expect(table.unanswered).toEqual([]);
  });

  test("a new session in the same seat and tab does not inherit the old one's bets", async () => {
    const { id, table, partner, open, storage } = await seatAlone({ seat: 1 });
    await (await open()).play(BET);
    const { historyUrl } = await partner.closeSession(id);
    const next = await (await seatPlayer(server, { table, seat: 1, storage })).open();
    expect((await next.recall(1)).bets).toEqual({});
    expect((await (await openTable(historyUrl, { storage })).recall(1)).verdict.level).toBe("proved");
  });

  test("a refused debit voids the seat's bet, and the round shows what it would have returned", async () => {
    const { id, table: tableId, open } = await seatAlone({ wallet: "seamless", game: "leisurely" });
    const [table, other] = [
      await open(),
      await (await seatPlayer(server, { wallet: "seamless", table: tableId })).open(),
    ];
    await server.wallet.fault("refuse", { call: "debit", player: id });
    const [error] = await Promise.all([failureOf(table.bet(BET)), other.bet(BET)]);
    const { bets } = await other.resume();
    expect(error).toBeInstanceOf(VoidError);
    expect((await nextRound(table, 1)).bets).toEqual({});
    expect(table.unanswered).toMatchObject([{ code: "round-void", wouldHaveReturned: bets.banker.returned }]);
    expect((await table.play(BET).catch((again) => again.round)).round).toBe(2);
  });

  test("following polls with an ETag, reports a lost connection, and ends with the table", async () => {
    const { table: id, open } = await seatAlone();
    const [statuses, events] = [[], []];
    let online = true;
    const flaky = async (url, init) => {
      if (!online) throw new TypeError("fetch failed");
      const response = await fetch(url, init);
      statuses.push(response.status);
      return response;
    };
    const table = await open({ fetch: flaky, retries: 0 });
    for await (const { type, view } of table.follow()) {
      events.push(view?.status ?? type);
      online = events.length !== 1;
      if (events.length === 3) await partnerAt(server).closeTable(id);
    }
    expect(events).toEqual(["open", "offline", "open", "closed"]);
    expect(statuses).toContain(304);
  });

  test("the shoe can be declined, no seat can end it, and following can be aborted", async () => {
    const { table: id, open } = await seatAlone({ seat: 1 });
    await seatPlayer(server, { table: id, seat: 4 });
    const table = await open();
    expect([table.view.bankerSeat, (await table.pass()).bankerSeat]).toEqual([1, 4]);
    expect(await failureOf(table.reveal())).toMatchObject({ code: "wrong-table-kind" });
    const [stop, types] = [new AbortController(), []];
    for await (const { type } of table.follow(stop)) {
      types.push(type);
      stop.abort();
    }
    expect(types).toEqual(["view"]);
  });

  test("shoes in which the seat had no bet are passed over, and no others", async () => {
    const { table: id, open } = await seatAlone();
    const endShoe = () => server.ops({ command: "endShoe", partner: "sandbox-transfer", table: id });
    const fetched = [];
    const noting = (url, init) => {
      fetched.push(...(url.pathname.match(/(?<=shoes\/)\d+/) ?? []));
      return fetch(url, init);
    };
    const table = await open({ fetch: noting });
    for (let ended = 0; ended < 3; ended++) await endShoe();
    await table.refresh();
    expect([fetched, table.warnings.map(({ code }) => code)]).toEqual([["1", "4"], ["stand-in-beacon"]]);

    await endShoe();
    const { bets } = await (await open({ storage: undefined })).play(BET);
    await endShoe();
    await table.refresh();
    expect(table.warnings.at(-1)).toMatchObject({ code: "other-round", round: 1, returned: bets.banker.returned });
    expect((await table.play(BET)).verdict.level).toBe("proved");
  });

  test("where only the public beacon will do, no bet is sent to a stand-in", async () => {
    const table = await (await seatAlone()).open({ allowStandInBeacon: false });
    expect(await failureOf(table.play(BET))).toMatchObject({ name: "VerificationError", field: "chain" });
    expect((await table.refresh()).bet).toBeUndefined();
  });
});

test("a round that ops void for a late beacon returns the stake, and play goes on in a new shoe", async () => {
  const { table: id, open } = await seatAlone();
  const table = await open();
  await server.beacon.fault("down");
  await table.bet(BET);
  const voidRound = () => server.ops({ command: "voidRound", partner: "sandbox-transfer", table: id, round: 1 });
  await expect.poll(voidRound, { timeout: 120_000, interval: 500 }).toBeTruthy();
  await server.beacon.clear();
  expect(await failureOf(table.resume())).toMatchObject({ name: "VoidError", round: { reason: "ops" } });
  expect(table.view).toMatchObject({ shoe: 2, round: 2, balance: BUY_IN });
  expect((await table.play(BET)).verdict.level).toBe("proved");
});
