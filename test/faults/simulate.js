import { hash } from "node:crypto";
import { audit } from "./auditor/audit.js";
import { background, fetchRecords } from "./background.js";
import { loopingPlayer } from "./looping-player.js";
import { EVENTS_URL } from "./outside.js";
import { openPlayer, sharedPlayer } from "./players.js";
import { sealedPlayer } from "./sealed-player.js";
import { newWorld } from "./world.js";

/** How many sit at private tables of each kind, and the most rounds that one plays. */
const PRIVATE = [
  { name: "steady", players: 10, mostRounds: 300, play: (...given) => sealedPlayer(...given, 100) },
  { name: "careless", players: 4, mostRounds: 40, play: (...given) => sealedPlayer(...given, 8) },
  { name: "open", players: 2, mostRounds: 300, play: openPlayer },
];
const SHARED = { mostSeats: 7, rounds: 10 };
/** In a third of the runs. It outlasts the play and the first quiet sweeps. */
const EVENTS_OUTAGE_MS = 3_600_000;
const FAULT_RATES = [0.002, 0.01, 0.03, 0.08];

async function sharedTable(world, partner) {
  const { api, chance } = world;
  const table = { token: partner.token, path: { id: "shared" } };
  await api.call("putTable", { ...table, body: { game: "brisk", currency: "USD" } });
  const length = chance.between(2, SHARED.mostSeats);
  await Promise.all(
    Array.from({ length }, (_, at) => sharedPlayer(world, partner, "shared", `seat-${at}`, SHARED.rounds)),
  );
  await api.call("closeTable", table);
}

/** With the faults over, the workers alone must close what is idle and pay what is owed. */
export async function calmDown(world) {
  world.net.rate = 0;
  for (let sweeps = 0; sweeps < 8; sweeps++) {
    await world.clock.sleep(1_000_000);
    await world.lambda.invoke("sweeper", {});
    await world.clock.sleep(60_000);
  }
  for (const partner of Object.values(world.partners)) await fetchRecords(world, partner);
}

async function traffic(world, rounds) {
  const partners = Object.values(world.partners);
  const players = Promise.all([
    ...partners.map((partner) => sharedTable(world, partner)),
    ...PRIVATE.flatMap(({ name, players, mostRounds, play }) =>
      Array.from({ length: players }, (_, at) =>
        play(world, partners[at % 2], `${name}-${at}`, world.chance.between(1, Math.min(rounds, mostRounds))),
      ),
    ),
    loopingPlayer(world, "looping"),
  ]).finally(() => {
    world.over = true;
  });
  await Promise.all([players, background(world)]);
}

/** One run. `violations` is empty if all is well, and `fingerprint` is a hash of every answer given. */
export async function simulate(product, seed) {
  const world = await newWorld(product, seed, { eventsUrl: EVENTS_URL });
  const { clock, net, api } = world;
  net.rate = FAULT_RATES[seed % FAULT_RATES.length];
  // Low seeds make short runs, for the tests.
  const rounds = 30 + seed;
  if (seed % 3 === 2) world.outside.eventsDownUntil = clock.now + EVENTS_OUTAGE_MS;
  await clock.run(traffic(world, rounds).then(() => calmDown(world)));
  const fingerprint = hash("sha256", api.answers.map(({ text, tick }) => tick + text.slice(0, 400)).join());
  const requests = api.answers.length;
  const { violations, counts } = await clock.run(audit(world));
  return { seed, violations, fingerprint, counts: { ...counts, requests, ...net.injected } };
}
