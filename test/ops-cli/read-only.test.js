import { afterAll, beforeAll, expect, test } from "vitest";
import { OPS_COMMANDS } from "../../shared/contract/ops.ts";
import { READ_ONLY_OPS } from "../../shared/contract/read-only-ops.ts";
import { cli, startServer } from "../support/server.js";
import { backend } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

let store, server;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
  await backend(server, "sandbox-transfer").seat("ann", { buyIn: 10_000, player: "ann" });
});
afterAll(() => server.stop());

const asSupport = async (body) => (await server.call("POST", "/_local/support", { body })).body;

test("each read-only command answers support as it does ops, and only reads the store", async () => {
  const partner = "sandbox-transfer";
  const [{ table }] = (await server.ops({ command: "listTables" })).tables;
  for (const command of READ_ONLY_OPS) {
    const taken = Object.entries({
      partner,
      table,
      scope: "partner",
      from: "2026-01-01",
      to: "2026-01-02",
      timeZone: "UTC",
    }).filter(([field]) => field in OPS_COMMANDS[command].shape);
    const event = { command, ...Object.fromEntries(taken) };
    expect(await asSupport(event), command).toEqual({ result: await server.ops(event) });
  }
  const actions = store.calls.filter(({ caller }) => caller === "support").map(({ action }) => action);
  expect(new Set(actions)).toEqual(new Set(["DescribeTable", "Query"]));
});

test("every other command is refused", async () => {
  for (const command of Object.keys(OPS_COMMANDS).filter((name) => !READ_ONLY_OPS.includes(name))) {
    expect(await asSupport({ command }), command).toMatchObject({ refusal: { code: "forbidden" } });
  }
});

test("--read-only lists the partners, and issues no key", async () => {
  const run = (...args) => cli([...args, "--read-only", "--url", server.url]);
  expect(await run("partner", "list")).toMatchObject({ code: 0, stdout: expect.stringContaining("sandbox") });
  const stderr = "Read-only ops cannot change anything. (forbidden)\n";
  expect(await run("partner", "rotate-key", "sandbox")).toEqual({ code: 2, stdout: "", stderr });
});
