import { describe, expect, it } from "vitest";
import { Acceptance, Reveal, Round, Transcript, VoidRound } from "../../shared/contract/answers.ts";
import {
  acceptanceAnswer,
  revealAnswer,
  roundAnswer,
  transcriptAnswer,
  voidAnswer,
} from "../../shared/contract/build-answers.ts";
import { MAX_EVIDENCE_CHARS } from "../../shared/fairness/verify/pasted.ts";
import { InputError } from "../../shared/input-error.ts";
import { SIGNER, savedAs, savedRound, savedTranscript, signerOf } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import { lastRound, shared, wholeShoe, withValue, withVoid } from "./cases.js";

const keys = SIGNER.jwks;
const failure = (code, field, words) => ({ code, field, message: expect.stringContaining(words) });
const wrap = (text) => text.replace(/.{1,61}/g, "> > $&\r\n");

describe("an answer", () => {
  it.each([
    ["round", Round, roundAnswer, lastRound],
    ["round without a bet", Round, roundAnswer, () => [shared()[3]]],
    ["void", VoidRound, voidAnswer, () => [withVoid()[1]]],
    ["acceptance", Acceptance, acceptanceAnswer, () => [shared()[1]]],
    ["reveal", Reveal, revealAnswer, () => lastRound().slice(1)],
    ["transcript", Transcript, transcriptAnswer, wholeShoe],
  ])("with a %s meets the contract, and gives its records back", (_, schema, answer, run) => {
    const saved = savedAs(answer, run());
    expect(schema.parse(saved)).toEqual(saved);
    expect(check(saved).records).toEqual(run());
  });

  it("carries the seed, the next offer, and only the keys that signed it", () => {
    const published = [...signerOf("older").jwks.keys, { ...keys.keys[0], use: "sig" }];
    const answer = roundAnswer(lastRound().map(SIGNER.sign), published);
    expect(answer).toMatchObject({ seed: lastRound()[1].seed, bets: { player: { returned: 100 } }, balance: 1100 });
    expect(answer.next).toMatchObject({ round: 4, shoe: 2, coup: 1, openBets: ["player", "banker", "tie"] });
    expect(answer.keys).toEqual(keys);
    expect(savedTranscript(wholeShoe()).seed).toBe(answer.seed);
  });

  it("verifies across a rotation of keys", () => {
    const [receipt, ...rest] = lastRound();
    const older = signerOf("older");
    const answer = roundAnswer([older.sign(receipt), ...rest.map(SIGNER.sign)], [...older.jwks.keys, ...keys.keys]);
    expect(check(answer, { keys: answer.keys }).ok).toBe(true);
  });
});

