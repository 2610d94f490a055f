// Holds the served document to the real service. test/package lints it and generates a client from it.
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as z from "zod/mini";
import { openTable, Partner, startDemo } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { ERRORS } from "../../shared/contract/errors.ts";
import { Components, SCHEMAS } from "../../shared/contract/openapi/schemas.ts";
import { beaconRoundFor } from "../../shared/fairness/beacon.ts";
import { payloadOf, randomHex, sealedBet } from "../support/crooked-house.js";
import { failureOf, neverLate, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const ajv = addFormats(new Ajv({ strict: false }));

let [server, document, operations] = [];
beforeAll(neverLate);
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
  ({ body: document } = await server.call("GET", "/openapi.json"));
  operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      route: new RegExp(`^${method} ${path.replace(/{\w+}/g, "[^/]+")}$`, "i"),
    })),
  );
  // The document lets answers gain fields. Here a field that it does not name is a fault.
  const closed = (_, value) => (value?.properties ? { additionalProperties: false, ...value } : value);
  ajv.addSchema({ components: { schemas: JSON.parse(JSON.stringify(document.components.schemas), closed) } }, "api");
});
afterAll(() => server.stop());

function faultsIn(value, schema) {
  return ajv.validate(schema.$ref ? `api${schema.$ref}` : schema, value) ? [] : ajv.errors;
}

const exampleOf = (name) => document.components.examples[name].value;

test("every body has an example that fits its schema, and every error code appears", () => {
  const shown = new Set();
  for (const { operationId, requestBody, responses } of operations) {
    const bodies = [requestBody, ...Object.values(responses)].flatMap((part) => Object.values(part?.content ?? {}));
    for (const { schema, examples } of bodies.filter(({ schema }) => schema.$ref)) {
      // A schema that is written inline in its route needs none.
      if (schema.$ref.split("/").at(-1) in SCHEMAS) expect(examples, operationId).toBeDefined();
      for (const name of Object.keys(examples ?? {})) {
        expect(faultsIn(exampleOf(name), schema), name).toEqual([]);
        shown.add(exampleOf(name).code);
      }
    }
  }
  expect(Object.keys(ERRORS).filter((code) => !shown.has(code))).toEqual([]);
});

test.each(["Round", "Reveal", "Transcript", "AnyAcceptance", "round-void"])("the %s example verifies", (name) => {
  expect(verify(exampleOf(name), { keys: exampleOf("Jwks") })).toMatchObject({ ok: true, signer: "trusted" });
});

describe("for generators of clients", () => {
  const nodesIn = (value) =>
    value && typeof value === "object" ? [value, ...Object.values(value).flatMap(nodesIn)] : [];

  test("every object, list of words and union has a name of its own, and every reference leads to one", () => {
    const { schemas } = document.components;
    const nodes = nodesIn([document.paths, document.webhooks, schemas]);
    const classes = nodes.filter((node) => node.properties || node.anyOf || (node.enum && node.type === "string"));
    expect(classes.filter((node) => !Object.values(schemas).includes(node))).toEqual([]);
    expect(Object.keys(schemas).filter((name) => !/^[A-Z][A-Za-z]*(V\d[A-Za-z]*)?$/.test(name))).toEqual([]);
    const referred = nodes.flatMap(({ $ref }) => $ref?.match(/(?<=schemas\/).+/) ?? []);
    expect(new Set(referred)).toEqual(new Set(Object.keys(schemas)));
  });

  test("a union has its discriminator, and the fields of all its options", () => {
    const { PastRound, AnyAcceptance, WalletAnswer } = document.components.schemas;
    expect(PastRound.anyOf[0].discriminator).toEqual({
      propertyName: "status",
      mapping: {
        dealt: "#/components/schemas/Round",
        void: "#/components/schemas/VoidRound",
        forfeit: "#/components/schemas/ForfeitRound",
      },
    });
    expect(WalletAnswer.anyOf[0].discriminator.propertyName).toBe("status");
    expect(PastRound.required).toEqual(["status", "table", "round", "keys"]);
    expect(Object.keys(AnyAcceptance.properties)).toEqual(expect.arrayContaining(["seal", "closesAt", "accepted"]));
  });

  test("a field that is left unset can be null, money has 64 bits, and a later error code fits", () => {
    const { player, seat, maxReturn, dealing, metadata } = document.components.schemas.SessionRequest.properties;
    expect([player.type, metadata.additionalProperties.type, maxReturn.format]).toEqual(["string", "string", "int64"]);
    expect([seat.type, dealing.oneOf[1]]).toEqual([["integer", "null"], { type: "null" }]);
    const later = { ...exampleOf("stopped"), code: "new-code", walletCode: "new-reason" };
    expect(faultsIn(later, { $ref: "#/components/schemas/Problem" })).toEqual([]);
  });

  test("the pages are left out", () => {
    expect(Object.keys(document.paths).filter((path) => !path.startsWith("/v1/"))).toEqual([
      "/.well-known/jwks.json",
      "/health",
    ]);
  });

  test("a schema that is written inline is named after its route", () => {
    const components = new Components();
    components.refer(z.object({ tips: z.array(z.object({ kind: z.enum(["chip", "bet"]) })) }), "listTips answer");
    expect(Object.keys(components.schemas)).toEqual([
      "ListTipsAnswerTipsItemKind",
      "ListTipsAnswerTipsItem",
      "ListTipsAnswer",
    ]);
  });
});

/** A fetch that notes each exchange under its operation. */
function recording(exchanges) {
  return async (url, init) => {
    const response = await fetch(url, init);
    const operation = operations.find(({ route }) => route.test(`${init.method} ${new URL(url).pathname}`));
    exchanges.push({ operation, sent: init.body, response, text: await response.clone().text() });
    return response;
  };
}

