import { describe, expect, it } from "vitest";
import {
  acceptanceAnswer,
  revealAnswer,
  roundAnswer,
  transcriptAnswer,
  voidAnswer,
} from "../../shared/contract/build-answers.ts";
import { savedAs, savedTranscript } from "../support/house.js";
import { check, jwsOf } from "../support/verifying.js";
import { HONEST, lastRound, shared, wholeShoe, withValue, withVoid } from "./cases.js";

/** Another value that is well formed, so that the schema does not catch it for the verifier. */
function another(value) {
  if (typeof value === "number") return value + 1;
  if (typeof value === "boolean") return !value;
  if (/^\d{4}-.*Z$/.test(value)) return new Date(Date.parse(value) - 60_000).toISOString();
  if (/^[A2-9TJQK][CDHS]$/.test(value)) return value[0] + (value[1] === "S" ? "H" : "S");
  const swapped = { player: "ops", banker: "tie", tie: "banker", "punto-banco": "makccarat", none: "seven-pushes" }[
    value
  ];
  return swapped ?? value.replace(/.(?=.?$)/, (last) => (last === "5" ? "4" : "5"));
}

const leavesOf = (value, path = []) =>
  typeof value === "object"
    ? Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]))
    : [[path.join("."), value]];

/** The paths at which a change still passes. */
const unnoticed = (value, save) =>
  leavesOf(value).flatMap(([path, leaf]) => (check(save(withValue(value, path, another(leaf)))).ok ? [path] : []));

describe("changing any field fails", () => {
  it.each([
    ["round", roundAnswer, lastRound],
    ["shared round", roundAnswer, () => shared().slice(2)],
    ["void", voidAnswer, () => [withVoid()[1]]],
    ["acceptance", acceptanceAnswer, () => [shared()[1]]],
    ["reveal", revealAnswer, () => lastRound().slice(1)],
    ["transcript", transcriptAnswer, wholeShoe],
  ])("of a saved %s", (_, answer, run) => {
    const saved = savedAs(answer, run());
    expect(check(saved).failure).toBeUndefined();
    expect(unnoticed(saved, (changed) => changed)).toEqual([]);
  });

  it("of a record, while its signature is kept", () => {
    const saved = savedTranscript(withVoid());
    const [header, , signature] = saved.records[1].split(".");
    const save = (payload) =>
      withValue(saved, "records.1", [header, jwsOf(payload).split(".")[1], signature].join("."));
    expect(unnoticed(withVoid()[1], save)).toEqual([]);
  });

  // Nothing else determines these: the first time, a request, a balance that the partner keeps,
  // and why a shoe ended early. The player's own copy of the request covers the bets and the seed.
  it.each([
    ["wholeShoe", ["0.time", "4.nextCommitment"]],
    [
      "withVoid",
      ["0.time", "1.bets.player", "1.entropy", "2.bets.banker.stake", "2.balance", "3.reason", "3.nextCommitment"],
    ],
    ["shared", ["0.time"]],
  ])("of the transcript %s, even when the house signs the change, but for %j", (name, free) => {
    expect(unnoticed(HONEST[name](), savedTranscript)).toEqual(free);
  });
});

describe.each(["wholeShoe", "withVoid", "shared"])("the transcript %s fails", (name) => {
  it.each([
    ["dropped", (records, at) => records.toSpliced(at, 1)],
    ["repeated", (records, at) => records.toSpliced(at, 0, records[at])],
    ["swapped with the one before", (records, at) => records.with(at, records.at(at - 1)).with(at - 1, records[at])],
  ])("with any record %s", (_, change) => {
    const saved = savedTranscript(HONEST[name]());
    expect(
      [...saved.records.keys()].filter((at) => check({ ...saved, records: change(saved.records, at) }).ok),
    ).toEqual([]);
  });
});
