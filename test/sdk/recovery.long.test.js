// Lost requests and replies, reloads, expired tokens and restarts.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ConnectionError, openTable, PendingBetError, startDemo } from "../../clients/sdk/index.ts";
import { BUY_IN, failureOf, memoryStorage, netOf, seatPlayer, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const dealing = "open";

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

const cut = () => Promise.reject(new TypeError("fetch failed"));
const busy = (seconds) => () =>
  Response.json(
    { code: "unavailable", status: 503, detail: "Busy." },
    { status: 503, headers: { "retry-after": seconds } },
  );
const FAULTS = {
  "a lost request": cut,
  "a lost reply": (send) => send().then(cut),
  "a reply cut short": async (send) => new Response((await (await send()).text()).slice(0, 200), await send()),
  "a gateway's error page": async (send) => (await send()) && new Response("<h1>Timeout</h1>", { status: 504 }),
  "a gateway's throttle": () => Response.json({ message: "Too Many Requests" }, { status: 429 }),
  "a busy service": busy(0),
};

/** A network on which the next bets meet these faults, one each. */
function network(...faults) {
  const bets = [];
  const faulty = (url, init) => {
    const send = () => fetch(url, init);
    if (!/\/(rounds|bets)$/.test(url.pathname) || init.method !== "POST") return send();
    bets.push(init.body);
    return faults.shift()?.(send, init) ?? send();
  };
  return { fetch: faulty, bets };
}

describe.each(["transfer", "seamless"])("with a %s wallet", (wallet) => {
  test.each(Object.keys(FAULTS))("after %s the same bet is sent again, and settled once", async (name) => {
    const { fetch, bets } = network(FAULTS[name]);
    const table = await (await seatPlayer(server, { dealing, wallet })).open({ fetch });
    const round = await table.play(BET);
    expect(bets).toEqual([bets[0], bets[0]]);
    expect(round.verdict.level).toBe("proved");
    expect(await table.balance()).toBe(BUY_IN + netOf(round));
    expect((await table.refresh()).round).toBe(2);
  });

  test.each(["a lost request", "a lost reply"])("a reload after %s resumes with the same seed", async (name) => {
    const { open } = await seatPlayer(server, { dealing, wallet });
    const { fetch, bets } = network(FAULTS[name]);
    await expect((await open({ fetch, retries: 0 })).play(BET)).rejects.toThrow(ConnectionError);

    const table = await open();
    expect(table.pending).toEqual({ round: 1, bets: BET });
    await expect(table.play(BET)).rejects.toThrow(PendingBetError);
    const round = await table.resume();
    expect(round).toMatchObject({ round: 1, entropy: JSON.parse(bets[0]).clientSeed, verdict: { level: "proved" } });
    expect(table.view).toMatchObject({ round: 2, balance: BUY_IN + netOf(round) });
    expect(table.view.results).toHaveLength(1);
    expect(await table.resume()).toBeUndefined();
    expect((await table.play(BET)).verdict.level).toBe("proved");
  });
});

test("a reload resumes a shoe's last round, whose reply was lost", async () => {
  const { open } = await seatPlayer(server, { dealing, game: "short" });
  let round;
  do {
    await failureOf((await open({ ...network(FAULTS["a lost reply"]), retries: 0 })).play(BET));
    round = await (await open()).resume();
    expect(round.verdict.level).toBe("proved");
  } while (!round.last);
  expect(await (await open()).play(BET)).toMatchObject({ shoe: 2, coup: 1, verdict: { level: "proved" } });
});

test("a request that hangs is given up at the timeout, and sent again", async () => {
  const hang = (_, { signal }) => sleep(60_000, undefined, { signal });
  const { fetch, bets } = network(hang);
  const table = await (await seatPlayer(server, { dealing })).open({ fetch, timeoutMs: 2000 });
  expect((await table.play(BET)).round).toBe(1);
  expect(bets.length).toBeGreaterThan(1);
});

test("retries stop at their limit, and a long Retry-After is left to the caller", async () => {
  const { fetch, bets } = network(cut, cut, cut, busy(60));
  const table = await startDemo(server.url, { dealing, fetch, retries: 2 });
  await expect(table.play(BET)).rejects.toThrow(/POST http.*rounds got no answer: fetch failed/);
  expect(bets).toHaveLength(3);
  expect(await failureOf(table.resume())).toMatchObject({ code: "unavailable", retryAfterSeconds: 60 });
  expect(bets).toHaveLength(4);
  expect((await table.resume()).round).toBe(1);
});

test("a bet that cannot be saved is not sent", async () => {
  const [storage, { fetch, bets }] = [memoryStorage(), network()];
  const table = await startDemo(server.url, { dealing, storage, fetch });
  storage.setItem = () => {
    throw new Error("The quota is used up.");
  };
  await expect(table.play(BET)).rejects.toThrow("quota");
  expect([bets, table.pending]).toEqual([[], undefined]);
});

test("a damaged journal is named and left alone, and no journal holds a token", async () => {
  const { open, storage, session } = await seatPlayer(server, { dealing });
  await (await open()).play(BET);
  const [[key, saved]] = storage.items;
  expect(key + saved).not.toContain(session.token.split(".")[2]);
  for (const damaged of [saved.slice(0, 50), saved.replace('"version":3', '"version":4')]) {
    storage.setItem(key, damaged);
    await expect(open()).rejects.toThrow(`The stored item ${key}`);
    expect(storage.getItem(key)).toBe(damaged);
  }
});

test("a table outlives its token and a killed server", async () => {
  const first = await startServer({ tokenSeconds: 3, sweepSeconds: 0 });
  onTestFinished(first.kill);
  const { id, partner, request, session, storage } = await seatPlayer(first, { dealing });
  const renewToken = async () => (await partner.putSession(id, request)).token;
  const table = await openTable(session.launchUrl, { dealing, storage, renewToken, retries: 0 });
  await table.play(BET);
  await first.kill();
  await expect(table.play(BET)).rejects.toThrow(ConnectionError);

  const second = await startServer({ data: first.data, port: new URL(first.url).port, sweepSeconds: 0 });
  onTestFinished(second.kill);
  await sleep(Date.parse(session.expiresAt) - Date.now());
  expect(await failureOf(openTable(session.launchUrl))).toMatchObject({ code: "token-expired" });
  expect((await openTable({ ...table.access, token: await renewToken() }, { storage })).pending.round).toBe(2);
  expect(await table.resume()).toMatchObject({ round: 2, verdict: { level: "proved" } });
});
