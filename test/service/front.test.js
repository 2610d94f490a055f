// What a monitor, and a person with only the bare address, meet.
import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer } from "../support/server.js";
import { watchedStore } from "../support/watched-store.js";

let store, server;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
});
afterAll(() => server.stop());

test("/health fails while the store does, and a crowd of callers costs few reads", async () => {
  const health = () => server.call("GET", "/health");
  store.intercept = () => "fail";
  expect(await health()).toMatchObject({ status: 503, body: { code: "unavailable" } });
  store.intercept = undefined;
  const calls = await store.during(async () => {
    for (const answer of await Promise.all(Array.from({ length: 30 }, health))) {
      expect(answer).toMatchObject({ status: 200, body: { status: "ok" }, headers: { "cache-control": "no-store" } });
    }
  });
  expect(calls.length).toBeLessThan(5);
});

test("every link of the page at / works", async () => {
  const { body, headers } = await server.call("GET", "/");
  expect(headers["content-security-policy"]).toContain("default-src 'none'");
  const links = [...body.matchAll(/<a href="(.+?)"/g)].map(([, path]) => path);
  expect(links).toEqual(expect.arrayContaining(["play", "verify", "openapi.json"]));
  for (const path of links) expect((await server.call("GET", `/${path}`)).status, path).toBe(200);
});

test("a long answer is gzipped for whoever takes gzip, and a round's then fits 2.6 KB", async () => {
  const raw = async (path, encoding, { body, ...headers } = {}) => {
    const options = {
      method: body ? "POST" : "GET",
      headers: { ...headers, ...(encoding && { "Accept-Encoding": encoding }) },
    };
    const [response] = await once(request(server.url + path, options).end(body), "response");
    return { ...response.headers, bytes: await buffer(response) };
  };
  const plain = await raw("/openapi.json");
  expect(plain.vary).toContain("accept-encoding");
  for (const encoding of ["gzip", "br, gzip;q=0.5", "gzip, deflate, br, zstd"]) {
    const zipped = await raw("/openapi.json", encoding);
    expect(zipped["content-encoding"], encoding).toBe("gzip");
    expect(gunzipSync(zipped.bytes).equals(plain.bytes)).toBe(true);
  }
  for (const encoding of ["identity", "br", "gzip;q=0", "identity, gzip;q=0.1", ";;,q="]) {
    expect((await raw("/openapi.json", encoding)).bytes.equals(plain.bytes), encoding).toBe(true);
  }
  expect(await raw("/health", "gzip")).not.toHaveProperty("content-encoding");

  const { token, table } = (await server.call("POST", "/v1/demo-sessions", { body: { dealing: "open" } })).body;
  const body = JSON.stringify({ round: 1, bets: { banker: 2500 }, clientSeed: "seed", commitment: table.commitment });
  const { bytes } = await raw(`/v1/tables/${table.id}/rounds`, "gzip", { authorization: `Bearer ${token}`, body });
  expect(JSON.parse(gunzipSync(bytes)).round).toBe(1);
  expect(bytes.length).toBeLessThan(2600);
});
