// Limits that a partner or ops set without a deploy.
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTable, Partner } from "../../clients/sdk/index.ts";
import { opsCli } from "../ops-cli/run.js";
import { payloadOf } from "../support/crooked-house.js";
import { failureOf, partnerAt, TEST_GAMES } from "../support/seats.js";
import { cli, startServer } from "../support/server.js";
import { holding, until } from "../support/sitting.js";

let server, ops, sandbox;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
  sandbox = partnerAt(server, "seamless");
});
afterAll(() => server.stop());

const seat = (partner, terms, id = crypto.randomUUID()) =>
  partner.putSession(id, { player: id, game: "punto-banco", currency: "USD", ...terms });

test("a session's own limits are signed in its offer, and enforced", async () => {
  const limits = { min: 100, max: 20_000 };
  const session = await seat(sandbox, { limits });
  expect(session).toMatchObject({ limits });
  const table = await openTable(session.launchUrl);
  expect(payloadOf(table.view.offer).game.limits).toMatchObject({ banker: limits, tie: { min: 100, max: 2000 } });
  for (const bets of [{ player: 99 }, { banker: 20_001 }, { tie: 2001 }]) {
    expect((await failureOf(table.play(bets))).code).toBe("stake-outside-limits");
  }
  expect((await table.play({ banker: 100, tie: 2000 })).verdict.level).toBe("proved");
});

test("maxReturn and the ban refuse a bet before any money moves", async () => {
  const rules = { maxReturn: 30_000, opposingBets: false };
  const session = await seat(sandbox, rules);
  expect(session).toMatchObject(rules);
  const table = await openTable(session.launchUrl);
  expect(table.view).toMatchObject(rules);
  expect(payloadOf(table.view.offer).maxReturn).toBe(30_000);

  expect(await failureOf(table.play({ player: 7501, tie: 2500 }))).toMatchObject({
    code: "stake-outside-limits",
    field: "bets",
  });
  expect(await failureOf(table.play({ player: 2500, banker: 2500 }))).toMatchObject({
    code: "bet-not-open",
    field: "bets",
  });
  expect(await server.wallet.ledger(session.player)).toEqual([]);
  expect(table.unanswered).toEqual([]);
  expect((await table.play({ player: 7500, banker: 0, tie: 2500 })).verdict.level).toBe("proved");
});

test("the command line says what a bet could return, in whole units", async () => {
  const { launchUrl } = await seat(sandbox, { maxReturn: 10_000 });
  const { stdout, stderr } = await cli(["play", launchUrl], { input: "p 60\n" });
  expect(stdout + stderr).toContain("could return 120.00, and a round here returns at most 100.00");
});

test.each([
  [{ limits: { min: 200, max: 100 } }, "limits.max"],
  [{ limits: { min: 0, max: 100 } }, "limits.min"],
  [{ limits: { min: 1, max: 1e12 + 1 } }, "limits.max"],
  [{ maxReturn: 4999 }, "maxReturn"],
])("%j is refused by name, and leaves the id free", async (terms, field) => {
  const id = crypto.randomUUID();
  expect(await failureOf(seat(sandbox, terms, id))).toMatchObject({ code: "invalid-request", field });
  expect((await seat(sandbox, {}, id)).status).toBe("open");
});

test("a shared table's limits bind every seat, and never change", async () => {
  const terms = { game: "quick", currency: "USD", limits: { min: 100, max: 5000 }, maxReturn: 6000 };
  expect(await sandbox.putTable("salon", terms)).toMatchObject({ limits: terms.limits, maxReturn: 6000 });
  expect((await sandbox.putTable("salon", terms)).id).toBe("salon");
  const other = { limits: { min: 100, max: 9000 } };
  expect(await failureOf(sandbox.putTable("salon", { ...terms, ...other }))).toMatchObject({
    code: "request-conflict",
    field: "limits.max",
  });
  const join = (more) => sandbox.putSession("guest", { player: "guest", table: "salon", ...more });
  expect(await failureOf(join(other))).toMatchObject({ code: "invalid-request", field: "limits.max" });
  expect(await failureOf(join({ opposingBets: false }))).toMatchObject({
    code: "invalid-request",
    field: "opposingBets",
  });
  const guest = holding(server, await join());
  expect((await guest.bet({ player: 3001 })).body.code).toBe("stake-outside-limits");
  expect((await guest.bet({ player: 3000 })).status).toBe(200);
});

test("ops set a default range and a ceiling for each currency, and hear of one that has no range", async () => {
  const flags = ["--limits", "idr:10000-50000000", "--ceilings", "IDR:200000000,USD:1000"];
  const shown = await ops.text("partner create java --currencies USD:2,IDR:0,VND:0,GOLD:0", ...flags);
  expect(shown).toContain("Limits      IDR 10000 to 50000000 by default, at most 200000000");
  expect(shown.match(/^Note: \w+ has no range/gm)).toEqual(["Note: GOLD has no range"]);

  const partner = new Partner({ url: server.url, apiKey: /API key +(\S+)/.exec(shown)[1] });
  const limitsWith = async (terms) => (await seat(partner, terms)).limits;
  const highest = { min: 1_000_000, max: 200_000_000 };
  expect(await limitsWith({ currency: "IDR" })).toEqual({ min: 10_000, max: 50_000_000 });
  expect(await limitsWith({ currency: "IDR", limits: highest })).toEqual(highest);
  expect(await limitsWith({ currency: "USD" })).toEqual({ min: 1000, max: 1000 });
  const over = await failureOf(limitsWith({ currency: "IDR", limits: { ...highest, max: 200_000_001 } }));
  expect(over).toMatchObject({ code: "limit-reached", field: "limits.max" });

  const { partner: updated } = await ops.json("partner update java --ceilings USD:none");
  expect([Object.keys(updated.limits), updated.ceilings]).toEqual([["IDR"], { IDR: 200_000_000 }]);
  await until(async () => (await limitsWith({ currency: "USD" })).max === 1_000_000);
  expect(await ops.refused("partner update java --ceilings IDR:5")).toContain("above its ceiling");
  expect(await ops.refused("partner update java --limits EUR:1-2")).toContain("does not offer EUR");
});
