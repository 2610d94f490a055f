// The capacity units that a sealed round uses, counted at a proxy in front of the store.
import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { startServer } from "../test/support/server.js";
import { backend, ok } from "../test/support/sitting.js";
import { watchedStore } from "../test/support/watched-store.js";
import { report, sum } from "./figures.js";
import { sealedBet } from "./sealed-bet.js";

const [ROUNDS, ROUNDS_A_SWEEP] = [300, 6];
/** The books' writes must not grow past these. */
const MOST_WRITE_UNITS = { transfer: 2.56, seamless: 6.96 };
const PARTNERS = { transfer: "sandbox-transfer", seamless: "sandbox" };

export function unitsOf(calls, action) {
  const actions = action === "read" ? ["Query"] : ["PutItem", "DeleteItem"];
  return sum(calls.filter((call) => actions.includes(call.action)).map(({ units }) => units));
}

async function measure(server, store, wallet) {
  // What a sweep costs with no table open. Each open table's share is counted with its rounds.
  const idle = await store.during(server.sweep).then(() => store.during(server.sweep));
  const buyIn = wallet === "transfer" ? 1e9 : undefined;
  // Partners' ids are often UUIDs, and an entry holds two.
  const player = await backend(server, PARTNERS[wallet]).seat(randomUUID(), {
    buyIn,
    player: randomUUID(),
    dealing: "sealed",
  });
  let { round, offer } = await player.view();
  const answered = [];
  const calls = await store.during(async () => {
    while (round <= ROUNDS) {
      const { bet, opening } = sealedBet(offer);
      const accepted = await ok(player.call("POST", "/bets", bet));
      const dealt = await ok(player.call("POST", `/rounds/${round}/opening`, opening));
      answered.push(...[accepted, dealt].map((answer) => gzipSync(JSON.stringify(answer)).length));
      ({ round, offer } = dealt.next);
      if (round % ROUNDS_A_SWEEP === 1) await server.sweep();
    }
  });
  const own = calls.filter(({ caller, kind }) => caller === "player" && kind === "log");
  const swept = calls.filter(({ caller }) => ["sweeper", "money", "books"].includes(caller));
  for (const action of ["read", "write"]) {
    report(`${wallet}: ${action} units a round`, unitsOf(own, action) / ROUNDS);
    const fixed = (unitsOf(idle, action) * ROUNDS) / ROUNDS_A_SWEEP;
    const note = `at ${ROUNDS_A_SWEEP} rounds a minute, beside ${unitsOf(idle, action)} for a sweep with no table`;
    report(`${wallet}: background ${action} units a round`, (unitsOf(swept, action) - fixed) / ROUNDS, {
      note,
      most: action === "write" ? MOST_WRITE_UNITS[wallet] : undefined,
    });
  }
  // A partner's tally makes these calls once a minute, however many of its tables play.
  const tallying = (some) =>
    some.filter(({ kind, action }) => kind === "totals" || (kind === "rows" && action === "Query"));
  for (const action of ["read", "write"]) {
    const perRound = unitsOf(tallying(swept), action) / ROUNDS - unitsOf(tallying(idle), action) / ROUNDS_A_SWEEP;
    report(`${wallet}: of those, the tally's ${action} units`, perRound);
  }
  const written = own.filter(({ action }) => action === "PutItem").map(({ bytes }) => bytes);
  report(`${wallet}: log bytes a round`, sum(written) / ROUNDS, { note: `largest entry ${Math.max(...written)}` });
  const rows = swept.filter(({ kind, action }) => kind === "rows" && action === "PutItem").map(({ bytes }) => bytes);
  report(`${wallet}: record bytes a round`, sum(rows) / ROUNDS);
  report(`${wallet}: answer bytes a round, gzipped`, sum(answered) / ROUNDS);
  const cached = calls.filter(({ caller, kind }) => caller === "player" && kind !== "log");
  report(`${wallet}: the caches' read units a round`, unitsOf(cached, "read") / ROUNDS, { note: "one every 5 s" });
}

export async function units() {
  for (const wallet of Object.keys(PARTNERS)) {
    const store = await watchedStore();
    const server = await startServer({ store: store.url, sweepSeconds: 0, lockSeconds: 300 });
    await measure(server, store, wallet);
    await server.stop();
  }
}
