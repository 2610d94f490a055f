import { en } from "zod/locales";
import * as z from "zod/mini";
import { InputError } from "../input-error.ts";

export interface FieldError {
  field: string;
  detail: string;
}

const { localeError } = en();

/** zod's words, except where they hide the cause. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "invalid_key") return issue.issues[0]?.message;
  if (issue.code === "invalid_type" && issue.input === undefined) return "Missing";
  if (issue.code === "invalid_type" && issue.expected === "int") return "Expected a whole number";
  return localeError(issue);
};

/** Checks `value`, and names the first field that is wrong. */
export function parse<T>(schema: z.ZodMiniType<T>, value: unknown): { value: T } | { error: FieldError } {
  const result = z.safeParse(schema, value, { error: wording });
  if (result.success) return { value: result.data };
  // A misspelt field is also a missing one, and its spelling is the better clue.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const unknown = issue.code === "unrecognized_keys";
  const field = [...issue.path, ...(unknown ? issue.keys.slice(0, 1) : [])].join(".").slice(0, 100);
  const message = unknown ? "Unknown field" : issue.message;
  return { error: { field, detail: field ? `${field}: ${message}` : message } };
}

export function parseInput<T>(schema: z.ZodMiniType<T>, value: unknown, what: string): T {
  const parsed = parse(schema, value);
  if ("error" in parsed) throw new InputError(`${what}: ${parsed.error.detail}`);
  return parsed.value;
}

// Requests as other languages write them.

/** A field that is null is absent, and an empty list is an empty object, which PHP cannot tell apart. */
export function bodyAsMeant(schema: z.core.$ZodType, value: unknown): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "optional") return bodyAsMeant(def.innerType, value);
  if (def.type === "pipe") return bodyAsMeant(def.in, value);
  if ((def.type !== "object" && def.type !== "record") || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.length === 0 ? {} : value;
  const fields = Object.entries(value).flatMap(([name, field]) => {
    const known = def.type === "record" ? def.valueType : Object.hasOwn(def.shape, name) && def.shape[name];
    if (!known) return [[name, field]];
    return field === null ? [] : [[name, bodyAsMeant(known, field)]];
  });
  return Object.fromEntries(fields);
}

/** A form would have escaped an e-mail address or base64, and a telephone number is a plus and digits. */
const NOT_FROM_A_FORM = /[@/=]|^\+\d{7,}$/;

/** A form writes a space as `+`, but people leave a real plus unescaped. It is a plus wherever a space cannot be meant. */
export function queryAsMeant(
  { shape }: z.ZodMiniObject,
  decoded: Record<string, string | undefined>,
  raw = "",
): Record<string, string | undefined> {
  const query = { ...decoded };
  for (const pair of raw.split("&").filter((each) => each.includes("+"))) {
    const [name, withPlus] = [...new URLSearchParams(pair.replaceAll("+", "%2B"))][0] as [string, string];
    const withSpace = new URLSearchParams(pair).get(name);
    const field = Object.hasOwn(shape, name) && shape[name];
    if (!field || query[name] !== withSpace) continue;
    const written = pair.slice(pair.indexOf("=") + 1);
    if (NOT_FROM_A_FORM.test(written) || !z.safeParse(field, withSpace).success) query[name] = withPlus;
  }
  return query;
}
