// The house signs its lies with a published key, so only the SDK's own checks can catch them.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LateAcceptanceError, VerificationError } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { startCheatingHouse } from "../support/cheating-house.js";
import { failureOf, neverLate, seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";

const BET = { banker: 2500 };
const LATE = expect.stringContaining("before the beacon was due");

let server;
const houses = [];
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => Promise.all([server, ...houses].map(({ stop }) => stop())));

async function sitDown(options) {
  const house = await startCheatingHouse(server.url);
  houses.push(house);
  const player = await seatPlayer(server, { dealing: options ? undefined : "open", ...options, url: house.url });
  return { house, ...player, table: await player.open({ retries: 0 }) };
}

/** A private table that has been honest for one round. */
async function lulled() {
  const sitting = await sitDown();
  expect((await sitting.table.play(BET)).verdict.level).toBe("proved");
  return sitting;
}

async function caught(promise) {
  const error = await failureOf(promise);
  expect(error).toBeInstanceOf(VerificationError);
  return error;
}

const join = async () => sitDown({ table: await sharedTable(server) });
const seedsSent = ({ requests }) => requests.flatMap(({ body }) => body?.clientSeed ?? []);

describe("at a private table", () => {
  test.each([
    ["wrong-cards", "player.cards.0"],
    ["wrong-payout", "bets.banker.returned"],
    ["wrong-balance", "balance"],
    ["other-seed", "entropy"],
    ["other-bets", /^bets\./],
    ["rewritten-bets", /^bets\./],
    ["other-key", "commitment"],
    ["other-rules", "game.commissionBps"],
    ["stacked-shoe", "remaining"],
    ["stacked-offer", "remaining"],
    ["swapped-commitment", "commitment"],
    ["unsigned-lie", "winner"],
    ["unpublished-key", "kid"],
  ])("%s is caught, and the evidence shows it to anyone", async (trick, field) => {
    const { house, table } = await lulled();
    house.cheat(trick);
    const error = await caught(table.play(BET));
    expect(error.field).toMatch(field);
    const verdict = verify(JSON.stringify(error.evidence), { keys: house.keys });
    expect(verdict).toMatchObject({ ok: false, failure: { field: error.field } });
    expect(table.view.round).toBe(2);
  });

  test.each([
    ["stacked-offer", "remaining"],
    ["swapped-commitment", "commitment"],
    ["false-scoreboard", "results"],
  ])("%s is caught before any bet, also after a reload", async (trick, field) => {
    const { house, table, open } = await lulled();
    house.cheat(trick);
    expect((await caught(table.refresh())).field).toBe(field);
    expect((await caught(open())).field).toBe(field);
  });

  test("a seed that is not the shoe's is caught", async () => {
    const { house, table } = await lulled();
    house.cheat("wrong-seed");
    expect((await caught(table.reveal())).field).toBe("seed");
  });

  test("a shoe that is swapped without showing its seed is caught", async () => {
    const { house, table } = await lulled();
    house.cheat("hidden-reveal");
    await server.ops({ command: "endShoe", partner: "sandbox-transfer", table: table.id });
    expect((await caught(table.refresh())).field).toBe("shoe");
  });

  test("a past round that is rewritten is caught, also after a reload", async () => {
    const { house, table, open } = await lulled();
    house.cheat("rewritten-bets");
    const reloaded = await open();
    for (const look of [table.recall(1), table.history(), table.transcript(), reloaded.recall(1)].map(caught))
      expect((await look).field).toMatch(/^bets\./);
  });

  test("a table that goes back to a round already dealt is caught", async () => {
    const { house, table } = await sitDown();
    const { view } = table;
    await table.play(BET);
    house.cheat({ answer: (body) => (body.offer ? view : body) });
    expect((await caught(table.refresh())).field).toBe("round");
  });

  test("an old round given as the answer to a new bet is caught", async () => {
    const { house, table } = await sitDown();
    const first = await table.play(BET);
    house.cheat({ answer: () => first });
    expect((await caught(table.play(BET))).field).toBe("round");
  });

  test("refusing a bet only brings the same seed again, even after a reload or a newly typed seed", async () => {
    const { house, table, open } = await sitDown();
    house.cheat("refused-bet");
    expect(await failureOf(table.play(BET))).toMatchObject({ code: "stopped" });
    house.honest();
    const reloaded = await open();
    reloaded.setSeed("new luck");
    const { entropy } = await reloaded.play(BET);
    expect(seedsSent(house)).toEqual([entropy, entropy]);
    expect(reloaded.warnings).toMatchObject([{ code: "unanswered", refusal: "stopped", informed: true }]);
  });

  test("a reveal shows what a refused bet would have returned", async () => {
    const { house, table } = await sitDown();
    house.cheat("refused-bet");
    for (const name of ["player", "banker", "tie"]) await failureOf(table.play({ [name]: 2500 }));
    expect(table.unanswered.map((bet) => bet.wouldHaveReturned)).toEqual([undefined, undefined, undefined]);
    const { unanswered } = await table.reveal();
    const outcomes = [
      [5000, 0, 0],
      [0, 4875, 0],
      [2500, 2500, 22_500],
    ];
    expect(outcomes).toContainEqual(unanswered.map((bet) => bet.wouldHaveReturned));
  });

  test("a shoe that the house ends to dodge a bet shows the same, and the next gets a new seed", async () => {
    const { house, table } = await sitDown();
    house.cheat("refused-bet");
    await failureOf(table.play(BET));
    house.honest();
    await server.ops({ command: "endShoe", partner: "sandbox-transfer", table: table.id });
    await table.refresh();
    expect([0, 2500, 4875]).toContain(table.unanswered[0].wouldHaveReturned);
    await table.play(BET);
    expect(new Set(seedsSent(house)).size).toBe(2);
  });

  test("a table that closes on a refused bet and keeps its seed is caught", async () => {
    const { house, table, partner, id } = await sitDown();
    house.cheat("refused-bet");
    await failureOf(table.play(BET));
    const { evidence: stillOpen } = await table.transcript();
    await partner.closeSession(id);
    house.cheat({ answer: (body) => (body.records ? stillOpen : body) });
    expect((await caught(table.refresh())).message).toContain("without revealing its seed");
  });

  test("a changed seat number does not make a reloaded page forget its bet", async () => {
    const { house, table, open } = await sitDown();
    house.lose("request");
    await failureOf(table.play(BET));
    house.cheat({ answer: (body) => (body.offer ? { ...body, seat: 2 } : body) });
    expect((await open()).pending).toEqual({ round: 1, bets: BET });
  });
});

