// What a file can show of the house, and what it cannot.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { addsUp, describeFailure, headline, verify, verifyAsync } from "../../clients/sdk/verify.ts";
import { House, SIGNER, savedRound, savedTranscript } from "../support/house.js";
import { bare, check, jwsOf } from "../support/verifying.js";
import * as v1 from "./cases.js";
import { FILES } from "./cases-files.js";
import * as v2 from "./cases-v2.js";

const keys = SIGNER.jwks;
const { withValue } = v1;

// After adding a case, run this file with UPDATE_VECTORS=1.
describe("the vectors of whole files", () => {
  const path = new URL("../fixtures/verify-vectors-files.json", import.meta.url);
  const cases = FILES.map(([name, file, given, result, owed]) => {
    return { name, given, result, owed, file: typeof file === "string" ? file : JSON.stringify(file) };
  });

  it("keep their published bytes", () => {
    const about = "Whole files, and what a verifier may say of each. docs/fairness.md says how to read them.";
    const text = `{"about":"${about}",\n"keys":${JSON.stringify(keys)},\n"cases":[\n${cases.map((one) => JSON.stringify(one)).join(",\n")}\n]}\n`;
    if (process.env.UPDATE_VECTORS) writeFileSync(path, text);
    expect(JSON.parse(text)).toEqual(JSON.parse(readFileSync(path, "utf8")));
  });

  it.each(cases)("are judged right: $name", ({ file, given, result, owed }) => {
    const verdict = verify(file, { ...given, keys: given.keys === false ? undefined : keys });
    const failed = verdict.failure?.proof ? "convicts" : "fails";
    expect(verdict.ok ? verdict.level : addsUp(verdict) ? "adds-up" : failed).toBe(result);
    expect((verdict.owed ?? []).map(({ bets }) => bets.player.returned)).toEqual(owed === undefined ? [] : [owed]);
    const words = addsUp(verdict) ? headline(verdict) : describeFailure(verdict);
    expect([/\bproved/.test(words), /The house signed/.test(words)]).toEqual([
      result === "proved",
      result === "convicts",
    ]);
  });
});

describe("of the lies in the vectors", () => {
  async function unconvicted(lies, judge) {
    const names = [];
    for (const [name, run] of lies) {
      const { failure } = await judge(bare(run()), { keys });
      if (!failure.proof) names.push(name);
      // A proof stands alone, in either order.
      else
        expect(
          (await judge(failure.proof.records.toReversed().join("\n"), { keys })).failure?.proof,
          name,
        ).toBeDefined();
    }
    return names;
  }

  // Those left fail too, but no one record or pair of them shows that the house lied.
  it("all of version 1 convict the house, but these", async () => {
    expect(await unconvicted(v1.LIES, check)).toEqual([
      "an unknown version",
      "an unknown field",
      "a dropped coup",
      "a repeated coup",
      "a dropped last coup",
      "a dropped void",
      "a record dated before the one ahead",
      "no reveal after the cut card",
      "a next shoe that was not committed",
      "a next shoe with more decks",
      "a record after the close",
      "a bet settled but never accepted",
      "an accepted bet never settled",
      "a bet accepted twice",
      "a bet voided twice",
      "another seat's receipt",
      "a shared receipt without its deal",
      "one seat voided by ops, and not the round",
      "a shoe that goes on after a void by ops",
    ]);
  });

  it("all of version 2 convict the house, but these", async () => {
    expect(await unconvicted(v2.LIES, verifyAsync)).toEqual([
      "version 2 without its issuer",
      "version 1 with version 2's members",
      "a short lock",
      "a nonce in capitals",
      "one acceptance twice",
      "a sealed bet settled but never accepted",
      "a bet forfeited but never accepted",
      "an accepted bet left behind",
      "a shoe that goes on after a forfeit",
      "a reveal for a forfeit that never was",
      "a reveal by another issuer",
    ]);
  });
});