describe("saved text", () => {
  const json = () => JSON.stringify(savedRound(lastRound()));

  it.each([
    ["indented, from Windows", () => `\uFEFF${JSON.stringify(JSON.parse(json()), null, 2).replaceAll("\n", "\r\n")}`],
    ["after its HTTP headers", () => `HTTP/1.1 200 OK\r\nETag: "1"\r\n\r\n${json()}\n$ `],
    ["quoted in a mail", () => `You wrote:\n${wrap(json())}`],
    ["among braces and other JSON", () => `Hi {name}, I sent {"round":3} and got\n${json()}\nThanks {:-}`],
    ["after braces inside a string", () => `{ "note": "}}{ \\" {" }\n${json()}`],
    ["as bare records, after other JSON", () => `{"round":3}\n${bare(lastRound())}`],
    ["wrapped at its spaces", () => json().replaceAll(" to ", " to\n")],
    ["as bare records, quoted in a mail", () => `Is "this" right?\n${wrap(bare(lastRound()))}Thanks`],
    ["as bare records, with spaces for line breaks", () => bare(lastRound()).replace(/.{70}/g, "$& ")],
  ])("verifies %s", (_, text) => {
    expect(check(text(), { keys }).records).toEqual(lastRound());
  });

  it("still fails when wrapped and changed, or when unwrapped with a space changed", () => {
    expect(check(wrap(json().replace('"winner":"tie"', '"winner":"banker"'))).failure.field).toBe("winner");
    const spaced = { ...savedRound(lastRound()), note: 'a 5" chip', entropy: "seed3" };
    expect(check(`The 5" chip:\n${JSON.stringify(spaced, null, 2)}`).failure.field).toBe("entropy");
  });

  it("may be one record in a wrapper, or the problem that carries a void", () => {
    const { receipt } = savedRound(lastRound());
    expect(check(wrap(JSON.stringify({ receipt, keys, held: [] }))).ok).toBe(true);
    expect(check({ code: "round-void", voided: savedAs(voidAnswer, [withVoid()[1]]) }).voids).toHaveLength(1);
  });

  it("may be an offer in a wrapper", () => {
    const [offer] = wholeShoe();
    expect(check({ offer: jwsOf(offer), keys })).toMatchObject({ ok: true, records: [offer] });
  });

  it.each([
    ["", "transcript here. A receipt is one long line", "absent"],
    ['{"receipt":"eyJ', "This is cut short", "cut-short"],
    ['{"receipt":eyJ}', "This is damaged", "damaged"],
    ['{"round":1,"round":2}', "it has one field twice", "damaged"],
    [`https://casino.example/play#table=t&token=e.${"a".repeat(90)}`, "This is a web address", "address"],
    [`data:image/png;base64,${"A".repeat(200)}`, "This is a picture", "picture"],
    [JSON.stringify(keys), "These are the service's keys", "keys"],
    ['{"hello":1}', "This JSON has no receipt", "absent"],
    [`{"code":"${"x".repeat(99)}"}`, `This is the error "${"x".repeat(40)}" from the service`, "service-error"],
    ['{"records":[],"cursor":"a"}', "one page of a transcript", "one-page"],
    ['{"records":[],"held":[{}]}', "held: 0.offer"],
  ])("%j is no evidence", (text, cause, code) => {
    expect(() => check(text)).toThrow(InputError);
    expect(() => check(text)).toThrow(cause);
    if (code) expect(() => check(text)).toThrow(expect.objectContaining({ code }));
  });

  it("is refused when it holds two files, since a verdict on one would pass for both", () => {
    expect(() => check(`${json()}\n${json()}`)).toThrow("one round or shoe at a time");
  });

  it("is refused past its size limit", () => {
    expect(() => check("x".repeat(MAX_EVIDENCE_CHARS + 1))).toThrow("over 20000000 characters");
    expect(check(bare(lastRound()).padEnd(MAX_EVIDENCE_CHARS, ",")).ok).toBe(true);
  });
});

