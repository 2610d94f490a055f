// The record of changes.
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { OPS_COMMANDS } from "../../shared/contract/ops.ts";
import { READ_ONLY_OPS } from "../../shared/contract/read-only-ops.ts";
import { opsCli } from "../ops-cli/run.js";
import { dataOf, rawTable } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES, until } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";

const partner = "acme";
const USD = { code: "USD", decimals: 2 };

let store, server, house, created;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, games: QUICK_GAMES, sweepSeconds: 0 });
  created = await server.ops({ command: "createPartner", partner, currencies: [USD], walletUrl: server.wallet.url });
  house = backend(server, created.apiKey);
});
afterEach(() => {
  store.intercept = undefined;
});
afterAll(() => server.stop());

const everyChange = async () => (await server.ops({ command: "listChanges" })).changes;
const latest = async () => (await everyChange())[0];

/** Runs the command, and gives the one change that it left. */
async function changeBy(command, input) {
  const before = (await everyChange()).length;
  await server.ops({ command, by: "alex", reason: "drill", ...input });
  const changes = await everyChange();
  expect(changes, command).toHaveLength(before + 1);
  expect(changes[0]).toMatchObject({ by: "ops:alex", what: command, reason: "drill" });
  return changes[0];
}

test("each command that changes something says who, why, and what was there before and after", async () => {
  const { table, play } = await house.seat("ann");
  await server.wallet.fault("error", { call: "credit" });
  await play();
  await server.wallet.clear();
  const [key] = created.partner.keys;
  const steps = {
    createPartner: [{ partner: "beta", currencies: [USD] }, { currencies: null }, { currencies: [USD] }],
    updatePartner: [{ partner, dealing: "open" }, { dealing: null }, { dealing: "open" }],
    rotateKey: [{ partner }, { keys: [key] }, { keys: [key, {}] }],
    addKey: [{ partner, name: "Ana", role: "read" }, { readKeys: [] }, { readKeys: [{ name: "Ana" }] }],
    retireKey: [{ partner, keyId: "Ana" }, { readKeys: [{ name: "Ana" }] }, { readKeys: [] }],
    retryPayments: [{ partner, table }, { owed: [{}] }, { owed: [] }],
    rotateSecret: [{ partner }, { webhookSecrets: 1 }, { webhookSecrets: 2 }],
    retireSecret: [{ partner }, { webhookSecrets: 2 }, { webhookSecrets: 1 }],
    endShoe: [{ partner, table }, { shoe: 1 }, { shoe: 2 }],
    closeTable: [{ partner, table }, { status: "open" }, { status: "closed" }],
    setStop: [{ partner: "beta", scope: "partner", stopped: true }, { stopped: false }, { stopped: true }],
    rotateKeys: [{}, { "key 2": null }, { "key 2": { status: "staged" } }],
    revokeKey: [{ version: 2 }, { "key 2": {} }, { "key 2": { status: "revoked" } }],
    setServiceStop: [{ stopped: true }, { stopped: false }, { stopped: true }],
  };
  for (const [command, [input, before, after]] of Object.entries(steps))
    expect(await changeBy(command, input), command).toMatchObject({ before, after });
  await changeBy("setServiceStop", { stopped: false });

  // These need a beacon that is overdue, or a restored backup. test/aws checks the whole list.
  const elsewhere = ["voidRound", "reconcile", "releasePartner"];
  expect([...Object.keys(steps), ...elsewhere, ...READ_ONLY_OPS].sort()).toEqual(Object.keys(OPS_COMMANDS).sort());
});

test("a redirected wallet leaves a trace with no secret in it, and the command line names the login", async () => {
  const ops = opsCli(["--url", server.url]);
  const url = "https://wallet.example/hidden-path";
  await ops.json("partner update acme --wallet-url", url, "--reason", `Moved to ${url}, key ${created.apiKey}`);
  const { changes } = await ok(house.call("GET", "/v1/changes"));
  expect(changes[0]).toMatchObject({
    by: expect.stringMatching(/^ops:(?!unnamed)/),
    before: { walletUrl: expect.stringContaining(`${server.url} sha256:`) },
    after: { walletUrl: expect.stringMatching(/^https:\/\/wallet\.example sha256:[0-9a-f]{32}$/) },
  });
  expect(Object.keys(changes[0].after)).toEqual(["walletUrl"]);
  expect(await ops.text("changes --partner acme --read-only")).toContain("walletUrl: ");
  const stored = JSON.stringify((await rawTable(server).scan("change#")).map(dataOf));
  expect(stored).not.toMatch(/hidden-path|_local|fsk_|whsec_|"hash"/);
});

test("a partner's own stop and lift name its key, and it sees only its own changes, a page at a time", async () => {
  const stop = { scope: "player", target: "ann", stopped: true, reason: "her own wish" };
  const { id } = await ok(house.call("PUT", "/v1/stops", stop));
  for (const _ of [1, 2]) await ok(house.call("PUT", "/v1/stops", { ...stop, id, stopped: false, reason: "over" }));
  const changes = [];
  let cursor;
  do {
    const page = await ok(house.call("GET", `/v1/changes?limit=3${cursor ? `&cursor=${cursor}` : ""}`));
    changes.push(...page.changes);
    ({ cursor } = page);
  } while (cursor);
  expect(changes).toEqual((await everyChange()).filter((change) => change.partner === partner));
  const by = `partner:${created.partner.keys[0].id}`;
  expect(changes.slice(0, 2)).toMatchObject([
    { by, target: "player ann", reason: "over", before: { stopped: true, id }, after: { stopped: false } },
    { by, target: "player ann", reason: "her own wish", before: { stopped: false }, after: { stopped: true, id } },
  ]);
});

test("a refusal, or a command that finds nothing to change, is no change", async () => {
  const before = await everyChange();
  await until(async () => (await server.call("GET", "/health")).body.status === "ok");
  await backend(server, "sandbox").openTable("quiet");
  await server.ops({ command: "updatePartner", partner, dealing: "open" });
  await expect(server.ops({ command: "voidRound", partner: "sandbox", table: "quiet", round: 5 })).rejects.toThrow();
  expect(await everyChange()).toEqual(before);
});

test("what cannot be recorded is not done", async () => {
  store.intercept = ({ action, kind }) => action === "PutItem" && kind === "change" && "fail";
  await expect(server.ops({ command: "updatePartner", partner, games: ["quick"] })).rejects.toThrow();
  expect((await server.ops({ command: "listPartners" })).partners[0]).not.toHaveProperty("games");
});

test("a change whose outcome is lost stays in the record, and its key is still shown", async () => {
  let made = false;
  store.intercept = ({ action, kind }) => {
    made ||= action === "PutItem" && kind === "partner";
    return made && kind === "change" && "fail";
  };
  const { apiKey } = await server.ops({ command: "addKey", partner, name: "Ben", role: "read" });
  store.intercept = undefined;
  await ok(backend(server, apiKey).call("GET", "/v1/key"));
  expect(await latest()).toMatchObject({ what: "addKey", unconfirmed: true, after: { readKeys: [{ name: "Ben" }] } });
});
