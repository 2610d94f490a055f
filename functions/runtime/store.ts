// What every feature does with the store: read a range, replace an item, and give a caller a cursor to go on from.

import { refuse } from "./failures.ts";
import type { Item, PartitionKey, Ports, Range } from "./ports.ts";

/** Follows a range from page to page, for as long as the caller keeps reading. */
export async function* readEach<Data>({ items }: Ports, range: Range, pageSize = 200): AsyncGenerator<Item<Data>> {
  // DynamoDB calls an empty range an error.
  if ((range.from ?? "") > (range.to ?? "~")) return;
  let after: string | undefined;
  do {
    const page = await items.query(range, pageSize, after);
    yield* page.items as Item<Data>[];
    after = page.next;
  } while (after !== undefined);
}

export async function readUpTo<Data>(ports: Ports, range: Range, limit: number): Promise<Item<Data>[]> {
  const found: Item<Data>[] = [];
  for await (const item of readEach<Data>(ports, range, limit)) if (found.push(item) === limit) break;
  return found;
}

export async function readOne<Data>(ports: Ports, pk: PartitionKey, sk: string): Promise<Item<Data> | undefined> {
  return (await readUpTo<Data>(ports, { pk, from: sk, to: sk }, 1))[0];
}

/** Writes an item in place of the one that was `read`, if any. Undefined if someone else has written there since. */
export async function replace<Data>(
  { items }: Ports,
  read: Pick<Item, "stamp"> | undefined,
  next: Item<Data>,
): Promise<Item<Data> | undefined> {
  const item = { ...next, stamp: (read?.stamp ?? 0) + 1 };
  return (await items.put(item, read?.stamp ?? "absent")) ? item : undefined;
}

// A cursor names the first sort key that a page left out.

export function toCursor(key: string | undefined): string | undefined {
  return key && Buffer.from(key).toString("base64url");
}

export function fromCursor(cursor: string | undefined, form: RegExp): string | undefined {
  if (cursor === undefined) return;
  const key = Buffer.from(cursor, "base64url").toString();
  return form.test(key) ? key : refuse("invalid-request", "cursor: Expected the cursor of the page before", "cursor");
}
