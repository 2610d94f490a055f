// What a table signs and stores, and what happens when a later release has written to it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { NeedsUpgrade, openTable, startDemo } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { opsCli } from "../ops-cli/run.js";
import { dataOf, rawTable, withData } from "../support/raw-table.js";
import { cli, startServer, temporaryFolder } from "../support/server.js";
import { backend, holding, ok, QUICK_GAMES } from "../support/sitting.js";

let server, raw, ops, partner;
beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
  raw = rawTable(server);
  ops = opsCli(["--url", server.url]);
  partner = backend(server, "sandbox");
});
afterAll(() => server.stop());

const payloadOf = (jws) => JSON.parse(Buffer.from(jws.split(".")[1], "base64url"));
const withPayload = (jws, changes) =>
  jws.replace(/\..*\./, `.${Buffer.from(JSON.stringify({ ...payloadOf(jws), ...changes })).toString("base64url")}.`);
const put = (id, more) => partner.call("PUT", `/v1/sessions/${id}`, { player: id, ...more });
const PRIVATE = { game: "punto-banco", currency: "USD" };
const logOf = (player) => raw.scan(`log#sandbox#${player.table}`);

describe("with no option set", () => {
  test("every item has the one format", async () => {
    await (await partner.seat("plain")).play();
    await server.sweep();
    expect(new Set((await raw.scan()).map(({ v }) => v.N))).toEqual(new Set(["3"]));
  });

  test("items show their time and type, and ops can print a log without its sealed seed", async () => {
    const player = await partner.seat("plain");
    const log = await logOf(player);
    expect(log.map(({ type }) => type.S)).toEqual(["opened joined", "placed", "dealt", "confirmed"]);
    expect(log.map(({ time }) => Date.parse(time.S))).toEqual(log.map((item) => dataOf(item).at));
    const [terms] = await raw.scan("terms#");
    expect(terms).toMatchObject({ type: { S: "terms" }, time: { S: expect.stringMatching(/^20.*Z$/) } });

    expect(await ops.text("table log sandbox", player.table)).toMatch(/^3 +20\S+ +1 +dealt .*"winner"/m);
    const { entries } = await ops.json("table log sandbox", player.table, "--round", 2);
    expect(entries).toMatchObject([{ events: [{ type: "confirmed" }], state: { round: 2, shoe: { coup: 2 } } }]);
    expect(JSON.stringify(entries)).not.toContain(dataOf(log[3]).state.shoe.sealed);
  });
});

describe("version 2", () => {
  test("is what a demo signs, which is sealed", async () => {
    const round = await (await startDemo(server.url)).play({ banker: 2500 });
    const signed = { version: 2, partner: "demo", dealing: "sealed" };
    expect(round.verdict).toMatchObject({ level: "proved", records: [signed, {}] });
  });

  test("is the only one on offer, and a refusal leaves the id unused", async () => {
    const refusal = { code: "invalid-request", field: "recordVersion" };
    const first = { ...PRIVATE, recordVersion: 1 };
    expect((await put("first", first)).body).toMatchObject(refusal);
    expect((await partner.call("PUT", "/v1/tables/first", first)).body).toMatchObject(refusal);
    expect((await server.call("POST", "/v1/demo-sessions", { body: { recordVersion: 1 } })).body).toMatchObject(
      refusal,
    );
    expect(await ok(put("first", PRIVATE))).toMatchObject({ recordVersion: 2, dealing: "sealed" });
  });

  test("names its issuer and partner in every record", async () => {
    const session = await ok(put("second", PRIVATE));
    const table = await openTable(session.launchUrl);
    expect((await table.play({ player: 2500 })).verdict.level).toBe("proved");
    await table.reveal();
    const { keys } = await ok(server.call("GET", "/.well-known/jwks.json"));
    const origin = { version: 2, issuer: keys[0].kid, partner: "sandbox" };
    expect((await table.transcript(1)).verdict.records).toMatchObject([
      { ...origin, type: "offer", dealing: "sealed" },
      { ...origin, type: "accepted" },
      { ...origin, type: "receipt" },
      { ...origin, type: "reveal" },
    ]);
    expect((await server.ops({ command: "audit" })).faults).toEqual([]);
  });

  test("tells apart two partners' tables of one name, and is fixed for a table's life", async () => {
    const request = { game: "quick", currency: "USD", recordVersion: 2 };
    const offers = [];
    for (const owner of [partner, backend(server, "sandbox-transfer")]) {
      expect(await ok(owner.call("PUT", "/v1/tables/main", request))).toMatchObject({ recordVersion: 2 });
      offers.push(payloadOf((await (await owner.seat("at-main", { table: "main" })).view()).offer));
    }
    expect(offers).toMatchObject([
      { table: "main", partner: "sandbox", dealing: "shared" },
      { table: "main", partner: "sandbox-transfer" },
    ]);
    const again = await partner.call("PUT", "/v1/tables/main", { ...request, recordVersion: 1 });
    expect(again.body).toMatchObject({ code: "request-conflict", field: "recordVersion" });
    const joining = await put("old-client", { table: "main", recordVersion: 1 });
    expect(joining.body).toMatchObject({ code: "invalid-request", field: "recordVersion" });
  });
});