async function visitPrivate(fetch) {
  const get = async (path) => (await fetch(server.url + path, { method: "GET" })).text();
  for (const path of ["/health", "/v1/games"]) await get(path);
  const table = await startDemo(server.url, { fetch, game: "short", dealing: "open" });
  while (table.view.shoe === 1) await table.play(BET);
  await table.balance();
  await table.history({ limit: 1 });
  await table.reveal();
  await table.transcript(1);
  await failureOf(table.play({ banker: 1 }));
  await failureOf(table.recall(99));
  await failureOf(table.pass());
  await failureOf(startDemo(server.url, { fetch, game: "poker" }));
  await failureOf(openTable({ ...table.access, token: "wrong" }, { fetch }));
  for (const body of ["{", "{}".padEnd(20_000), '{"seat":1}'])
    await fetch(`${server.url}/v1/demo-sessions`, { method: "POST", body });
}

/** By hand, since this file's clock is set back, and the SDK would send no lock. */
async function visitSealed(fetch) {
  const post = async (path, body, token) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
    return (await fetch(server.url + path, init)).json();
  };
  const { table, token } = await post("/v1/demo-sessions", { dealing: "sealed" });
  const offer = payloadOf(table.offer);
  const clientSeed = randomHex(32);
  const bet = sealedBet(offer, BET, clientSeed);
  bet.seal.beaconRound = beaconRoundFor(offer.timelock.chain, Date.parse(offer.time) + 600_000);
  await post(`/v1/tables/${table.id}/bets`, bet, token);
  for (const seed of [randomHex(32), clientSeed])
    await post(`/v1/tables/${table.id}/rounds/1/opening`, { clientSeed: seed }, token);
}

async function visitShared(fetch) {
  const partner = new Partner({ url: server.url, apiKey: server.apiKeys["sandbox-transfer"], fetch });
  const twice = async (put) => (await put()) && put();
  await twice(() => partner.putTable("mini", { game: "leisurely", currency: "USD" }));
  const { launchUrl } = await twice(() => partner.putSession("ann-1", { player: "ann", table: "mini" }));
  await twice(() => partner.transfer("ann-1", "in-1", { type: "buy-in", amount: 10_000 }));
  await failureOf(partner.transfer("ann-1", "out-1", { type: "cash-out", amount: 20_000 }));
  await failureOf(partner.putSession("bob-1", { player: "bob", table: "mini", seat: 1 }));
  await failureOf(partner.putSession("ann-2", { player: "ann", table: "mini" }));
  await partner.tablePage();
  await partner.sessionPage({ player: "ann" });
  const table = await openTable(launchUrl, { fetch });
  await table.pass();
  await table.bet(BET);
  await Promise.all([table.refresh(), partner.closeSession("ann-1"), partner.closeTable("mini")]);
  await table.resume();
  await partner.closeSession("ann-1");
  await partner.closeTable("mini");
  await partner.getSession("ann-1");
}

async function visitSeamless(fetch) {
  const partner = new Partner({ url: server.url, apiKey: server.apiKeys.sandbox, fetch });
  const from = new Date().toISOString().slice(0, 10);
  const { launchUrl } = await partner.putSession("cy-1", {
    player: "cy",
    game: "makccarat",
    currency: "USD",
    dealing: "open",
  });
  const table = await openTable(launchUrl, { fetch, dealing: "open" });
  await server.wallet.fault("refuse", { call: "debit", player: "cy", times: 1 });
  await failureOf(table.play(BET));
  await table.play(BET);
  await table.history();
  await partner.closeSession("cy-1");
  await table.refresh();
  await server.sweep();
  await partner.roundPage({ limit: 1 });
  for (const { reference } of (await partner.movementPage()).movements) await partner.findRound(reference);
  await partner.daily({ from });
  await partner.csv("rounds", { limit: 1 });
  await failureOf(partner.roundPage({ session: "nobody" }));
  await failureOf(partner.setStop({ scope: "game", target: "poker", stopped: true, reason: "Test" }));
  await partner.setStop({ scope: "partner", stopped: true, reason: "Test" });
  await failureOf(partner.putTable("late", { game: "quick", currency: "USD" }));
  await partner.stops();
  await Promise.all([partner.key(), partner.activity(), partner.changes().next()]);
}

test("real answers of every route are as the document says", async () => {
  const exchanges = [];
  await Promise.all(
    [visitPrivate, visitSealed, visitShared, visitSeamless].map((visit) => visit(recording(exchanges))),
  );

  for (const { operation, sent, response, text } of exchanges) {
    const [what, documented] = [`${operation.operationId} ${response.status}`, operation.responses[response.status]];
    expect(documented, what).toBeDefined();
    if (response.status === 304) continue;
    const type = response.headers.get("content-type").split(";")[0];
    const body = type.includes("json") ? JSON.parse(text) : text;
    expect(Object.keys(documented.content), what).toContain(type);
    const { schema, examples } = documented.content[type];
    expect(faultsIn(body, schema), what).toEqual([]);
    if (!response.ok) {
      expect(Object.keys(examples), what).toContain(body.code);
      expect(body, what).toMatchObject({ type: exampleOf(body.code).type, title: exampleOf(body.code).title });
    } else if (sent) {
      expect(faultsIn(JSON.parse(sent), operation.requestBody.content["application/json"].schema), what).toEqual([]);
    }
  }
  const succeeded = new Set(exchanges.filter(({ response }) => response.ok).map(({ operation }) => operation));
  expect(operations.filter((operation) => !succeeded.has(operation)).map(({ operationId }) => operationId)).toEqual([]);
});