describe("no choice or order of an honest house's records", () => {
  function seatChangesHands() {
    const house = new House({
      sessions: ["ann", "bob"],
      wallet: "seamless",
      signs: { version: 2, issuer: keys.keys[0].kid, partner: "acme" },
    });
    house.bet();
    house.debit("refused");
    house.do("leave");
    house.now += 1000;
    house.join("cat");
    house.bet({ player: 200 }, { session: "cat" });
    house.debit("ok", { session: "cat" });
    house.deal();
    return ["ann", "bob", "cat"].flatMap((session) => house.shoe(1, session));
  }
  const { sealedShoe, sealedVoid, openedByLock } = v2.HONEST;

  it.each(Object.entries({ ...v1.HONEST, sealedShoe, sealedVoid, openedByLock, seatChangesHands }))(
    "in %s convicts it, or owes a bet that they settle",
    (_, run) => {
      const records = run();
      const held = records.filter(({ type, seal }) => type === "accepted" && seal);
      let random = 1;
      const below = (limit) => {
        random = (random * 48_271) % 2_147_483_647;
        return random % limit;
      };
      for (let turn = 0; turn < 90; turn++) {
        const picked =
          turn === 0
            ? records.toReversed()
            : Array.from({ length: 2 + below(5) }, () => records[below(records.length)]);
        const [first] = picked;
        const file =
          turn % 3 === 2 && first.type === "accepted"
            ? { accepted: jwsOf(first), earlier: picked.map(jwsOf) }
            : bare(picked);
        const opening = held.includes(first) ? v2.SEEDS[first.round - 1] : undefined;
        const { failure, owed = [] } = check(file, { opening });
        expect(failure?.proof).toBeUndefined();
        expect(owed.filter(({ round }) => picked.some((one) => one.type === "receipt" && one.round === round))).toEqual(
          [],
        );
      }
    },
  );
});

describe("a failure names the round and the thing", () => {
  const shoe = savedTranscript(v2.sealedShoe());
  const told = (saved) => describeFailure(check(saved));
  const changing = (record, at) => {
    const jws = shoe.records.at(record);
    const index = (at + jws.length) % jws.length;
    const changed = jws.slice(0, index) + (jws[index] === "B" ? "C" : "B") + jws.slice(index + 1);
    return { ...shoe, records: shoe.records.with(record, changed) };
  };

  it("wherever a record is changed", () => {
    for (let at = 1; at < shoe.records[4].length; at += 13) {
      const words = told(changing(4, -at));
      expect(words).toMatch(/^(The receipt|A record) of round 2 /);
      expect(words).not.toContain("The house signed");
    }
    for (const at of [-1, -9]) expect(told(changing(-1, at))).toMatch(/^The reveal of shoe 1 /);
  });

  it("and says which value is the house's record, and which the player's copy", () => {
    const house = new House();
    const held = [{ offer: jwsOf(house.offer()), request: house.request() }];
    house.bet();
    const saved = { ...savedRound(house.lastRound()), held };
    const stakes = "For the stake on banker the house's record has 1.00 USD, and your copy has 99.00 USD.";
    expect(told(withValue(saved, "held.0.request.bets.banker", 9900))).toContain(
      `The receipt of round 1 differs from your copy of the bet. ${stakes}`,
    );
    expect(told(withValue(saved, "bets.banker.stake", 9900))).toContain(
      `The file of round 1 differs from its signed records. ${stakes}`,
    );
    expect(told(withValue(saved, "steps.4.card", "XX"))).toContain(
      `For the dealer's call 5 the house's record has "${saved.steps[4].card}", and your copy has "XX".`,
    );
  });
});

describe("the headline", () => {
  it("counts only the rounds that are proved", () => {
    const house = new House({ sessions: ["ann", "bob"] });
    const held = [{ offer: jwsOf(house.offer()), request: house.request(), acceptedAt: v1.at(1) }];
    for (const session of ["ann", "bob"]) house.bet(undefined, { session }) && house.deal();
    expect(headline(check(savedTranscript(house.shoe()), { held }))).toBe(
      "1 of 2 rounds is proved, and the rest are consistent.",
    );
  });

  it("has a revoked key, a note as the file's word, and the fields that nothing signs", () => {
    const saved = { ...savedRound(v1.shared().slice(2)), payout: 999, notes: [{ code: "late-acceptance", round: 1 }] };
    const verdict = check(saved, { keys: withValue(keys, "keys.0.revokedAt", "2024-01-01T00:00:00Z") });
    expect(headline(verdict)).toMatch(
      /may be false: payout\. Warning: An unsigned note in the file says: .* Warning: Key .* was revoked/,
    );
    expect(verdict.findings.map(({ claimed }) => claimed)).toEqual([true, undefined]);
  });
});

it("a proof under a revoked key says that someone else may have signed", () => {
  const verdict = check(bare([{ ...v1.wholeShoe()[1], winner: "tie" }]), {
    keys: withValue(keys, "keys.0.revokedAt", "2024-01-01T00:00:00Z"),
  });
  expect(describeFailure(verdict)).toContain("so someone else may have signed");
});
