import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";

// A shoe of two or three coups. The fault simulator and the benchmark play a full one.
const GAMES = { games: [{ id: "short", decks: 6, cutCard: 300, bettingSeconds: 10 }] };

let server;
beforeAll(async () => {
  server = await startServer({ games: GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

/** Sends the bet again after a 503, as any client must. A crowded test machine can cause one. */
async function insist(seat, bet) {
  const answer = await seat.call("POST", "/bets", bet);
  return answer.status === 503 ? insist(seat, bet) : ok(answer);
}

test.each(["transfer", "seamless"])(
  "fifteen %s seats bet at once for a whole shoe, and all of it verifies",
  async (wallet) => {
    const house = backend(server, wallet === "transfer" ? "sandbox-transfer" : "sandbox");
    await house.openTable(wallet, "short");
    const seats = [];
    const buyIn = wallet === "transfer" ? 100_000 : undefined;
    while (seats.length < 15) seats.push(await house.seat(`${wallet}-${seats.length + 1}`, { table: wallet, buyIn }));
    const extra = await house.call("PUT", "/v1/sessions/extra", { player: "extra", table: wallet });
    expect(extra.body.code).toBe("seat-unavailable");
    let [round, last] = [0, false];
    while (!last) {
      round++;
      await Promise.all(seats.map((seat, at) => insist(seat, { round, bets: { player: 2500 + at } })));
      ({ last } = await seats[0].outcome(round));
    }
    const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
    for (const [at, seat] of seats.entries()) {
      const { failure, records, beacon } = verify(await seat.transcript(), { keys });
      expect([failure, beacon, records.at(-1).reason]).toEqual([undefined, "stand-in", "cut-card"]);
      const receipts = records.filter(({ type }) => type === "receipt");
      expect(receipts.map(({ seat, bets }) => [seat, bets.player.stake])).toEqual(
        Array(round).fill([at + 1, 2500 + at]),
      );
    }
  },
);
