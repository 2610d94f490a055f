// A device is all of its tabs: one journal, one open bet, and one state for each page to draw.
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { savedAcceptances, savedFailures } from "../../clients/sdk/index.ts";
import { Journal } from "../../clients/sdk/journal.ts";
import { report } from "../../clients/sdk/surprises.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { falseLock, refusal, standingBetween } from "../support/crooked-house.js";
import { BUY_IN, failureOf, memoryStorage, netOf, seatPlayer } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const DAY_MS = 86_400_000;

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
});
afterAll(() => server.stop());

const lost = () => Promise.reject(new TypeError("fetch failed"));
const alarms = ({ warnings }) => warnings.filter(({ code }) => code !== "stand-in-beacon");

async function sitDown(dealing, more) {
  const player = await seatPlayer(server, { dealing, ...more });
  const tab = (hooks = {}) => player.open({ fetch: standingBetween(hooks), retries: 0, makeLock: falseLock });
  return { ...player, tab };
}

describe.each(["sealed", "open"])("two tabs at a table that is %s", (dealing) => {
  test("bet at once and by turns, prove each other's rounds, and alarm no one", async () => {
    const { tab } = await sitDown(dealing);
    const [one, two] = [await tab(), await tab()];
    const rounds = await Promise.all([one.play(BET), two.play(BET), one.play(BET)]);
    await two.reveal();
    rounds.push(await one.play(BET));
    expect(rounds.map(({ round, verdict }) => [round, verdict.level])).toEqual([1, 2, 3, 4].map((n) => [n, "proved"]));
    expect((await (await tab()).transcript(1)).verdict.level).toBe("proved");
    expect([alarms(one), alarms(two), one.unanswered]).toEqual([[], [], []]);
  });

  test("may both end one shoe, though one has played on since", async () => {
    const { tab } = await sitDown(dealing);
    const [one, two] = [await tab(), await tab()];
    const { seed } = await one.reveal();
    await one.play(BET);
    expect(await two.reveal()).toMatchObject({ shoe: 1, seed });
    expect([two.view.round, alarms(two)]).toEqual([2, []]);
  });

  test("have one open bet, so the house never sees two for a round", async () => {
    const { tab } = await sitDown(dealing);
    const onBet = vi.fn(lost);
    const [one, two] = [await tab({ onBet }), await tab({ onBet })];
    const errors = await Promise.all([failureOf(one.play(BET)), failureOf(two.play({ player: 2500 }))]);
    expect(errors.map(({ name }) => name)).toEqual(["ConnectionError", "PendingBetError"]);
    expect(onBet).toHaveBeenCalledOnce();
    expect(two.state.bet).toEqual({ stage: "sent", round: 1, bets: BET });
  });
});

