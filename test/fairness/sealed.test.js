import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { NeedsUpgrade, remarksOn, verify, verifyAsync } from "../../clients/sdk/verify.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import { openLock } from "../../shared/fairness/timelock.ts";
import { House, SIGNER, savedTranscript } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { closed, voidedByOps, wholeShoe, withValue } from "./cases.js";
import { BEACON, BORDERLINE, forfeited, HONEST, LIES, LOCKS, SEEDS, sealedShoe, undecided } from "./cases-v2.js";

const keys = SIGNER.jwks;
const file = new URL("../fixtures/verify-vectors-v2.json", import.meta.url);
const findingsOf = (verdict) => verdict.findings.map(({ text: _, ...finding }) => finding);

function makeVectors() {
  const records = [];
  const indexOf = (jws) => (records.includes(jws) ? records.indexOf(jws) : records.push(jws) - 1);
  const vector = (name, run, more) => ({ name, transcript: false, records: run.map(indexOf), ...more });
  const signed = (run) => run().map(jwsOf);
  const offer = JSON.stringify(sealedShoe()[0]);
  const rewritten = (from, to) => [SIGNER.signText(offer.replace(from, to))];
  const repeated = { fails: { record: 1, field: "payload", code: "malformed" } };
  const cases = [
    ...Object.entries(HONEST).map(([name, run]) => vector(`honest: ${name}`, signed(run), { transcript: true })),
    ...Object.entries(BORDERLINE).map(([name, run]) => vector(name, signed(run))),
    vector("the algorithm under its newer name", [SIGNER.signText(offer, "Ed25519")]),
    vector("a later version", rewritten('"version":2', '"version":99,"bonus":1'), { needsUpgrade: true }),
    vector("a repeated member", rewritten("{", '{"round":7,'), repeated),
    vector("a repeated member, escaped", rewritten("{", '{"r\\u006fund":7,'), repeated),
    vector("a repeated member inside another", rewritten('"seconds"', '"seconds":300,"seconds"'), repeated),
    ...LIES.map(([name, run, field, code]) =>
      vector(name, signed(run), { fails: { record: run().length, field, code } }),
    ),
  ];
  const locks = LOCKS.map(([name, lock, secret = null]) => ({ name, beaconSignature: BEACON.signature, lock, secret }));
  return { cases, locks, records };
}

// The log keeps only signatures, so a change to these bytes would break every stored record.
// After adding a case, run this file with UPDATE_VECTORS=1.
describe("the vectors of version 2", () => {
  const vectors = makeVectors();

  it("keep their published bytes", () => {
    const about = "Test vectors for a verifier of version 2. docs/fairness.md says how to read them.";
    const lists = Object.entries(vectors).map(
      ([name, list]) => `"${name}":[\n${list.map((item) => JSON.stringify(item)).join(",\n")}\n]`,
    );
    const text = `{"about":"${about}",\n"keys":${JSON.stringify(keys)},\n${lists.join(",\n")}}\n`;
    if (process.env.UPDATE_VECTORS) writeFileSync(file, text);
    expect(JSON.parse(text)).toEqual(JSON.parse(readFileSync(file, "utf8")));
  });

  it.each(vectors.cases)("are judged right: $name", async ({ transcript, records, fails, needsUpgrade }) => {
    const run = records.map((index) => vectors.records[index]);
    const payloads = run.map((jws) => JSON.parse(Buffer.from(jws.split(".")[1], "base64url")));
    const verdict = verifyAsync(transcript ? savedTranscript(payloads) : run.join("\n"), { keys });
    if (needsUpgrade) await expect(verdict).rejects.toThrow(NeedsUpgrade);
    else if (!fails) expect(await verdict).toMatchObject({ ok: true });
    else expect((await verdict).failure).toMatchObject({ ...fails, message: expect.stringMatching(/^[A-Z].* .* /) });
  });

  it.each(vectors.locks)("open right: $name", async ({ beaconSignature, lock, secret }) => {
    const opened = await openLock(beaconSignature, lock);
    expect(opened ? toHex(opened) : null).toBe(secret);
  });
});

