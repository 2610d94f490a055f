// One good token in a loop. The fault simulator runs these too, among its faults.
import { expect, vi } from "vitest";
import { DOWN, REFUSED, scenario, TIMED_OUT } from "./house.js";

const PACED = { status: 429, body: { code: "unavailable", status: 429 } };
const atOnce = (length, send) => Promise.all(Array.from({ length }, send));
const countOf = (answers, status) => answers.filter((answer) => answer.status === status).length;

/** Sends until the answer is not `status`, and gives how many were. */
async function untilPaced({ api }, status, send) {
  for (let taken = 0; taken < 100; taken++) {
    const answer = await send(taken + 1);
    if (answer.status === status) continue;
    expect(answer).toMatchObject(PACED);
    expect(api.answers.at(-1).retryAfter).toBe("1");
    return taken;
  }
}

/** How many queries of the log `work` makes, and how many entries they give. */
async function reading({ store }, work) {
  const query = vi.spyOn(store, "query");
  const result = await work();
  const pages = query.mock.results.filter((_, at) => query.mock.calls[at][0].pk.startsWith("log#"));
  query.mockRestore();
  return { result, queries: pages.length, items: pages.flatMap(({ value }) => value.items).length };
}

scenario("a hundred reads while a credit hangs make one call, and only that one waits", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = house.after(3000, TIMED_OUT);
  await ann.play();
  await house.wait(5000);
  const { length } = ann.log();
  const times = await atOnce(100, () => house.timed(ann.look));
  expect(house.wallet.heard("credit")).toHaveLength(2);
  expect(ann.log()).toHaveLength(length + 2);
  expect(times.filter((ms) => ms > 1000)).toHaveLength(1);
});

scenario("a hundred reads that race to deal a round send its credit once", async (house) => {
  const [ann] = await house.together(["ann"]);
  await ann.place();
  await house.wait(15_000);
  await atOnce(100, ann.look);
  expect(house.wallet.heard("credit")).toHaveLength(1);
});

scenario("a history link calls no one and writes nothing, whatever is due", async (house) => {
  const [ann] = await house.together(["ann"]);
  house.wallet.on.credit = () => DOWN;
  await ann.place();
  await house.wait(15_000);
  await ann.place(2);
  await house.wait(15_000);
  house.wallet.forget();
  const before = [ann.log().length, house.outside.calls.length];
  ann.token = ann.historyToken;
  for (const name of ["getTable", "listRounds", "getRound", "getTranscript"]) {
    const path = { getRound: { round: 1 }, getTranscript: { shoe: 1 } }[name];
    expect((await ann.call(name, undefined, path)).status).toBe(200);
  }
  expect([ann.log().length, house.outside.calls.length, house.wallet.calls]).toEqual([...before, []]);
});

scenario("bets on an empty wallet are paced, and a deposit plays as soon as the wait is over", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on = { debit: () => REFUSED, rollback: () => ({ status: 200, json: { status: "ok" } }) };
  expect(await untilPaced(house, 402, ann.play)).toBe(10);
  const { length } = ann.log();
  expect(countOf(await atOnce(50, () => ann.play(11)), 429)).toBe(50);
  expect([ann.log().length, house.wallet.heard("debit").length]).toEqual([length, 10]);
  expect((await ann.play(10)).status).toBe(402);
  expect((await ann.call("getRound", undefined, { round: 10 })).status).toBe(200);

  house.wallet.on = {};
  await house.wait(1000);
  for (let round = 11; round < 31; round++) expect((await ann.play(round)).status).toBe(200);
});

scenario("a player who is refused once a second is never paced, until a shoe has 1,000 voids", async (house) => {
  const ann = await house.seat("ann");
  const { commitment } = await ann.look();
  const bet = (round) => ann.call("playRound", { round, commitment, bets: { banker: 2500 }, clientSeed: "a" });
  house.wallet.on.debit = () => REFUSED;
  for (let round = 1; round <= 1000; round++) {
    if (round % 50 === 0) await ann.renew();
    expect((await bet(round)).status).toBe(402);
    await house.wait(1000);
  }
  expect((await bet(1001)).body.code).toBe("limit-reached");
  await ann.call("revealShoe", undefined, { shoe: 1 });
  expect((await ann.play(1001)).status).toBe(402);
});

