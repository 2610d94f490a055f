// What goes out to a wallet or a relay, in what order, and what is told of it.
import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { Unavailable } from "../../functions/runtime/failures.ts";
import { catchUp } from "../../functions/table/catch-up.ts";
import { positionAfter } from "../../functions/table/log.ts";
import { payNow } from "../../functions/wallet/pay.ts";
import { paymentReport } from "../../functions/wallet/report.ts";
import { beaconDueAt, QUICKNET } from "../../shared/fairness/beacon.ts";
import { DOWN, EVENTS_URL, scenario } from "./house.js";

test("a payment's report has its end and its last failure, where it has them", () => {
  const payment = { type: "credit", wager: "w", amount: 5, owedAt: 0 };
  const report = { transactionId: "w-credit", type: "credit", amount: 5, owedAt: "1970-01-01T00:00:00.000Z" };
  expect(paymentReport(payment, "owed")).toEqual({ ...report, status: "owed" });
  expect(paymentReport({ ...payment, tried: { at: 1000, cause: "timeout" } }, "confirmed", { at: 2000 })).toEqual({
    ...report,
    status: "confirmed",
    endedAt: "1970-01-01T00:00:02.000Z",
    lastFailure: { time: "1970-01-01T00:00:01.000Z", cause: "timeout" },
  });
});

scenario("a call is JSON, signed with each live secret as the Standard Webhooks library signs it", async (house) => {
  const partner = "transfer";
  const first = await house.ops("updatePartner", { partner, eventsUrl: EVENTS_URL });
  const second = await house.ops("rotateSecret", { partner });
  const ann = await house.seat("ann", { partner });
  await ann.close();
  const request = vi.spyOn(house.outside, "request");
  await house.work(ann);
  const [[{ headers, body }]] = request.mock.calls;
  const [{ at, id }] = house.wallet.heard("event");
  expect(headers).toEqual({
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": `${Math.floor(at / 1000)}`,
    "webhook-signature": [first, second]
      .map(({ result }) => new Webhook(result.webhookSecret).sign(id, new Date(at), body))
      .join(" "),
  });
});

scenario("a forged beacon deals nothing, even after a true one, and its delay is measured", async (house) => {
  const [ann] = await house.together(["ann"]);
  await ann.place();
  await house.wait(15_000);
  await ann.look();
  await ann.place(2);
  const { beaconRound } = ann.state().betting;
  house.outside.request = async () => ({ status: 200, json: { signature: ann.events("dealt")[0].beaconSignature } });
  await house.wait(15_000);
  expect((await ann.look()).round).toBe(2);
  const overdueSeconds = (house.clock.now - beaconDueAt(QUICKNET, beaconRound)) / 1000;
  expect(house.metric("BeaconDelay")).toBeCloseTo(overdueSeconds, 0);
});

scenario("the worker sends a table's debts with the most overdue first", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = () => DOWN;
  for (const round of [1, 2, 3]) await ann.play(round);
  const stored = house.store.partitions.get(`log#seamless#${ann.table}`).at(-1);
  const entry = JSON.parse(stored.json);
  for (const [at, later] of [2000, 3000, 1000].entries()) entry.state.owed[at].tried.at += later;
  stored.json = JSON.stringify(entry);
  await house.wait(20_000);
  house.wallet.forget();
  await house.work(ann);
  expect(house.wallet.calls.map(({ body }) => body.round)).toEqual([3, 1, 2]);
});

scenario("a credit that cannot be sent is a fault, and stays owed", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = () => Promise.reject(new Unavailable("no way out"));
  expect((await ann.play()).status).toBe(200);
  expect(JSON.stringify(house.lines().at(-1))).toContain("no way out");
  expect(ann.owed()).toHaveLength(1);
});

scenario("a credit that its dealer stopped waiting for is no failure", async (house) => {
  const [ann, bea] = await house.together(["ann", "bea"]);
  await ann.place();
  await bea.place();
  await house.wait(15_000);
  house.wallet.on.credit = ({ body }) => (body.player === "bea" ? house.wait(2000) : undefined);
  expect((await ann.look()).round).toBe(2);
  expect([house.metric("WalletFailures"), house.metric("Faults")]).toEqual([0, 0]);
});

