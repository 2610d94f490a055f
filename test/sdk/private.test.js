import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  ApiError,
  InputError,
  listGames,
  MAX_TYPED_SEED_BYTES,
  openTable,
  Partner,
  parseLaunchUrl,
  startDemo,
  VerificationError,
  VoidError,
} from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { standingBetween } from "../support/crooked-house.js";
import { BUY_IN, failureOf, netOf, seatPlayer, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const dealing = "open";

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

function countingFetch(urls) {
  return (url, init) => {
    urls.push(`${init.method} ${url.pathname}`);
    return fetch(url, init);
  };
}

describe.each(["transfer", "seamless"])("with a %s wallet", (wallet) => {
  test("every round is proved, across the end of a shoe, and the balance adds up", async () => {
    const table = await (await seatPlayer(server, { dealing, wallet, game: "short" })).open();
    let balance = BUY_IN;
    while (table.view.shoe < 3) {
      const round = await table.play({ ...BET, tie: 2500 });
      balance += netOf(round);
      expect(round.verdict).toMatchObject({ level: "proved", signer: "trusted", warnings: [] });
      expect(Boolean(round.seed)).toBe(round.last);
      expect(table.view.balance).toBe(balance);
      // The same offer is dated anew once the wallet confirms its credit.
      const predicted = { ...table.view, offer: expect.any(String) };
      expect(await table.refresh()).toEqual(predicted);
    }
    expect(await table.balance()).toBe(balance);
    expect((await table.transcript(2)).verdict.level).toBe("proved");
  });
});

test("every built-in game plays, with all of its bets at once", async () => {
  const builtIn = (await listGames(server.url)).filter(({ id }) => !TEST_GAMES.games.some((game) => game.id === id));
  expect(builtIn).toHaveLength(5);
  for (const { id } of builtIn) {
    const table = await startDemo(server.url, { dealing, game: id });
    const { openBets, limits } = table.view;
    const round = await table.play(Object.fromEntries(openBets.map((name) => [name, limits[name].min])));
    expect(Object.keys(round.bets)).toEqual(openBets);
    expect(round.verdict.level).toBe("proved");
  }
});

test("a round costs one request, and bets made at once are played in turn", async () => {
  const urls = [];
  const table = await startDemo(server.url, { dealing, fetch: countingFetch(urls) });
  urls.length = 0;
  const rounds = await Promise.all([table.play(BET), table.play(BET), table.play(BET)]);
  expect(rounds.map(({ round }) => round)).toEqual([1, 2, 3]);
  expect(urls).toEqual(Array(3).fill(`POST /v1/tables/${table.id}/rounds`));
});

test("a round's evidence, saved as JSON, proves it offline", async () => {
  const table = await startDemo(server.url, { dealing });
  await table.play(BET);
  const { evidence } = await table.play(BET);
  const verdict = verify(JSON.stringify(evidence), { keys: table.keys, ownDevice: true });
  expect(verdict).toMatchObject({ ok: true, level: "proved", signer: "trusted", provedRounds: [2] });
  const levels = [evidence, structuredClone(evidence)].map((saved) => verify(saved, { keys: table.keys }).level);
  expect(levels).toEqual(["proved", "consistent"]);
});

test("even a typed seed gets 16 fresh bytes for each commitment", async () => {
  const table = await startDemo(server.url, { dealing });
  const typed = `${"é".repeat((MAX_TYPED_SEED_BYTES - 1) / 2)}!`;
  table.setSeed(typed);
  const seeds = [(await table.play(BET)).entropy, (await table.play(BET)).entropy];
  for (const seed of seeds) expect(seed).toMatch(new RegExp(`^${typed}:[0-9a-f]{32}$`));
  expect(seeds[0]).not.toBe(seeds[1]);
  expect(() => table.setSeed(`${typed}x`)).toThrow(`at most ${MAX_TYPED_SEED_BYTES} bytes`);
  expect(() => table.setSeed("\ud800")).toThrow("well-formed");
  expect(table.typedSeed).toBe(typed);
});

test("a reveal shows the seed, and play goes on in a new shoe", async () => {
  const table = await startDemo(server.url, { dealing });
  await table.play(BET);
  const { seed, shoe } = await table.reveal();
  expect(table.view).toMatchObject({ shoe: 2, coup: 1, round: 2, results: "" });
  expect(await table.transcript(shoe)).toMatchObject({ seed, verdict: { level: "proved" } });
  expect((await table.reveal()).coups).toBe(0);
  expect(await table.play(BET)).toMatchObject({ shoe: 3, round: 2, verdict: { level: "proved" } });
});

test("history pages back, and another device can call its rounds only consistent", async () => {
  const table = await startDemo(server.url, { dealing });
  for (let played = 0; played < 3; played++) await table.play(BET);
  const levels = ({ rounds }) => rounds.map(({ round, verdict }) => [round, verdict.level]);
  const page = await table.history({ limit: 2 });
  expect(levels(page)).toEqual([
    [3, "proved"],
    [2, "proved"],
  ]);
  expect(levels(await (await openTable(table.access)).history({ cursor: page.cursor }))).toEqual([[1, "consistent"]]);
});

test("a device that another has overtaken is refused once, and then plays on", async () => {
  const table = await startDemo(server.url, { dealing });
  await (await openTable(table.access, { dealing })).play(BET);
  expect(await failureOf(table.play(BET))).toMatchObject({ code: "request-conflict", field: "clientSeed" });
  expect(await table.play(BET)).toMatchObject({ round: 2, verdict: { level: "proved" } });
});

test("a debit that the wallet refuses is a checked void, and the same cards come on the next try", async () => {
  const { id, open } = await seatPlayer(server, { dealing, wallet: "seamless" });
  const table = await open();
  await server.wallet.fault("refuse", { call: "debit", player: id, times: 1 });
  const error = await failureOf(table.play(BET));
  expect(error).toBeInstanceOf(VoidError);
  expect(error.round).toMatchObject({ round: 1, reason: "refused" });
  const round = await table.play(BET);
  expect(round).toMatchObject({ round: 2, coup: 1, entropy: error.round.verdict.records[0].entropy });
  const wouldHaveReturned = round.bets.banker.returned;
  expect(table.unanswered).toEqual([{ round: 1, shoe: 1, bets: BET, code: "round-void", wouldHaveReturned }]);
  expect((await table.transcript()).verdict.voids).toEqual([{ round: 1, staked: 2500, wouldHaveReturned }]);
});

test("a closed session's history link still shows its rounds and seed, and cannot bet", async () => {
  const { id, partner, open, storage } = await seatPlayer(server, { dealing });
  const table = await open();
  await table.play(BET);
  const { historyUrl, seed } = await partner.closeSession(id);
  expect(await failureOf(table.play(BET))).toMatchObject({ code: "session-closed" });
  expect(table.unanswered).toEqual([expect.objectContaining({ round: 2, wouldHaveReturned: expect.any(Number) })]);
  expect(parseLaunchUrl(historyUrl)).toMatchObject({ table: table.id, readOnly: true });
  const archive = await openTable(historyUrl, { storage });
  expect(await archive.transcript(1)).toMatchObject({ seed, verdict: { level: "proved" } });
  await expect(archive.play(BET)).rejects.toThrow("The table is closed");
});

test("a game's least time between rounds is waited out", async () => {
  const table = await startDemo(server.url, { dealing, game: "paced" });
  await table.play(BET);
  const { nextRoundAt } = table.view;
  expect((await table.refresh()).nextRoundAt).toBe(nextRoundAt);
  const { verdict } = await table.play(BET);
  expect(verdict.records[0].time >= nextRoundAt).toBe(true);
});

test("an open table takes no bet unless that was asked for, and resuming needs no option", async () => {
  const { open } = await seatPlayer(server, { dealing });
  const urls = [];
  const wary = await open({ dealing: undefined, fetch: countingFetch(urls) });
  const error = await failureOf(wary.play(BET));
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/house knows each result.*dealing: "open"/);
  expect(urls.filter((url) => url.startsWith("POST"))).toEqual([]);

  const lost = standingBetween({ onBet: () => Promise.reject(new TypeError("fetch failed")) });
  await failureOf((await open({ dealing: ["sealed", "open"], fetch: lost, retries: 0 })).play(BET));
  expect(await wary.resume()).toMatchObject({ round: 1, verdict: { level: "proved" } });
});

