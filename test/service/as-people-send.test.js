// Requests as other languages, apps and hands write them.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isLoopback, isSafeLink } from "../../shared/address.ts";
import { queryAsMeant } from "../../shared/contract/parse.ts";
import { RowsQuery } from "../../shared/contract/routes/partner.ts";
import { fromHex } from "../../shared/fairness/encoding.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { payloadOf, randomHex, sealedBet } from "../support/crooked-house.js";
import { startServer } from "../support/server.js";
import { backend, holding, ok } from "../support/sitting.js";

let server, seamless, transfer;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
  [seamless, transfer] = ["sandbox", "sandbox-transfer"].map((partner) => backend(server, partner));
});
afterAll(() => server.stop());

const put = (options, id = randomUUID(), house = seamless) =>
  house.call("PUT", `/v1/sessions/${id}`, { player: id, game: "punto-banco", currency: "USD", ...options });

test("a null is absent, at any depth and on any route, so the same request without it is a retry", async () => {
  const id = randomUUID();
  const nulls = { table: null, seat: null, dealing: null, limits: null, brand: { name: "A", color: null } };
  expect(await ok(put(nulls, id, transfer))).toMatchObject({ dealing: "sealed" });
  expect((await put({ brand: { name: "A" } }, id, transfer)).status).toBe(200);
  const move = (name, body) => transfer.call("PUT", `/v1/sessions/${id}/transfers/${id}-${name}`, body);
  expect((await move("none", { type: "buy-in", amount: null })).body.field).toBe("amount");
  await ok(move("in", { type: "buy-in", amount: 7000 }));
  expect(await ok(move("out", { type: "cash-out", amount: null }))).toMatchObject({ amount: 7000, balance: 0 });

  const player = holding(server, await ok(put({ dealing: "open" })));
  expect(Object.keys((await player.play({ banker: 2500, tie: null })).bets)).toEqual(["banker"]);
  expect((await player.bet({ banker: null })).body.detail).toBe("bets: Place at least one bet");
  expect((await put({ player: null })).body).toMatchObject({ code: "invalid-request", field: "player" });
  expect((await put({ tabel: null })).body.detail).toBe("tabel: Unknown field");
});

test("PHP's empty list is an empty object, and no other list is", async () => {
  await ok(put({ metadata: [], safeguards: [] }));
  await ok(server.call("POST", "/v1/demo-sessions", { body: "[]" }));
  expect((await put({ metadata: ["a"] })).body.field).toBe("metadata");
});

test("a number in metadata reaches the wallet as its digits, unless JSON may have changed it", async () => {
  const { player } = await ok(put({ metadata: { account: 1234567, rate: -0.5, none: null } }));
  expect(JSON.stringify(await server.wallet.calls(player))).toContain('"metadata":{"account":"1234567","rate":"-0.5"}');
  for (const value of [2 ** 53, 1e-7, false, {}])
    expect((await put({ metadata: { value } })).body.field).toBe("metadata.value");
});

test("a wrapped app gives its own origin, links and locale", async () => {
  const page = {
    hostOrigin: "capacitor://localhost",
    lobbyUrl: "mycasino://lobby",
    cashierUrl: "com.casino.app:/pay?a=1",
  };
  const session = await ok(put({ ...page, language: "zh_CN" }));
  expect((await holding(server, session).view()).page).toEqual({ ...page, language: "zh-CN" });
  expect((await put({ ...page, language: "zh-CN" }, session.id)).status).toBe(200);
  for (const hostOrigin of ["capacitor://localhost/", "app://", "app:/", "null", "file://localhost"])
    expect((await put({ hostOrigin })).body.field, hostOrigin).toBe("hostOrigin");
});

test.each([
  "JavaScript://a/%0Aalert(1)",
  " javascript://a",
  "java\tscript://a",
  "vbscript://a",
  "data://text/html,a",
  "blob:https://casino.example/1",
  "view-source://a",
  "file:///a.txt",
  "filesystem://a",
  "content://media/1",
  "intent://a#Intent;end",
  "ms-appdata:///a",
  "smb://a/b",
  "C:/a.txt",
  "capacitor://localhost/_capacitor_file_/a.txt",
  "mycasino://user@lobby",
  "https:/casino.example",
])("%j is no safe link", (address) => {
  expect(isSafeLink(address)).toBe(false);
});

test("only this machine is loopback", () => {
  const own = ["127.0.0.1", "127.0.0.2:80", "LOCALHOST:8787", "app.localhost", "[::1]:1"];
  const others = ["localhost.example", "127.0.0.1.example", "a.example/.localhost", "notlocalhost", "", undefined];
  expect([...own, ...others].filter((host) => isLoopback(host))).toEqual(own);
});

test.each([
  ["player=a+b@example.com", "a+b@example.com"],
  ["player=+4915112345", "+4915112345"],
  ["player=q+Zr/w==", "q+Zr/w=="],
  ["session=a+b", "a+b"],
  ["from=2030-01-01T00:00:00+08:00", "2030-01-01T00:00:00+08:00"],
  ["player=Ann+Lee", "Ann Lee"],
  ["player=a+b%40example.com", "a b@example.com"],
])("?%s asks for %j", (raw, meant) => {
  expect(Object.values(queryAsMeant(RowsQuery, Object.fromEntries(new URLSearchParams(raw)), raw))).toEqual([meant]);
});

test("a player is found by an address whose plus is not escaped", async () => {
  const { id } = await ok(put({ player: "a+b@example.com" }));
  expect((await ok(seamless.call("GET", "/v1/sessions?player=a+b@example.com"))).sessions).toMatchObject([{ id }]);
});

test("a body in another encoding is told to come as UTF-8", async () => {
  for (const body of [Buffer.from("{}", "utf16le"), Buffer.from('{"game":"é"}', "latin1")]) {
    const headers = { "content-type": "application/octet-stream" };
    const answer = await server.call("POST", "/v1/demo-sessions", { body, headers });
    expect(answer.body.detail).toBe("The body is not UTF-8 text. Send it as UTF-8.");
  }
});

test("local mode tells of a false lock at the first bet, and says nothing of a true one", async () => {
  const warningFor = async (lockedInstead) => {
    const player = holding(server, await ok(put({ dealing: "sealed" })));
    const [offer, secret] = [payloadOf((await player.view()).offer), randomHex(32)];
    const bet = sealedBet(offer, { banker: 2500 }, secret);
    if (lockedInstead)
      bet.seal.lock = await lockTo(offer.timelock.chain, bet.seal.beaconRound, fromHex(lockedInstead(secret)));
    const { status, headers } = await player.call("POST", "/bets", bet);
    expect(status).toBe(200);
    return headers.get("fairshoe-warning");
  };
  expect(await warningFor((secret) => secret)).toBeNull();
  expect(server.stderr()).toBe("");
  const ofZeros = await warningFor();
  expect(ofZeros).toMatch(/^False lock: .* does not open .* forfeit/);
  expect(await warningFor(() => randomHex(32))).toContain("does not match its hash");
  expect(server.stderr()).toContain(ofZeros);
});