describe("at a shared table", { concurrent: true }, () => {
  beforeAll(neverLate);

  test("an honest house passes, and sees no seed of the player's", async () => {
    const { house, table } = await join();
    expect((await table.play(BET)).verdict.level).toBe("proved");
    expect(seedsSent(house)).toEqual([]);
  });

  test.each([
    ["other-bets", /^bets\./],
    ["known-beacon", "beaconRound"],
    ["moved-close", "betting.closesAt"],
    ["forged-beacon", "beaconSignature"],
    ["dropped-bet", "type"],
    ["wrong-payout", "bets.banker.returned"],
  ])("%s is caught, and the evidence shows it to anyone", async (trick, field) => {
    const { house, table } = await join();
    house.cheat(trick);
    const error = await caught(table.play(BET));
    expect(error.field).toMatch(field);
    expect(verify(JSON.stringify(error.evidence), { keys: house.keys }).ok).toBe(false);
  });
});

describe("by the player's clock", () => {
  test("an acceptance that comes after the beacon is reported, and its round is never called proved", async () => {
    const { house, table, open } = await join();
    house.cheat("late-acceptance");
    const error = await failureOf(table.play(BET));
    expect(error).toBeInstanceOf(LateAcceptanceError);
    house.honest();
    for (const { verdict } of [await table.resume(), await (await open()).recall(1)]) {
      expect(verdict.level).toBe("consistent");
      expect(verdict.warnings).toContainEqual(LATE);
    }
    expect((await table.transcript()).verdict.level).toBe("consistent");
  });

  test("a bet that is settled though its acceptance never came carries the same warning", async () => {
    const { house, table } = await join();
    house.lose("reply");
    await failureOf(table.bet(BET));
    let event;
    for await (event of table.follow()) if (event.type === "round") break;
    expect(event.round.verdict.warnings).toContainEqual(LATE);
    expect((await table.resume()).verdict.warnings).toContainEqual(LATE);
  });
});
