import { expect } from "vitest";
import { Unavailable } from "../../functions/runtime/failures.ts";
import { DOWN, scenario } from "./house.js";

const chips = { partner: "transfer" };

scenario("a write whose reply was lost knows itself when it is sent again", async ({ seat, onAppend, wallet }) => {
  const ann = await seat("ann");
  onAppend((_, write) => write() && write());
  expect((await ann.play()).status).toBe(200);
  expect(wallet.calls.map(({ name }) => name).slice(-2)).toEqual(["debit", "credit"]);
  expect(ann.owed()).toEqual([]);
});

scenario("a writer that keeps losing backs off, and gives up after five seconds", async (house) => {
  const ann = await house.seat("ann", chips);
  const tries = [];
  house.onAppend(() => tries.push(house.clock.now) < 0);
  expect(await ann.transfer("in", "buy-in", 5000)).toMatchObject({ status: 503, body: { code: "unavailable" } });
  const waits = tries.slice(1).map((at, before) => at - tries[before]);
  // A read and a write take up to 16 ms besides.
  expect(Math.max(...waits.slice(0, 2))).toBeLessThan(20 + 16);
  expect(Math.max(...waits)).toBeGreaterThan(100);
  expect(Math.max(...waits)).toBeLessThan(120 + 16);
  expect(Math.abs(tries.at(-1) - tries[0] - 4950)).toBeLessThan(100);
  expect(house.metric("Conflicts")).toBe(tries.length);
  expect(house.lines().at(-1).error).toContain("The table is too busy");
  expect(ann.events("transferred")).toEqual([]);
});

scenario("a slow search does not cost a transfer its first try", async ({ seat, onAppend, store, wait }) => {
  const ann = await seat("ann", chips);
  const mend = onAppend(() => {
    throw new Unavailable("down");
  });
  expect((await ann.transfer("first", "buy-in", 5000)).status).toBe(503);
  mend();
  await ann.transfer("second", "buy-in", 100);
  const { query } = store;
  store.query = async (range, ...rest) => {
    if (range.pk.startsWith("log#") && range.from) await wait(5500);
    return query(range, ...rest);
  };
  expect(await ann.transfer("first", "buy-in", 5000)).toMatchObject({ status: 201, body: { balance: 5100 } });
});

scenario("a log's times do not go back with a function's clock", async ({ seat, clock }) => {
  const ann = await seat("ann");
  await ann.play();
  clock.now -= 1000;
  await ann.play(2);
  const times = ann.log().map(({ at }) => at);
  expect(times).toEqual(times.toSorted());
  expect(times.at(-1)).toBeLessThan(clock.now + 1100);
});

scenario("a failed retry leaves the offer as it was, and a confirmed one is dated anew", async (house) => {
  const ann = await house.seat("ann");
  house.wallet.on.credit = () => DOWN;
  const { offer } = (await ann.play()).body.next;
  await house.wait(5000);
  expect((await ann.look()).offer).toBe(offer);
  expect(house.wallet.heard("credit")).toHaveLength(2);
  house.wallet.on = {};
  await house.wait(20_000);
  await ann.look();
  expect(house.clock.now - ann.log().at(-1).at).toBeLessThan(100);
});

scenario("a function fetches the keys again for an entry that a new key signed", async ({ seat, ops, wait }) => {
  const ann = await seat("ann", chips);
  const { keys } = (await ops("revokeKey", { version: 1 })).result;
  await ops("endShoe", ann.ref);
  await wait(300);
  expect((await ann.transfer("in", "buy-in", 100)).status).toBe(201);
  expect(ann.log().at(-1).kid).toBe(keys.find(({ status }) => status === "active").kid);
});

scenario("a table is open, closing, closed or frozen, and a missing one is named", async (house) => {
  const [ann] = await house.together(["ann"]);
  const bea = await house.seat("bea");
  expect((await ann.look()).status).toBe("open");
  await ann.place();
  expect((await house.ops("closeTable", ann.ref)).result.status).toBe("closing");
  await house.wait(15_000);
  expect((await ann.look()).status).toBe("closed");
  await house.freeze();
  expect((await bea.look()).status).toBe("frozen");

  const missing = { code: "not-found", detail: "There is no table none." };
  expect((await house.ops("endShoe", { ...ann.ref, table: "none" })).refusal).toMatchObject({
    ...missing,
    field: "table",
  });
  house.store.partitions.delete(`log#seamless#${bea.table}`);
  expect(await bea.look()).toMatchObject({ code: "not-found", field: "id" });
});

scenario("any other entry without events is dated when it is written", async ({ seat, wait, clock }) => {
  const ann = await seat("ann");
  await wait(100_000);
  await ann.renew();
  expect(ann.log().at(-1).events).toEqual([]);
  expect(clock.now - ann.log().at(-1).at).toBeLessThan(200);
});
