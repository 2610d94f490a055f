import { expect } from "vitest";
import { Unavailable } from "../../functions/runtime/failures.ts";
import { DOWN, EVENTS_URL, scenario } from "./house.js";

const players = (calls) => calls.map(({ body }) => body.player);
const rounds = (calls) => calls.map(({ body }) => body.round);

/** One player who is owed for rounds 1 to 3, all of them due. */
async function owedThrice({ seat, wallet, wait }) {
  const ann = await seat("ann");
  wallet.on.credit = () => DOWN;
  for (const round of [1, 2, 3]) await ann.play(round);
  await wait(10_000);
  wallet.forget();
  return ann;
}

/** A shared table that owes each of them for round 1. */
async function owedEach({ together, wallet, wait }, names) {
  const seats = await together(names);
  wallet.on.credit = () => DOWN;
  await Promise.all(seats.map((each) => each.place()));
  await wait(15_000);
  await seats[0].look();
  await wait(5000);
  wallet.forget();
  return seats;
}

scenario("a round's answer stands while its credit fails, and the credit waits its turn", async (house) => {
  const { wallet, wait } = house;
  const ann = await house.seat("ann");
  wallet.on.credit = () => DOWN;
  expect((await ann.play()).status).toBe(200);
  expect(ann.owed()).toMatchObject([{ type: "credit", tried: { cause: "status 503" } }]);
  await ann.look();
  await house.work(ann);
  expect(wallet.heard("credit")).toHaveLength(1);

  wallet.on = {};
  await wait(1100);
  await ann.look();
  expect(wallet.heard("credit")).toHaveLength(2);
  expect(ann.owed()).toEqual([]);
});

scenario("a new credit goes at once, and takes no older one with it", async (house) => {
  await owedThrice(house).then((ann) => ann.play(4));
  expect(rounds(house.wallet.heard("credit"))).toEqual([1, 4]);
});

scenario("a player's retries go in order, one at a time, and stop at a failure", async (house) => {
  const ann = await owedThrice(house);
  house.wallet.on.credit = ({ body }) => (body.round === 2 ? DOWN : undefined);
  await ann.look();
  expect(rounds(house.wallet.calls)).toEqual([1, 2]);
  expect(house.wallet.mostOpen).toBe(1);
  expect(ann.owed().map(({ round }) => round)).toEqual([2, 3]);
});

scenario("a request starts retries for one second, and leaves the rest to the worker", async (house) => {
  const ann = await owedThrice(house);
  house.wallet.on.credit = house.after(1100);
  await ann.look();
  expect(ann.owed()).toHaveLength(2);
  await house.work(ann);
  expect(ann.owed()).toEqual([]);
});

scenario("a payment that the wallet never takes does not hold up the same player's others", async (house) => {
  const ann = await owedThrice(house);
  house.wallet.on.credit = ({ body }) => (body.round === 3 ? undefined : DOWN);
  await house.work(ann);
  expect(ann.owed().map(({ round }) => round)).toEqual([1, 2]);
});

scenario("ops retry one payment or all, due or not", async (house) => {
  const ann = await owedThrice(house);
  const { owed } = (await house.ops("retryPayments", ann.ref)).result;
  expect(rounds(house.wallet.calls)).toEqual([1, 2, 3]);
  house.wallet.on = {};
  await house.ops("retryPayments", { ...ann.ref, transactionId: owed[1].transactionId });
  expect(ann.owed().map(({ round }) => round)).toEqual([1, 3]);
});

scenario("a request retries for its own player alone, under any session", async (house) => {
  const [ann, bea] = await owedEach(house, ["ann", "bea", "cy"]);
  await bea.look();
  expect(players(house.wallet.calls)).toEqual(["bea"]);

  await ann.close();
  const again = await house.seat("ann-again", { player: "ann", table: "shared" });
  await house.wait(30_000);
  house.wallet.forget();
  await again.look();
  expect(players(house.wallet.calls)).toEqual(["ann"]);

  await house.wait(45_000);
  house.wallet.on = {};
  await ann.look();
  expect(ann.owed().map(({ player }) => player)).toEqual(["bea", "cy"]);
});

