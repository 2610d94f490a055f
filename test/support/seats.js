// Seats players at the real local server, through the SDK.
import { randomUUID } from "node:crypto";
import { vi } from "vitest";
import { ServiceClock } from "../../clients/sdk/clock.ts";
import { openTable, Partner } from "../../clients/sdk/index.ts";

/** `quick` closes its betting after a second, and `short` has a shoe of about three coups. */
export const TEST_GAMES = {
  games: [
    { id: "quick", extends: "mini-baccarat", bettingSeconds: 1 },
    { id: "leisurely", extends: "mini-baccarat", bettingSeconds: 4 },
    { id: "short", cutCard: 395 },
    { id: "paced", minRoundSeconds: 2 },
  ],
};
export const BUY_IN = 1_000_000;

export function memoryStorage(items = new Map()) {
  return {
    items,
    getItem: (key) => items.get(key),
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
    key: (at) => [...items.keys()][at],
    get length() {
      return items.size;
    },
  };
}

export function partnerAt(server, wallet = "transfer") {
  const apiKey = server.apiKeys[wallet === "transfer" ? "sandbox-transfer" : "sandbox"];
  return new Partner({ url: server.url, apiKey });
}

export async function sharedTable(server, { wallet, game = "quick" } = {}) {
  return (await partnerAt(server, wallet).putTable(randomUUID(), { game, currency: "USD" })).id;
}

/** A new player with BUY_IN to spend. Each `open()` is a page load, at `url`, on one device with one storage. */
export async function seatPlayer(server, options = {}) {
  const {
    wallet = "transfer",
    game = "punto-banco",
    table,
    seat,
    dealing,
    url = server.url,
    storage = memoryStorage(),
  } = options;
  const [partner, id] = [partnerAt(server, wallet), randomUUID()];
  const request = table ? { player: id, table, seat } : { player: id, game, currency: "USD", dealing };
  if (wallet === "seamless") await server.wallet.setBalance(id, BUY_IN);
  const session = await partner.putSession(id, request);
  if (wallet === "transfer") await partner.transfer(id, id, { type: "buy-in", amount: BUY_IN });
  const open = (more) => openTable({ ...session, url }, { storage, dealing, ...more });
  return { id, partner, request, session, storage, open };
}

/** For `beforeAll`: sets this process's clock back, unknown to the SDK, so that a busy machine cannot make an acceptance late. */
export function neverLate() {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() - 600_000);
  const learning = vi.spyOn(ServiceClock.prototype, "learn").mockImplementation(() => {});
  return () => {
    clock.mockRestore();
    learning.mockRestore();
  };
}

/** What a round added to the balance. */
export function netOf({ bets }) {
  return Object.values(bets).reduce((sum, { stake, returned }) => sum + returned - stake, 0);
}

/** The error that a promise rejects with. */
export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error("It succeeded.")),
    (error) => error,
  );
}
