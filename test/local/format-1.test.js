// What the first release stored must open for ever. Never edit the sample to pass this test.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { verify } from "../../dist/lib/verify.js";
import { dataOf, rawTable } from "../support/raw-table.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { backend, ok, until } from "../support/sitting.js";

const SAMPLE = fileURLToPath(new URL("../fixtures/format-1", import.meta.url));
const linesOf = (name) => readFileSync(join(SAMPLE, name), "utf8").trim().split("\n").map(JSON.parse);
const [items, answers] = [linesOf("items.jsonl"), linesOf("answers.jsonl")];

/** A session is renewed by the body that opened it, which named no way of dealing. */
const AS_THEN = { dealing: undefined };

let server, transfer, seamless;
beforeAll(async () => {
  const data = temporaryFolder();
  cpSync(join(SAMPLE, "data"), data, { recursive: true });
  // Without the file that defined the shared table's game, since a table keeps the game it was opened with.
  server = await startServer({ data, sweepSeconds: 0 });
  [transfer, seamless] = [backend(server, "sandbox-transfer"), backend(server, "sandbox")];
});
afterAll(() => server.stop());

const auditFaults = async () => (await server.ops({ command: "audit" })).faults;

test("the sample has every kind of item and every type of event", () => {
  expect([...new Set(items.map(({ pk }) => pk.S.split("#")[0]))].sort().join(" ")).toBe(
    "catalog claim daily departure log partner partners register rows stop-history swept terms",
  );
  const events = items.filter(({ pk }) => pk.S.startsWith("log#")).flatMap((item) => dataOf(item).events);
  expect([...new Set(events.map(({ type }) => type))].sort().join(" ")).toBe(
    "accepted adjusted confirmed dealt joined left opened placed revealed transfer-declined transferred voided",
  );
});

test("the folder opens with all its items, and passes the audit", async () => {
  // A start points the sandbox partners at the new port, and records that.
  const unmoved = ({ pk, sk }) => sk.S !== "profile" && !pk.S.startsWith("change#");
  expect((await rawTable(server).scan()).filter(unmoved)).toEqual(items.filter(unmoved));
  expect(await server.ops({ command: "audit", partner: "sandbox" })).toMatchObject({ tables: 2, rounds: 2 });
  expect(await auditFaults()).toEqual([]);
});

test("old keys and history links get the answers that they got then, to the last signature", async () => {
  expect(answers.length).toBeGreaterThan(15);
  // As they were then. Otherwise a read would deal the waiting round, and pay the credit that is owed.
  await server.beacon.fault("down");
  await server.wallet.fault("error", { call: "credit" });
  onTestFinished(() => Promise.all([server.beacon.clear(), server.wallet.clear()]));
  await ok(server.call("POST", "/_local/migrate"));
  for (const { token, path, body } of answers) {
    expect(await ok(server.call("GET", path, { token })), path).toMatchObject(body);
  }
});

test("old references still count once, and an old stop still holds", async () => {
  expect((await transfer.transfer("chips", "chips-in", "buy-in", 100_000)).status).toBe(200);
  expect((await transfer.transfer("chips", "too-much", "cash-out", 9_000_000)).body.code).toBe("insufficient-balance");
  expect(await ok(transfer.call("GET", "/v1/sessions/restored"))).toMatchObject({
    closedBy: "restored",
    balance: 4000,
  });
  await expect(transfer.seat("barred")).rejects.toThrow("stopped");
});

test("play goes on in the same shoes, what was owed is paid, and the records add up", async () => {
  const keys = answers[0].body;
  const [chips, owed] = [await transfer.seat("chips", AS_THEN), await seamless.seat("owed", AS_THEN)];
  expect(await chips.play()).toMatchObject({ round: 4, shoe: 2, coup: 3 });
  expect(await owed.play()).toMatchObject({ round: 3, shoe: 1, coup: 2 });
  const waiting = await seamless.seat("waiting", { table: "shared" });
  expect((await waiting.outcome(2)).bets.banker.stake).toBe(2500);
  for (const transcript of [chips.transcript(2), owed.transcript(), waiting.transcript()]) {
    expect(verify(await transcript, { keys })).toMatchObject({ ok: true, signer: "trusted" });
  }

  // Seating dealt the shared round, whose credit is due a second later.
  const sharedCredits = async () => (await server.wallet.ledger("waiting")).filter(({ type }) => type === "credit");
  await until(async () => (await server.sweep()) && (await sharedCredits()).length === 2);
  expect(await server.sweep()).toMatchObject({ UnsweptTables: 0, StuckPayments: 0 });
  const { rounds } = await ok(seamless.call("GET", "/v1/records/rounds"));
  const ledger = await server.wallet.ledger();
  expect(rounds).toHaveLength(6);
  expect(ledger.filter(({ type }) => type === "credit")).toHaveLength(5);
  const net = rounds.reduce((sum, { staked, returned }) => sum + returned - staked, 0);
  expect(ledger.reduce((sum, { moved }) => sum + moved, 0)).toBe(net);
  expect(await auditFaults()).toEqual([]);
});
