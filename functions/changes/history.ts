// The lasting history of changes. There are no transactions, so a change is written down before it is made, and its
// outcome afterwards. Each is a new item, which is never written again.
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { toIso } from "../../shared/calendar.ts";
import type { Change, ChangePage } from "../../shared/contract/partner-answers.ts";
import { Refused } from "../runtime/failures.ts";
import type { App, PartitionKey, Ports } from "../runtime/ports.ts";
import { fromCursor, readEach, toCursor } from "../runtime/store.ts";
import { logFault } from "../runtime/telemetry.ts";

/** An invocation that may change something, with who asked for what, and why. */
export type Acting = App & { author: Pick<Change, "by" | "what" | "reason"> };

type Values = Record<string, unknown>;
/** Without `partner`, it is of the whole service. */
type Subject = Pick<Change, "partner" | "target">;

/** A time, `#`, and a random part. */
const CHANGE_KEY = /^[\w:.-]{24}#\w{8}$/;
const PAGE = 100;

const keyOf = (partner: string | undefined): PartitionKey => `change#${partner ?? "#service"}`;

/** A URL's path may be a secret, so only a hash of it is kept. */
function shortUrl(text: string): string {
  const origin = URL.canParse(text) ? new URL(text).origin : "";
  const rest = text.startsWith(origin) ? text.slice(origin.length) : text;
  return rest === "" ? origin : `${origin} sha256:${hash("sha256", rest).slice(0, 32)}`;
}

/** A reason is free text, into which someone may paste what it is about. */
export function withoutSecrets<Value extends object>(value: Value): Value {
  const hide = (field: string, text: unknown): unknown =>
    typeof text === "string" && /^reason$|Url$/.test(field)
      ? text.replace(/https?:\/\/\S+/gi, shortUrl).replace(/(fsk|whsec)_\S+/g, "[secret]")
      : text;
  return JSON.parse(JSON.stringify(value, hide));
}

/** Only the fields that differ, with null where one side has none. */
function differences(before: Values, after: Values): Pick<Change, "before" | "after"> {
  const fields = Object.keys({ ...before, ...after }).filter(
    (field) => !isDeepStrictEqual(before[field], after[field]),
  );
  const of = (values: Values): Values => Object.fromEntries(fields.map((field) => [field, values[field] ?? null]));
  return { before: of(before), after: of(after) };
}

/**
 * Makes a change by `make`, unless it cannot be written down first. `intended` is the value that it should leave.
 * `outcome` gives the value that it did leave, from the result.
 */
export async function withHistory<Result>(
  app: Acting,
  { before, intended, ...subject }: Subject & { before: Values; intended: Values },
  make: () => Promise<Result>,
  outcome: (result: Result) => Values = () => intended,
): Promise<Result> {
  const time = toIso(app.now());
  const key = `${time}#${app.random(4).toString("hex")}`;
  const requestId = String(app.noted.requestId ?? app.noted.awsRequestId);
  const write = (step: "begun" | "ended", after: Values): Promise<boolean> => {
    const change = { time, ...app.author, ...subject, ...differences(before, after), requestId };
    const data = withoutSecrets(change);
    // The key is ours alone, so an item that is already there is this very write, retried.
    return app.items.put({ pk: keyOf(subject.partner), sk: `${key}#${step}`, data }, "absent");
  };
  // By now the result may hold a key that is shown only once, so it must reach the caller.
  const end = (after: Values): Promise<unknown> =>
    write("ended", after).catch((error) => logFault(app, error, { change: key }));

  await write("begun", intended);
  const result = await make().catch(async (error) => {
    // After any other failure the write may have landed, so the change stays unconfirmed.
    if (error instanceof Refused) await end(before);
    throw error;
  });
  await end(outcome(result));
  return result;
}

/** Newest first. An attempt that is known to have changed nothing is left out. */
async function latest(
  ports: Ports,
  partner: string | undefined,
  to: string,
  limit: number,
): Promise<[string, Change][]> {
  const found: [string, Change][] = [];
  let last: string | undefined;
  for await (const { sk, data } of readEach<Change>(ports, { pk: keyOf(partner), to, descending: true }, 2 * limit)) {
    const key = sk.slice(0, sk.lastIndexOf("#"));
    // A change's `ended` sorts after its `begun`, so it is read first.
    if (key === last) continue;
    last = key;
    if (sk.endsWith("#begun")) found.push([key, { ...data, unconfirmed: true }]);
    else if (Object.keys(data.after).length > 0) found.push([key, data]);
    if (found.length === limit) break;
  }
  return found;
}

/** Among `partners`, undefined stands for the whole service. */
export async function pageOfChanges(
  ports: Ports,
  partners: (string | undefined)[],
  { cursor, limit = PAGE }: { cursor?: string; limit?: number },
): Promise<ChangePage> {
  const to = `${fromCursor(cursor, CHANGE_KEY) ?? "~"}#~`;
  const lists = await Promise.all(partners.map((partner) => latest(ports, partner, to, limit + 1)));
  const all = lists.flat().sort(([one], [other]) => (one < other ? 1 : -1));
  return { changes: all.slice(0, limit).map(([, change]) => change), cursor: toCursor(all[limit]?.[0]) };
}