describe("the state", () => {
  test("takes a sealed bet through its stages, as one frozen value for each change", async () => {
    const table = await (await sitDown("sealed")).tab();
    const { subscribe, state: first } = table;
    const states = [];
    const unsubscribe = subscribe((state) => states.push(state));
    const round = await table.play(BET);
    expect([...new Set(states.map(({ bet }) => bet?.stage))]).toEqual([
      undefined,
      "drafted",
      "sent",
      "accepted",
      "settled",
    ]);
    expect(states.find(({ bet }) => bet?.cards).bet.cards.winner).toBe(round.winner);
    expect(table.state).toMatchObject({ bet: { result: round }, view: { round: 2, balance: BUY_IN + netOf(round) } });
    expect([states[0], states.at(-1)]).toEqual([first, table.state]);
    expect(states.every((state, at) => Object.isFrozen(state) && state !== states[at - 1])).toBe(true);
    expect(states.slice(1).filter(({ bet }) => !bet)).toEqual([]);
    expect(first.view.round).toBe(1);

    const { length } = states;
    unsubscribe();
    await table.play(BET);
    expect(states).toHaveLength(length);
  });

  test("ends a bet as refused or voided, which is no warning at a sealed table", async () => {
    const { tab, id } = await sitDown("sealed", { wallet: "seamless" });
    const table = await tab({ onBet: ({ bets }) => bets.tie && refusal("stopped") });
    await failureOf(table.play({ tie: 2500 }));
    expect(table.state.bet).toMatchObject({ stage: "refused", code: "stopped" });
    await server.wallet.fault("refuse", { call: "debit", player: id, times: 1 });
    await failureOf(table.play(BET));
    expect(table.state.bet).toMatchObject({ stage: "voided", result: { reason: "refused" } });
    expect([table.unanswered.length, alarms(table)]).toEqual([2, []]);
  });

  test("shows money that moved other than by a round, once, also across a shoe", async () => {
    const { tab, id, partner } = await sitDown("sealed");
    const table = await tab();
    await table.play(BET);
    await partner.transfer(id, `${id}-out`, { type: "cash-out", amount: 700 });
    await table.reveal();
    await table.play(BET);
    await partner.transfer(id, `${id}-in`, { type: "buy-in", amount: 900 });
    await table.refresh();
    await table.play(BET);
    expect(table.findings.filter(({ code }) => code === "funded")).toMatchObject([
      { round: 2, change: -700 },
      { round: 3, change: 900 },
    ]);
  });
});

test("a bet that only the view names does not hide a lower balance", async () => {
  const { open } = await sitDown("sealed");
  let lie = {};
  const lying = async (url, init) => {
    const response = await fetch(url, { ...init, headers: { authorization: init.headers.get("authorization") ?? "" } });
    return Response.json({ ...(await response.json()), ...lie });
  };
  const table = await open({ fetch: lying, makeLock: falseLock });
  lie = { balance: BUY_IN - 9000, bet: { status: "accepted", bets: BET } };
  await table.refresh();
  expect(table.findings).toContainEqual(expect.objectContaining({ code: "funded", change: -9000 }));
});

test("no flood of lesser reports pushes out a warning, or an amount", () => {
  const first = { code: "other-round", round: 1, staked: 2500, returned: 0 };
  const flood = Array.from({ length: 1000 }, (_, at) => [
    { code: "unasked-reveal", shoe: at },
    { code: "funded", round: 2, change: at % 2 ? 1 : -3 },
  ]);
  const { facts } = report({ facts: [first] }, ...flood.flat());
  expect([facts[0], facts.length]).toEqual([first, 601]);
  expect(facts.reduce((sum, { change = 0 }) => sum + change, 0)).toBe(-1000);
});

describe("a storage that is full", () => {
  test("loses no dealt round, and says that its proof is not stored", async () => {
    const { tab, storage } = await sitDown("sealed");
    const onBet = () => void vi.spyOn(storage, "setItem").mockImplementation(() => expect.unreachable("quota"));
    const table = await tab({ onBet });
    expect((await table.play(BET)).verdict.level).toBe("proved");
    expect(table.state).toMatchObject({ unsaved: true, pending: undefined, view: { round: 2 } });
  });
});

test("a week later a journal is cleared away, unless it has an unsettled acceptance or the proof of a cheat", async () => {
  const storage = memoryStorage(new Map([["another", "item"]]));
  const [plain, owed, cheated] = await Promise.all([1, 2, 3].map(() => sitDown("sealed", { storage })));
  await (await plain.tab()).play(BET);
  await failureOf((await owed.tab({ onOpening: lost })).play(BET));
  const onOpening = async (_, forward) => Response.json({ ...(await (await forward()).json()), balance: 1 });
  const { evidence } = await failureOf((await cheated.tab({ onOpening })).play(BET));
  await (await cheated.tab()).resume();

  const later = await sitDown("sealed", { storage });
  const now = Date.now();
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now + 8 * DAY_MS);
  onTestFinished(() => clock.mockRestore());
  await later.tab();
  const kept = [...storage.items.keys()].join();
  expect([plain.id, "another"].map((name) => kept.includes(name))).toEqual([false, true]);
  expect(savedAcceptances(owed.session.launchUrl, { storage })).toHaveLength(1);
  expect(savedFailures(cheated.session.launchUrl, { storage })).toEqual([evidence]);
});

