// A partner's backend and its players, over plain HTTP to a server from server.js.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** A game whose shared rounds are dealt within a few seconds. */
export const QUICK_GAMES = { games: [{ id: "quick", bettingSeconds: 3 }] };

/** The body of an answer that must have succeeded. */
export async function ok(pending) {
  const { status, body } = await pending;
  if (status >= 300) throw new Error(`Expected success, and got ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** Resolves to the first truthy value of `look`. The test's own timeout ends the wait. */
export async function until(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await sleep(200);
  }
}

export function holding(server, { table, token }) {
  const call = (method, path, body) => server.call(method, `/v1/tables/${table}${path}`, { token, body });
  const view = () => ok(call("GET", ""));
  /** The whole answer to a bet on the open round, at either kind of table. */
  async function bet(bets = { banker: 2500 }) {
    const { kind, round, commitment } = await view();
    if (kind === "shared") return call("POST", "/bets", { round, bets });
    return call("POST", "/rounds", { round, bets, commitment, clientSeed: randomUUID() });
  }
  return {
    table,
    token,
    call,
    view,
    bet,
    play: (bets) => ok(bet(bets)),
    /** Waits for a shared round to end. */
    async outcome(round) {
      await until(async () => (await view()).round > round);
      return ok(call("GET", `/rounds/${round}`));
    },
    transcript: (shoe = 1) => ok(call("GET", `/shoes/${shoe}`)),
  };
}

export async function demoPlayer(server) {
  const { table, token } = await ok(server.call("POST", "/v1/demo-sessions", { body: { dealing: "open" } }));
  return holding(server, { table: table.id, token });
}

/** `partner` is a sandbox partner's name, or any API key. */
export function backend(server, partner) {
  const call = (method, path, body) => server.call(method, path, { token: server.apiKeys[partner] ?? partner, body });
  const transfer = (id, reference, type, amount) =>
    call("PUT", `/v1/sessions/${id}/transfers/${reference}`, { type, amount });
  return {
    call,
    transfer,
    openTable: (id, game = "quick") => ok(call("PUT", `/v1/tables/${id}`, { game, currency: "USD" })),
    /** Seats the player `id` in the session `id`: at `table`, or else at a private one that is open, for plain HTTP. */
    async seat(id, { table, buyIn, player = id, ...terms } = {}) {
      const place = table ? { table } : { game: "punto-banco", currency: "USD", dealing: "open", ...terms };
      const session = await ok(call("PUT", `/v1/sessions/${id}`, { player, ...place }));
      if (buyIn) await ok(transfer(id, `${id}-in`, "buy-in", buyIn));
      return { ...holding(server, session), historyToken: session.historyToken };
    },
  };
}
