import { expect } from "vitest";
import { Unavailable } from "../../functions/runtime/failures.ts";
import { DOWN, EVENTS_URL, scenario, TIMED_OUT } from "./house.js";

/** Tables that one job covers, each owing one credit that is due. The first has owed longest. */
async function debtors({ seat, wallet, wait }, count) {
  const byShard = [];
  let seats = [];
  for (let at = 0; seats.length < count; at++) {
    const one = await seat(`p${at}`);
    seats = [...(byShard[one.shard()] ?? []), one];
    byShard[one.shard()] = seats;
  }
  wallet.on.credit = () => DOWN;
  for (const each of seats) await each.play();
  await wait(5000);
  wallet.forget();
  return seats;
}

const tablesIn = (calls) => calls.map(({ body }) => body.table);

/** Seats guests at the shared table, and closes each at once. */
async function closeGuests(house, names) {
  for (const name of names) await (await house.seat(name, { table: "shared" })).close();
}
const guests = (count) => Array.from({ length: count }, (_, at) => `guest-${at}`);

scenario("a failing wallet is tried for every debt, the most overdue first, two at a time", async (house) => {
  const seats = await debtors(house, 6);
  house.wallet.on.credit = house.after(500, DOWN);
  await house.work(seats[0]);
  const tables = seats.map(({ table }) => table);
  expect(tablesIn(house.wallet.calls).sort()).toEqual(tables.toSorted());
  expect(tablesIn(house.wallet.calls).slice(0, 3)).toContain(tables[0]);
  expect(house.wallet.mostOpen).toBe(2);
  expect(house.metric("UnsweptTables")).toBe(0);
});

scenario("a healthy wallet is paid at once, while a hundred events hang and are each tried too", async (house) => {
  const { wallet } = house;
  await house.ops("updatePartner", { partner: "seamless", eventsUrl: EVENTS_URL });
  const [ann] = await house.together(["ann"]);
  wallet.on = { credit: () => DOWN, event: house.after(3000, TIMED_OUT) };
  await ann.place();
  await house.wait(15_000);
  await ann.look();
  await closeGuests(house, guests(100));
  await house.wait(5000);
  delete wallet.on.credit;
  const job = house.work(ann);
  await house.wait(500);
  expect(ann.owed()).toEqual([]);
  await job;
  expect(new Set(wallet.heard("event").map(({ id }) => id)).size).toBe(100);
  expect(ann.state().notices.filter(({ tried }) => tried)).toHaveLength(100);
});

scenario("one job announces fifteen closes to an events URL that takes a second", async (house) => {
  await house.ops("updatePartner", { partner: "seamless", eventsUrl: EVENTS_URL });
  const [ann] = await house.together(["ann"]);
  await closeGuests(house, guests(15));
  house.wallet.on.event = house.after(1000);
  expect(await house.timed(() => house.work(ann))).toBeLessThan(10_000);
  expect(house.outside.events).toHaveLength(15);
  expect(ann.state().notices).toBeUndefined();
});

scenario("a table that cannot be caught up still pays what it owes", async (house) => {
  const [ann] = await debtors(house, 1);
  house.wallet.on = {};
  await house.wait(200_000);
  house.onAppend(({ state }, write) => (state.status ? Promise.reject(new Unavailable("down")) : write()));
  await house.work(ann);
  expect([ann.state().status, ann.owed(), house.metric("UnsweptTables")]).toEqual([undefined, [], 1]);
});

scenario("a worker that runs out of time counts the tables that it left", async (house) => {
  const seats = await debtors(house, 4);
  const slack = house.product.timeoutSeconds("money") * 1000 - 12_000;
  house.wallet.on.credit = house.after(slack + 1000);
  await house.work(seats[0]);
  expect(house.wallet.calls).toHaveLength(2);
  expect(house.metric("UnsweptTables")).toBe(2);
});

scenario("reading stops while there is still time to pay", async (house) => {
  const ann = await house.seat("ann");
  const { query } = house.store;
  const slowMs = house.product.timeoutSeconds("money") * 1000 - 20_000;
  house.store.query = (range, ...rest) =>
    house.wait(range.pk.startsWith("register#") ? slowMs : 0).then(() => query(range, ...rest));
  await house.work(ann);
  expect(house.metric("UnsweptTables")).toBeGreaterThan(0);
});

scenario("a payment is stuck after five minutes, whether or not it is tried", async (house) => {
  const [ann] = await debtors(house, 1);
  await house.wait(280_000);
  await house.work(ann);
  expect(house.metric("StuckPayments")).toBe(0);
  await house.wait(20_000);
  await house.work(ann);
  expect([house.wallet.calls.length, house.metric("StuckPayments")]).toEqual([1, 1]);
  await house.wait(300_000);
  await house.work(ann);
  expect([house.wallet.calls.length, house.metric("StuckPayments")]).toEqual([2, 2]);
  house.wallet.on = {};
  await house.wait(900_000);
  await house.work(ann);
  expect([house.wallet.calls.length, house.metric("StuckPayments")]).toEqual([3, 2]);
});

scenario("a job that others have followed is dropped", async (house) => {
  const [ann] = await debtors(house, 1);
  await house.work(ann, house.clock.now - 151_000);
  expect(house.wallet.calls).toEqual([]);
  await house.work(ann, house.clock.now - 149_000);
  expect(house.wallet.calls).toHaveLength(1);
  expect(house.lines().at(-1)).toMatchObject({ partner: "seamless", FrozenTables: 0 });
});

scenario("an idle session is closed, and another partner's is left to its own job", async (house) => {
  const ann = await house.seat("ann", { partner: "transfer" });
  await house.wait(140_000);
  await house.work(ann);
  await house.wait(20_000);
  await house.work({ ...ann, ref: { partner: "seamless" } });
  expect(ann.log()).toHaveLength(1);
  await house.work(ann);
  expect(ann.state().status).toBe("closed");
  expect(house.metric("Faults") + house.metric("UnsweptTables")).toBe(0);
});

scenario("a table that was registered and never opened is no fault", async (house) => {
  const ann = await house.seat("ann");
  house.store.partitions.delete(`log#seamless#${ann.table}`);
  await house.work(ann);
  expect(house.lines().at(-1)).toMatchObject({ UnsweptTables: 0 });
});

scenario("tables that close owing nothing do not keep the others from being paid", async (house) => {
  const seats = await debtors(house, 3);
  house.wallet.on = {};
  for (const paid of seats.slice(1)) await paid.look();
  await house.wait(200_000);
  await house.work(seats[0]);
  expect(seats.map((each) => [each.state().status, each.owed()])).toEqual(Array(3).fill(["closed", []]));
});
