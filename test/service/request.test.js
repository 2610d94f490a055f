// The functions' own HTTP client, against wallets on loopback that fail below HTTP.
import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { getDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { shortBackoff } from "../../functions/aws/client.ts";
import { request } from "../../functions/aws/request.ts";
import { judgeReply, WALLET_TIMEOUT_MS } from "../../shared/contract/wallet-reply.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const OK = '{"status":"ok","balance":7}';
const connections = [];
let forgotten = new Set();

const ANSWERS = {
  "/stall": (response) => response.writeHead(200).write("{"),
  "/large": (response) => response.end(JSON.stringify({ status: "ok", balance: 1, debug: "x".repeat(70_000) })),
  "/moved": (response) => response.writeHead(307, { location: "/large" }).end(),
  "/busy": (response) => response.writeHead(504).end("<h1>Gateway timeout</h1>"),
  "/page": (response) => response.end("<h1>Welcome</h1>"),
  "/success": (response) => response.end('{"status":"SUCCESS"}'),
  "/cents": (response) => response.end('{"status":"ok","balance":"10.50"}'),
  "/reset": (response) => response.destroy(),
  "/cut": (response) => response.writeHead(200).write("{", () => response.destroy()),
  "/created": (response) => response.writeHead(201).end(OK),
  "/zipped": (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(OK)),
  "/bomb": (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(1e7))),
  "/forgotten": (response) => (forgotten.has(response.socket) ? response.socket.resetAndDestroy() : response.end(OK)),
};

let server, host;
beforeAll(async () => {
  server = createServer(({ url }, response) => ANSWERS[url](response));
  server.on("connection", (socket) => connections.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  host = `127.0.0.1:${server.address().port}`;
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => server.close().closeAllConnections());

const balanceFrom = async (url, timeoutMs = 30_000) =>
  judgeReply("balance", await request({ url, body: "{}", timeoutMs }));

test.each([
  ["/large", "size: over 64 KB, with status 200"],
  ["/moved", "status 307: a redirect, which is never followed"],
  ["/busy", "status 504"],
  ["/page", "body: not JSON"],
  ["/success", 'field status: neither "ok" nor "refused"'],
  ["/cents", "field balance: not a whole number"],
  ["/bomb", "size: over 64 KB, with status 200"],
  ["/cut", "connection: ECONNRESET"],
  ["/reset", "connection: ECONNRESET"],
])("%s fails with the cause %s", async (path, cause) => {
  expect(await balanceFrom(`http://${host}${path}`)).toEqual({ status: "unclear", cause });
});

test.each(["/created", "/zipped"])("%s is an ok", async (path) => {
  expect(await balanceFrom(`http://${host}${path}`)).toEqual({ status: "ok", balance: 7 });
});

test("a call goes again on a new connection, however many idle ones a NAT has forgotten", async () => {
  await Promise.all(Array.from({ length: 5 }, () => balanceFrom(`http://${host}/created`)));
  forgotten = new Set(connections);
  expect(await balanceFrom(`http://${host}/forgotten`)).toEqual({ status: "ok", balance: 7 });
  expect(connections).toHaveLength(forgotten.size + 1);
});

test("a failure of TLS or DNS is named", async () => {
  expect((await balanceFrom(`https://${host}/`)).cause).toBe("TLS: EPROTO");
  vi.spyOn(dns, "lookup").mockImplementation((_name, _options, done) =>
    done(Object.assign(new Error(), { code: "ENOTFOUND" })),
  );
  expect((await balanceFrom(`http://localhost:${server.address().port}/`)).cause).toBe("DNS: ENOTFOUND");
});

test("a wallet that sends its headers and stalls is cut off, even across garbage collections", async () => {
  const collecting = setInterval(collectGarbage, 100);
  const outcome = await balanceFrom(`http://${host}/stall`, 1000);
  clearInterval(collecting);
  expect(outcome.status).toBe("timeout");
});

test("each of a wallet's addresses has the wallet's whole time to connect", () => {
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBe(WALLET_TIMEOUT_MS);
});

test("a throttled call to the store waits at most 50 ms, and then 100", async () => {
  vi.spyOn(Math, "random").mockReturnValue(1);
  const strategy = shortBackoff();
  let token = await strategy.acquireInitialRetryToken("");
  for (const waitMs of [50, 100]) {
    token = await strategy.refreshRetryTokenForRetry(token, { errorType: "THROTTLING" });
    expect(token.$retryLog.acquisitionDelay).toBe(waitMs);
  }
});

test.each([
  [2e15, 2e15, 2e15],
  ["102375", 102375, 102375],
  [-500, undefined, 0],
  [1e18, undefined, 8e15],
  ["1023.75", undefined, undefined],
  [null, undefined, undefined],
])("a balance of %j confirms a debit with %j, and answers a balance call with %j", (balance, afterDebit, asked) => {
  const reply = { status: 200, json: { status: "ok", balance } };
  expect(judgeReply("debit", reply)).toEqual({ status: "ok", balance: afterDebit });
  expect(judgeReply("balance", reply).balance).toBe(asked);
});