describe("an acceptance", () => {
  const [offer, accepted, receipt] = sealedShoe();
  const { burned, player, banker, winner, bets } = receipt;
  const cards = { round: 1, burned, player, banker, winner, bets };

  it("alone says what would value it", () => {
    const unsettled = { code: "unsettled", status: "open", round: 1, staked: 100, beaconRound: 1000 };
    expect(verify(jwsOf(accepted), { keys })).toMatchObject({ findings: [unsettled], owed: [] });
  });

  it("is worth its receipt, by its seed as people copy it or by its beacon", async () => {
    const opening = ` ${SEEDS[0].toUpperCase().replace(/.{32}/, "$&\r\n")}`;
    expect(verify(jwsOf(accepted), { keys, opening }).owed).toMatchObject([{ ...cards, by: "seed" }]);
    const { owed } = await verifyAsync(jwsOf(accepted), { keys, beacon: BEACON.signature });
    expect(owed).toMatchObject([{ ...cards, by: "beacon" }]);
  });

  it("is worth nothing if its beacon shows a false lock, whatever seed is given", async () => {
    const given = { keys, opening: SEEDS[0], beacon: BEACON.signature };
    const verdict = await verifyAsync(bare(undecided("0".repeat(320))), given);
    expect(verdict).toMatchObject({ findings: [{ code: "false-lock" }], owed: [] });
  });

  it.each([
    [{ opening: SEEDS[1] }, "wrong-seed", "no sealed bet here"],
    [{ opening: `${SEEDS[0]}0` }, "wrong-seed", "64 hex digits"],
    [{ beacon: `9${BEACON.signature.slice(1)}` }, "wrong-beacon", "that these records name"],
    [{ beacon: `${BEACON.signature}0` }, "wrong-beacon", "96 hex digits"],
  ])("with %j is a fault in the input, and not the house's", async (given, code, words) => {
    const error = { name: "InputError", code, message: expect.stringContaining(words) };
    await expect(verifyAsync(jwsOf(accepted), given)).rejects.toMatchObject(error);
  });

  it("proves its round only if the player held it", () => {
    const held = { offer: jwsOf(offer), request: { round: 1, bets: accepted.bets, seal: accepted.seal } };
    const levelWith = (more) => check(bare([offer, accepted, receipt]), { held: [{ ...held, ...more }] }).level;
    expect([levelWith(), levelWith({ accepted: jwsOf(accepted) })]).toEqual(["consistent", "proved"]);
    const other = withValue(held, "request.seal.beaconRound", 1001);
    expect(check(bare([receipt]), { held: [other] }).failure).toMatchObject({
      code: "held",
      field: "seal.beaconRound",
    });
  });

  it("that a restored table has lost is still valued", () => {
    const request = { round: 1, bets: accepted.bets, seal: accepted.seal };
    const held = [{ offer: jwsOf(offer), request, accepted: jwsOf(accepted), opening: SEEDS[0] }];
    const reveal = { ...forfeited()[3], round: 1, reason: "restored", nextCommitment: undefined };
    expect(check(savedTranscript([offer, reveal]), { held })).toMatchObject({ ok: false, owed: [cards] });
  });

  it("that a player forged does not convict the house", () => {
    const [header, , signature] = jwsOf(accepted).split(".");
    const forged = [header, jwsOf({ ...accepted, nonce: "0".repeat(32) }).split(".")[1], signature].join(".");
    expect(check(`${jwsOf(accepted)} ${forged}`, { keys }).failure).toMatchObject({ signed: false });
  });
});

it("the synchronous verifier never passes a forfeit unopened", () => {
  expect(() => verify(bare(forfeited()))).toThrow("Use verifyAsync()");
});

it("a note of a later release needs an upgrade", () => {
  expect(() => check({ offer: jwsOf(sealedShoe()[0]), notes: [{ code: "later" }] })).toThrow(NeedsUpgrade);
});

describe("at any table the verifier says", () => {
  it("that a built-in game's name carries other terms, and passes its own limits in silence", () => {
    const offerWith = (game) => bare(new House({ game: { id: "punto-banco", decks: 8, ...game } }).shoe());
    expect(check(offerWith({ commissionBps: 5000 })).findings).toMatchObject([
      { code: "other-terms", status: "warning", terms: ["commissionBps"] },
    ]);
    expect(check(offerWith()).findings).toEqual([]);
  });

  it("each change of the money put in", () => {
    const [, first, second] = wholeShoe();
    const drained = { ...second, funded: second.funded - 300, balance: second.balance - 300 };
    const verdict = check({ receipt: jwsOf(drained), earlier: [jwsOf(first)] });
    expect(findingsOf(verdict)).toEqual([{ code: "funded", status: "open", round: 2, change: -300 }]);
    expect(remarksOn(verdict).at(-1).text).toBe(
      "By the house's figures, the balance fell by 3.00 USD before round 2, apart from any bet.",
    );
  });

  it("that a shoe is unfinished, or empty", () => {
    const codesOf = (run) => check(savedTranscript(run)).findings.map(({ code }) => code);
    expect([wholeShoe(), closed(), new House().shoe()].map(codesOf)).toEqual([
      [],
      ["shoe-empty"],
      ["shoe-unfinished", "shoe-empty"],
    ]);
  });

  it("what a round that ops voided was worth, given its beacon", () => {
    const { voids } = verify(bare(voidedByOps()), { beacon: BEACON.signature });
    expect(voids).toEqual([{ round: 1, staked: 100, wouldHaveReturned: 200 }]);
  });
});
