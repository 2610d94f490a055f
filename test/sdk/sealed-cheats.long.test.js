// After the acceptance, a house that holds the real keys can only convict itself. A player who cheats gains nothing.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { savedAcceptances } from "../../clients/sdk/index.ts";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import * as answers from "../../shared/contract/build-answers.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import { openLock } from "../../shared/fairness/timelock.ts";
import { mapBets } from "../../shared/rules/settle.ts";
import {
  beaconFor,
  crookedHouse,
  falseLock,
  payloadOf,
  randomHex,
  refusal,
  search,
  standingBetween,
} from "../support/crooked-house.js";
import { BUY_IN, failureOf, memoryStorage, netOf, seatPlayer } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { holding, ok, until } from "../support/sitting.js";

const BET = { banker: 2500 };

let server;
let house;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0, lockSeconds: 12 });
  house = crookedHouse(server);
});
afterAll(() => server.stop());

let lastTurn;

/** The tests wait for their locks side by side. They bet one at a time, so that no lock runs out in a queue. */
async function takeTurn() {
  const before = lastTurn;
  let endTurn;
  lastTurn = new Promise((resolve) => (endTurn = resolve));
  await before;
  return endTurn;
}

/** `seen` gathers what passes the house: the bet's `seal`, the `accepted` payload and the `cards` that were shown. */
async function sitDown(hooks, options) {
  const endTurn = await takeTurn();
  const player = await seatPlayer(server, { dealing: "sealed" });
  const seen = {};
  const accept = async (body, forward) => {
    seen.seal = body.seal;
    const answer = await (await forward()).json();
    seen.accepted = payloadOf(answer.accepted);
    endTurn();
    return Response.json(answer);
  };
  const onBet = async (body, forward) => (hooks.onBet ?? ((send) => send()))(() => accept(body, forward), seen);
  const onOpening = (body, forward) => hooks.onOpening?.(seen, body, forward);
  const table = await player.open({
    fetch: standingBetween({ onBet, onOpening }),
    retries: 0,
    timeoutMs: 120_000,
    ...options,
  });
  const play = () => table.play(BET, { onCards: (cards) => Object.assign(seen, { cards }) }).finally(endTurn);
  return { ...player, table, seen, play, seat: holding(server, player.session) };
}

const answerWith = (build, payload) => Response.json(build([house.sign(payload)], house.keys.keys));
const judge = (evidence, options) =>
  verifyAsync(JSON.stringify(evidence), { keys: house.keys, ownDevice: true, ...options });

async function convicts(error, { cards }, failure) {
  expect(error.name).toBe("VerificationError");
  expect(await judge(error.evidence)).toMatchObject({ failure: { ...failure, signed: true }, owed: [cards] });
}

