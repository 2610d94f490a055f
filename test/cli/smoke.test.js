import { once } from "node:events";
import { createServer, request } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startCheatingHouse } from "../support/cheating-house.js";
import { partnerAt } from "../support/seats.js";
import { cli, startServer } from "../support/server.js";
import { QUICK_GAMES } from "../support/sitting.js";

let server;
beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 1 });
});
afterAll(() => server.stop());

async function smoke(url, apiKey = "", ...flags) {
  const { stdout, ...rest } = await cli(["smoke", url, "--json", "--game", "quick", ...flags], {
    env: { FAIRSHOE_API_KEY: apiKey },
  });
  return { ...rest, report: stdout && JSON.parse(stdout) };
}

test("it plays and proves a demo round", async () => {
  const { code, stdout } = await cli(["smoke", `${server.url}/`], { env: { FAIRSHOE_API_KEY: "" } });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/ok +play and prove a round.*ok +verify the transcript/s)]);
});

test.each([
  ["seamless", "sandbox"],
  ["transfer", "sandbox-transfer"],
])("with a %s partner's key, it plays a sealed and a shared round, and closes both", async (wallet, name) => {
  expect(await smoke(server.url, server.apiKeys[name])).toMatchObject({ code: 0, report: { ok: true } });
  const partner = partnerAt(server, wallet);
  const { rounds } = await partner.roundPage({ player: "smoke-test" });
  expect(rounds).toMatchObject(Array(2).fill({ status: "dealt", staked: 2500 }));
  expect(rounds[0].session).toContain("+|{");
  expect(await Promise.all(rounds.map(({ session }) => partner.getSession(session)))).toMatchObject([
    { status: "closed", dealing: "sealed" },
    { status: "closed", dealing: "shared" },
  ]);
});

test("a failure is exit 1, and names its step", async () => {
  const house = await startCheatingHouse(server.url);
  onTestFinished(house.stop);
  house.cheat("wrong-payout");
  const cheated = { error: "VerificationError", step: "play and prove a round at a table that is open" };
  expect(await smoke(house.url, "", "--dealing", "open")).toMatchObject({ code: 1, report: cheated });
  const refused = {
    code: "unauthorized",
    step: expect.stringMatching(/^open a session/),
    requestId: expect.any(String),
  };
  expect(await smoke(server.url, "wrong")).toMatchObject({ code: 1, report: refused });
});

test.each([
  ["origin", /CORS/],
  ["accept-encoding", /gzip/],
  ["if-none-match", /304/],
])("it names the step that fails behind a proxy which drops %s", async (dropped, step) => {
  const proxy = createServer((incoming, response) => {
    const { [dropped]: _, ...headers } = incoming.headers;
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request(server.url + incoming.url, { method: incoming.method, headers }, relay));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const found = await smoke(`http://127.0.0.1:${proxy.address().port}`);
  expect(found).toMatchObject({ code: 1, report: { step: expect.stringMatching(step) } });
});

test("it fails if no worker brings the rounds to the records", async () => {
  const unswept = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  onTestFinished(unswept.stop);
  const found = await smoke(unswept.url, unswept.apiKeys.sandbox, "--books-seconds", 1);
  expect(found).toMatchObject({ code: 1, report: { step: "find both rounds in the records" } });
});

test("where demo sessions are off, it asks for a key", async () => {
  // A gateway that lacks the route, and answers as API Gateway does.
  const gateway = createServer(({ url }, response) => {
    const [status, body] = url.startsWith("/v1/games") ? [200, { games: [] }] : [404, { message: "Not Found" }];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(gateway, "listening");
  onTestFinished(() => gateway.close());
  const { code, stderr } = await smoke(`http://127.0.0.1:${gateway.address().port}`);
  expect([code, stderr]).toEqual([2, expect.stringContaining("FAIRSHOE_API_KEY")]);
});
