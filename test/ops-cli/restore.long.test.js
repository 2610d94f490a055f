// The runbook's restore, step by step. DynamoDB restores a backup into a table with a new name, and so does this.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../dist/lib/verify.js";
import { rawTable } from "../support/raw-table.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { backend, demoPlayer, holding, ok, QUICK_GAMES } from "../support/sitting.js";
import { opsCli } from "./run.js";

const worksheet = join(temporaryFolder(), "worksheet.csv");
const seats = {};
let server, ops, transfer, seamless, backup, lostRound, ledger;

beforeAll(async () => {
  const options = { data: temporaryFolder(), games: QUICK_GAMES, sweepSeconds: 0 };
  const original = await startServer(options);
  const [chips, wallets] = [backend(original, "sandbox-transfer"), backend(original, "sandbox")];
  seats.demo = await demoPlayer(original);
  seats.cashed = await chips.seat("cashed", { buyIn: 100_000 });
  await seats.cashed.play();
  seats.kept = await chips.seat("kept", { buyIn: 8000 });
  seats.owed = await wallets.seat("owed");
  await original.wallet.fault("error", { call: "credit", player: "owed" });
  await seats.owed.play();
  await original.beacon.fault("down");
  for (const name of ["settled", "unsettled"]) {
    await wallets.openTable(name);
    seats[name] = await wallets.seat(name, { table: name });
    await seats[name].play();
  }

  backup = await rawTable(original).scan();

  // All this is lost: a player sees the next key and cashes out, and one open bet is dealt and paid.
  lostRound = await seats.cashed.play();
  await ok(chips.transfer("cashed", "all", "cash-out"));
  await original.beacon.clear();
  await seats.settled.outcome(1);
  ledger = await original.wallet.ledger();
  await rawTable({ ...original, table: "restored" }).createWith(backup);
  await original.kill();

  // Every session is idle, every beacon is out and the wallet is well, so the sweeper has every reason to act.
  server = await startServer({ ...options, table: "restored", idleSeconds: 1 });
  ops = opsCli(["--url", server.url]);
  [transfer, seamless] = [backend(server, "sandbox-transfer"), backend(server, "sandbox")];
  for (const name of Object.keys(seats)) seats[name] = holding(server, seats[name]);
});
afterAll(() => server.stop());

const codeOf = async (pending) => (await pending).body.code;
const newSession = (partner) =>
  partner.call("PUT", "/v1/sessions/new", { player: "owed", game: "punto-banco", currency: "USD", dealing: "open" });
function betOnSeenKey() {
  const { round, commitment, winner, entropy: clientSeed } = verify(lostRound).records[0];
  return seats.cashed.call("POST", "/rounds", { round, commitment, clientSeed, bets: { [winner]: 2500 } });
}

test("nothing deals, pays or changes a restored log: not a player, a partner, the sweeper or ops", async () => {
  expect(await seats.cashed.view()).toMatchObject({ status: "frozen", round: lostRound.round, openBets: [] });
  const attempts = [
    betOnSeenKey(),
    seats.demo.bet(),
    seats.owed.bet(),
    seats.cashed.call("POST", "/shoes/1/reveal"),
    transfer.transfer("cashed", "again", "cash-out"),
    transfer.call("DELETE", "/v1/sessions/cashed"),
    seamless.call("DELETE", "/v1/tables/settled"),
    newSession(transfer),
  ];
  expect(await Promise.all(attempts.map(codeOf))).toEqual(attempts.map(() => "table-frozen"));
  expect((await seats.unsettled.view()).round).toBe(1);
  expect(await ok(seamless.call("GET", "/v1/sessions/owed"))).toMatchObject({ status: "frozen" });
  expect(await server.sweep()).toMatchObject({ FrozenTables: 5, UnsweptTables: 0 });
  for (const command of ["retryPayments", "endShoe", "closeTable"]) {
    await expect(server.ops({ command, partner: "sandbox", table: seats.owed.table })).rejects.toThrow("table-frozen");
  }
  expect(await ops.refused("restore release sandbox")).toMatch(/Reconcile table \S+ first/);

  expect(await rawTable(server).scan("log#")).toEqual(backup.filter(({ pk }) => pk.S.startsWith("log#")));
  expect(await server.wallet.calls()).toEqual([]);
});

