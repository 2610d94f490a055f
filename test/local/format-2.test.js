// What the second release stores must open for ever. make-sample.js wrote the sample.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { rawTable } from "../support/raw-table.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";

const SAMPLE = fileURLToPath(new URL("../fixtures/format-2", import.meta.url));
const linesOf = (name) => readFileSync(join(SAMPLE, name), "utf8").trim().split("\n").map(JSON.parse);
const [items, answers] = [linesOf("items.jsonl"), linesOf("answers.jsonl")];

let server;
beforeAll(async () => {
  const data = temporaryFolder();
  cpSync(join(SAMPLE, "data"), data, { recursive: true });
  server = await startServer({ data, sweepSeconds: 0 });
});
afterAll(() => server.stop());

test("the folder opens with all its items, of both formats, and passes the audit", async () => {
  expect(new Set(items.map(({ v }) => v.N))).toEqual(new Set(["1", "2"]));
  // A start points the sandbox partners at the new port, and records that.
  const unmoved = ({ pk, sk }) => sk.S !== "profile" && !pk.S.startsWith("change#");
  expect((await rawTable(server).scan()).filter(unmoved)).toEqual(items.filter(unmoved));
  expect(await server.ops({ command: "audit" })).toMatchObject({ tables: 3, rounds: 2, faults: [] });
});

test("old keys and history links get the answers that they got then", async () => {
  expect(answers.length).toBeGreaterThan(12);
  // Otherwise a read would open the waiting lock.
  await server.beacon.fault("down");
  onTestFinished(() => server.beacon.clear());
  await ok(server.call("POST", "/_local/migrate"));
  for (const { token, path, body } of answers) {
    expect(await ok(server.call("GET", path, { token })), path).toMatchObject(body);
  }
});

test("the abandoned bet is opened by its lock, and paid with its session's metadata", async () => {
  await server.sweep();
  const { rounds } = await ok(backend(server, "sandbox").call("GET", "/v1/records/rounds?session=away"));
  expect(rounds).toMatchObject([{ round: 1, staked: 2500, winner: expect.any(String) }]);
  const [credit] = await server.wallet.calls("away@example.com");
  expect(credit).toMatchObject({ amount: rounds[0].returned, metadata: { token: "kept" } });
  expect((await server.ops({ command: "audit" })).faults).toEqual([]);
});
