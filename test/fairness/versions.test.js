import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import * as z from "zod/mini";
import { RECORD_VERSIONS } from "../../shared/contract/records.ts";
import { VERSION_1_BETS } from "../../shared/contract/records-v1.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { BUILT_IN_GAMES } from "../../shared/rules/built-in-games.ts";
import { settle } from "../../shared/rules/settle.ts";
import { House, SIGNER, savedRound } from "../support/house.js";
import { check, jwsOf } from "../support/verifying.js";

const keys = SIGNER.jwks;

function played(signs) {
  const house = new House({ signs });
  house.bet();
  return house;
}

it("what version 1 can say never changes", () => {
  const schema = JSON.stringify(z.toJSONSchema(RECORD_VERSIONS[1].schema));
  expect(createHash("sha256").update(schema).digest("hex").slice(0, 16)).toBe("e7cdb50d4af8fded");
});

it("no built-in game has a bet that version 1 lacks", () => {
  const offered = new Set(BUILT_IN_GAMES.flatMap(({ limits }) => Object.keys(limits)));
  expect([...offered].sort()).toEqual([...VERSION_1_BETS].sort());
});

it("a bet that this release does not know is never settled as if it were not there", () => {
  const [receipt] = played().lastRound();
  expect(() => settle(receipt.game, { banker: 100, dragon: 100 }, receipt)).toThrow(NeedsUpgrade);
});

describe("the verifier", () => {
  it("passes a round that leaves out its calls, but not one with other words in them", () => {
    const { steps, ...saved } = savedRound(played().lastRound());
    expect(check(saved).ok).toBe(true);
    expect(check({ ...saved, steps: steps.with(2, { ...steps[2], text: "KD to Banker" }) }).failure.field).toBe(
      "steps.2.text",
    );
  });

  it("takes both names of the algorithm, and no other", () => {
    const payload = JSON.stringify(played().offer());
    const [key] = keys.keys;
    const named = (alg) => check(SIGNER.signText(payload, alg), { keys: { keys: [{ ...key, alg: "Ed25519" }] } });
    expect(named("Ed25519")).toMatchObject({ ok: true, signer: "trusted" });
    expect(named("EdDSA").ok).toBe(true);
    expect(check({ offer: SIGNER.signText(payload, "none") }, { keys }).failure.field).toBe("header");
  });

  it.each([
    ["at the top", '{"type"', '{"round":7,"type"'],
    ["inside another", '"min":10', '"min":1,"min":10'],
    ["in another spelling", '{"type"', '{"r\\u006fund":7,"type"'],
  ])("refuses a repeated member %s", (_, from, to) => {
    const payload = JSON.stringify(played().offer());
    expect(check(SIGNER.signText(payload.replace(from, to)), { keys }).failure.message).toContain("repeated member");
    expect(check(SIGNER.signText(payload.replace(from, ` ${from}`)), { keys }).ok).toBe(true);
  });

  it.each([
    ["issuer", { issuer: "AAAAAAAAAAAA" }],
    ["partner", { partner: "other" }],
    ["version", { version: 1, issuer: undefined, partner: undefined, dealing: undefined }],
  ])("fails a table whose %s changes", (field, changes) => {
    const house = played({ version: 2, issuer: keys.keys[0].kid, partner: "acme" });
    house.do("revealOnRequest", { shoe: 1 });
    const run = house.shoe();
    const checkRun = (payloads) => check(payloads.map(jwsOf).join("\n"), { keys });
    expect(checkRun(run).ok).toBe(true);
    for (const at of [1, 2]) expect(checkRun(run.with(at, { ...run[at], ...changes })).failure.field).toBe(field);
  });
});
