// A release stops in the middle of play, and this one starts on its data. The players keep the SDK that they had.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { afterSweeps, BET, OPENING_BALANCE, Operator } from "./operator.js";
import { CURRENT, RELEASES, replace } from "./releases.js";

const TOO_MUCH = { type: "cash-out", amount: 9 * OPENING_BALANCE };

describe.each(RELEASES)("after an upgrade from $name", (from) => {
  let server, operator, demo, chips, owed, waiting, left, closed, created;

  beforeAll(async () => {
    server = await from.serve();
    operator = new Operator(await from.load("client"), server);
    const { transfer, seamless } = operator;
    demo = await operator.sdk.startDemo(server.url);
    await demo.play(BET);

    chips = await operator.seat("chips", "transfer");
    await chips.play();
    await chips.table.reveal();
    await chips.play();
    await expect(transfer.transfer("chips", "too-much", TOO_MUCH)).rejects.toThrow();
    left = await operator.seat("left", "transfer");
    await left.play();
    closed = await transfer.closeSession("left");

    created = await server.ops({
      command: "createPartner",
      partner: "acme",
      currencies: [{ code: "EUR", decimals: 2 }],
    });
    await transfer.setStop({ scope: "player", target: "barred", stopped: true, reason: "Excluded" });
    const stop = { scope: "game", target: "makccarat", stopped: true, reason: "Not licensed" };
    await server.ops({ command: "setStop", partner: "sandbox-transfer", ...stop });
    await server.ops({ command: "rotateKeys" });
    await server.sweep();

    // What follows is in no books yet, and a credit and a shared round stay unfinished.
    await chips.play();
    await seamless.putTable("shared", { game: "quick", currency: "USD" });
    waiting = await operator.seat("waiting", "seamless", { table: "shared" });
    await server.beacon.fault("down");
    await waiting.table.bet(BET);
    owed = await operator.seat("owed", "seamless");
    await server.wallet.fault("refuse", { call: "debit", times: 1 });
    expect(await owed.play()).toMatchObject({ status: "void" });
    await server.wallet.fault("error", { call: "credit" });
    await owed.play();

    server = await replace(server, CURRENT);
  });
  afterAll(() => server.stop());

  const tables = async () => (await server.ops({ command: "listTables", partner: "sandbox" })).tables;
  const unfinished = async () => (await tables()).filter(({ owed, beaconDueAt }) => owed.length > 0 || beaconDueAt);

  test("background work alone pays what was owed and deals the open shared round", async () => {
    expect((await unfinished()).map(({ table }) => table).sort()).toEqual([owed.table.id, "shared"].sort());
    await afterSweeps(server, async () => expect(await unfinished()).toEqual([]));
    expect(await waiting.note(waiting.table.resume())).toMatchObject({ round: 1, verdict: { level: "proved" } });
  });

  test("old rounds have the receipts that they had, and a closed session its balance, seed and link", async () => {
    const receiptsOf = (rounds) => rounds.map(({ receipt }) => receipt);
    expect(receiptsOf((await chips.table.history()).rounds).reverse()).toEqual(receiptsOf(chips.rounds));
    const { status, balance, seed } = closed;
    expect(await operator.transfer.getSession("left")).toMatchObject({ status, balance, seed });
    const reader = await operator.sdk.openTable(closed.historyUrl);
    expect(await reader.transcript(1)).toMatchObject({ seed, verdict: { ok: true } });
  });

  test("play goes on in the live shoes, with the old tokens, and each whole shoe verifies", async () => {
    expect(await demo.play(BET)).toMatchObject({ round: 2, shoe: 1, coup: 2 });
    expect(await chips.play()).toMatchObject({ round: 4, shoe: 2, coup: 3 });
    expect(await owed.play()).toMatchObject({ round: 3, shoe: 1, coup: 2 });
    expect(await waiting.play()).toMatchObject({ round: 2, shoe: 1, coup: 2 });
    for (const table of [demo, chips.table, owed.table]) {
      const { shoe } = await table.reveal();
      expect((await table.transcript(shoe)).verdict).toMatchObject({ ok: true, level: "proved" });
    }
    expect((await waiting.table.transcript(1)).verdict).toMatchObject({ ok: true, provedRounds: [1, 2] });
  });

  test("old ids and references still count once, and old keys and stops still hold", async () => {
    const { transfer, sdk } = operator;
    const open = (id, game, partner = transfer, currency = "USD") =>
      partner.putSession(id, { player: id, game, currency });
    expect(await open("chips", "punto-banco")).toMatchObject({ table: chips.table.id });
    const buyIn = await transfer.transfer("chips", "chips-in", { type: "buy-in", amount: OPENING_BALANCE });
    expect(buyIn.balance).toBe(OPENING_BALANCE);
    await expect(transfer.transfer("chips", "too-much", TOO_MUCH)).rejects.toMatchObject({
      code: "insufficient-balance",
    });
    await expect(open("left", "punto-banco")).rejects.toMatchObject({ code: "session-closed" });
    await expect(open("barred", "punto-banco")).rejects.toMatchObject({ code: "stopped" });
    await expect(open("unlicensed", "makccarat")).rejects.toMatchObject({ code: "stopped" });
    expect((await transfer.stops()).stops.map(({ target }) => target).sort()).toEqual(["barred", "makccarat"]);
    const acme = new sdk.Partner({ url: server.url, apiKey: created.apiKey });
    expect(await open("first", "punto-banco", acme, "EUR")).toMatchObject({ status: "open", dealing: "sealed" });
  });

  test("the books are exact", () => operator.expectExactBooks(server));

  test("its sessions and shared tables are listed, and its rounds found by transaction id", async () => {
    const desk = new Operator(await CURRENT.load("client"), server).seamless;
    const { transactionId } = (await server.wallet.ledger("owed")).at(0);
    expect(await desk.findRound(transactionId)).toMatchObject({ session: "owed", round: 1, status: "void" });
    expect((await desk.sessionPage()).sessions.map(({ id }) => id)).toEqual(["owed", "waiting"]);
    expect((await desk.tablePage()).tables.map(({ id }) => id)).toEqual(["shared"]);
  });
});
