import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { openTable, Partner, startDemo } from "../../clients/sdk/index.ts";
import { failureOf } from "../support/seats.js";
import { cli, startServer } from "../support/server.js";
import { watchedStore } from "../support/watched-store.js";

let store, server;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
});
afterAll(() => server.stop());

const run = (...args) => cli([...args, "--url", server.url]);
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 250 });
const health = async () => (await server.call("GET", "/health")).body.status;
const BET = { banker: 2500 };
const SESSION = { player: "ann", game: "punto-banco", currency: "USD" };

test("one stop ends all new play, and lets money out", async () => {
  const partner = new Partner({ url: server.url, apiKey: server.apiKeys["sandbox-transfer"] });
  const table = await openTable((await partner.putSession("ann", SESSION)).launchUrl);
  await partner.transfer("ann", "in", { type: "buy-in", amount: 10_000 });
  const demo = await startDemo(server.url);

  expect(await run("stop", "--all", "--reason", "A leak")).toMatchObject({ code: 0 });
  for (const list of [
    ["partner", "list"],
    ["stops", "sandbox"],
  ])
    expect((await run(...list)).stdout).toMatch(/^The whole service is stopped/);
  const currencies = [{ code: "USD", decimals: 2 }];
  const { apiKey } = await server.ops({ command: "createPartner", partner: "later", currencies });
  const later = new Partner({ url: server.url, apiKey });
  let tries = 0;
  // Each function learns of it by itself.
  await eventually(async () => expect(await health()).toBe("stopped"));
  await eventually(() => expect(later.putSession(`s${tries++}`, SESSION)).rejects.toMatchObject({ code: "stopped" }));
  await eventually(() => expect(startDemo(server.url)).rejects.toMatchObject({ code: "stopped" }));
  for (const attempt of [
    () => table.play(BET),
    () => demo.play(BET),
    () => partner.transfer("ann", "more", { type: "buy-in", amount: 1 }),
    () => partner.putTable("mini", { game: "mini-baccarat", currency: "USD" }),
  ]) {
    expect(await failureOf(attempt())).toMatchObject({
      code: "stopped",
      message: expect.stringContaining("this service"),
    });
  }
  expect(await partner.transfer("ann", "out", { type: "cash-out", amount: 1000 })).toMatchObject({ balance: 9000 });

  expect(await run("resume", "--all", "--reason", "Mended")).toMatchObject({ code: 0 });
  await eventually(async () => expect(await health()).toBe("ok"));
  expect((await table.play(BET)).round).toBe(1);
  expect((await run("partner", "list")).stdout).not.toContain("stopped");
  expect((await run("stops", "--all")).stdout).toMatch(/is running.+resumed +Mended.+stopped +A leak/s);
});

test("a move whose reply from the store is lost counts once", async () => {
  store.intercept = ({ action, kind }) => {
    if (action !== "PutItem" || kind !== "service") return;
    store.intercept = undefined;
    return "lose-reply";
  };
  const before = await server.ops({ command: "getServiceStop" });
  for (const stopped of [true, true, false]) await server.ops({ command: "setServiceStop", stopped, reason: "Drill" });
  expect((await server.ops({ command: "getServiceStop" })).history).toMatchObject([
    { stopped: false },
    { stopped: true },
    ...before.history,
  ]);
});

test.each([
  ["stop --reason x", "Name a partner, or give --all"],
  ["stop sandbox --all --reason x", "Name a partner, or give --all"],
  ["resume --all --reason x", "No stop is on the whole service"],
])("%s is refused", async (line, message) => {
  expect(await run(...line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
