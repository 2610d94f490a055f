// What a partner gets when it sets nothing.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { opsCli } from "../ops-cli/run.js";
import { dataOf, rawTable } from "../support/raw-table.js";
import { startServer } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";

const ETH_RANGE = { min: 25, max: 1000 };
const GAMES = {
  games: [
    { id: "ether", currencyLimits: { ETH: { player: ETH_RANGE, banker: ETH_RANGE } } },
    { id: "tie-only", currencyLimits: { ETH: { tie: ETH_RANGE } } },
  ],
};

let server, ops, house;
beforeAll(async () => {
  server = await startServer({ games: GAMES, sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
  const currencies = "USD:2,HUF:2,IQD:3,MGA:2,ETH:2,JPY:2,XAU:0,MBTC:5:mBTC";
  const created = await ops.run("partner create acme --json --ceilings ETH:2000 --currencies", currencies);
  expect(created.stderr).toBe(
    `Warning: ISO 4217 gives JPY 0 decimals, and this partner has 2 for good.\nOn the local server at ${server.url}:\n`,
  );
  expect(JSON.parse(created.stdout).withoutLimits).toEqual(["ETH", "JPY", "XAU", "MBTC"]);
  house = backend(server, JSON.parse(created.stdout).apiKey);
});
afterAll(() => server.stop());

const put = (request, id = randomUUID(), partner = house) =>
  partner.call("PUT", `/v1/sessions/${id}`, { player: "p", game: "punto-banco", currency: "USD", ...request });

test.each(["USD", "HUF", "IQD", "MGA"])(
  "%s at its ISO decimals takes the game's own limits, sealed",
  async (currency) => {
    expect(await ok(put({ currency }))).toMatchObject({ limits: { min: 2500, max: 1_000_000 }, dealing: "sealed" });
  },
);

test.each(["ETH", "JPY", "XAU"])("%s has no table until it has a range, and a ceiling is none", async (currency) => {
  const refusal = { code: "not-offered", field: "limits", detail: expect.stringContaining(`--limits ${currency}:`) };
  expect((await put({ currency })).body).toMatchObject(refusal);
  expect((await house.call("PUT", "/v1/tables/t", { game: "punto-banco", currency })).body).toMatchObject(refusal);
  expect((await ok(put({ currency, limits: ETH_RANGE }))).limits).toEqual(ETH_RANGE);
});

test("currencyLimits is a range only if it has the main bets, and the others then keep their proportions", async () => {
  expect((await put({ game: "tie-only", currency: "ETH" })).body.code).toBe("not-offered");
  const { limits } = await (await house.seat("ether", { game: "ether", currency: "ETH" })).view();
  expect(limits).toMatchObject({ banker: ETH_RANGE, tie: { min: 25, max: 100 }, playerPair: { min: 1, max: 10 } });
});

test("--currencies adds and --remove-currencies removes, and a list that is replaced says what it lost", async () => {
  const codesOf = ({ partner }) => partner.currencies.map(({ code, label }) => label ?? code).join();
  const added = await ops.json("partner update acme --currencies GBP:2,MBTC:5");
  expect(codesOf(added)).toBe("USD,HUF,IQD,MGA,ETH,JPY,XAU,mBTC,GBP");
  expect(codesOf(await ops.json("partner update acme --remove-currencies huf,iqd"))).toBe(
    "USD,MGA,ETH,JPY,XAU,mBTC,GBP",
  );
  expect(await ops.refused("partner update acme --remove-currencies HUF")).toContain("does not offer HUF");
  await ops.text("partner create one --currencies USD:2 --games punto-banco,makccarat");
  expect(await ops.refused("partner update one --remove-currencies USD")).toContain("1 to 100 currencies");
  expect(await ops.text("partner update one --games punto-banco")).toContain("Removed     makccarat");
});

test("a partner's setting makes its tables open, unless the request says otherwise", async () => {
  const open = backend(server, (await ops.json("partner create plain --currencies USD:2 --dealing open")).apiKey);
  expect((await ok(put({}, "a", open))).dealing).toBe("open");
  expect((await ok(put({ dealing: "sealed" }, "b", open))).dealing).toBe("sealed");
});

test("metadata is stored encrypted, and is compared and sent as it was given", async () => {
  const [seamless, metadata] = [backend(server, "sandbox"), { token: "a-login-token" }];
  await (await seamless.seat("ann", { metadata })).play();
  await seamless.seat("ann", { metadata });
  const other = await put({ player: "ann", dealing: "open", metadata: { token: "another" } }, "ann", seamless);
  expect(other.body).toMatchObject({ code: "request-conflict", field: "metadata.token" });
  expect(await server.wallet.calls("ann")).toMatchObject(Array(3).fill({ metadata }));
  expect(JSON.stringify((await rawTable(server).scan()).map(dataOf)) + server.logs()).not.toContain(metadata.token);
});