describe("what a later release wrote", () => {
  const edited = (change) => (item) => {
    const data = dataOf(item);
    change(data);
    return withData(item, data);
  };

  test.each([
    ["format", (item) => ({ ...item, v: { N: "4" } })],
    ["version", edited((entry) => Object.assign(entry, { recordVersion: 99 }))],
    ["event", edited(({ events }) => events.push({ type: "insured" }))],
    [
      "bet",
      edited(({ state }) => Object.assign(state.seats[0], { wager: { status: "debiting", bets: { dragon: 5 } } })),
    ],
  ])("an unknown %s stops that one table, and changes nothing", async (name, later) => {
    const player = await partner.seat(`later-${name}`);
    const { round, commitment } = await player.view();
    const [first] = await logOf(player);
    await raw.put([later(first)]);
    const { body } = await player.call("POST", "/rounds", { round, commitment, bets: { tie: 2500 }, clientSeed: "s" });
    expect(body).toMatchObject({ code: "internal", detail: expect.stringContaining("A later release wrote this") });
    const neighbour = await partner.seat(`beside-${name}`);
    await neighbour.play();
    await server.sweep();
    expect(await logOf(player)).toHaveLength(1);
    expect(await server.wallet.ledger(`later-${name}`)).toEqual([]);
    expect((await ok(partner.call("GET", `/v1/records/rounds?player=beside-${name}`))).rounds).toHaveLength(1);
    await raw.put([first]);
  });

  test.each([
    ["says so", (view) => ({ ...view, recordVersion: 99, limits: { ...view.limits, dragon: { min: 1, max: 9 } } })],
    ["signs so", (view) => ({ ...view, offer: withPayload(view.offer, { version: 99, jackpot: 1 }) })],
  ])("the SDK does not sit at a later table that %s", async (_, later) => {
    const { launchUrl } = await ok(put("second", PRIVATE));
    const fetch = async (...request) => Response.json(later(await (await globalThis.fetch(...request)).json()));
    await expect(openTable(launchUrl, { fetch })).rejects.toThrow(NeedsUpgrade);
  });

  test("the verifier asks for an upgrade, whatever else is new in the file", async () => {
    const round = await holding(server, await ok(put("plain", { ...PRIVATE, dealing: "open" }))).play();
    const receipt = withPayload(round.receipt, { version: 99, jackpot: 1 });
    const held = [{ offer: round.next.offer, request: { round: 1, bets: { dragon: 5 } } }];
    for (const saved of [receipt, { ...round, receipt }, { ...round, receipt, held }, { insured: receipt }]) {
      expect(() => verify(saved)).toThrow(NeedsUpgrade);
    }
    const file = join(temporaryFolder(), "round.json");
    writeFileSync(file, JSON.stringify({ ...round, receipt }));
    const { code, stdout, stderr } = await cli(["verify", file, "--json"]);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 2, needsUpgrade: true });
    expect(stderr).toContain("record version 99");
  });
});
