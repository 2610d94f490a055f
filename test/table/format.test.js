import { describe, expect, it } from "vitest";
import { QUICKNET } from "../../shared/fairness/beacon.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { requireKnownEntry, requireKnownTerms } from "../../shared/table/format.ts";
import { dealingOf, recordVersionOf } from "../../shared/table/state.ts";
import { House } from "../support/house.js";

const { terms } = new House();
const signs = { version: 2, issuer: "AAAAAAAAAAAA", partner: "acme" };
const timelock = { chain: QUICKNET, seconds: 300 };

it.each([
  [{}, "open", 1],
  [{ chain: QUICKNET }, "shared", 1],
  [{ signs, timelock }, "sealed", 2],
])("the terms %# name their dealing and their version", (more, dealing, version) => {
  expect([dealingOf({ ...terms, ...more }), recordVersionOf({ ...terms, ...more })]).toEqual([dealing, version]);
});

describe("what a later release wrote", () => {
  const house = new House({ sessions: ["ann", "bob"] });
  house.bet();
  const entry = house.entries.at(-1);
  const withLucky = { seats: [{ wager: { bets: { lucky: 10 } } }] };

  it("is told from what this one wrote", () => {
    expect(() => requireKnownTerms(terms)).not.toThrow();
    expect(() => requireKnownEntry(entry)).not.toThrow();
  });

  it.each([
    ["The table has record version 3", () => requireKnownTerms({ ...terms, signs: { version: 3 } })],
    ['a bet called "lucky"', () => requireKnownTerms({ game: { limits: { lucky: {} } } })],
    ["An entry of the table has record version 3", () => requireKnownEntry({ ...entry, recordVersion: 3 })],
    ["an event called toString", () => requireKnownEntry({ ...entry, events: [{ type: "toString" }] })],
    ['a bet called "lucky"', () => requireKnownEntry({ ...entry, state: withLucky })],
  ])("stops its table: %s", (message, read) => {
    expect(read).toThrow(NeedsUpgrade);
    expect(read).toThrow(message);
  });
});
