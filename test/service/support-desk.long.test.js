// "What happened to this transaction?", and the lists that a support desk and a lobby read.

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openTable, Partner } from "../../clients/sdk/index.ts";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { rawTable } from "../support/raw-table.js";
import { failureOf, partnerAt } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { backend, holding, ok, QUICK_GAMES, until } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const USD = { code: "USD", decimals: 2 };
let store, server, desk, house;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, games: QUICK_GAMES, sweepSeconds: 0, lockSeconds: 8 });
  desk = partnerAt(server, "seamless");
  house = backend(server, "sandbox");
});
afterAll(() => server.stop());

const debitsOf = async (player) =>
  (await server.wallet.calls(player)).filter(({ call }) => call === "debit").map(({ transactionId }) => transactionId);
const statusesIn = ({ payments }) => payments.map(({ type, status }) => `${type} ${status}`);

async function newPartner(partner, terms) {
  const { apiKey } = await server.ops({ command: "createPartner", partner, currencies: [USD], ...terms });
  return { sdk: new Partner({ url: server.url, apiKey }), ...backend(server, apiKey) };
}

async function verdictBehind(url) {
  const { pathname, hash } = new URL(url);
  expect(pathname).toBe("/verify");
  return verifyAsync(hash.slice(1), { keys: await ok(server.call("GET", "/.well-known/jwks.json")) });
}

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

