import { describe, expect, it } from "vitest";
import { evidenceIn } from "../../shared/fairness/verify/evidence.ts";
import { describeFailure, headline, remarksOn } from "../../shared/fairness/verify/explain.ts";
import { keyFrom } from "../../shared/fairness/verify/values.ts";
import { verifyEvidence } from "../../shared/fairness/verify/verify.ts";
import { House, quickCrypto, SIGNER, savedRound, savedTranscript, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import {
  lastRound,
  restored,
  shared,
  sharedVoid,
  stackedCoup,
  voidedByOps,
  wholeShoe,
  withValue,
  withVoid,
} from "./cases.js";

const keys = SIGNER.jwks;
const KNEW = "The table deals open, so the house knew each result before it took the bet.";
const told = (verdict) => [headline(verdict), ...remarksOn(verdict).map(({ status, text }) => `${status}: ${text}`)];

/** Plays a round, and gives what the player held beside what they saved. */
function play(house) {
  const held = { offer: jwsOf(house.offer()), request: house.request() };
  if (house.terms.chain) held.acceptedAt = new Date(house.now).toISOString();
  house.do("placeBet", held.request);
  if (house.table.betting) house.deal();
  return { held, saved: savedRound(house.lastRound()) };
}

describe("a round is proved", () => {
  it("only with the offer and request that the player held", () => {
    const { held, saved } = play(new House());
    expect(check(saved)).toMatchObject({ level: "consistent", provedRounds: [], fromFullShoe: true });
    expect(check(saved, { held: [held] })).toMatchObject({ level: "proved", provedRounds: [1] });
    expect(check({ ...saved, held: [held] }, { ownDevice: true }).level).toBe("proved");
  });

  it.each([
    ["private", undefined],
    ["shared", ["ann"]],
  ])("later in a %s shoe, only with the coups before it", (_, sessions) => {
    const house = new House({ sessions });
    play(house);
    const before = house.shoe().map(jwsOf);
    const { held, saved } = play(house);
    const after = house.shoe().map(jwsOf);
    expect(check(saved, { held: [held] })).toMatchObject({ level: "consistent", fromFullShoe: false });
    for (const earlier of [before, after]) {
      const verdict = check(saved, { held: [held], earlier });
      expect(verdict).toMatchObject({ level: "proved", provedRounds: [2], fromFullShoe: true });
      expect(verdict.records).toEqual(check(saved).records);
    }
  });

  it("with a transcript fetched while the bet was open", () => {
    const [offer, accepted, ...rest] = shared();
    const held = [{ offer: jwsOf(offer), request: { round: 1, bets: accepted.bets }, acceptedAt: accepted.time }];
    expect(check(savedRound(rest), { held, earlier: [offer, accepted, offer].map(jwsOf) }).level).toBe("proved");
    expect(check(savedRound(rest), { held, earlier: [offer, ...rest].map(jwsOf) }).failure.field).toBe("bets");
    const other = { ...accepted, bets: { player: 200 } };
    expect(check(savedRound(rest), { earlier: [offer, other].map(jwsOf) }).failure.field).toBe("bets.player");
    expect(check(bare([accepted]), { held })).toMatchObject({ level: "consistent", provedRounds: [] });
  });

  it("but a transcript only when every bet in it is", () => {
    const house = new House();
    const held = [play(house).held, play(house).held];
    const saved = savedTranscript(house.shoe());
    expect(check(saved, { held: held.slice(1) })).toMatchObject({ level: "consistent", provedRounds: [2] });
    expect(told(check(saved, { held: held.slice(1) }))).toContainEqual(
      expect.stringContaining("Of the bets, 1 matched"),
    );
    expect(headline(check(saved, { held }))).toBe(`All 2 rounds are proved. ${KNEW}`);
  });
});

describe("against what the player held, the verifier fails", () => {
  it("a receipt that replays, but from other cards than were offered", () => {
    const honest = new House();
    honest.bet();
    const held = [{ offer: jwsOf(honest.offer()), request: honest.request({ player: 100 }) }];
    const saved = savedRound(stackedCoup().lastRound());
    expect(check(saved).ok).toBe(true);
    expect(check(saved, { held }).failure).toMatchObject({
      record: 1,
      field: "remaining",
      message: expect.stringContaining("the offer that the player held has"),
    });
    expect(check(saved, { earlier: honest.shoe().map(jwsOf) }).failure.field).toBe("remaining");
  });

  it.each([
    ["request.clientSeed", "mine", "entropy"],
    ["request.bets.banker", 200, "bets.banker"],
    ["request.bets.tie", 10, "bets.tie"],
    ["request.round", 2, "round"],
    ["request.commitment", "0".repeat(64), "commitment"],
  ])("an answer to another %s", (path, value, field) => {
    const { held, saved } = play(new House());
    expect(check(saved, { held: [withValue(held, path, value)] }).failure).toMatchObject({
      field,
      message: expect.stringContaining("the player sent"),
    });
  });

  it("a seed that only looks like the one sent, and says why", () => {
    const house = new House();
    const [offer, request] = [jwsOf(house.offer()), { ...house.request(), clientSeed: "caf\u00e9" }];
    house.do("placeBet", request);
    const sent = (clientSeed) => ({ held: [{ offer, request: { ...request, clientSeed } }] });
    const message = (clientSeed) => check(savedRound(house.lastRound()), sent(clientSeed)).failure.message;
    expect(message("cafe\u0301")).toContain("They look alike");
    expect(message("cafe")).not.toContain("They look alike");
  });

  it("a void of another bet than was sent", () => {
    const [offer, voided] = withVoid();
    const sent = (clientSeed) => ({
      held: [{ offer: jwsOf(offer), request: { round: 1, bets: voided.bets, clientSeed } }],
    });
    expect(check(bare([voided]), sent("seed 2"))).toMatchObject({ ok: true, provedRounds: [] });
    expect(check(bare([voided]), sent("mine")).failure.field).toBe("entropy");
  });

  it("an offer that is unanswered, no offer, or not the house's", () => {
    const house = new House();
    const { held, saved } = play(house);
    const holding = (offer) => check(saved, { held: [{ ...held, offer }] });
    expect(holding(saved.next.offer).failure.field).toBe("held.request.round");
    expect(describeFailure(holding(saved.next.offer))).toContain(
      "The offer of round 2 does not fit. Nothing here answers the player's bet on round 2.",
    );
    expect(holding(saved.receipt).failure).toMatchObject({
      field: "held.offer",
      message: "What the player held is not an offer.",
    });
    expect(holding(signerOf("a stranger").sign(house.shoe()[0]).jws).failure.field).toBe("kid");
  });
});

it("does not blame the house for a fault in the verifier's own cryptography", () => {
  const broken = { ...quickCrypto, verifySignature: undefined };
  expect(() => verifyEvidence(broken, evidenceIn(savedRound(lastRound())))).toThrow(TypeError);
});

describe("a void", () => {
  it("shows what it would have returned, once its key is out", () => {
    const [offer, voided, receipt] = withVoid();
    const won = [{ round: 1, staked: 100, wouldHaveReturned: 200 }];
    expect(check(bare([offer, voided])).voids).toEqual([{ round: 1, staked: 100 }]);
    for (const run of [[voided, receipt], restored(), sharedVoid()]) expect(check(bare(run)).voids).toEqual(won);
  });

  it("after a restore must be followed by the seed", () => {
    const [offer, voided] = restored();
    expect(check(bare([offer, voided, { ...offer, round: 2, time: voided.time }])).failure).toMatchObject({
      record: 3,
      message: expect.stringContaining("its seed should have been revealed"),
    });
  });

  it("of a shared round stays unknown without its beacon", () => {
    expect(check(bare(voidedByOps())).voids).toEqual([{ round: 1, staked: 100 }]);
  });

  it("at a shared table is worked out from its own round's beacon", () => {
    const house = new House({ sessions: ["ann"], wallet: "seamless", game: { cutCard: 16 } });
    for (const _ of [1, 2, 3]) {
      house.bet({ banker: 100 });
      house.debit("refused");
      house.deal();
    }
    expect(house.table.shoe.results).toBe("PPB");
    expect(check(bare(house.shoe())).voids.map(({ wouldHaveReturned }) => wouldHaveReturned)).toEqual([0, 0, 195]);
  });

  it("takes no key from another shoe", () => {
    expect(keyFrom(quickCrypto, wholeShoe(), lastRound()[2])).toBeUndefined();
  });
});

describe("the verifier warns", () => {
  it("of a repeated client seed", () => {
    const house = new House();
    for (const _ of [1, 2]) house.bet(undefined, { clientSeed: "lucky" });
    expect(check(bare(house.shoe())).warnings).toEqual([expect.stringContaining("used for more than one coup")]);
  });

  it.each([
    ["hash", "0".repeat(64)],
    ["publicKey", "0".repeat(192)],
    ["genesisTime", 1],
    ["period", 1],
  ])("of a beacon with another %s than quicknet's", (part, value) => {
    expect(check(bare([withValue(shared()[0], `chain.${part}`, value)]))).toMatchObject({
      beacon: "stand-in",
      warnings: [expect.stringContaining("not the public drand quicknet")],
    });
  });

  it("of a revoked key", () => {
    const revoked = withValue(keys, "keys.0.revokedAt", "2024-01-01T00:00:00Z");
    expect(check(bare(lastRound()), { keys: revoked }).warnings).toEqual([
      expect.stringContaining("revoked on 2024-01-01"),
    ]);
  });
});

describe("in plain words", () => {
  it("a proved shoe", () => {
    const house = new House();
    const held = [1, 2, 3].map(() => play(house).held);
    expect(told(check(savedTranscript(house.shoe()), { keys, held }))).toEqual([
      `All 3 rounds are proved. ${KNEW}`,
      "passed: The house's key matches its commitment.",
      "passed: The cards follow from that key and the player's seed, and were dealt by the rules.",
      "passed: Each return follows the pay table. Your account at the casino shows whether it has arrived.",
      "passed: The cards left in the shoe follow from a full shoe and the coups before.",
      "passed: The revealed seed leads to the shoe's keys.",
      "passed: Every bet matched the offer and request that the player held before the answer.",
      "passed: Every record is signed by the service's published key.",
    ]);
  });

  it("a receipt alone", () => {
    expect(told(check(bare([wholeShoe()[2]]), { keys: undefined }))).toEqual([
      `It adds up, but with no keys nothing shows that the house signed it. ${KNEW}`,
      "passed: The house's key matches its commitment.",
      "passed: The cards follow from that key and the player's seed, and were dealt by the rules.",
      "passed: Each return follows the pay table. Your account at the casino shows whether it has arrived.",
      "open: The cards left in the shoe are the house's word. The shoe's transcript would show them.",
      "open: Only the offer and request that the player held can show that the commitment came before the bet.",
      "open: The signatures were not checked, as no keys were given.",
    ]);
  });

  it("a shared round", () => {
    expect(told(check(savedTranscript(shared())))).toEqual([
      "Round 1 is consistent.",
      "passed: The house's key matches its commitment.",
      "passed: The cards follow from that key and the beacon, and were dealt by the rules.",
      "passed: The beacon's signature is valid, and it is the beacon that the round names.",
      "passed: Each return follows the pay table. Your account at the casino shows whether it has arrived.",
      "passed: The house dated each acceptance before its beacon was due.",
      "passed: The cards left in the shoe follow from a full shoe and the coups before.",
      "open: Only the offer and request that the player held can show that the commitment came before the bet.",
      "open: That the bet was accepted before its beacon came out is the house's word. Only the player's own clock can show it.",
      "passed: Every record is signed by the service's published key.",
      "open: Shoe 1 is unfinished: its seed is not here, and later rounds may be missing.",
    ]);
    expect(told(check(bare([shared()[3]])))).toContain("passed: The house's key matches its commitment.");
    expect(headline(check(bare([shared()[3]])))).toBe("Round 1 is consistent.");
  });

  it("voids", () => {
    expect(told(check(bare(restored()), { keys }))).toEqual([
      expect.stringMatching(/^The records are consistent.*Warning: A bet of 1.00 USD.*Warning: The table was restored/),
      "open: The bet on round 1 (1.00 USD on player) was voided at 2023-08-23T15:59:06.000Z. The house says that the table was restored from a backup. Any stake that was taken must be given back.",
      "passed: The revealed seed leads to the shoe's keys.",
      "passed: Every record is signed by the service's published key.",
      "warning: A bet of 1.00 USD on round 1 was voided. It would have returned 2.00 USD.",
      "warning: The table was restored from a backup. Rounds played after that backup are missing here.",
    ]);
    expect(told(check(bare([withVoid()[1]]))).at(-1)).toBe("warning: A bet of 1.00 USD on round 1 was voided.");
  });

  it("a reveal alone", () => {
    expect(told(check(bare([wholeShoe()[4]]), { keys }))).toEqual([
      "The records are consistent.",
      "passed: The revealed seed leads to the shoe's keys.",
      "passed: Every record is signed by the service's published key.",
    ]);
  });

  it("failures", () => {
    const saved = savedRound(lastRound());
    const failures = [bare([{ ...wholeShoe()[1], winner: "tie" }]), { receipt: "x" }, { ...saved, balance: 5 }];
    expect(failures.map((evidence) => describeFailure(check(evidence)))).toEqual([
      'The receipt of round 1 is wrong. For winner it has "tie", but replaying the draw gives "player". The house signed it.',
      "A record is wrong. Its header cannot be read. An edit could cause this too, so the file alone does not show that the house did wrong.",
      "The file of round 3 differs from its signed records. For balance the house's record has 11.00 USD, and your copy has 0.05 USD. An edit could cause this too, so the file alone does not show that the house did wrong.",
    ]);
  });
});
