// What a seat of a shared table costs for one round, when it follows the table through the SDK.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { openTable } from "../dist/lib/client.js";
import { startServer } from "../test/support/server.js";
import { backend } from "../test/support/sitting.js";
import { watchedStore } from "../test/support/watched-store.js";
import { median, report } from "./figures.js";
import { unitsOf } from "./units.js";

const SEATS = 7;
const ROUNDS = 4;
const THINKING_MS = [1000, 6000];

/** Bets on every round, a few seconds after the last one's cards. Resolves to how late it saw each deal. */
async function playAlong(table, thinkingMs) {
  // On a crowded machine a bet can be void or late. Its requests count all the same.
  const bet = () => sleep(thinkingMs).then(() => table.bet({ banker: 2500 }).catch(() => {}));
  const lateMs = [];
  let dueAt;
  bet();
  for await (const { type, view } of table.follow()) {
    if (view?.betting) dueAt = Date.parse(view.betting.beaconDueAt);
    if (type !== "round") continue;
    if (lateMs.push(Date.now() - dueAt) === ROUNDS) return lateMs;
    bet();
  }
}

async function measure(wallet) {
  const store = await watchedStore();
  const server = await startServer({ store: store.url, sweepSeconds: 0 });
  const house = backend(server, wallet === "transfer" ? "sandbox-transfer" : "sandbox");
  const { id } = await house.openTable(randomUUID(), "mini-baccarat");
  const seen = { requests: 0, unchanged: 0, bytes: 0 };
  const counting = async (...request) => {
    const response = await fetch(...request);
    seen.requests++;
    if (response.status === 304) seen.unchanged++;
    const { byteLength } = await response.clone().arrayBuffer();
    seen.bytes += byteLength;
    return response;
  };
  const tables = [];
  while (tables.length < SEATS) {
    const buyIn = wallet === "transfer" ? 1e6 : undefined;
    const { table, token } = await house.seat(randomUUID(), { table: id, player: randomUUID(), buyIn });
    tables.push(await openTable({ url: server.url, table, token }, { fetch: counting }));
  }
  await server.sweep();
  Object.assign(seen, { requests: 0, unchanged: 0, bytes: 0 });
  const [least, most] = THINKING_MS;
  let lateMs;
  const calls = await store.during(async () => {
    lateMs = await Promise.all(
      tables.map((table, at) => playAlong(table, least + ((most - least) * at) / (SEATS - 1))),
    );
  });
  const books = await store.during(server.sweep);
  const each = (total) => total / (SEATS * ROUNDS);
  report(`${wallet}: requests a seat-round`, each(seen.requests), {
    note: `${each(seen.unchanged).toFixed(1)} got 304`,
  });
  report(`${wallet}: answer bytes a seat-round`, each(seen.bytes));
  report(`${wallet}: ms from the beacon to the cards, p50`, median(lateMs.flat().filter(Number.isFinite)));
  for (const action of ["read", "write"]) {
    const note = `and ${each(unitsOf(books, action)).toFixed(2)} for the books`;
    report(`${wallet}: ${action} units a seat-round`, each(unitsOf(calls, action)), { note });
  }
  await server.stop();
}

export async function polling() {
  // They mostly wait, so they can share the machine.
  await Promise.all(["transfer", "seamless"].map(measure));
}
