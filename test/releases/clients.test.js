// The last release's SDK, verifier and command line, against this release's server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";
import { BET, Operator } from "./operator.js";
import { CURRENT, LAST_RELEASE } from "./releases.js";

const PROVED = { verdict: { ok: true, level: "proved" } };

describe.each([LAST_RELEASE])("a client of $name", (release) => {
  let server, sdk, operator, keys;
  beforeAll(async () => {
    server = await CURRENT.serve();
    sdk = await release.load("client");
    operator = new Operator(sdk, server);
    keys = await ok(server.call("GET", "/.well-known/jwks.json"));
  });
  afterAll(() => server.stop());

  /** Each answer as it comes over HTTP, before an SDK drops the fields that it does not know. */
  async function expectVerified({ access }, paths) {
    const verifiers = await Promise.all([release, CURRENT].map((each) => each.load("verify")));
    for (const [method, path, body] of paths) {
      const saved = await ok(server.call(method, `/v1/tables/${access.table}${path}`, { token: access.token, body }));
      for (const { verify } of verifiers)
        expect(verify(saved, { keys }), path).toMatchObject({ ok: true, signer: "trusted" });
    }
  }

  test("plays every bet of every built-in game that it knew", async () => {
    const listed = await sdk.listGames(server.url);
    for (const { id, limits } of (await release.load("rules")).BUILT_IN_GAMES) {
      expect(listed.find((game) => game.id === id).limits).toEqual(limits);
      const table = await sdk.startDemo(server.url, { game: id });
      const bets = Object.fromEntries(Object.entries(limits).map(([name, { min }]) => [name, min]));
      // Enough coups for third cards on both sides, whose calls the SDK compares word for word.
      for (let round = 0; round < 12; round++) expect(await table.play(bets)).toMatchObject(PROVED);
    }
  });

  test.each([
    ["transfer", undefined],
    ["seamless", undefined],
    ["seamless", "open"],
  ])("plays a private %s table past its cut card, and verifies all, with dealing %s", async (wallet, dealing) => {
    const seat = await operator.seat(`private-${wallet}-${dealing}`, wallet, {
      game: "short",
      currency: "USD",
      dealing,
    });
    const { table } = seat;
    if (wallet === "seamless") {
      await server.wallet.fault("refuse", { call: "debit", player: seat.id, times: 1 });
      expect(await seat.play()).toMatchObject({ status: "void", reason: "refused" });
    }
    while (table.view.shoe === 1) expect(await seat.play()).toMatchObject(PROVED);
    await expect(table.play({ banker: 1 })).rejects.toThrow();
    const { balance } = await seat.play();
    expect(await table.balance()).toBe(balance);
    await expectVerified(table, [["GET", "/shoes/2"]]);
    await table.reveal();
    expect((await table.history()).rounds).toHaveLength(seat.rounds.length);
    expect(await table.transcript(1)).toMatchObject(PROVED);
    await expectVerified(table, [["POST", "/shoes/2/reveal"]]);

    await operator[wallet].closeSession(seat.id);
    const rounds = seat.rounds.map(({ round }) => ["GET", `/rounds/${round}`]);
    await expectVerified(table, [...rounds, ...[1, 2, 3].map((shoe) => ["GET", `/shoes/${shoe}`])]);
  });

  test.concurrent.each(["transfer", "seamless"])("bets at a shared %s table while another watches", async (wallet) => {
    const partner = operator[wallet];
    await partner.putTable("shared", { game: "quick", currency: "USD" });
    const seat = await operator.seat(`seated-${wallet}`, wallet, { table: "shared" });
    const watcher = await operator.seat(`watching-${wallet}`, wallet, { table: "shared" });
    await seat.table.bet(BET);
    await expectVerified(seat.table, [["POST", "/bets", { round: 1, bets: BET }]]);
    expect(await seat.note(seat.table.resume())).toMatchObject(PROVED);

    await partner.closeTable("shared");
    const events = [];
    for await (const event of watcher.table.follow()) events.push(event);
    expect(events).toMatchObject([{ round: { winner: seat.rounds[0].winner } }, { view: { status: "closed" } }]);
    for (const { table } of [seat, watcher])
      await expectVerified(table, [
        ["GET", "/rounds/1"],
        ["GET", "/shoes/1"],
      ]);
  });

  test("leaves a journal from which this release's SDK proves a bet whose answer was lost", async () => {
    const { session, storage, note } = await operator.seat("reloaded", "transfer");
    async function losing(url, request) {
      const answer = await fetch(url, request);
      if (request.method === "POST") throw new Error("The connection dropped.");
      return answer;
    }
    const before = await sdk.openTable(session.launchUrl, { storage, fetch: losing, retries: 0 });
    await expect(before.play(BET)).rejects.toBeInstanceOf(sdk.ConnectionError);
    const after = await (await CURRENT.load("client")).openTable(session.launchUrl, { storage });
    expect(await note(after.resume())).toMatchObject({ round: 1, ...PROVED });
  });

  test("reads exact books, as JSON and as CSV with the columns where they were", async () => {
    await operator.expectExactBooks(server);
    const older = await release.serve();
    const from = new Date().toISOString().slice(0, 10);
    for (const path of ["rounds?format=csv", "movements?format=csv", `daily?format=csv&from=${from}`]) {
      const csvAt = (each) => ok(backend(each, "sandbox").call("GET", `/v1/records/${path}`));
      const [then, now] = (await Promise.all([older, server].map(csvAt))).map((csv) => csv.split("\r\n")[0].split(","));
      expect(now.slice(0, then.length), path).toEqual(then);
    }
    await older.stop();
  });

  describe("at the command line", () => {
    const PASSED = { code: 0, stderr: "" };

    test("passes the smoke test, as a guest and as each kind of partner", async () => {
      for (const key of ["", ...Object.values(server.apiKeys)]) {
        expect(await release.cli(["smoke", server.url], { env: { FAIRSHOE_API_KEY: key } })).toMatchObject(PASSED);
      }
    });

    test("plays and saves a shoe that either release's verify proves", async () => {
      const cwd = temporaryFolder();
      writeFileSync(join(cwd, "keys.json"), JSON.stringify(keys));
      const input = "limits\nbanker 25\nagain\nroads\nreveal\n";
      expect(await release.cli(["play", server.url, "--save", "shoe.json"], { input, cwd })).toMatchObject(PASSED);
      for (const [{ cli }, ...flags] of [[release], [CURRENT, "--own-device"]]) {
        const { stdout } = await cli(["verify", "shoe.json", "--keys", "keys.json", "--json", ...flags], { cwd });
        expect(JSON.parse(stdout)).toMatchObject({
          ok: true,
          level: "proved",
          provedRounds: [1, 2],
          signer: "trusted",
        });
      }
    });

    test("finds that the reference wallet keeps every rule", async () => {
      const checked = await release.cli(["wallet-check", server.wallet.url, "--secret", server.webhookSecret]);
      expect(checked).toMatchObject(PASSED);
    });
  });
});
