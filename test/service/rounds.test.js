import { compactVerify, createLocalJWKSet } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verify } from "../../clients/sdk/verify.ts";
import { startServer } from "../support/server.js";
import { backend, demoPlayer, ok } from "../support/sitting.js";

const GAMES = {
  games: [
    {
      id: "own",
      tiePays: 9,
      cutCard: 400,
      limits: { banker: { min: 10, max: 100 }, tie: { min: 1, max: 5, lastCoup: 1 } },
    },
    { id: "paced", minRoundSeconds: 600 },
  ],
};

let server, keys;
beforeAll(async () => {
  server = await startServer({ games: GAMES, sweepSeconds: 0 });
  keys = await ok(server.call("GET", "/.well-known/jwks.json"));
});
afterAll(() => server.stop());

const seat = (id, options) => backend(server, "sandbox-transfer").seat(id, { buyIn: 1_000_000, ...options });

test("three whole shoes verify, and the balance adds up", async () => {
  const player = await demoPlayer(server);
  let [next, balance] = [await player.view(), 10_000_000];
  const rounds = [];
  while (next.shoe <= 3) {
    const bets = { [["player", "banker", "tie"][next.round % 3]]: 2500 + next.round };
    const request = { round: next.round, bets, clientSeed: `seed ${next.round} ♥`, commitment: next.commitment };
    const round = await ok(player.call("POST", "/rounds", request));
    for (const { stake, returned } of Object.values(round.bets)) balance += returned - stake;
    expect(round.balance).toBe(balance);
    expect(round.seed !== undefined).toBe(round.last);
    expect(round.burned.length > 0).toBe(round.coup === 1);
    rounds.push({ ...round, held: { offer: next.offer, request } });
    next = round.next;
  }
  for (const shoe of [1, 2, 3]) {
    const [transcript, own] = [await player.transcript(shoe), rounds.filter((round) => round.shoe === shoe)];
    expect(own.length).toBeGreaterThan(65);
    expect(transcript.seed).toBe(own.at(-1).seed);
    const verdict = verify(transcript, { keys, held: own.map(({ held }) => held) });
    expect(verdict).toMatchObject({ ok: true, signer: "trusted", level: "proved", warnings: [] });
    expect(verdict.provedRounds).toEqual(own.map(({ round }) => round));
  }
  expect(await player.view()).toMatchObject({ balance, shoe: 4, coup: 1, results: "" });
});

test("a JOSE library accepts the offer and the receipt", async () => {
  const player = await demoPlayer(server);
  const [{ offer }, { receipt }] = [await player.view(), await player.play()];
  for (const [type, jws] of Object.entries({ offer, receipt })) {
    const { payload } = await compactVerify(jws, createLocalJWKSet(keys));
    expect(JSON.parse(Buffer.from(payload))).toMatchObject({ type, version: 2, table: player.table, round: 1 });
  }
});

test("a round sent again gets its first answer for ever, and a changed one names the field", async () => {
  const player = await demoPlayer(server);
  const request = { round: 1, bets: { banker: 2500 }, clientSeed: "a", commitment: (await player.view()).commitment };
  const first = await ok(player.call("POST", "/rounds", request));
  await player.play();
  await ok(player.call("POST", "/shoes/1/reveal"));
  expect(await ok(player.call("POST", "/rounds", request))).toEqual(first);
  expect(await ok(player.call("GET", "/rounds/1"))).toEqual(first);
  for (const [field, change] of Object.entries({
    "bets.banker": { bets: { banker: 2600 } },
    clientSeed: { clientSeed: "b" },
    commitment: { commitment: first.key },
  })) {
    const { status, body } = await player.call("POST", "/rounds", { ...request, ...change });
    expect([status, body.code, body.field]).toEqual([409, "request-conflict", field]);
  }
});

test("history pages back to round 1", async () => {
  const player = await demoPlayer(server);
  const played = [];
  while (played.length < 5) played.unshift(await player.play());
  const first = await ok(player.call("GET", "/rounds?limit=3"));
  const second = await ok(player.call("GET", `/rounds?limit=3&cursor=${first.cursor}`));
  expect([...first.rounds, ...second.rounds]).toEqual(played);
  expect(second.cursor).toBeUndefined();
  expect((await player.view()).results).toBe(
    played
      .map(({ winner }) => winner[0].toUpperCase())
      .reverse()
      .join(""),
  );
});

test("each reveal is safe to repeat, even of shoes that dealt nothing", async () => {
  const player = await demoPlayer(server);
  const reveals = [];
  for (const [at, rounds] of [1, 0, 0, 2, 0].entries()) {
    for (let played = 0; played < rounds; played++) await player.play();
    reveals.push(await ok(player.call("POST", `/shoes/${at + 1}/reveal`)));
  }
  for (const reveal of reveals) {
    expect(await ok(player.call("POST", `/shoes/${reveal.shoe}/reveal`))).toEqual(reveal);
    const transcript = await player.transcript(reveal.shoe);
    expect([transcript.seed, verify(transcript, { keys }).ok]).toEqual([reveal.seed, true]);
  }
  expect((await player.transcript(6)).seed).toBeUndefined();
});

test("the games are served with their exact edges", async () => {
  const { games } = await ok(server.call("GET", "/v1/games"));
  const edge = (id, bet) => (games.find((game) => game.id === id).bets[bet].houseEdge * 100).toFixed(4);
  expect([edge("punto-banco", "banker"), edge("makccarat", "player"), edge("own", "tie")]).toEqual([
    "1.0579",
    "0.1289",
    "4.8440",
  ]);
});

test("a game of ops' own closes a bet after its last coup, and offers no other", async () => {
  const player = await seat("own", { game: "own" });
  expect((await player.view()).openBets).toEqual(["banker", "tie"]);
  expect((await player.bet({ player: 10 })).body).toMatchObject({ code: "bet-not-open", field: "bets.player" });
  const { next, bets, winner } = await player.play({ banker: 10, tie: 1 });
  expect(bets.banker.returned).toBe({ banker: 19, tie: 10, player: 0 }[winner]);
  expect(next.openBets).toEqual(["banker"]);
  expect((await player.bet({ tie: 1 })).body).toMatchObject({ code: "bet-not-open", field: "bets.tie" });
});

test("a game's least time between rounds refuses the next with Retry-After", async () => {
  const player = await seat("paced", { game: "paced" });
  await player.play();
  const { status, headers, body } = await player.bet();
  expect([status, body.code]).toEqual([429, "too-soon"]);
  expect(Number(headers.get("retry-after"))).toBeGreaterThan(400);
});

test.each([
  ["JPY", 0],
  ["KWD", 3],
  ["BTC", 8],
])("a round in %s is signed with %i decimals", async (code, decimals) => {
  const round = await (await seat(code, { currency: code })).play();
  expect(verify(round, { keys }).records[0].currency).toEqual({ code, decimals });
});

test("a body in base64, with a byte order mark, is the same request", async () => {
  const player = await demoPlayer(server);
  const request = { round: 1, bets: { tie: 2500 }, clientSeed: "é", commitment: (await player.view()).commitment };
  const encoded = await server.call("POST", `/v1/tables/${player.table}/rounds`, {
    headers: { "Content-Type": "application/x-www-form-urlencoded", AUTHORIZATION: `bearer ${player.token}` },
    body: `\ufeff${JSON.stringify(request)}\r\n`,
  });
  expect(encoded.body).toEqual(await ok(player.call("POST", "/rounds", request)));
  expect(verify(JSON.stringify(encoded.body).normalize("NFD")).failure.message).toContain(
    "accents are different bytes",
  );
});