describe("a round", () => {
  test("is found at once by each of its ids, with its cards, its calls and a link, and by no other partner", async () => {
    const round = await (await house.seat("ann")).play({ banker: 2500, tie: 2500 });
    const [debitId] = await debitsOf("ann");
    const report = await desk.findRound(debitId);
    const { player, banker, winner, bets } = round;
    expect(report).toMatchObject({
      status: "dealt",
      session: "ann",
      playerId: "ann",
      player,
      banker,
      winner,
      bets,
      staked: 5000,
    });
    const ledger = await server.wallet.ledger("ann");
    const paid = ledger.map(({ transactionId, type, amount }) => ({
      transactionId,
      type,
      amount,
      status: "confirmed",
    }));
    expect(report.payments).toMatchObject(paid);
    expect(report.payments[1].endedAt >= report.endedAt && report.endedAt >= report.placedAt).toBe(true);
    expect(await verdictBehind(report.url)).toMatchObject({ ok: true, signer: "trusted" });

    for (const id of [report.roundId, paid[1].transactionId]) {
      expect(await desk.findRound(id)).toEqual(report);
      expect((await failureOf(partnerAt(server).findRound(id))).code).toBe("not-found");
    }
    const strangers = [
      debitId.replace("debit", "rollback"),
      debitId.replace(/-\d+-/, "-1-"),
      debitId.replace(/-\d+-/, "-999-"),
      report.roundId.replace("-1-", "-2-"),
      report.roundId.replace(/.{16}$/, "0".repeat(16)),
      "nonsense",
    ];
    for (const id of strangers) expect((await failureOf(desk.findRound(id))).code, id).toBe("not-found");
  });

  test("takes a few reads and no write, anywhere in a long log", async () => {
    const player = await house.seat("long");
    for (let round = 1; round <= 40; round++) {
      if (round % 7 === 0) await server.wallet.fault("refuse", { call: "debit", player: "long", times: 1 });
      await player.bet();
      if (round < 10) await player.call("POST", `/shoes/${round}/reveal`);
    }
    for (const [at, id] of (await debitsOf("long")).entries()) {
      const calls = await store.during(async () => expect((await desk.findRound(id)).round).toBe(at + 1));
      expect(calls.filter(({ action }) => action === "PutItem")).toEqual([]);
      expect(calls.filter(({ kind }) => kind && kind !== "home").length).toBeLessThanOrEqual(10);
    }
  });

  test("says why the wallet refused", async () => {
    const player = await house.seat("poor");
    await server.wallet.setBalance("poor", 1);
    await player.bet();
    expect(await desk.findRound((await debitsOf("poor"))[0])).toMatchObject({ walletCode: "insufficient-funds" });
  });

  test.each([
    ["refuse", "refused", "debit refused"],
    ["drop", "unclear", "debit unanswered"],
  ])("whose debit met the fault %s shows the void and its rollback", async (fault, reason, debit) => {
    const player = await house.seat(fault);
    await server.wallet.fault(fault, { call: "debit", player: fault });
    await player.bet();
    const report = await desk.findRound((await debitsOf(fault))[0]);
    expect([report.status, report.reason, report.winner]).toEqual(["void", reason, undefined]);
    expect(statusesIn(report)).toEqual([debit, "rollback confirmed"]);
    expect((await verdictBehind(report.url)).ok).toBe(true);
  });

  test("shows a credit as pending, and then when it was confirmed, however many entries later", async () => {
    const player = await house.seat("owed");
    await server.wallet.fault("error", { call: "credit", player: "owed" });
    await player.play();
    const [debitId] = await debitsOf("owed");
    const waiting = await desk.findRound(debitId);
    expect(statusesIn(waiting)).toEqual(["debit confirmed", "credit pending"]);
    for (let shoe = 1; shoe <= 24; shoe++) {
      if (shoe % 6 === 0) await player.play();
      await server.ops({ command: "endShoe", partner: "sandbox", table: player.table });
    }
    const mendedAt = new Date().toISOString();
    await server.wallet.clear();
    await server.ops({ command: "retryPayments", partner: "sandbox", table: player.table });
    await player.play();
    const [, credit] = (await desk.findRound(debitId)).payments;
    expect([credit.status, credit.endedAt >= mendedAt]).toEqual(["confirmed", true]);
  });

  test("at a transfer table is found by the roundId of its row", async () => {
    const transfer = backend(server, "sandbox-transfer");
    const { winner } = await (await transfer.seat("chips", { buyIn: 2500 })).play();
    const [{ roundId }] = (await partnerAt(server).roundPage({ session: "chips" })).rounds;
    expect(await partnerAt(server).findRound(roundId)).toMatchObject({ roundId, winner, payments: [] });
  });

  test("at a sealed table is dealt, or accepted and then forfeited for a false lock", async () => {
    const request = { player: "sealed", game: "punto-banco", currency: "USD", dealing: "sealed" };
    const session = await desk.putSession("sealed", request);
    const { winner } = await (await openTable(session.launchUrl)).play({ banker: 2500 });

    const { chain } = server.beacon;
    const beaconRound = Math.ceil((Date.now() / 1000 + 8 - chain.genesisTime) / chain.period);
    const seal = { hash: "0".repeat(64), lock: await lockTo(chain, beaconRound, new Uint8Array(32)), beaconRound };
    await server.beacon.fault("down");
    const player = holding(server, session);
    const { round, commitment } = await player.view();
    await ok(player.call("POST", "/bets", { round, commitment, bets: { tie: 2500 }, seal }));
    const [first, second] = await debitsOf("sealed");
    const reports = [await desk.findRound(first), await desk.findRound(second)];
    await server.beacon.clear();
    await until(async () => (await player.view()).round > round);
    reports.push(await desk.findRound(second));

    expect(reports).toMatchObject([
      { status: "dealt", winner },
      { status: "accepted", staked: 2500, payments: [{ status: "confirmed" }] },
      { status: "forfeit", staked: 2500, returned: 0, payments: [{ amount: 2500 }, { type: "credit", amount: 0 }] },
    ]);
    for (const { url } of reports) expect((await verdictBehind(url)).ok).toBe(true);
  });

  test("at a shared table is one seat's, first accepted and then dealt", async () => {
    await house.openTable("hall");
    const [one, two] = [await house.seat("one", { table: "hall" }), await house.seat("two", { table: "hall" })];
    await Promise.all([one.play({ player: 2500 }), two.play({ banker: 5000 })]);
    const ids = [...(await debitsOf("one")), ...(await debitsOf("two"))];
    const accepted = await desk.findRound(ids[1]);
    expect(accepted).toMatchObject({ status: "accepted", seat: 2, bets: { banker: { stake: 5000 } } });
    expect((await verdictBehind(accepted.url)).ok).toBe(true);
    const { winner } = await one.outcome(1);
    const reports = await Promise.all(ids.map((id) => desk.findRound(id)));
    expect(reports).toMatchObject([
      { status: "dealt", playerId: "one", staked: 2500, winner },
      { status: "dealt", playerId: "two", staked: 5000, winner, roundId: accepted.roundId },
    ]);
    expect(reports[0].roundId).not.toBe(reports[1].roundId);
    expect((await verdictBehind(reports[1].url)).ok).toBe(true);
  });
});

