// Finds the signed records in whatever a player saved or pasted.
import * as z from "zod/mini";
import {
  acceptanceAnswer,
  forfeitAnswer,
  keysOf,
  revealAnswer,
  roundAnswer,
  transcriptAnswer,
  voidAnswer,
} from "../../contract/build-answers.ts";
import { parseInput } from "../../contract/parse.ts";
import type { Jwk, Signed } from "../../contract/records.ts";
import { readableIn, repeatsMember } from "../jws.ts";
import { requireFields, requireThat } from "./mismatch.ts";
import { Held, type Note, readNotes } from "./notes.ts";
import { findInText, NoEvidence, recordsAnywhereIn } from "./pasted.ts";

export interface Evidence {
  kind: "records" | "round" | "transcript";
  records: string[];
  /** The saved answer, and how to build it again from its records. */
  saved?: { fields: object; rebuild: (records: readonly Signed[], keys: readonly Jwk[]) => object };
  /** Unchecked: the keys that the file brings. */
  keys?: unknown;
  held: Held[];
  notes: Note[];
  /** The shoe's records before these, which the SDK saves with a round so that the file alone proves it. */
  earlier: string[];
  /** The names of the fields of an error that carries the answer. */
  around: string[];
  /** Each record that is anywhere in the file, in whatever field or in the text around it. */
  everyRecord: () => string[];
}

/** Reads a saved answer or bare records, also after a mail program has wrapped or quoted them. */
export function readEvidence(text: string): Evidence {
  const { json, records } = findInText(text);
  const everyRecord = (): string[] => records;
  if (!json) return { kind: "records", records, held: [], notes: [], earlier: [], around: [], everyRecord };
  const evidence = evidenceIn(parseSaved(json));
  const saved = breaksInsideString(text) ? blindToSpaces(json) : evidence.saved;
  // JSON can spell a record with escapes, which only its parsed form shows.
  return { ...evidence, saved, everyRecord: () => [...evidence.everyRecord(), ...records] };
}

function parseSaved(json: string): object {
  const damaged = (how: string): NoEvidence =>
    new NoEvidence("damaged", `This is damaged: ${how}. Use the file as it was saved.`);
  let saved: object;
  let repeats: boolean;
  try {
    saved = JSON.parse(json);
    repeats = repeatsMember(json, saved);
  } catch {
    throw damaged("it is no longer valid JSON");
  }
  if (repeats) throw damaged("it has one field twice");
  return saved;
}

function breaksInsideString(json: string): boolean {
  const parts = json.slice(json.indexOf("{")).replace(/\\./g, "").split('"');
  return parts.some((part, at) => at % 2 === 1 && /[\r\n]/.test(part));
}

/** Wrapping can swallow a space, as in the croupier's calls. The signed records have none, and stay exact. */
function blindToSpaces(json: string): Evidence["saved"] {
  const squeeze = (text: string): object => parseSaved(text.replaceAll(" ", ""));
  const { saved } = evidenceIn(squeeze(json));
  return saved && { ...saved, rebuild: (records, keys) => squeeze(JSON.stringify(saved.rebuild(records, keys))) };
}

const strings = (values: unknown[]): string[] =>
  values.filter((value) => value !== undefined).map((value) => (typeof value === "string" ? value : ""));

export function evidenceIn(value: unknown): Evidence {
  const everyRecord = (): string[] => recordsAnywhereIn(JSON.stringify(value) ?? "");
  try {
    return { ...findIn(value), everyRecord };
  } catch (error) {
    // A later release may save its records in a shape that is new too, and reading them says so.
    readableIn(everyRecord());
    throw error;
  }
}

type Found = Omit<Evidence, "everyRecord">;

/** An answer's fields, without those that the SDK adds to it. */
function namesIn(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter(
    (name) => fields[name] !== undefined && !["held", "notes", "earlier"].includes(name),
  );
}

function findIn(value: unknown): Found {
  const outer = Object(value) as Record<string, unknown>;
  // The problem that answers a voided bet carries the void.
  const fields = Object(outer.voided ?? outer) as Record<string, unknown>;
  const held = parseInput(z.array(Held), outer.held ?? [], "held");
  const notes = readNotes(outer.notes ?? []);
  const earlier = parseInput(z.array(z.string()), outer.earlier ?? [], "earlier");
  // `{"receipt": …}` alone is a record in a wrapper, with no plain fields to check.
  const alone = namesIn(fields).filter((name) => name !== "keys").length === 1;
  const around = fields === outer ? [] : namesIn(outer).filter((name) => name !== "voided");
  const rest = { keys: fields.keys, held, notes, earlier, around };
  const has = (name: string): boolean => fields[name] !== undefined;
  const found = (
    kind: Evidence["kind"],
    rebuild: NonNullable<Evidence["saved"]>["rebuild"],
    records: string[],
  ): Found => {
    const bare = alone && kind === "round";
    return {
      kind: bare ? "records" : kind,
      records,
      saved: bare ? undefined : { fields, rebuild },
      ...rest,
    };
  };
  const after = [fields.reveal, Object(fields.next).offer];
  if (Array.isArray(fields.records)) {
    if (fields.cursor)
      throw new NoEvidence("one-page", "This is one page of a transcript. Join the records of all its pages.");
    return found("transcript", transcriptAnswer, strings(fields.records));
  }
  if (has("receipt") || has("deal"))
    return found("round", roundAnswer, strings([fields.receipt, fields.deal, ...after]));
  if (has("forfeit")) return found("round", forfeitAnswer, strings([fields.forfeit, ...after]));
  if (has("void")) return found("round", voidAnswer, strings([fields.void]));
  if (has("accepted")) return found("round", acceptanceAnswer, strings([fields.accepted]));
  if (has("reveal")) return found("round", revealAnswer, strings(after));
  if (has("offer") && alone) return { kind: "records", records: strings([fields.offer]), ...rest };
  if (Array.isArray(fields.keys))
    throw new NoEvidence("keys", "These are the service's keys. Give them as the keys, with a round or shoe to check.");
  if (typeof fields.code === "string")
    throw new NoEvidence(
      "service-error",
      `This is the error ${JSON.stringify(fields.code.slice(0, 40))} from the service, not a round.`,
    );
  throw new NoEvidence(
    "absent",
    "This JSON has no receipt, void, reveal or records field, so it is no round or transcript.",
  );
}

/**
 * Holds what can be read in a saved answer to its records, and gives the names of the fields that no record gives.
 * `seen` are all the records that the file needs keys for.
 */
export function checkPlainFields(
  { saved, around }: Evidence,
  records: Signed[],
  keys: readonly Jwk[],
  seen: Signed[],
): string[] {
  if (!saved) return around;
  const fields = saved.fields as Record<string, unknown>;
  for (const name of ["receipt", "deal", "void", "accepted", "forfeit", "reveal"]) {
    const record = records.find(({ jws }) => jws === fields[name]);
    requireThat(!record || record.payload.type === name, name, `Its ${name} field holds a record of another type.`);
  }
  // After a rotation, a held offer or an earlier record needs a key that the answer itself does not.
  const expected: Record<string, unknown> = { ...saved.rebuild(records, keys), keys: keysOf(seen, keys) };
  // A file is whole without these: its keys vouch for nothing, and its steps only tell the cards again.
  for (const name of ["keys", "steps"]) if (!(name in fields)) delete expected[name];
  requireFields(fields, expected, "its signed records give");
  return [...around, ...namesIn(fields).filter((name) => !Object.hasOwn(expected, name))];
}
