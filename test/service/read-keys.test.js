// A key that only reads, tried on every route that is declared.
import { afterAll, beforeAll, expect, test } from "vitest";
import { PARTNER_ROUTES } from "../../shared/contract/routes/partner.ts";
import { opsCli } from "../ops-cli/run.js";
import { rawTable } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES, until } from "../support/sitting.js";

const partner = "sandbox";
const METADATA = "a-login-token";

let server, ops, reader, ids, secrets;
const addKey = (name, to = partner) => server.ops({ command: "addKey", partner: to, name, role: "read" });

beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
  const house = backend(server, partner);
  await house.openTable("big");
  const gone = await house.seat("gone", { metadata: { login: METADATA } });
  await gone.play();
  const { seed } = await ok(house.call("DELETE", "/v1/sessions/gone"));
  const reason = "Own wish. Leaked fsk_pasted and https://wallet.example/hidden-path";
  await ok(house.call("PUT", "/v1/stops", { scope: "player", target: "barred", stopped: true, reason }));
  await server.sweep();
  // Any request of the backend's would now send the credit again.
  const ann = await house.seat("ann", { metadata: { login: METADATA } });
  await server.wallet.fault("error", { call: "credit" });
  await ann.play();
  await server.wallet.clear();
  const [{ roundId }] = (await ok(house.call("GET", "/v1/records/rounds?session=ann"))).rounds;
  ids = { findRound: [roundId], getSession: ["ann", "gone"] };
  const { apiKey } = await ops.json("partner add-key sandbox --role read --name", "Ana in support");
  reader = backend(server, apiKey);
  secrets = [
    "hidden-path",
    METADATA,
    seed,
    ann.token,
    ann.historyToken,
    gone.historyToken,
    server.webhookSecret,
    apiKey,
  ];
});
afterAll(() => server.stop());

const today = new Date().toISOString().slice(0, 10);
const QUERIES = {
  getDailyReport: [`?from=${today}`, `?from=${today}&by=bet&player=gone&format=csv`],
  listSessions: ["", "?status=open", "?player=gone"],
  listRoundRecords: ["", "?session=ann", "?format=csv"],
  listMovements: ["", "?session=ann"],
};

test.each(Object.entries(PARTNER_ROUTES))("%s changes nothing, and shows no secret", async (name, route) => {
  const before = await rawTable(server).scan();
  for (const id of ids[name] ?? ["ann"]) {
    for (const query of QUERIES[name] ?? [""]) {
      const { status, body } = await reader.call(route.method, route.path.replace(/{\w+}/g, id) + query);
      expect([status, body.code]).toEqual(route.readKey ? [200, undefined] : [403, "forbidden"]);
      const text = JSON.stringify(body);
      expect(text).not.toMatch(/"(\w*token|historyUrl|launchUrl|metadata|hash)"|token=|fsk_|whsec_/i);
      for (const secret of secrets) expect(text).not.toContain(secret);
    }
  }
  expect(await rawTable(server).scan()).toEqual(before);
});

test("no route that writes is open to it", () => {
  expect(Object.values(PARTNER_ROUTES).filter(({ readKey, method }) => readKey && method !== "GET")).toEqual([]);
});

test("it sees who is seated and what is owed, and knows its own name", async () => {
  expect(await ok(reader.call("GET", "/v1/activity"))).toMatchObject({
    seated: [{ player: "ann", openStake: 0 }],
    owed: [{ player: "ann", type: "credit", status: "pending", lastFailure: { cause: expect.any(String) } }],
  });
  expect(await ok(reader.call("GET", "/v1/key"))).toMatchObject({ partner, role: "read", name: "Ana in support" });
  expect(await ok(backend(server, partner).call("GET", "/v1/key"))).toMatchObject({ partner, role: "write" });
});

test("a partner has up to 20 beside the backend's two, and each is retired on its own", async () => {
  const made = await server.ops({
    command: "createPartner",
    partner: "many",
    currencies: [{ code: "USD", decimals: 2 }],
  });
  const keys = [];
  for (let at = 0; at < 20; at++) keys.push(await addKey(`agent ${at}`, "many"));
  await expect(addKey("one more", "many")).rejects.toMatchObject({ code: "limit-reached" });
  await expect(addKey("agent 3", "many")).rejects.toMatchObject({ code: "request-conflict" });
  await expect(addKey("new\nline", "many")).rejects.toMatchObject({ code: "invalid-request" });
  await server.ops({ command: "rotateKey", partner: "many" });
  await server.ops({ command: "retireKey", partner: "many", keyId: keys[0].keyId });
  const left = await server.ops({ command: "retireKey", partner: "many", keyId: "agent 1" });
  expect([left.partner.keys.length, left.partner.readKeys.length]).toEqual([2, 18]);

  const statusOf = async ({ apiKey }) => (await backend(server, apiKey).call("GET", "/v1/key")).status;
  expect(await Promise.all([made, ...keys.slice(0, 3)].map(statusOf))).toEqual([200, 401, 401, 200]);
  await server.ops({ command: "updatePartner", partner: "many", allowIps: ["203.0.113.0/24"] });
  await until(async () => (await statusOf(keys[2])) === 403);
});

test("the server's own link signs in with a key that only reads", async () => {
  const [, apiKey] = server.offices.sandbox.split("/office#key=");
  expect(await ok(backend(server, apiKey).call("GET", "/v1/key"))).toMatchObject({ partner, role: "read" });
});