scenario("whoever deals pays every seat once, and waits in full only for its own", async (house) => {
  const { wallet } = house;
  const [ann, bea, cy] = await house.together(["ann", "bea", "cy"]);
  await Promise.all([ann.place(), bea.place(), cy.place()]);
  await house.wait(15_000);
  wallet.on.credit = ({ body }) => house.wait({ ann: 800, bea: 2500, cy: 600 }[body.player]);
  const dealing = house.timed(ann.look);
  await house.wait(300);
  await cy.look();
  expect(await dealing).toBeLessThan(1100);
  expect(players(wallet.heard("credit")).sort()).toEqual(["ann", "bea", "cy"]);
  expect(ann.owed().map(({ player, tried }) => [player, tried])).toEqual([["bea", undefined]]);
});

scenario("a dealer whose own credit is quick still gives the others 400 ms", async (house) => {
  const [ann, bea] = await house.together(["ann", "bea"]);
  await Promise.all([ann.place(), bea.place()]);
  await house.wait(15_000);
  house.wallet.on.credit = ({ body }) => house.wait(body.player === "bea" ? 250 : 0);
  await ann.look();
  expect(ann.owed()).toEqual([]);
});

scenario("the worker waits for every seat that it deals to", async (house) => {
  const [ann, bea] = await house.together(["ann", "bea"]);
  await Promise.all([ann.place(), bea.place()]);
  await house.wait(15_000);
  house.wallet.on.credit = house.after(2500);
  await house.work(ann);
  expect(ann.events("dealt")).toHaveLength(1);
  expect(ann.owed()).toEqual([]);
});

scenario("a bet does not send again a credit that another request is still sending", async (house) => {
  const [ann, bea] = await house.together(["ann", "bea"]);
  await ann.place();
  await house.wait(15_000);
  house.wallet.on.credit = house.after(2500);
  const dealing = ann.look();
  await house.wait(500);
  expect((await bea.place(2)).status).toBe(200);
  await dealing;
  expect(house.wallet.heard("credit")).toHaveLength(1);
});

scenario("only the worker sends an event", async (house) => {
  await house.ops("updatePartner", { partner: "seamless", eventsUrl: EVENTS_URL });
  const ann = await house.seat("ann");
  await ann.close();
  await ann.look();
  expect(house.wallet.heard("event")).toEqual([]);
  await house.work(ann);
  expect(house.wallet.heard("event")).toHaveLength(1);
});

scenario("a frozen table deals nothing and sends nothing", async (house) => {
  const [ann] = await owedEach(house, ["ann"]);
  await ann.place(2);
  await house.freeze();
  house.wallet.forget();
  const { length } = ann.log();
  expect((await ann.look()).status).toBe("frozen");
  await house.work(ann);
  expect(house.wallet.calls).toEqual([]);
  expect(ann.log()).toHaveLength(length);
  expect(house.metric("FrozenTables")).toBe(1);
});

for (const [error, status] of [
  [new Unavailable("down"), 200],
  [new TypeError("a bug"), 500],
]) {
  scenario(`a round whose confirmation meets ${error.name} answers ${status}, and is logged`, async (house) => {
    const ann = await house.seat("ann");
    house.onAppend(({ events }, write) => (events[0]?.type === "confirmed" ? Promise.reject(error) : write()));
    expect((await ann.play()).status).toBe(status);
    expect(house.lines().at(-1).error).toContain(error.message);
    expect(ann.owed()).toHaveLength(1);
    await house.wait(4000);
    expect((await ann.call("getTable")).status).toBe(status);
  });
}

scenario("a session that has left retries what its player is owed under the next one too", async (house) => {
  const [ann] = await owedEach(house, ["ann", "bea"]);
  await ann.close();
  const again = await house.seat("ann-again", { player: "ann", table: "shared" });
  await again.place(2);
  await house.wait(15_000);
  await again.look();
  await house.wait(60_000);
  house.wallet.on = {};
  await ann.look();
  expect(ann.owed().map(({ player }) => player)).toEqual(["bea"]);
});
