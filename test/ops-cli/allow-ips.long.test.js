import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { cli, startServer } from "../support/server.js";

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
});
afterAll(() => server.stop());

const run = (...args) => cli([...args, "--url", server.url, "--json"]);
const partner = async (...args) => JSON.parse((await run("partner", ...args)).stdout);
const PATIENTLY = { timeout: 60_000, interval: 250 };

test("a key works only from the listed addresses", async () => {
  const { apiKey: token } = await partner(
    "create",
    "far",
    "--currencies",
    "USD:2",
    "--allow-ips",
    "203.0.113.0/24, ::2",
  );
  const ask = (headers) => server.call("GET", "/v1/stops", { token, headers });
  const detail = "This API key may not be used from 127.0.0.1.";
  expect(await ask()).toMatchObject({ status: 403, body: { code: "forbidden", detail } });
  expect((await ask({ "x-forwarded-for": "203.0.113.5" })).status).toBe(403);

  const untouched = await partner("update", "far", "--games", "punto-banco");
  expect(untouched.partner.allowIps).toEqual(["203.0.113.0/24", "::2"]);
  expect((await partner("update", "far", "--allow-ips", "any")).partner.allowIps).toEqual([]);
  await vi.waitFor(async () => expect((await ask()).status).toBe(200), PATIENTLY);
});

test.each([
  ["127.0.0.1", 200],
  ["127.0.0.0/31", 200],
  ["127.0.0.2/31", 403],
])("a list of %s answers loopback with %i", async (range, status) => {
  const currencies = [{ code: "USD", decimals: 2 }];
  const event = { command: "createPartner", partner: range.replace(/\W/g, "-"), currencies, allowIps: [range] };
  expect((await server.call("GET", "/v1/stops", { token: (await server.ops(event)).apiKey })).status).toBe(status);
});

test.each([
  ["", "--allow-ips is empty"],
  ["10.0.0.1,10.0.0.0/33", "allowIps.1: Expected an IP address, or a range"],
  ["example.com", "allowIps.0: Expected an IP address, or a range"],
])("--allow-ips %j is refused", async (list, message) => {
  const refused = await run("partner", "update", "sandbox", "--allow-ips", list);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
