import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../dist/lib/verify.js";
import { BEACON_OVERDUE_MS } from "../../shared/table/voiding.ts";
import { startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES, until } from "../support/sitting.js";
import { opsCli } from "./run.js";

let server, ops;
beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
});
afterAll(() => server.stop());

test.concurrent("a stuck payment is listed after its session closes, and a retry by hand pays it once", async () => {
  const partner = backend(server, "sandbox");
  const player = await partner.seat("stuck");
  await server.wallet.fault("error", { call: "credit", player: "stuck" });
  const rounds = [await player.play(), await player.play()];
  const amounts = rounds.map(({ bets }) => bets.banker.returned);
  await ok(partner.call("DELETE", "/v1/sessions/stuck"));

  const { payments } = await ops.json("payments list --partner sandbox");
  expect(payments).toMatchObject(
    amounts.map((amount, at) => ({ table: player.table, type: "credit", player: "stuck", round: at + 1, amount })),
  );
  expect(await ops.text("payments list --older-than 3600")).toBe("No such payment is owed.\n");
  const [first, second] = payments.map(({ transactionId }) => transactionId);
  expect(await ops.failed("payments retry sandbox", player.table)).toMatch(new RegExp(`Still owed.*${first}`, "s"));

  await server.wallet.clear();
  const credits = async () => (await server.wallet.ledger("stuck")).filter(({ type }) => type === "credit");
  await ops.text("payments retry sandbox", player.table, second);
  expect(await credits()).toMatchObject([{ transactionId: second, moved: amounts[1] }]);
  expect(await ops.refused("payments retry sandbox", player.table, second)).toContain(`does not owe ${second}`);
  expect(await ops.text("payments retry sandbox", player.table)).toMatch(/:\nThe table owes nothing\.\n$/);
  expect((await credits()).map(({ moved }) => moved)).toEqual(amounts.toReversed());
  expect(await ops.text("tables --partner sandbox")).toBe("No table is open.\n");
});

test("a retry by hand goes to a wallet's URL that was set a moment ago", async () => {
  const [partner, walletUrl] = ["moved", `${server.url}/_local/wallet`];
  const currencies = [{ code: "USD", decimals: 2 }];
  const { apiKey } = await server.ops({ command: "createPartner", partner, currencies, walletUrl });
  const player = await backend(server, apiKey).seat("mover");
  await server.wallet.fault("error", { call: "credit", player: "mover" });
  await player.play();
  await server.wallet.clear();
  const retryAt = async (url) => {
    await server.ops({ command: "updatePartner", partner, walletUrl: url });
    return (await server.ops({ command: "retryPayments", partner, table: player.table })).owed;
  };
  expect(await retryAt(`${server.url}/nowhere`)).toMatchObject([{ cause: "status 404" }]);
  expect(await retryAt(walletUrl)).toEqual([]);
});

test.concurrent("ops can void a round only once its beacon is overdue, which returns the stake and ends the shoe", async () => {
  const partner = backend(server, "sandbox-transfer");
  await partner.openTable("late");
  const player = await partner.seat("waiting", { table: "late", buyIn: 5000 });
  await server.beacon.fault("down");
  const { beaconDueAt } = await player.play();
  const early = server.ops({ command: "voidRound", partner: "sandbox-transfer", table: "late", round: 1 });
  await expect(early).rejects.toThrow("Only a round whose beacon is 10 s overdue can be voided.");
  expect(await ops.text("tables")).toMatch(new RegExp(`^sandbox-transfer +late +shared +open .* ${beaconDueAt}$`, "m"));

  await until(() => Date.now() > Date.parse(beaconDueAt) + BEACON_OVERDUE_MS);
  expect(await ops.json("table void-round sandbox-transfer late 1")).toMatchObject({ round: 2 });
  expect(await player.view()).toMatchObject({ shoe: 2, balance: 5000 });
  const verdict = verify(await player.transcript());
  expect(verdict.records.map(({ type }) => type)).toEqual(["offer", "accepted", "void", "void", "reveal"]);
});

test("ops can end a shoe and close a table, and each reveals a seed", async () => {
  const partner = backend(server, "sandbox-transfer");
  const player = await partner.seat("ended", { buyIn: 5000 });
  const { balance } = await player.play();
  await ops.text("table end-shoe sandbox-transfer", player.table);
  expect((await ops.json("table close sandbox-transfer", player.table)).status).toBe("closed");

  expect(verify(await player.transcript(1)).records.at(-1)).toMatchObject({ type: "reveal", reason: "ops" });
  expect(verify(await player.transcript(2)).records.at(-1)).toMatchObject({ type: "reveal", reason: "closed" });
  expect(await ok(partner.call("GET", "/v1/sessions/ended"))).toMatchObject({ closedBy: "table-closed", balance });
  expect(await ops.refused("table close sandbox", player.table)).toContain(`There is no table ${player.table}.`);
  expect((await server.ops({ command: "audit" })).faults).toEqual([]);
});