describe("damage", () => {
  const part = (text) => Buffer.from(text, "latin1").toString("base64url");
  const replacing = (at, text) => (jws) => jws.split(".").with(at, part(text)).join(".");

  it.each([
    ["header", () => 7, "Its header cannot be read"],
    ["header", replacing(0, '{"alg":"none","kid":"k"}'), "Its header is malformed. alg"],
    ["payload", (jws) => jws.split(".")[0], "Its payload cannot be read"],
    ["payload", replacing(1, '"\xff"'), "Its payload cannot be read"],
    ["signature", (jws) => jws.slice(0, -1), "cut short or damaged"],
    ["signature", (jws) => `${jws}A`, "cut short or damaged"],
    ["signature", (jws) => `${jws.slice(0, -1)}B`, "cut short or damaged"],
    ["header", (jws) => ` ${jws}`, "Its header cannot be read"],
  ])("to a record's %s is named: case %#", (field, damage, words) => {
    expect(check({ receipt: damage(jwsOf(wholeShoe()[1])) }).failure).toMatchObject({
      record: 1,
      ...failure("malformed", field, words),
    });
  });

  it.each([
    ["a record", () => jwsOf(wholeShoe()[1])],
    ["a file", () => JSON.stringify(savedRound(lastRound()))],
    ["an indented transcript", () => JSON.stringify(savedTranscript(wholeShoe()), null, 2)],
  ])("is called cut short, and no lie, in either part of %s", (_, make) => {
    const text = make();
    for (let at = 40; at < text.length - 100; at += 37) {
      expect(() => check(`${text.slice(0, at)}\nThanks`), `up to ${at}`).toThrow("This is cut short");
      expect(() => check(text.slice(at)), `from ${at}`).toThrow("This is cut short");
    }
  });

  it("is called cut short when whole records follow", () => {
    const [offer, receipt] = wholeShoe().map(jwsOf);
    expect(() => check(`${offer.slice(0, 200)}\n${receipt}`)).toThrow("This is cut short");
  });

  it.each(["receipt", "deal", "void", "accepted", "forfeit", "reveal"])("fails an offer in the %s field", (name) => {
    expect(check({ round: 1, [name]: jwsOf(wholeShoe()[0]) }).failure).toMatchObject(
      failure("copy", name, `Its ${name} field holds a record of another type`),
    );
  });

  it("fails a transcript with no records, or with nothing else", () => {
    expect(check({ records: [] }).failure).toMatchObject(failure("transcript", "records", "does not start"));
    expect(check({ records: wholeShoe().map(jwsOf) }).failure).toMatchObject({
      ...failure("copy", "table", 'it has nothing, but its signed records give "t"'),
      expected: "t",
    });
  });

  it("fails an answer with a key that signed nothing in it, even against trusted keys", () => {
    const padded = { ...savedRound(lastRound()), keys: { keys: [...keys.keys, ...signerOf("spare").jwks.keys] } };
    for (const options of [{}, { keys }]) expect(check(padded, options).failure.field).toMatch(/^keys/);
  });

  it("fails a plain field of another shape, without quoting it at length", () => {
    const changed = (path, value) => check(withValue(savedRound(lastRound()), path, value)).failure;
    expect(changed("burned", {})).toMatchObject(failure("copy", "burned", "it has something else"));
    expect(changed("player", null)).toMatchObject(failure("copy", "player", "it has null"));
    expect(changed("winner", "x".repeat(999)).message).toMatch(/x{139}, but/);
    expect(changed(`bets.\u001b[2J${"x".repeat(999)}`, 1).message).toMatch(/^For bets\.\?\[2Jx{487}$/);
  });
});

describe("the signer", () => {
  it("is trusted only by keys that the caller gave", () => {
    const { keys: _, ...keyless } = savedRound(lastRound());
    const verdicts = [
      check({ ...keyless, keys }, { keys }),
      check(keyless, { keys }),
      check({ ...keyless, keys }, { keys: undefined }),
      check(keyless, { keys: undefined }),
    ];
    expect(verdicts.map(({ ok, signer, failure }) => [ok, signer, failure?.code])).toEqual([
      [true, "trusted", undefined],
      [true, "trusted", undefined],
      [false, "embedded", "no-keys"],
      [false, "unchecked", "no-keys"],
    ]);
  });

  it("fails when it is a stranger who brings their own key", () => {
    const stranger = signerOf("a stranger");
    const forged = roundAnswer(lastRound().map(stranger.sign), stranger.jwks.keys);
    expect(check(forged, { keys })).toMatchObject({
      ok: false,
      signer: "trusted",
      failure: {
        record: 1,
        type: "receipt",
        round: 3,
        signed: false,
        ...failure("signature", "kid", "not among the keys given"),
      },
    });
    const { x, kid } = stranger.jwks.keys[0];
    expect(() => check(forged, { keys: { keys: [{ ...keys.keys[0], kid }] } })).toThrow(
      `kid, ${kid}, is not its thumbprint`,
    );
    expect(check(withValue(savedRound(lastRound()), "keys.keys.0.x", x)).failure).toMatchObject(
      failure("malformed", "keys", "is not its thumbprint"),
    );
    expect(() => check(forged, { keys: withValue(keys, "keys.0.x", `${x.slice(0, -1)}B`) })).toThrow("is no key set");
    expect(check(withValue(forged, "keys.keys.0.x", "x")).failure).toMatchObject(
      failure("malformed", "keys", "is no key set: keys.0.x"),
    );
  });
});