test("ops get a worksheet, and one that is not filled in changes nothing", async () => {
  expect(await ops.text("restore list --worksheet", worksheet)).toMatch(
    /^sandbox-transfer +\S+ +kept +kept +80.00 USD/m,
  );
  expect(await ops.refused("restore list --worksheet", worksheet)).toContain(`Cannot write ${worksheet}`);
  expect(await ops.refused("restore reconcile", worksheet)).toMatch(/worksheet\.csv, line \d: \w+ must be /);

  const agreed = { cashed: "0,n/a", kept: "8000,n/a", settled: "n/a,no", unsettled: "n/a,yes" };
  const fill = (line) => line.replace(/[^,]*,[^,]*$/, (cells) => agreed[line.split(",")[2]] ?? cells);
  writeFileSync(worksheet, readFileSync(worksheet, "utf8").split("\n").map(fill).join("\n"));
  expect(await ops.text("restore reconcile --dry-run", worksheet)).toContain("Would reconcile 5 tables");
  expect((await server.sweep()).FrozenTables).toBe(5);
});

test("reconciling closes each table at the agreed amounts, and pays each debit one way only", async () => {
  expect(await ops.text("restore reconcile", worksheet)).toContain("Reconciled 5 tables, leaving 0 frozen.");
  expect((await ops.json("restore reconcile", worksheet)).reconciliations).toEqual([]);
  await server.sweep();

  for (const [id, balance] of Object.entries({ cashed: 0, kept: 8000 })) {
    const session = await ok(transfer.call("GET", `/v1/sessions/${id}`));
    expect(session).toMatchObject({ status: "closed", closedBy: "restored", balance });
  }
  const since = (await server.wallet.ledger()).slice(ledger.length);
  expect(since.map(({ player, type, refused }) => [player, type, refused]).sort()).toEqual([
    ["owed", "credit", undefined],
    ["unsettled", "rollback", undefined],
  ]);
  expect(await ops.text("tables")).toBe("No table is open.\n");
  expect((await server.ops({ command: "audit" })).faults).toEqual([]);
});

test("a key that a player has seen is never dealt again, and the transcript says why", async () => {
  expect(await codeOf(betOnSeenKey())).toBe("session-closed");
  const verdict = verify(await seats.cashed.transcript(), {
    keys: await ok(server.call("GET", "/.well-known/jwks.json")),
  });
  expect(verdict).toMatchObject({ ok: true, warnings: [expect.stringContaining("restored from a backup")] });
  expect(verdict.records.map(({ type }) => type)).toEqual(["offer", "receipt", "reveal"]);
});

test("a partner plays again once released, under transaction ids that its wallet has not seen", async () => {
  expect(await codeOf(newSession(seamless))).toBe("table-frozen");
  const stop = { scope: "player", target: "barred", stopped: true, reason: "Set again" };
  const { id } = await ok(seamless.call("PUT", "/v1/stops", stop));
  expect(await codeOf(seamless.call("PUT", "/v1/stops", { ...stop, stopped: false, id }))).toBe("table-frozen");
  expect(await ops.refused("restore release sandbox")).toContain("--stops-confirmed");

  const { partner, apiKey } = await ops.json("restore release sandbox --stops-confirmed");
  expect([partner.status, partner.keys.length]).toEqual(["active", 1]);
  expect(await ops.json("restore release sandbox --stops-confirmed")).toEqual({ partner });
  const body = await ok(newSession(backend(server, apiKey)));
  expect(await codeOf(newSession(seamless))).toBe("unauthorized");
  const before = await server.wallet.ledger();
  await holding(server, body).play();
  expect((await server.wallet.ledger()).slice(before.length)).toMatchObject([{ moved: -2500 }, { type: "credit" }]);
  expect(await codeOf(newSession(transfer))).toBe("table-frozen");
});