scenario("a copy of a bet waits for the debit only as long as it must, and for 300 ms at most", async (house) => {
  const ann = await house.seat("ann");
  await ann.play();
  const copyTakes = async (round, debitMs) => {
    house.wallet.on.debit = house.after(debitMs);
    house.wallet.forget();
    const first = ann.play(round);
    while (house.wallet.calls.length === 0) await house.wait(1);
    const ms = await house.timed(() => ann.play(round));
    await first;
    return ms;
  };
  expect(await copyTakes(2, 30)).toBeLessThan(300);
  expect(house.wallet.heard("debit")).toHaveLength(1);
  await copyTakes(3, 200);
  expect(house.wallet.heard("debit")).toHaveLength(1);
  await copyTakes(4, 1000);
  expect(house.wallet.heard("debit")).toHaveLength(2);
  const resent = ann.log().findLastIndex(({ events }) => events[0]?.type === "placed") + 1;
  expect(ann.log()[resent]).toMatchObject({ events: [], at: ann.log()[resent - 1].at });
});

scenario("a warm function calls a wallet or an events URL without reading the partner again", async (house) => {
  await house.ops("updatePartner", { partner: "seamless", eventsUrl: EVENTS_URL });
  const [ann, bea] = await house.together(["ann", "bea"]);
  await ann.place();
  const query = vi.spyOn(house.store, "query");
  const partnerReads = () => query.mock.calls.filter(([{ from }]) => from === "profile").length;
  await bea.place();
  expect(partnerReads()).toBe(0);

  const cy = await house.seat("cy", { table: "shared" });
  await house.work(cy);
  await cy.close();
  await house.work(cy);
  await (await house.seat("di", { table: "shared" })).close();
  query.mockClear();
  await house.work(cy);
  expect([house.wallet.heard("event").length, partnerReads()]).toEqual([2, 0]);
});

scenario("only a seamless table's entries name their writer", async (house) => {
  const [ann, bea] = [await house.seat("ann"), await house.seat("bea", { partner: "transfer" })];
  await ann.play();
  await bea.transfer("in", "buy-in", 100);
  expect([ann, bea].map((each) => typeof each.log().at(-1).writer)).toEqual(["string", "undefined"]);
});

scenario("a job with no table still reports that none is frozen", async (house) => {
  await house.work({ ref: { partner: "seamless" }, shard: () => 0 });
  expect(house.lines().at(-1).FrozenTables).toBe(0);
});

test("a demo table is left alone from the moment that it expires, and so is a table that owes nothing", async () => {
  const app = { now: () => 5, storeId: "home" };
  const table = { entry: { state: { home: "home", expiresAt: 5, owed: [] } } };
  expect(await catchUp(app, table)).toEqual({ table, events: [] });
  expect(await payNow(app, table)).toBe(table);
});

scenario("a table that never opened keeps no other from being paid", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = () => DOWN;
  await ann.play();
  let neighbour;
  for (let at = 0; neighbour?.shard() !== ann.shard(); at++) neighbour = await house.seat(`p${at}`);
  house.store.partitions.delete(`log#seamless#${neighbour.table}`);
  house.wallet.on = {};
  await house.wait(5000);
  await house.work(ann);
  expect([ann.owed(), house.metric("Faults")]).toEqual([[], 0]);
});

scenario("a player's function shows an offer that a key signed which it has yet to fetch", async (house) => {
  const ann = await house.seat("ann");
  await ann.look();
  const { keys } = (await house.ops("revokeKey", { version: 1 })).result;
  await house.ops("endShoe", ann.ref);
  await house.wait(300);
  const { status, body } = await ann.play();
  expect(status).toBe(200);
  expect(body.keys.keys.map(({ kid }) => kid)).toEqual([keys.find((key) => key.status === "active").kid]);
});

scenario("a job that cannot note its idle tables says so, and still pays", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = () => DOWN;
  await ann.play();
  house.wallet.on = {};
  await house.wait(5000);
  // As if the books had posted all of its log.
  const [registration] = [...house.store.partitions].flatMap(([pk, items]) =>
    pk.startsWith("register#") ? items : [],
  );
  registration.data = { ...JSON.parse(registration.json), cursor: positionAfter(ann.state()) };
  const { put } = house.store;
  const keys = [];
  house.store.put = (item, ...rest) => {
    if (item.pk.startsWith("log#")) return put(item, ...rest);
    keys.push(`${item.pk} ${item.sk}`);
    throw new Unavailable("down");
  };
  await house.work(ann);
  expect(ann.owed()).toEqual([]);
  expect(keys[0]).toContain("seamless");
  expect(house.lines().filter(({ error }) => error?.includes("down"))).toMatchObject([{ partner: "seamless" }]);
});