test("no key or token goes over plain HTTP to another machine", async () => {
  const fetch = vi.fn();
  const url = "http://house.invalid";
  expect(() => new Partner({ url, apiKey: "secret", fetch })).toThrow("Use https://house.invalid");
  for (const call of [openTable(`${url}/play#table=a&token=b`, { fetch }), startDemo(url, { fetch })])
    await expect(call).rejects.toThrow(InputError);
  expect(fetch).not.toHaveBeenCalled();
});

test("a key whose id is not its thumbprint is refused, published or pinned", async () => {
  const { access, keys } = await startDemo(server.url, { dealing });
  const misnamed = { keys: [...keys.keys, { ...keys.keys[0], kid: "AAAAAAAAAAAA" }] };
  const publishing = (url, init) => (url.pathname.endsWith("jwks.json") ? Response.json(misnamed) : fetch(url, init));
  for (const [options, kind] of [
    [{ fetch: publishing }, VerificationError],
    [{ keys: misnamed }, InputError],
  ]) {
    const error = await failureOf(openTable(access, options));
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain("thumbprint");
  }
});

test("what a house puts in its own answer as the device's word counts for nothing", async () => {
  const { open } = await seatPlayer(server, { dealing });
  const { held } = (await (await open()).play(BET)).evidence;
  const padded = async (url, init) => {
    const notes = [{ code: "unasked-reveal", shoe: 1 }];
    return Response.json({ ...(await (await fetch(url, init)).json()), held, notes, earlier: [] });
  };
  const { verdict, evidence } = await (await open({ storage: undefined, fetch: padded })).recall(1);
  expect(verdict).toMatchObject({ level: "consistent", fromFullShoe: true, findings: [] });
  expect([evidence.held, evidence.notes]).toEqual([undefined, undefined]);
});