scenario("sixty copies of a bet send its slow debit three times more, and then once a second", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.debit = house.after(2500);
  const first = atOnce(60, () => ann.play());
  await house.wait(1200);
  expect(house.wallet.heard("debit")).toHaveLength(4);
  const answers = (await Promise.all([first, atOnce(60, () => ann.play())])).flat();
  expect([countOf(answers, 200), countOf(answers, 429)]).toEqual([5, 115]);
  expect(house.wallet.heard("debit")).toHaveLength(5);
  expect(await ann.play()).toEqual(answers.find(({ status }) => status === 200));
});

scenario("copies of a bet all get its answer from a quick wallet's one debit", async (house) => {
  const ann = await house.seat("ann");
  expect(countOf(await atOnce(60, () => ann.play()), 200)).toBe(60);
  expect(house.wallet.calls.map(({ name }) => name)).toEqual(["balance", "debit", "credit"]);
});

scenario("reads of the balance are paced for that seat alone, and never stale", async (house) => {
  const [ann, bea] = [await house.seat("ann"), await house.seat("bea")];
  let balance = 0;
  house.wallet.on.balance = () => ({ status: 200, json: { status: "ok", balance: ++balance } });
  expect(await untilPaced(house, 200, () => ann.call("getBalance"))).toBe(10);
  expect((await bea.call("getBalance")).body.balance).toBe(11);
  await house.wait(1000);
  expect((await ann.call("getBalance")).body.balance).toBe(12);
});

scenario("reveals of unplayed shoes are paced, but no round, cash-out or close is", async (house) => {
  const ann = await house.seat("ann", { partner: "transfer" });
  const reveal = (shoe) => ann.call("revealShoe", undefined, { shoe });
  await ann.transfer("in", "buy-in", 100_000);
  expect(await untilPaced(house, 200, reveal)).toBe(10);
  expect((await reveal(10)).status).toBe(200);
  expect((await ann.play()).status).toBe(200);
  expect((await reveal(11)).status).toBe(200);
  expect(await reveal(12)).toMatchObject(PACED);
  expect([(await ann.transfer("out", "cash-out")).status, (await ann.close()).status]).toEqual([201, 200]);
});

scenario("after a hundred reveals, a retry and a page of history read few entries", async (house) => {
  const ann = await house.seat("ann");
  await ann.play(1);
  for (let shoe = 1; shoe <= 100; shoe++) {
    await house.wait(1000);
    await ann.call("revealShoe", undefined, { shoe });
  }
  const first = await ann.play(2);
  await ann.play(3);
  const retry = await reading(house, () => ann.play(2));
  expect(retry.result).toEqual(first);
  expect(retry.items).toBeLessThan(20);
  const page = await reading(house, () => ann.call("listRounds"));
  expect(page.result.body.rounds.map(({ round }) => round)).toEqual([3, 2, 1]);
  expect(page.items).toBeLessThan(40);
});

scenario("a history page of 50 takes a few queries, and has what each round's own read has", async (house) => {
  const ann = await house.seat("ann");
  for (let round = 1; round <= 60; round++) await ann.play(round);
  const page = (query) => house.api.once("listRounds", { token: ann.token, path: { id: ann.table }, query });
  const { result, queries } = await reading(house, () => page({ limit: "50" }));
  expect(queries).toBeLessThanOrEqual(4);
  const rest = await page({ limit: "50", cursor: result.body.cursor });
  const each = await atOnce(60, async (_, back) => (await ann.call("getRound", undefined, { round: 60 - back })).body);
  expect([...result.body.rounds, ...rest.body.rounds]).toEqual(each);
});

scenario("while the beacon is down, polls ask the relays about once a second", async (house) => {
  const [ann] = await house.together(["ann"]);
  await ann.place();
  await house.wait(15_000);
  house.outside.beaconDownUntil = house.clock.now + 10_000;
  const ms = await house.timed(async () => {
    for (let poll = 0; poll < 100; poll++) expect((await ann.look()).round).toBe(1);
  });
  const asked = house.outside.calls.filter(({ url }) => url.startsWith("https://one."));
  expect(asked.length).toBeLessThanOrEqual(3 + ms / 1000);
  await house.wait(10_000);
  expect((await ann.look()).round).toBe(2);
});
