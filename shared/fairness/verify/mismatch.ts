/**
 * Which check failed. A `record` contradicts itself, a `sequence` the records before it, `held` what the player held,
 * and a `copy` is a plain field that differs from its record. The next three are deeds of the house at a sealed table.
 * With `no-keys` every check passed, but nothing shows who signed.
 */
export type FailureCode =
  | "malformed"
  | "signature"
  | "record"
  | "sequence"
  | "held"
  | "transcript"
  | "copy"
  | "two-acceptances"
  | "accepted-bet-voided"
  | "good-lock-forfeited"
  | "no-keys";

/** A message quotes the file, which must not get to steer a terminal. */
export const printable = (message: string): string => message.replace(/\p{Cc}/gu, "?").slice(0, 500);

/** Such as "the receipt of round 5". A reveal's round is one that was never played, so it goes by its shoe. */
export function nameOf({ type, round, shoe }: { type?: string; round?: number; shoe?: number }): string {
  const name = type ? `the ${type === "accepted" ? "acceptance" : type}` : "a record";
  if (type !== "reveal" && round) return `${name} of round ${round}`;
  return shoe ? `${name} of shoe ${shoe}` : name;
}

/** A failed check. `field` is the path of the first value that is wrong. */
export class Mismatch extends Error {
  override name = "Mismatch";
  readonly field: string;
  readonly details: { code?: FailureCode; actual?: unknown; expected?: unknown };

  constructor(field: string, message: string, details: Mismatch["details"] = {}) {
    super(printable(message));
    this.field = field;
    this.details = details;
  }
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

export interface Difference {
  field: string;
  actual: unknown;
  expected: unknown;
}

/** Compares JSON values. A field that is undefined counts as absent. */
export function firstDifference(field: string, actual: unknown, expected: unknown): Difference | undefined {
  if (!isObject(actual) || !isObject(expected) || Array.isArray(actual) !== Array.isArray(expected)) {
    return actual === expected ? undefined : { field, actual, expected };
  }
  for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
    const difference = firstDifference(field ? `${field}.${key}` : key, actual[key], expected[key]);
    if (difference) return difference;
  }
}

export const show = (value: unknown): string =>
  isObject(value) ? "something else" : (JSON.stringify(value)?.slice(0, 140) ?? "nothing");

export const ifAlike = (one: string, other: string): string =>
  one !== other && one.normalize() === other.normalize()
    ? " They look alike, but their accents are different bytes."
    : "";

/** Requires each field that `expected` lists. `source` completes "…, but ___ 5", as in "replay gives". */
export function requireFields(actual: object, expected: object, source: string): void {
  for (const [name, value] of Object.entries(expected)) {
    const difference = firstDifference(name, (actual as Record<string, unknown>)[name], value);
    if (!difference) continue;
    const [has, due] = [show(difference.actual), show(difference.expected)];
    const { field, ...values } = difference;
    throw new Mismatch(field, `For ${field} it has ${has}, but ${source} ${due}.${ifAlike(has, due)}`, values);
  }
}

export function requireThat(condition: unknown, field: string, message: string): asserts condition {
  if (!condition) throw new Mismatch(field, message);
}