test("sessions are listed newest first, by player and by status, a page at a time", async () => {
  const { sdk, seat, openTable } = await newPartner("lists");
  await openTable("hall");
  for (const [id, player, table] of [
    ["s1", "ann"],
    ["s2", "bob", "hall"],
    ["s3", "ann", "hall"],
    ["s4", "cy"],
  ]) {
    await seat(id, { player, table, buyIn: 700 });
  }
  await sdk.closeSession("s1");
  await sdk.closeSession("s2");
  const ids = async (query) => (await all(sdk.sessions({ ...query, limit: 1 }))).map(({ id }) => id);
  expect(await ids({})).toEqual(["s4", "s3", "s2", "s1"]);
  expect(await ids({ player: "ann" })).toEqual(["s3", "s1"]);
  expect(await ids({ player: "ann", status: "open" })).toEqual(["s3"]);
  expect(await ids({ status: "closed" })).toEqual(["s2", "s1"]);
  expect((await ids({ status: "open" })).sort()).toEqual(["s3", "s4"]);
  const foreign = { status: "open", cursor: Buffer.from("00#another#table").toString("base64url") };
  expect(await failureOf(sdk.sessionPage(foreign))).toMatchObject({ code: "invalid-request", field: "cursor" });
  await server.sweep();
  expect(await sdk.sessionPage({ player: "bob" })).toEqual({ sessions: [await sdk.getSession("s2")] });
});

test("the lobby lists open shared tables, with their limits, free seats and results", async () => {
  const { sdk, seat, openTable } = await newPartner("lobby");
  for (const id of ["a", "b", "c"]) await openTable(id);
  await sdk.closeTable("b");
  await seat("alone");
  const player = await seat("sitter", { table: "c", buyIn: 2500 });
  await player.play();
  const { winner } = await player.outcome(1);
  const tables = await all(sdk.tables({ limit: 1 }));
  expect(tables).toMatchObject([
    { id: "a", game: "quick", limits: { min: 2500, max: 1_000_000 }, results: "" },
    { id: "c", results: winner[0].toUpperCase() },
  ]);
  expect(tables.map(({ freeSeats }) => [freeSeats.length, freeSeats[0]])).toEqual([
    [15, 1],
    [14, 2],
  ]);
});

test("a player's old session is named, and replaced once its bet is decided", async () => {
  const { sdk, seat, openTable } = await newPartner("back");
  await openTable("hall");
  await seat("first", { player: "other", table: "hall" });
  const old = await seat("old", { player: "dee", table: "hall", buyIn: 10_000 });
  await sdk.closeSession("first");
  const put = (id, replace) => sdk.putSession(id, { player: "dee", table: "hall", replace });
  const { problem } = await failureOf(put("new"));
  expect(problem).toMatchObject({ code: "seat-unavailable", session: "old", detail: expect.stringContaining("old") });

  await old.play();
  expect((await failureOf(put("new", true))).problem).toMatchObject({ code: "bet-undecided", session: "old" });
  const { balance } = await old.outcome(1);
  expect(await put("new", true)).toMatchObject({ status: "open", seat: 2 });
  expect(await sdk.getSession("old")).toMatchObject({ status: "closed", closedBy: "replaced", balance });

  const { seat: held } = await sdk.getSession("new");
  expect(await put("newer", true)).toMatchObject({ status: "open", seat: held });
  // A late copy of the earlier request must not throw the player out again.
  expect((await failureOf(put("new", true))).code).toBe("session-closed");
  expect((await holding(server, await put("newer")).view()).seat).toBe(held);
});

test("the books write the lookups that a request did not live to write", async () => {
  const { sdk, seat } = await newPartner("died");
  await seat("lost");
  const raw = rawTable(server);
  for (const item of await raw.scan("lookup#died#")) await raw.remove(item);
  await server.sweep();
  expect((await sdk.sessionPage({ player: "lost" })).sessions).toMatchObject([{ id: "lost" }]);
});
