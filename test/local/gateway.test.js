// The gateway alone, with an integration that shows the event. Shapes are those of payload format 2.0.
import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { gateway } from "../../infra/local/gateway.ts";
import { listen, MAX_PAYLOAD_BYTES, serverFor } from "../../infra/local/http.ts";
import { localRoutes } from "../../infra/local/local-routes.ts";
import { ROUTES } from "../../shared/contract/routes.ts";

let [url, invoked, result] = [];
const api = gateway(Object.values(ROUTES), async (caller, event) => {
  invoked.push({ caller, event: JSON.parse(JSON.stringify(event)) });
  return result;
});
const local = localRoutes({ ops: { POST: () => ({ reached: true }) } });
const server = serverFor((sent, response) => (sent.url.startsWith("/_local/") ? local : api)(sent, response));

beforeAll(async () => {
  url = await listen(server, 0);
});
beforeEach(() => {
  [invoked, result] = [[], { statusCode: 200, body: "{}" }];
});
afterAll(() => server.close().closeAllConnections());

/** Unlike fetch, this can repeat a header and set Host. */
async function send(method, path, headers = {}, body = undefined) {
  const [response] = await once(request(url + path, { method, headers }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test("a request becomes an event for its route's function", async () => {
  const headers = { "X-Twice": ["a", "b"], Cookie: "c=1; d=2", "Content-Type": "application/json" };
  const answer = await send("PUT", "/v1/sessions/a%40b/transfers/t1?x=1&x=2&y=%C3%A9", headers, '{"é":1}');
  const routeKey = "PUT /v1/sessions/{id}/transfers/{reference}";
  const [{ caller, event }] = invoked;
  expect(caller).toBe("partner");
  expect(event).toMatchObject({
    version: "2.0",
    routeKey,
    rawQueryString: "x=1&x=2&y=%C3%A9",
    queryStringParameters: { x: "1,2", y: "é" },
    pathParameters: { id: "a@b", reference: "t1" },
    cookies: ["c=1", "d=2"],
    headers: { "x-twice": "a,b", "content-type": "application/json", "content-length": "8" },
    requestContext: { routeKey, stage: "$default", requestId: answer.headers["apigw-requestid"] },
    body: '{"é":1}',
    isBase64Encoded: false,
  });
  expect(event.headers).not.toHaveProperty("cookie");
  expect(event.requestContext.time).toMatch(/^\d\d\/[A-Z][a-z]{2}\/\d{4}:\d\d:\d\d:\d\d \+0000$/);
});

test("an event leaves out what is empty", async () => {
  await send("GET", "/v1/games");
  const keys = ["headers", "isBase64Encoded", "rawPath", "rawQueryString", "requestContext", "routeKey", "version"];
  expect(Object.keys(invoked[0].event).sort()).toEqual(keys);
});

test.each([{ "content-type": "application/x-www-form-urlencoded" }, { "content-type": "image/png" }, {}])(
  "a body with the headers %j arrives in base64",
  async (headers) => {
    await send("POST", "/v1/demo-sessions", headers, Buffer.from([0xff, 0, 0x7b]));
    expect(invoked[0].event).toMatchObject({ body: "/wB7", isBase64Encoded: true });
  },
);

test("an answer in base64 is decoded", async () => {
  result = { statusCode: 201, headers: { "retry-after": 1 }, body: "/wB7", isBase64Encoded: true };
  const answer = await send("GET", "/v1/games");
  expect(answer).toMatchObject({ status: 201, headers: { "retry-after": "1" }, body: Buffer.from([0xff, 0, 0x7b]) });
});

const preflight = (method, headers) =>
  send("OPTIONS", "/v1/tables/t/rounds", {
    origin: "https://casino.test",
    "access-control-request-method": method,
    "access-control-request-headers": headers,
  });

test("a preflight with no token succeeds, and invokes nothing", async () => {
  expect(await preflight("POST", "Authorization, Content-Type")).toMatchObject({
    status: 204,
    headers: {
      "access-control-allow-origin": "*",
      "access-control-allow-methods": expect.stringContaining("POST"),
      "access-control-allow-headers": expect.stringContaining("authorization"),
      "access-control-max-age": "7200",
    },
  });
  expect(invoked).toEqual([]);
});

test.each([
  ["PATCH", "authorization"],
  ["POST", "x-other"],
])("a preflight for %s with %s is not granted", async (method, headers) => {
  expect((await preflight(method, headers)).headers).not.toHaveProperty("access-control-allow-origin");
});

test("CORS headers are the gateway's, not the function's, and go only to another origin", async () => {
  result = { statusCode: 401, headers: { "Access-Control-Allow-Origin": "https://mine.test" } };
  const { headers } = await send("GET", "/v1/tables/t", { origin: "https://casino.test" });
  expect(headers["access-control-allow-origin"]).toBe("*");
  expect(headers["access-control-expose-headers"].split(",")).toEqual(expect.arrayContaining(["etag", "retry-after"]));
  expect((await send("GET", "/v1/tables/t")).headers).not.toHaveProperty("access-control-allow-origin");
});

test.each([
  ["GET", "/v1/nothing", 404],
  ["DELETE", "/v1/games", 404],
  ["GET", "/v1/games/", 404],
  ["GET", "/openapi_json", 404],
  ["GET", "/v1/tables/%E0%A4%A", 400],
])("%s %s gets the gateway's own %i", async (method, path, status) => {
  const answer = await send(method, path);
  expect([answer.status, Object.keys(JSON.parse(answer.body)), invoked]).toEqual([status, ["message"], []]);
});

test("a body past Lambda's limit never reaches a function", async () => {
  const { status } = await send("POST", "/v1/demo-sessions", {}, Buffer.alloc(MAX_PAYLOAD_BYTES + 1));
  expect([status, invoked]).toEqual([413, []]);
});

test("a caller's Host header cannot choose the domain of launch URLs", async () => {
  await send("GET", "/v1/games", { host: "casino.test" });
  expect(invoked[0].event.requestContext.domainName).toBe(new URL(url).host);
});

test.each([
  [{}, 200],
  [{ origin: "https://casino.test" }, 403],
  [{ host: "casino.test" }, 403],
])("the local controls answer the headers %j with %i", async (headers, status) => {
  expect((await send("POST", "/_local/ops", headers)).status).toBe(status);
});
