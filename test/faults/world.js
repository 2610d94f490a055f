import { chanceFrom } from "./chance.js";
import { virtualClock } from "./clock.js";
import { gateway } from "./gateway.js";
import { lambda } from "./lambda.js";
import { memoryStore } from "./memory-store.js";
import { network } from "./network.js";
import { outside } from "./outside.js";
import { queues } from "./queues.js";

// Just before midnight, so that the daily totals meet two days.
const START = Date.parse("2030-01-01T23:59:00Z");
const GAMES = { games: [{ id: "brisk", extends: "punto-banco", decks: 6, cutCard: 250, bettingSeconds: 3 }] };
const priced = new WeakMap();

/** A deployment with one partner of each wallet model. It has no faults until `net.rate` is raised. */
export async function newWorld(product, seed, { eventsUrl } = {}) {
  if (!priced.has(product)) priced.set(product, product.loadGames(GAMES));
  const [clock, chance] = [virtualClock(START), chanceFrom(seed)];
  const world = {
    product,
    clock,
    chance,
    games: priced.get(product),
    eventsUrl,
    partners: {},
    sessions: [],
    seals: new Map(),
  };
  world.net = network(clock, chance, 0);
  world.store = memoryStore(clock, chance);
  world.outside = outside(world);
  world.queues = queues(world);
  world.lambda = lambda(world);
  world.api = gateway(world);

  for (const [id, walletUrl] of [["transfer"], ["seamless", "https://wallet.invalid"]]) {
    const event = {
      command: "createPartner",
      partner: id,
      currencies: [{ code: "USD", decimals: 2 }],
      walletUrl,
      eventsUrl,
    };
    world.partners[id] = { id, token: (await clock.run(world.api.ops(event))).result.apiKey };
  }
  return world;
}