describe("a house", { concurrent: true }, () => {
  test("that goes silent after accepting leaves proof of the debt, by the seed or by the beacon", async () => {
    const { table, seen, play } = await sitDown({ onOpening: () => refusal("table-frozen") });
    expect(await failureOf(play())).toMatchObject({ code: "table-frozen" });
    const saved = table.pending.accepted;
    expect((await judge(saved)).owed).toMatchObject([{ ...seen.cards, by: "seed" }]);
    const beacon = await beaconFor(server, seen.seal);
    const { owed } = await judge({ accepted: saved.accepted }, { beacon });
    expect(owed).toMatchObject([{ ...seen.cards, by: "beacon" }]);
  });

  test.each(["late", "ops", "restored"])("that voids an accepted bet as %s is convicted", async (reason) => {
    const onOpening = ({ accepted: { key: _key, nonce: _nonce, ...bet } }) =>
      answerWith(answers.voidAnswer, { ...bet, type: "void", reason });
    const { seen, play } = await sitDown({ onOpening });
    await convicts(await failureOf(play()), seen, { code: "accepted-bet-voided" });
  });

  test("that draws the nonce again once it has the seed is convicted", async () => {
    const onOpening = async (_, { clientSeed }, forward) => {
      const receipt = payloadOf((await (await forward()).json()).receipt);
      const foresee = await house.foresee(receipt);
      // A false receipt that pays what the true one would leaves nothing owed.
      const [wanted, returned] = receipt.winner === "player" ? ["tie", 2500] : ["player", 0];
      const entropy = `${clientSeed}:${search(16, (nonce) => foresee(`${clientSeed}:${nonce}`).winner === wanted)}`;
      const { burned, player, banker, winner } = foresee(entropy);
      const lost = { bets: { banker: { stake: 2500, returned, commission: 0 } }, balance: BUY_IN - 2500 + returned };
      return answerWith(answers.roundAnswer, { ...receipt, entropy, burned, player, banker, winner, ...lost });
    };
    const { seen, play } = await sitDown({ onOpening });
    await convicts(await failureOf(play()), seen, { field: "entropy" });
  });

  test("that accepts twice is convicted, and the first acceptance is never replaced", async () => {
    const onBet = async (accept, seen) => {
      await accept();
      return answerWith(answers.acceptanceAnswer, { ...seen.accepted, nonce: randomHex(16) });
    };
    const { table, seen, play, open } = await sitDown({ onBet, onOpening: () => refusal("unavailable") });
    await failureOf(play());
    const { accepted } = table.pending.accepted;
    await convicts(await failureOf((await open()).transcript()), seen, { code: "two-acceptances", field: "nonce" });
    expect(table.pending.accepted.accepted).toBe(accepted);
  });

  test("that forfeits a good lock is convicted", async () => {
    const onOpening = async ({ accepted: { key: _key, nonce: _nonce, ...bet } }) => {
      const beaconSignature = await beaconFor(server, bet.seal);
      const bets = mapBets(bet.bets, (stake) => ({ stake, returned: 0, commission: 0 }));
      const money = { bets, balance: BUY_IN - 2500, funded: BUY_IN };
      const forfeit = { ...bet, ...money, type: "forfeit", time: new Date().toISOString(), beaconSignature };
      return answerWith(answers.forfeitAnswer, forfeit);
    };
    const { seen, play } = await sitDown({ onOpening });
    await convicts(await failureOf(play()), seen, { code: "good-lock-forfeited" });
  });

  test("that stalls until the lock opens can pick the cards, and is flagged", async () => {
    const onBet = async (accept, seen) => {
      await accept();
      const seed = toHex(await openLock(await beaconFor(server, seen.seal), seen.seal.lock));
      const foresee = await house.foresee(seen.accepted);
      const nonce = search(16, (one) => foresee(`${seed}:${one}`).winner === "player");
      return answerWith(answers.acceptanceAnswer, { ...seen.accepted, nonce });
    };
    const { play } = await sitDown({ onBet });
    const error = await failureOf(play());
    expect(error.name).toBe("LateAcceptanceError");
    const { owed, findings } = await judge(error.evidence);
    expect(owed).toMatchObject([{ winner: "player" }]);
    expect(findings).toContainEqual(expect.objectContaining({ code: "late-acceptance", status: "warning" }));
  });

  test("that fails until the lock is due never sees it again, and its round is never proved", async () => {
    let sent = 0;
    const onBet = async (accept) => {
      sent++;
      await accept();
      return refusal("unavailable");
    };
    const { table, seen, play, open } = await sitDown({ onBet });
    await failureOf(play());
    await beaconFor(server, seen.seal);
    await table.refresh();
    const reloaded = await open();
    for (const { evidence } of [await reloaded.resume(), await reloaded.transcript()]) {
      const { level, warnings } = await judge(evidence);
      expect([level, sent]).toEqual(["consistent", 1]);
      expect(warnings).toContainEqual(expect.stringContaining("before the beacon was due"));
    }
  });

  test("that keeps a reloaded page out until the lock is due cannot pass that off as an absence", async () => {
    const onBet = async (accept) => (await accept()) && Response.json({ recordVersion: 3 });
    const { seen, play, open, storage } = await sitDown({ onBet });
    expect((await failureOf(play())).name).toBe("NeedsUpgrade");
    const reloaded = { storage: memoryStorage(new Map(storage.items)), retries: 0 };
    await failureOf(open({ ...reloaded, fetch: async () => refusal("unavailable") }));
    await beaconFor(server, seen.seal);
    const { verdict } = await (await open(reloaded)).resume();
    expect(verdict.findings).toContainEqual(expect.objectContaining({ code: "late-acceptance", status: "warning" }));
  });

  test.each(["stalls", "refuses"])(
    "that %s, ends the shoe, plays the seal in the next and ends that too is caught",
    async (how) => {
      let seal;
      const onBet = (body) => {
        ({ seal } = body);
        return refusal(how === "stalls" ? "unavailable" : "stopped");
      };
      const endTurn = await takeTurn();
      const player = await seatPlayer(server, { dealing: "sealed" });
      const table = await player.open({ fetch: standingBetween({ onBet }), retries: 0 });
      await failureOf(table.play(BET));
      await server.ops({ command: "endShoe", partner: "sandbox-transfer", table: table.id });
      const seat = holding(server, player.session);
      const { commitment } = await seat.view();
      await ok(seat.call("POST", "/bets", { round: 1, commitment, bets: BET, seal }).finally(endTurn));
      await beaconFor(server, seal);
      await seat.outcome(1);
      await server.ops({ command: "endShoe", partner: "sandbox-transfer", table: table.id });
      await table.refresh();
      expect(await table.resume()).toBeUndefined();
      for (const code of ["late-acceptance", "other-round"])
        expect(table.warnings).toContainEqual(expect.objectContaining({ code, round: 1 }));
    },
  );

  test("that shuts the table cannot keep the proof of its debt from the player", async () => {
    const { seen, play, session, storage } = await sitDown({ onOpening: () => refusal("unavailable") });
    await failureOf(play());
    const [proof] = savedAcceptances(session.launchUrl, { storage });
    expect(await judge(proof)).toMatchObject({ owed: [seen.cards] });
  });

  test("that refuses a bet and takes it all the same is flagged", async () => {
    const onBet = async (accept) => (await accept()) && refusal("stopped");
    const { table, seen, play } = await sitDown({ onBet });
    await failureOf(play());
    await beaconFor(server, seen.seal);
    await until(async () => (await table.refresh()).round === 2);
    expect(table.warnings).toContainEqual(expect.objectContaining({ code: "late-acceptance", round: 1 }));
    expect((await table.recall(1)).verdict.level).toBe("consistent");
  });
});

