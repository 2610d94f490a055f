// The edges of the verifier's input and of its claims.
import { describe, expect, it } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { forfeitAnswer } from "../../shared/contract/build-answers.ts";
import { QUICKNET } from "../../shared/fairness/beacon.ts";
import { drawCoup } from "../../shared/fairness/draw.ts";
import { glimpse } from "../../shared/fairness/jws.ts";
import { sealHash } from "../../shared/fairness/seal.ts";
import { lockTo, openLock } from "../../shared/fairness/timelock.ts";
import { headline, remarksOn } from "../../shared/fairness/verify/explain.ts";
import { openLocks } from "../../shared/fairness/verify/locks.ts";
import { MAX_EVIDENCE_CHARS } from "../../shared/fairness/verify/pasted.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { House, quickCrypto, SIGNER, savedAs, savedRound, savedTranscript } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { at, closed, HEX, lastRound, wholeShoe, withVoid } from "./cases.js";
import { BEACON, forfeited, LIES, LOCKS, SEEDS, sealedShoe } from "./cases-v2.js";

const keys = SIGNER.jwks;
const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });

/** Plays a sealed round from each seed. */
function sealedRounds(...seeds) {
  const [{ version, issuer, partner, timelock }, { seal }] = sealedShoe();
  const house = new House({ signs: { version, issuer, partner }, timelock });
  for (const clientSeed of seeds) {
    const hash = sealHash(quickCrypto, house.offer(), clientSeed);
    house.bet({ player: 100 }, { clientSeed: undefined, seal: { ...seal, hash } });
    house.do("openBet", { round: house.table.round, clientSeed });
  }
  return house.shoe();
}

describe("pasted text", () => {
  it.each([
    ['"http://casino.example/play"', "address", "Give the file that the table saved"],
    ["(www.casino.example)", "address", "This is a web address"],
    [' <img src="a.png">', "picture", "This is a picture"],
    ["See https://casino.example or data:image/png", "absent", "There is no receipt"],
    ['"balance":"5" }', "cut-short", "This is cut short"],
    [`.${"a".repeat(43)} ${"a".repeat(43)}`, "cut-short", "This is cut short"],
    ['{"receipt":x}', "damaged", "it is no longer valid JSON"],
  ])("%j is refused as %s", (text, code, words) => {
    expect(() => check(text)).toThrow(refusal(code, words));
  });

  it("is refused by its own code when it is too long, or holds two files", () => {
    const json = JSON.stringify(savedRound(lastRound()));
    expect(() => check(json + json)).toThrow(refusal("several", "several files"));
    expect(() => check(" ".repeat(MAX_EVIDENCE_CHARS + 1))).toThrow(refusal("too-long", "over 20000000"));
  });

  it.each(["https://casino.example/#", "<img> ", ""])("gives its record after %j, whatever JSON follows", (before) => {
    const [offer] = wholeShoe();
    expect(check(`${before}${jwsOf(offer)} {"round":3}`).records).toEqual([offer]);
  });

  it("with an unsigned record is whole, and fails", () => {
    expect(check(jwsOf(wholeShoe()[0]).replace(/[^.]*$/, "")).failure.field).toBe("signature");
  });
});

describe("a record", () => {
  it("may spell a colon inside a string with an escape", () => {
    expect(check(SIGNER.signText(JSON.stringify(wholeShoe()[0]).replace("T15:", "T15\\u003a"))).ok).toBe(true);
  });

  it("without a version is malformed, and one of a later version needs an upgrade in any wrapper", () => {
    const [offer] = wholeShoe();
    expect(check(jwsOf({ ...offer, version: undefined })).failure.field).toBe("version");
    const reading = () => check({ bundle: jwsOf({ ...offer, version: 99 }) });
    expect(reading).toThrow(NeedsUpgrade);
    expect(reading).toThrow("A record has record version 99");
  });

  it("can be named wherever it is cut", () => {
    const jws = jwsOf(wholeShoe()[0]);
    for (const length of [100, 101, 102, 103]) expect(glimpse(jws.slice(0, length)).type).toBe("offer");
  });

  it("of a sealed bet has nothing around its entropy", () => {
    const receipt = sealedShoe()[2];
    for (const entropy of [`0${receipt.entropy}`, `${receipt.entropy}0`])
      expect(check(jwsOf({ ...receipt, entropy })).failure.message).toContain("its seed, a colon and the nonce");
  });
});