test("pinned keys are the only ones accepted", async () => {
  const { access, keys } = await startDemo(server.url, { dealing });
  const urls = [];
  await openTable(access, { keys, fetch: countingFetch(urls) });
  expect(urls).not.toContain("GET /.well-known/jwks.json");
  await expect(openTable(access, { keys: { keys: [] } })).rejects.toThrow(VerificationError);
});

test("bad bets name their field, and leave nothing pending", async () => {
  const table = await startDemo(server.url, { dealing });
  for (const [bets, message] of [
    [{}, "at least one bet"],
    [undefined, "at least one bet"],
    [{ banker: 25.5 }, "banker"],
    [{ banker: "2500" }, "banker"],
    [{ dragon: 2500 }, "dragon: Unknown field"],
  ]) {
    const error = await failureOf(table.play(bets));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  }
  const error = await failureOf(table.play({ banker: 1 }));
  expect(error).toBeInstanceOf(ApiError);
  expect(error).toMatchObject({ code: "stake-outside-limits", status: 422, field: "bets.banker" });
  expect(error.requestId).toBeTruthy();
  await expect(table.bet(BET)).rejects.toThrow("bet with play()");
  expect(table).toMatchObject({ pending: undefined, unanswered: [], view: { round: 1 } });
  expect((await table.play({ ...BET, tie: undefined })).round).toBe(1);
});

test("a bad address or token is explained without repeating the token", async () => {
  const { access } = await startDemo(server.url, { dealing });
  for (const [given, message] of [
    [`${server.url}/play`, "#table=…&token=…"],
    [`play#table=a&token=${access.token}`, "http://"],
    [{ ...access, token: `${access.token}\nx` }, "has a space"],
    [{ ...access, table: ".." }, "id: Expected"],
    [{ ...access, table: "another" }, "another table"],
  ]) {
    const error = await failureOf(openTable(given));
    expect(error.message).toContain(message);
    expect(error.message).not.toContain(access.token);
  }
  expect((await openTable({ ...access, url: `${access.url}/`, token: `${access.token}\n` })).id).toBe(access.table);
});
