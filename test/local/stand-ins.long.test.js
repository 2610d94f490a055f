import { hash } from "node:crypto";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { verify } from "../../dist/lib/verify.js";
import { beaconDueAt } from "../../shared/fairness/beacon.ts";
import { verifyBeacon } from "../../shared/fairness/bls.ts";
import { call, startServer } from "../support/server.js";
import { backend, ok, QUICK_GAMES, until } from "../support/sitting.js";

let server;
beforeAll(async () => {
  server = await startServer({ games: QUICK_GAMES, sweepSeconds: 0 });
});
afterEach(() => Promise.all([server.beacon.clear(), server.wallet.clear()]));
afterAll(() => server.stop());

test("the manual's curl, which sends a form's content type, opens a table", async () => {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const { table } = await ok(server.call("POST", "/v1/demo-sessions", { headers, body: '{"game":"makccarat"}' }));
  expect(table.game.id).toBe("makccarat");
});

describe("the beacon", () => {
  const drand = (path) => call(`${server.beacon.url}/${server.beacon.chain.hash}/${path}`, "GET");

  test("describes its chain as a drand relay does", async () => {
    const { hash, publicKey, period, genesisTime } = server.beacon.chain;
    expect(await ok(call(`${server.beacon.url}/chains`, "GET"))).toEqual([hash]);
    expect(await ok(drand("info"))).toMatchObject({
      hash,
      period,
      public_key: publicKey,
      genesis_time: genesisTime,
      schemeID: "bls-unchained-g1-rfc9380",
    });
  });

  test("signs each round with BLS, once it is due and not before", async () => {
    const latest = await ok(drand("public/latest"));
    expect(beaconDueAt(server.beacon.chain, latest.round)).toBeLessThanOrEqual(Date.now());
    expect(verifyBeacon(server.beacon.chain, latest.round, latest.signature)).toBe(true);
    expect(latest.randomness).toBe(hash("sha256", Buffer.from(latest.signature, "hex")));
    expect(await ok(drand(`public/${latest.round}`))).toEqual(latest);
    expect((await drand(`public/${latest.round + 600}`)).status).toBe(425);
  });

  test("holds a round while it is down, forged or wrong, and the verifier calls it a stand-in", async () => {
    const partner = backend(server, "sandbox-transfer");
    await partner.openTable("waits");
    const player = await partner.seat("waiter", { table: "waits", buyIn: 5000 });
    await server.beacon.fault("down");
    const { beaconRound, beaconDueAt } = await player.play();
    await until(() => Date.now() > Date.parse(beaconDueAt));

    for (const [fault, status] of Object.entries({ down: 503, forged: 200, "wrong-round": 200 })) {
      await server.beacon.fault(fault);
      expect((await drand(`public/${beaconRound}`)).status).toBe(status);
      expect((await player.view()).round, fault).toBe(1);
    }
    await server.beacon.clear();
    const verdict = verify(await player.outcome(1), { keys: await ok(server.call("GET", "/.well-known/jwks.json")) });
    expect(verdict).toMatchObject({ ok: true, beacon: "stand-in" });
    expect(verdict.records[0].entropy).toBe((await ok(drand(`public/${beaconRound}`))).randomness);
  });
});

describe("the reference wallet's switches", () => {
  test.each([
    ["refuse", "refused", [0]],
    ["error", "unclear", [0]],
    ["garbage", "unclear", [0]],
    ["redirect", "unclear", [0]],
    ["drop", "unclear", [-2500, 2500]],
    ["hang", "timeout", [0]],
  ])("%s voids one round as %s, and the next is dealt", async (fault, reason, moved) => {
    const player = await backend(server, "sandbox").seat(fault);
    // A call whose connection is reset is sent once more.
    await server.wallet.fault(fault, { call: "debit", player: fault, times: fault === "drop" ? 2 : 1 });
    expect((await player.bet()).body).toMatchObject({ code: "round-void", voided: { reason } });
    expect((await server.wallet.ledger(fault)).map((entry) => entry.moved)).toEqual(moved);
    expect(await player.play()).toMatchObject({ round: 2, coup: 1 });
  });

  test("one that makes no sense is refused by name", async () => {
    await expect(server.wallet.fault("delay")).rejects.toThrow(/400.*Give ms with a delay/);
    await expect(server.wallet.fault("error", { calls: "debit" })).rejects.toThrow(/400.*calls: Unknown field/);
  });
});
