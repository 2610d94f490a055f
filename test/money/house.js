// The fault simulator's world without its dice: each test says what fails, and when. Time is virtual, so they are quick.
import { expect, test } from "vitest";
import { shardOf } from "../../functions/table/register.ts";
import { sealedBet } from "../faults/sealed-player.js";
import * as source from "../faults/source.js";
import { newWorld } from "../faults/world.js";

export const DOWN = { status: 503, json: {} };
export const REFUSED = { status: 200, json: { status: "refused", reason: "insufficient-funds" } };
export const TIMED_OUT = { failure: "timeout", timedOut: true };
export { EVENTS_URL } from "../faults/outside.js";
export const BETS = { banker: 2500 };

/** `on.credit = (call) => …` answers in the wallet's place, or lets the call through by answering nothing. */
function scriptedWallet({ outside, clock }) {
  const { request } = outside;
  const wallet = { on: {}, calls: [], open: 0, mostOpen: 0 };
  wallet.heard = (name) => wallet.calls.filter((call) => call.name === name);
  wallet.forget = () => Object.assign(wallet, { calls: [], mostOpen: 0 });
  outside.request = async (sent, ...rest) => {
    if (!sent.body) return request(sent, ...rest);
    const call = { name: sent.url.split("/").at(-1), at: clock.now, id: sent.headers["webhook-id"] };
    call.body = JSON.parse(sent.body);
    wallet.calls.push(call);
    wallet.mostOpen = Math.max(wallet.mostOpen, ++wallet.open);
    const scripted = await wallet.on[call.name]?.(call);
    const outcome = scripted ?? (await request(sent, ...rest));
    wallet.open--;
    return outcome;
  };
  return wallet;
}

async function seat(world, id, { partner = "seamless", ...terms } = {}) {
  const backend = (name, path, body) =>
    world.api.once(name, { token: world.partners[partner].token, path: { id, ...path }, body });
  const request = { player: id, ...(!terms.table && { game: "brisk", currency: "USD", dealing: "open" }), ...terms };
  const commitmentOf = (round) => self.log().findLast(({ state }) => state.round <= round).state.shoe.commitment;
  const self = {
    close: () => backend("closeSession"),
    transfer: (reference, type, amount) => backend("putTransfer", { reference }, { type, amount }),
    async renew() {
      const { status, body } = await backend("putSession", {}, request);
      expect(status).toBeLessThan(300);
      Object.assign(self, {
        token: body.token,
        historyToken: body.historyToken,
        table: body.table,
        ref: { partner, table: body.table },
      });
    },
    call: (name, body, path) => world.api.once(name, { token: self.token, path: { id: self.table, ...path }, body }),
    look: async () => (await self.call("getTable")).body,
    play: (round = 1, more) =>
      self.call("playRound", { round, bets: BETS, clientSeed: id, commitment: commitmentOf(round), ...more }),
    place: (round = 1, more) => self.call("placeBets", { round, bets: BETS, ...more }),
    seal: async (honest = true) => sealedBet(world, await self.look(), 20_000, honest),
    log: () => world.store.partitions.get(`log#${partner}#${self.table}`).map(({ json }) => JSON.parse(json)),
    events: (type) => self.log().flatMap(({ events }) => events.filter((event) => event.type === type)),
    state: () => self.log().at(-1).state,
    owed: () => self.state().owed,
    shard: () => Number(shardOf({ partner, id: self.table })),
  };
  await self.renew();
  return self;
}

function houseIn(world) {
  const { api, clock, lambda, store, partners } = world;
  const house = {
    ...world,
    wallet: scriptedWallet(world),
    wait: clock.sleep,
    after: (ms, outcome) => () => clock.sleep(ms).then(() => outcome),
    seat: (id, options) => seat(world, id, options),
    ops: (command, input) => lambda.invoke("ops", { command, ...input }),
    lines: () => lambda.logs.map((line) => JSON.parse(line)),
    metric: (name) => house.lines().reduce((sum, line) => sum + (line[name] ?? 0), 0),
    async timed(work) {
      const since = clock.now;
      await work();
      return clock.now - since;
    },
    /** Seats them at one shared table. */
    async together(names, partner = "seamless") {
      const body = { game: "brisk", currency: "USD" };
      await api.once("putTable", { token: partners[partner].token, path: { id: "shared" }, body });
      const seats = [];
      for (const name of names) seats.push(await house.seat(name, { partner, table: "shared" }));
      return seats;
    },
    /** Runs the money job that covers the seat's table. */
    work(sitting, sentAt = clock.now) {
      const body = JSON.stringify({ type: "pay", partner: sitting.ref.partner, shard: sitting.shard(), sentAt });
      return lambda.invoke("money", { Records: [{ messageId: "0", body }] });
    },
    /** `script(entry, write)` stands in for each write to a log, until the result is called. */
    onAppend(script) {
      const { put } = store;
      store.put = (item, expected) =>
        item.pk.startsWith("log#") ? script(item.data, () => put(item, expected)) : put(item, expected);
      return () => Object.assign(store, { put });
    },
    /** As a restore from a backup does. */
    async freeze() {
      store.put({ pk: "home#all", sk: "store", data: { createdAt: 0, home: "other", restored: true }, stamp: 0 });
      await clock.sleep(50_000);
    },
  };
  return house;
}

export function scenario(name, run) {
  test(name, async () => {
    const world = await newWorld(source, 1);
    await world.clock.run(run(houseIn(world)));
  });
}