describe("the sample of format", () => {
  const file = (version) => new URL(`../fixtures/journal-v${version}.json`, import.meta.url);
  const sample = (version) => JSON.parse(readFileSync(file(version), "utf8"));
  const token = `.${Buffer.from('{"partner":"p","session":"s"}').toString("base64url")}.`;
  const KEY = "fairshoe:u/p/t/s";
  const holding = (items) =>
    memoryStorage(new Map(Object.entries(items).map(([key, item]) => [key.replace("key", KEY), JSON.stringify(item)])));
  const load = (options) => new Journal({ url: "u", table: "t", token }, options).saved;
  const heldIn = (bets) => bets.map(({ held }) => held);

  test("1 opens whole, and stays so", () => {
    const old = sample(1);
    const storage = holding({ key: old });
    for (const saved of [load({ storage }), load({ storage })]) {
      expect(saved).toMatchObject({ version: 3, head: [old.pending.offer], typedSeed: old.typedSeed, seed: old.seed });
      expect([saved.settled, saved.refused, saved.open].map(heldIn)).toEqual([
        heldIn(old.taken),
        heldIn(old.unanswered),
        [old.pending],
      ]);
    }
  });

  test("2 moves from a tab's storage to the device's, with its accepted bet", () => {
    const { key: old, "key/sealed": sealed } = sample(2);
    const [storage, lastingStorage] = [holding({ key: old }), holding({ "key/sealed": sealed })];
    const saved = load({ storage, lastingStorage });
    expect(saved).toMatchObject({ open: sealed.bets, asked: old.asked, kids: old.kids });
    expect(heldIn(saved.settled)).toEqual(heldIn(old.taken));
    expect([storage, lastingStorage].map(({ items }) => [...items.keys()].sort())).toEqual([[], [KEY, `${KEY}/past`]]);
    expect(load({ lastingStorage })).toEqual(saved);
  });

  test("2 stays where it is until it can be stored", () => {
    const [storage, lastingStorage] = [holding(sample(2)), memoryStorage()];
    const before = new Map(storage.items);
    lastingStorage.setItem = () => expect.unreachable("quota");
    expect(load({ storage, lastingStorage }).open).toHaveLength(1);
    expect(storage.items).toEqual(before);
  });

  // Run with MAKE_SAMPLES=1 only until format 3 is released.
  test.runIf(process.env.MAKE_SAMPLES)("3 is made", async () => {
    const { tab, storage, partner, id } = await sitDown("sealed");
    const table = await tab({ onBet: ({ bets }) => bets.tie && refusal("stopped") });
    table.setSeed("lucky eight");
    await table.play(BET);
    await failureOf(table.play({ tie: 2500 }));
    await partner.transfer(id, `${id}-in`, { type: "buy-in", amount: 900 });
    await table.reveal();
    await failureOf((await tab({ onOpening: lost })).play(BET));
    const items = [...storage.items].map(([key, text]) => [
      key.endsWith("/past") ? "key/past" : "key",
      JSON.parse(text),
    ]);
    writeFileSync(file(3), `${JSON.stringify(Object.fromEntries(items))}\n`);
  });

  test("3 opens whole, with its accepted bet", () => {
    const items = sample(3);
    const saved = load({ storage: holding(items) });
    expect(saved).toEqual({ ...items.key, ...items["key/past"] });
    const [{ held, keys }] = saved.open;
    expect(verify({ accepted: held.accepted, held: [held] }, { keys }).owed).toHaveLength(1);
  });

  test("4 needs an upgrade", () => {
    expect(() => load({ storage: holding({ key: { version: 4 } }) })).toThrow("needs an upgrade");
  });
});