it("keys that cannot be used are named by where they came from", () => {
  const saved = savedRound(lastRound());
  expect(() => check(saved, { keys: {} })).toThrow("What was given as keys is no key set");
  expect(check({ ...saved, keys: {} }).failure.message).toMatch(/^The file's keys field is no key set/);
});

it("a field that is undefined is no field", () => {
  expect(check({ receipt: jwsOf(wholeShoe()[1]), note: undefined })).toMatchObject({ ok: true, unchecked: [] });
});

it("the draw takes the highest word where the cards left divide the words evenly", () => {
  const hashing = { hmac: () => new Uint8Array(32).fill(255, 0, 4) };
  const remaining = "5".repeat(48) + "4".repeat(4);
  const drawn = drawCoup(hashing, { rule: "punto-banco", cutCard: 16 }, { coup: 2, entropy: "", remaining });
  expect(drawn.player.cards[0]).toBe("KS");
});

describe("a lock", () => {
  it("holds exactly 32 bytes, and is false with a byte more", async () => {
    await expect(lockTo(QUICKNET, 1000, new Uint8Array(31))).rejects.toThrow("a lock holds 32 bytes");
    const [[, lock]] = LOCKS;
    for (const longer of [`00${lock}`, `${lock}00`]) expect(await openLock(BEACON.signature, longer)).toBeUndefined();
  });

  it("is opened for at most 100 forfeits in one file", async () => {
    const [offer, , forfeit] = forfeited();
    const opening = (count) => openLocks(quickCrypto, async () => undefined, [offer, ...Array(count).fill(forfeit)]);
    expect((await opening(100)).opened.size).toBe(1);
    await expect(opening(101)).rejects.toThrow("This has over 100 forfeits");
  });
});

it("a changed copy of a forfeit is placed by its round", async () => {
  const saved = { ...savedAs(forfeitAnswer, forfeited().slice(2)), balance: 1 };
  expect((await verifyAsync(saved, { keys })).failure).toMatchObject({ code: "copy", round: 1 });
});

it.each(["two acceptances with two nonces", "an accepted bet voided as ops", "a good lock forfeited"])(
  "with no keys, %s is not called a deed of the house",
  async (name) => {
    const [, run, , deed] = LIES.find(([lie]) => lie === name);
    const { failure } = await verifyAsync(bare(run()));
    expect(failure.code).toBe(deed === "good-lock-forfeited" ? "record" : "sequence");
  },
);

describe("what the player held", () => {
  function sealedBet() {
    const [offer, accepted, receipt] = sealedShoe();
    const request = { round: 1, bets: accepted.bets, seal: accepted.seal };
    return { receipt: jwsOf(receipt), bet: { offer: jwsOf(offer), request, accepted: jwsOf(accepted) } };
  }

  it("proves a sealed round that was accepted before its lock was due, but only under the caller's keys", () => {
    const { receipt, bet } = sealedBet();
    const held = [{ ...bet, acceptedAt: at(17.999) }];
    expect(check(receipt, { held }).provedRounds).toEqual([1]);
    expect(check(receipt, { held, keys: undefined })).toMatchObject({ level: "consistent", provedRounds: [] });
  });

  it("fails with a seed but no seal, or with a receipt for an acceptance", () => {
    const { receipt, bet } = sealedBet();
    const failureWith = (more) => check(receipt, { held: [{ ...bet, ...more }] }).failure;
    expect(failureWith({ request: { ...bet.request, seal: undefined }, opening: HEX }).field).toBe("held.opening");
    expect(failureWith({ accepted: receipt }).message).toBe("What the player held is not a sealed bet's acceptance.");
  });

  it("is not held against the reveal before its shoe, which bears the same round", () => {
    const { bet } = sealedBet();
    const [{ version, issuer, partner, timelock }] = sealedShoe();
    const house = new House({ signs: { version, issuer, partner }, timelock });
    house.do("revealOnRequest", { shoe: 1 });
    house.bet(bet.request.bets, { clientSeed: undefined, seal: bet.request.seal });
    house.do("openBet", { round: 1, clientSeed: SEEDS[0] });
    const [offer, accepted, next] = house.shoe(2);
    const held = [{ ...bet, offer: jwsOf(offer), accepted: jwsOf(accepted) }];
    expect(check(bare([house.shoe(1)[1], offer, accepted, next]), { held }).provedRounds).toEqual([1]);
  });

  it("may say in the file how its seed was made", () => {
    const { receipt, bet } = sealedBet();
    const held = [{ ...bet, opening: SEEDS[0], seedFrom: { random: HEX, words: "my cat" } }];
    expect(check({ receipt, held }).failure.field).toBe("held.seedFrom");
  });

  it("is held to the void of its own round", () => {
    const house = new House({ wallet: "seamless" });
    const notes = [100, 200].map((player) => {
      const held = { offer: jwsOf(house.offer()), request: house.request({ player }) };
      house.do("placeBet", held.request);
      house.debit("refused");
      return { code: "unanswered", refusal: "round-void", held };
    });
    const saved = savedTranscript(house.shoe());
    expect(check({ ...saved, notes }).ok).toBe(true);
    notes[1].held.request.bets.player = 300;
    expect(check({ ...saved, notes }).failure).toMatchObject({ code: "held", round: 2, field: "bets.player" });
  });

  it("is counted in the headline", () => {
    const house = new House();
    const held = [1, 2, 3].map(() => {
      const bet = { offer: jwsOf(house.offer()), request: house.request() };
      house.bet();
      return bet;
    });
    expect(headline(check(savedTranscript(house.shoe()), { held: held.slice(1) }))).toMatch(
      /^2 of 3 rounds are proved/,
    );
  });
});

describe("the verifier tells of", () => {
  it("a sealed seed that is used twice, and not of two that start alike", () => {
    const codesFor = (...seeds) => check(bare(sealedRounds(...seeds))).findings.map(({ code }) => code);
    expect([codesFor(HEX, HEX), codesFor(HEX, "a".repeat(64))]).toEqual([["repeated-seed"], []]);
  });

  it("a restore that voided no bet", () => {
    expect(check(jwsOf({ ...closed()[1], reason: "restored" })).findings).toMatchObject([{ code: "restored" }]);
  });

  it("a void apart from its warnings", () => {
    expect(check(jwsOf(withVoid()[1]))).toMatchObject({ voids: [{ round: 1 }], warnings: [] });
  });

  it("a round that ops voided without the seat's bet, though an earlier bet was voided", () => {
    const house = new House({ sessions: ["ann", "bob"], wallet: "seamless" });
    house.bet();
    house.debit("refused");
    house.deal();
    house.bet(undefined, { session: "bob" });
    house.waitForBeacon(10_000);
    house.do("voidRoundByOps", { round: 2 });
    const voids = remarksOn(check(bare(house.shoe()))).filter(({ code }) => code === "bet-voided");
    expect(voids.map(({ reason }) => reason)).toEqual(["refused", "ops"]);
  });

  it("the seals of a sealed shoe that has been revealed", () => {
    expect(remarksOn(check(bare(sealedShoe()))).map(({ code }) => code)).toContain("seal-opened");
  });

  it("what an accepted bet is owed, though a receipt of its round settles another seal", () => {
    const accepted = sealedShoe()[1];
    // The other seal's receipt pays the very same, since it too is a tie.
    let other;
    for (let seed = 0; other?.winner !== "tie"; seed++) other = sealedRounds(`${seed}`.padStart(64, "0"))[2];
    expect(check(bare([accepted, other]), { opening: SEEDS[0] }).owed).toMatchObject([{ bets: other.bets }]);
  });
});
