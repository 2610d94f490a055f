import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, demoPlayer, ok } from "../support/sitting.js";
import { holdWrites, watchedStore } from "../support/watched-store.js";

let store, server;
beforeAll(async () => {
  store = await watchedStore();
  server = await startServer({ store: store.url, sweepSeconds: 0 });
});
afterEach(() => {
  store.intercept = undefined;
});
afterAll(() => server.stop());

const fifty = (send) => Promise.all(Array.from({ length: 50 }, (_, at) => send(at)));

async function newBet() {
  const player = await demoPlayer(server);
  const bet = { round: 1, bets: { banker: 2500 }, clientSeed: "seed", commitment: (await player.view()).commitment };
  return { player, bet, send: (change) => player.call("POST", "/rounds", { ...bet, ...change }) };
}

test("of 50 different requests for one round one is dealt, and no loser learns a card or key", async () => {
  const { player, send } = await newBet();
  holdWrites(store, 50);
  const answers = await fifty((at) => send({ clientSeed: `seed ${at}` }));
  const [winner, ...losers] = answers.toSorted((one, other) => one.status - other.status);
  expect(winner.status).toBe(200);
  for (const { status, body } of losers) {
    expect([status, body.code]).toEqual([409, "request-conflict"]);
    expect(JSON.stringify({ ...body, requestId: undefined })).not.toMatch(/[0-9a-f]{32}|eyJ|\b[A2-9TJQK][CDHS]\b/);
  }
  expect(await player.view()).toMatchObject({ round: 2, balance: winner.body.balance });
});

test("50 equal requests make one round, and get 50 equal answers", async () => {
  const { player, send } = await newBet();
  holdWrites(store, 50);
  const answers = await fifty(() => ok(send()));
  expect(answers).toEqual(Array(50).fill(answers[0]));
  expect(await player.view()).toMatchObject({ round: 2, balance: answers[0].balance });
});

test.each(["bet", "reveal"])(
  "when a reveal races a bet and the %s wins, nothing is dealt from a shown seed",
  async (first) => {
    const { player, send } = await newBet();
    const moves = { bet: send, reveal: () => player.call("POST", "/shoes/1/reveal") };
    const second = first === "bet" ? "reveal" : "bet";
    const answers = {};
    // The loser has decided, and its write waits while the winner's goes through.
    store.intercept = async ({ action }) => {
      if (action !== "PutItem") return;
      store.intercept = undefined;
      answers[first] = await moves[first]();
    };
    answers[second] = await moves[second]();
    expect(answers.reveal.body.coups).toBe(first === "bet" ? 1 : 0);
    expect(answers.bet.body.code).toBe(first === "bet" ? undefined : "stale-commitment");
    const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
    expect(verify(await player.transcript(), { keys }).ok).toBe(true);
  },
);

test("two copies of a top-up that race are added once", async () => {
  const house = backend(server, "sandbox-transfer");
  const player = await house.seat("topped", { buyIn: 1000 });
  holdWrites(store, 2);
  const [one, other] = await Promise.all([1, 2].map(() => ok(house.transfer("topped", "twice", "top-up", 500))));
  expect(one).toEqual(other);
  expect((await player.view()).balance).toBe(1500);
});

test("ten copies of a new session that race get one table", async () => {
  const house = backend(server, "sandbox-transfer");
  holdWrites(store, 10, "claim");
  const seats = await Promise.all(Array.from({ length: 10 }, () => house.seat("raced")));
  expect(new Set(seats.map(({ table }) => table)).size).toBe(1);
});
