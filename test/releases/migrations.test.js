// The data of each real release, migrated by runs that are cut off, while the release itself may still be running.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dataOf, rawTable } from "../support/raw-table.js";
import { backend, holding, ok, until } from "../support/sitting.js";
import { watchedStore } from "../support/watched-store.js";
import { CURRENT, LAST_RELEASE, RELEASES, sideBySide } from "./releases.js";

const PRIVATE = { game: "punto-banco", currency: "USD" };
const LONG_REASON = "Excluded at the player's own request, for the reasons that the player gave in a letter.";
const stopOf = (target, more) => ({ scope: "player", target, stopped: true, reason: LONG_REASON, ...more });
const sit = (house, id, more) => house.call("PUT", `/v1/sessions/${id}`, { player: id, ...PRIVATE, ...more });

async function allStops(house) {
  const found = { stops: [], history: [] };
  for (let page = {}; found.history.length === 0 || page.cursor; ) {
    page = await ok(house.call("GET", `/v1/stops${page.cursor ? `?cursor=${page.cursor}` : ""}`));
    for (const list of ["stops", "history"]) found[list].push(...page[list]);
  }
  return found;
}

describe.each(RELEASES)("the data of $name", { timeout: 600_000 }, (release) => {
  // Release 1 takes 1,000 stops from a partner, and ops may add more.
  const [STOPS, SESSIONS, isFirst] = [1030, 60, release === RELEASES[0]];
  let store, server, house, seamless, away;

  beforeAll(async () => {
    store = await watchedStore();
    server = await release.serve({ store: store.url, lockSeconds: isFirst ? undefined : 15 });
    [house, seamless] = [backend(server, "sandbox-transfer"), backend(server, "sandbox")];
    for (let at = 0; at < STOPS; at++) {
      if (at < 1000 || !isFirst) await ok(house.call("PUT", "/v1/stops", stopOf(`p${at}`)));
      else await server.ops({ command: "setStop", partner: "sandbox-transfer", ...stopOf(`p${at}`) });
    }
    const metadata = isFirst ? undefined : { token: "a-login-token" };
    for (let at = 0; at < SESSIONS; at++) await ok(sit(seamless, `s${at}`, { metadata }));
    if (!isFirst) {
      await ok(sit(house, "first-version", { recordVersion: 1, currency: "BTC" }));
      away = await ok(sit(seamless, "away", { dealing: "sealed", metadata }));
      const fetch = (url, ...rest) =>
        String(url).endsWith("/opening") ? Promise.reject(new TypeError("offline")) : globalThis.fetch(url, ...rest);
      const table = await (await release.load("client")).openTable(away.launchUrl, { fetch, retries: 0 });
      await expect(table.play({ player: 2500 })).rejects.toThrow("offline");
    }
    await server.stop();
    server = await CURRENT.serve({ store: store.url, data: server.data, port: new URL(server.url).port });
  }, 600_000);
  afterAll(() => server.stop());

  const migrate = async () => (await ok(server.call("POST", "/_local/migrate"))).PendingMigrations;
  const stopped = async (player) => (await sit(house, player)).body.code === "stopped";

  test("before any migration, every stop holds, and a list that would be short answers 503", async () => {
    for (const player of ["p0", "p999", "p1029"]) expect(await stopped(player), player).toBe(true);
    for (const path of ["stops", "sessions", "tables", `rounds/${"0".repeat(24)}-2-debit`]) {
      expect((await seamless.call("GET", `/v1/${path}`)).status, path).toBe(503);
    }
  });

  test("each migration is cut off midway, and the copy undoes no stop or lift made meanwhile", async () => {
    const earlier = await rawTable(server).scan();
    const writes = { switch: 0, lookup: 0, claim: 0 };
    const limits = { switch: 400, lookup: 100, claim: 20 };
    store.intercept = ({ action, kind }) => action === "PutItem" && ++writes[kind] > limits[kind] && "fail";
    const pending = await migrate();
    store.intercept = undefined;
    const cutOff = Object.keys(limits).filter((kind) => writes[kind] > limits[kind]);
    expect(cutOff).toEqual(["switch", "lookup", ...(isFirst ? [] : ["claim"])]);
    expect(pending).toBeGreaterThanOrEqual(cutOff.length);
    for (const player of ["p0", "p999", "p1029"]) expect(await stopped(player), player).toBe(true);

    const { id } = await ok(house.call("PUT", "/v1/stops", stopOf("p998", { reason: "Again" })));
    const [own] = (
      await server.ops({ command: "findStops", partner: "sandbox-transfer", scope: "player", target: "p997" })
    ).stops;
    await ok(house.call("PUT", "/v1/stops", stopOf("p997", { stopped: false, id: own.id })));
    expect(await migrate()).toBe(0);

    const { stops, history } = await allStops(house);
    expect([stops.length, new Set(stops.map(({ target }) => target)).size]).toEqual([STOPS - 1, STOPS - 1]);
    expect(stops.filter(({ reason }) => reason !== LONG_REASON)).toMatchObject([{ id, target: "p998" }]);
    expect(history).toHaveLength(STOPS + 2);
    expect([await stopped("p997"), await stopped("p1029")]).toEqual([false, true]);
    const { sessions } = await ok(seamless.call("GET", "/v1/sessions?limit=100"));
    expect(sessions).toHaveLength(SESSIONS + (isFirst ? 0 : 1));

    const now = await rawTable(server).scan();
    expect(JSON.stringify(now.map(dataOf))).not.toContain("a-login-token");
    const keysOf = (items) => items.map(({ pk, sk }) => `${pk.S} ${sk.S}`);
    const kept = new Set(keysOf(now));
    expect(keysOf(earlier).filter((key) => !kept.has(key))).toEqual([]);
  });

  test.skipIf(isFirst)("its bodies still renew their sessions, and its abandoned sealed bet is paid", async () => {
    const renewed = await ok(sit(house, "first-version", { recordVersion: 1, currency: "BTC" }));
    expect(renewed).toMatchObject({ recordVersion: 1, dealing: "open" });
    const metadata = { token: "a-login-token" };
    await ok(sit(seamless, "s0", { metadata }));
    const credit = await until(async () => {
      await server.sweep();
      return (await server.wallet.calls("away")).find(({ roundClosed }) => roundClosed);
    });
    const { bets } = await holding(server, away).outcome(1);
    expect(credit).toMatchObject({ amount: bets.player.returned, metadata });
  });

  test("a backup of it is migrated again, and a copy that the backup missed is made", async () => {
    const items = await rawTable(server).scan();
    const missed = items.find((item) => item.pk.S.startsWith("switch#") && dataOf(item).target === "p5");
    await server.stop();
    await rawTable({ store: store.url, table: "restored" }).createWith(items.filter((item) => item !== missed));
    const port = new URL(server.url).port;
    server = await CURRENT.serve({ store: store.url, table: "restored", data: server.data, port });
    expect((await house.call("GET", "/v1/stops")).status).toBe(503);
    expect(await migrate()).toBe(0);
    const targets = (await allStops(house)).stops.map(({ target }) => target);
    expect([targets.length, targets.includes("p5"), targets.includes("p997")]).toEqual([STOPS - 1, true, false]);
  });
});

test("in the middle of a deploy, no stopped player can bet under either release", async () => {
  const { older, newer, stop } = await sideBySide(LAST_RELEASE);
  onTestFinished(stop);
  const currencies = [{ code: "USD", decimals: 2 }];
  const { apiKey } = await older.ops({ command: "createPartner", partner: "acme", currencies });
  const [before, after] = [older, newer].map((each) => backend(each, apiKey));
  const seats = {};
  for (const id of ["ann", "bob"]) seats[id] = await before.seat(id, { buyIn: 10_000 });
  await ok(before.call("PUT", "/v1/stops", stopOf("ann")));
  await until(async () => (await holding(newer, seats.ann).bet({ banker: 1 })).body.code === "stopped");

  await ok(after.call("PUT", "/v1/stops", stopOf("bob")));
  await until(async () => (await seats.bob.bet({ banker: 1 })).status === 500);
  await until(async () => (await holding(newer, seats.bob).bet({ banker: 1 })).body.code === "stopped");
  expect((await before.call("PUT", "/v1/stops", stopOf("ann", { stopped: false }))).status).toBe(500);
});