describe("a player", { concurrent: true }, () => {
  const withhold = { onOpening: () => refusal("unavailable") };

  test("who withholds the seed gets the same cards from the lock", async () => {
    const { seen, play, seat } = await sitDown(withhold);
    await failureOf(play());
    expect(await seat.call("POST", "/shoes/1/reveal")).toMatchObject({ body: { code: "bet-undecided" } });
    await beaconFor(server, seen.seal);
    expect(await seat.outcome(1)).toMatchObject({ ...seen.cards, balance: BUY_IN + netOf(seen.cards) });
  });

  test("who sends a false lock and withholds the seed loses the stake, in a record that anyone can check", async () => {
    const { table, seen, play, seat } = await sitDown(withhold, { makeLock: falseLock });
    await failureOf(play());
    await beaconFor(server, seen.seal);
    await seat.outcome(1);
    await table.refresh();
    const { name, round } = await failureOf(table.resume());
    expect([name, table.pending]).toEqual(["ForfeitError", undefined]);
    expect(table.view).toMatchObject({ shoe: 2, round: 2, balance: BUY_IN - 2500 });
    for (const { evidence } of [round, await table.transcript(1)])
      expect((await judge(evidence)).findings).toContainEqual(expect.objectContaining({ code: "forfeited" }));
  });

  test("who races the lock with the seed is settled once, on the same cards", async () => {
    const onOpening = async (seen, _, forward) => {
      await beaconFor(server, seen.seal);
      return (await Promise.all([forward(), seat.view(), server.sweep(), forward()]))[0];
    };
    const { seen, play, seat } = await sitDown({ onOpening });
    expect(await play()).toMatchObject({ ...seen.cards, verdict: { level: "proved" } });
    expect(await seat.view()).toMatchObject({ round: 2, balance: BUY_IN + netOf(seen.cards) });
  });
});
