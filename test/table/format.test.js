import { describe, expect, it } from "vitest";
import { QUICKNET } from "../../shared/fairness/beacon.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { entryFrom, storedTerms, termsFrom } from "../../shared/table/format.ts";
import { House } from "../support/house.js";

const { terms } = new House();
const signs = { version: 2, issuer: "AAAAAAAAAAAA", partner: "acme" };
const timelock = { chain: QUICKNET, seconds: 300 };

it.each([
  [{}, "open", 1],
  [{ chain: QUICKNET }, "shared", 1],
  [{ signs, timelock }, "sealed", 2],
])("the terms %# name their dealing and their version", (more, dealing, version) => {
  expect(termsFrom({ ...terms, ...more })).toMatchObject({ dealing, recordVersion: version });
});

it("terms are stored without what follows from the rest", () => {
  const stored = { game: terms.game, signs, timelock };
  expect(storedTerms(termsFrom(stored))).toStrictEqual(stored);
});

it("a stored deadline is dropped for a sealed bet, and kept for any other", () => {
  const betting = { closesAt: 1, beaconRound: 2 };
  const entryWith = (...seats) => ({ at: 3, events: [], state: { round: 4, seats, betting } });
  const sealed = { wager: { seal: {} } };
  expect(entryFrom(entryWith(sealed))).toEqual({ at: 3, events: [], state: { round: 4, seats: [sealed] } });
  for (const entry of [entryWith(), entryWith({}), entryWith({ wager: {} })]) expect(entryFrom(entry)).toBe(entry);
});

describe("what a later release wrote", () => {
  const house = new House({ sessions: ["ann", "bob"] });
  house.bet();
  const entry = house.entries.at(-1);
  const withLucky = { seats: [{ wager: { bets: { lucky: 10 } } }] };

  it("is told from what this one wrote", () => {
    expect(() => termsFrom(terms)).not.toThrow();
    expect(() => entryFrom(entry)).not.toThrow();
  });

  it.each([
    ["The table has record version 3", () => termsFrom({ ...terms, signs: { version: 3 } })],
    ['a bet called "lucky"', () => termsFrom({ game: { limits: { lucky: {} } } })],
    ["An entry of the table has record version 3", () => entryFrom({ ...entry, recordVersion: 3 })],
    ["an event called toString", () => entryFrom({ ...entry, events: [{ type: "toString" }] })],
    ['a bet called "lucky"', () => entryFrom({ ...entry, state: withLucky })],
  ])("stops its table: %s", (message, read) => {
    expect(read).toThrow(NeedsUpgrade);
    expect(read).toThrow(message);
  });
});
