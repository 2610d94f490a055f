import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openTable, startDemo } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { beaconDueAt } from "../../shared/fairness/beacon.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { beaconFor, falseLock, refusal, standingBetween } from "../support/crooked-house.js";
import { BUY_IN, failureOf, memoryStorage, netOf, seatPlayer } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const LOCK_SECONDS = 12;
const dealing = "sealed";

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0, lockSeconds: LOCK_SECONDS });
});
afterAll(() => server.stop());

const lost = () => Promise.reject(new TypeError("fetch failed"));
const stored = ({ items }) => [...items.values()].join();
const codesOf = ({ verdict }) => verdict.findings.map(({ code }) => code);

describe("at a sealed table", () => {
  test.each(["transfer", "seamless"])("with a %s wallet, the cards come before the seed leaves", async (wallet) => {
    const lastingStorage = memoryStorage();
    const shown = [];
    const onOpening = () => {
      expect(shown).toHaveLength(1);
      expect(stored(lastingStorage)).toContain(table.pending.accepted.accepted);
    };
    const { open } = await seatPlayer(server, { wallet, dealing });
    const table = await open({ lastingStorage, fetch: standingBetween({ onOpening }), retries: 0 });
    const round = await table.play(BET, { onCards: (cards) => shown.push(cards) });
    expect(round).toMatchObject({ ...shown[0], balance: BUY_IN + netOf(round), verdict: { level: "proved" } });
    expect(codesOf(round)).toEqual(["stand-in-beacon"]);
    expect(verify(JSON.stringify(round.evidence), { keys: table.keys, ownDevice: true })).toMatchObject({
      ok: true,
      level: "proved",
    });
    expect(table.coups).toEqual([{ player: round.player, banker: round.banker }]);
    expect(table.pending).toBeUndefined();
  });

  test("the player's words are in the seed, and the saved round shows that", async () => {
    const table = await startDemo(server.url, { dealing, makeLock: falseLock });
    table.setSeed("lucky eight");
    const { entropy, evidence } = await table.play(BET);
    const { random, words } = evidence.held[0].seedFrom;
    expect(createHmac("sha256", Buffer.from(random, "hex")).update(words).digest("hex")).toBe(entropy.slice(0, 64));
    const judge = (text) => verify(text, { keys: table.keys, ownDevice: true });
    const saved = JSON.stringify(evidence);
    expect(judge(saved).findings).toContainEqual(expect.objectContaining({ code: "own-words", words: "lucky eight" }));
    expect(judge(saved.replace("lucky eight", "lucky nine")).failure.field).toBe("held.seedFrom");
  });

  test("each bet has a seed of its own, also after a refusal, which never shows before the acceptance", async () => {
    const bodies = [];
    const onBet = (body) => (bodies.push(body) === 1 ? refusal("stopped") : undefined);
    const table = await startDemo(server.url, { dealing, fetch: standingBetween({ onBet }), makeLock: falseLock });
    await failureOf(table.play(BET));
    const rounds = [await table.play(BET), await table.play(BET)];
    expect(new Set(bodies.map(({ seal }) => seal.hash)).size).toBe(3);
    for (const { entropy } of rounds) expect(JSON.stringify(bodies)).not.toContain(entropy.slice(0, 64));
    await table.reveal();
    expect((await table.transcript(1)).verdict).toMatchObject({ level: "proved", warnings: [expect.any(String)] });
  });

  test("a new tab finishes the bet that a closed one left, and proves it", async () => {
    const { open } = await seatPlayer(server, { dealing });
    const lastingStorage = memoryStorage();
    const tab = (options) => open({ lastingStorage, storage: memoryStorage(), retries: 0, ...options });
    let cards;
    const first = await tab({ fetch: standingBetween({ onOpening: lost }) });
    await failureOf(first.play(BET, { onCards: (shown) => (cards = shown) }));
    const second = await tab();
    expect((await failureOf(second.play(BET))).name).toBe("PendingBetError");
    expect(await second.resume()).toMatchObject({ ...cards, verdict: { level: "proved" } });
    expect(first.pending).toBeUndefined();
  });

  test.concurrent("a device that was away until its lock was due is told so calmly, and the round is not proved", async () => {
    let seal;
    const onBet = async (body, forward) => {
      ({ seal } = body);
      await forward();
      return lost();
    };
    const { open, storage } = await seatPlayer(server, { dealing });
    await failureOf((await open({ fetch: standingBetween({ onBet }), retries: 0 })).play(BET));
    // A closed tab writes nothing more.
    const left = memoryStorage(new Map(storage.items));
    await beaconFor(server, seal);
    const round = await (await open({ storage: left })).resume();
    expect(round.verdict).toMatchObject({ level: "consistent", warnings: [expect.stringContaining("drand")] });
    expect(codesOf(round)).toContain("device-away");
  });

  test.concurrent("no retry sends a lock that is nearly due, and a bet that was never taken is over", async () => {
    const leftMs = [];
    const onBet = ({ seal }) => {
      leftMs.push(beaconDueAt(server.beacon.chain, seal.beaconRound) - Date.now());
      return lost();
    };
    const { open } = await seatPlayer(server, { dealing });
    const table = await open({ fetch: standingBetween({ onBet }), retries: 1000, makeLock: falseLock });
    expect((await failureOf(table.play(BET))).name).toBe("ConnectionError");
    expect(await table.resume()).toBeUndefined();
    expect(leftMs.length).toBeGreaterThan(1);
    expect(Math.min(...leftMs)).toBeGreaterThan((LOCK_SECONDS / 5) * 1000);
    expect(table).toMatchObject({ pending: undefined, unanswered: [{ round: 1, code: "lock-expired" }] });
  });

  test("a debit that the wallet refuses voids the bet before any card exists", async () => {
    const { id, open } = await seatPlayer(server, { wallet: "seamless", dealing });
    const table = await open({ makeLock: falseLock });
    await server.wallet.fault("refuse", { call: "debit", player: id, times: 1 });
    const onCards = vi.fn();
    expect((await failureOf(table.play(BET, { onCards }))).name).toBe("VoidError");
    expect(onCards).not.toHaveBeenCalled();
    expect(await table.play(BET)).toMatchObject({ round: 2, verdict: { level: "proved" } });
  });

  test("the lock is made ahead by the caller's own locker, and a failed one is made again", async () => {
    const makeLock = vi.fn(lockTo).mockRejectedValueOnce(new Error("The worker died."));
    const onBet = ({ seal }) => expect(makeLock.mock.settledResults.at(-1).value).toBe(seal.lock) && undefined;
    const table = await startDemo(server.url, { dealing, makeLock, fetch: standingBetween({ onBet }), retries: 0 });
    expect(makeLock).toHaveBeenCalledOnce();
    await expect.poll(() => makeLock.mock.settledResults[0].type).toBe("rejected");
    expect((await table.play(BET)).round).toBe(1);
  });

  test("no lock is made to a chain that only an unsigned view names", async () => {
    const unsigned = async (url, init) => {
      const view = await (await fetch(url, init)).json();
      const chain = { ...view.timelock.chain, publicKey: "0".repeat(192) };
      return Response.json({ ...view, offer: undefined, timelock: { ...view.timelock, chain } });
    };
    const makeLock = vi.fn(falseLock);
    await (await seatPlayer(server, { dealing })).open({ fetch: unsigned, makeLock });
    expect(makeLock).not.toHaveBeenCalled();
  });

  test("no bet goes to an open table when a sealed one was asked for", async () => {
    const table = await (await seatPlayer(server, { dealing: "open" })).open({ dealing });
    expect(await failureOf(table.play(BET))).toMatchObject({ name: "VerificationError", field: "dealing" });
  });

  test.each([
    [{}, "chain"],
    [{ allowStandInBeacon: true }, "timelock.seconds"],
  ])("off loopback, with %j, no bet is sent for its %s", async (options, field) => {
    const { session } = await seatPlayer(server, { dealing });
    // The name is never looked up, since every request goes to the local server.
    const local = ({ pathname, search }, init) => fetch(server.url + pathname + search, init);
    const access = { ...session, url: "https://house.invalid" };
    const table = await openTable(access, { ...options, fetch: local, makeLock: falseLock });
    expect(await failureOf(table.play(BET))).toMatchObject({ name: "VerificationError", field });
  });
});

test.each([-600_000, 600_000])("on a device %i ms off, the later clock picks the beacon", async (skewMs) => {
  const { open } = await seatPlayer(server, { dealing });
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + skewMs);
  onTestFinished(() => clock.mockRestore());
  const before = now();
  const { verdict } = await (await open({ makeLock: falseLock })).play(BET);
  const dueAt = beaconDueAt(server.beacon.chain, verdict.records[0].seal.beaconRound);
  expect(dueAt).toBeGreaterThan(before + Math.max(0, skewMs) + (LOCK_SECONDS - 2) * 1000);
  expect(verdict.level).toBe("proved");
});

test("a transcript that the second format's SDK saved is still proved", () => {
  const saved = readFileSync(new URL("../fixtures/transcript-v2.json", import.meta.url), "utf8");
  const { keys } = JSON.parse(saved);
  expect(verify(saved, { keys, ownDevice: true })).toMatchObject({ level: "proved", provedRounds: [1, 2] });
});
