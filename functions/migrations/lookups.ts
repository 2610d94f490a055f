// Format 1 has nothing by which to list a table's sessions, or to find it from a transaction id.
import type { TableRef } from "../../shared/table/state.ts";
import type { Ports } from "../runtime/ports.ts";
import { indexEntry } from "../sessions/lookups.ts";
import { entriesFrom, positionAfter } from "../table/log.ts";
import { listed } from "../table/register.ts";
import { loadTerms } from "../table/terms.ts";
import type { Steps } from "./progress.ts";

const TABLES_AT_ONCE = 25;
const ENTRIES_AT_ONCE = 500;

/** Returns the log position to go on from, unless the table is done. A private one seats its player in its first entry. */
async function indexSome(ports: Ports, ref: TableRef, from?: string): Promise<string | undefined> {
  const limit = from ? ENTRIES_AT_ONCE : 1;
  const batch = await entriesFrom(ports, ref, from ?? positionAfter(undefined), limit);
  const last = batch.at(-1)?.data.state;
  if (!last) return;
  const terms = await loadTerms(ports, last.terms);
  // In order, since a table's close overwrites what its opening wrote.
  for (const { data } of batch) await indexEntry(ports, { ref, terms, entry: data });
  return terms.dealing === "shared" && batch.length === limit ? positionAfter(last) : undefined;
}

/** A position is one in the catalog, and after a space one in that table's log. */
export async function* writeLookups(ports: Ports, partner: string, position?: string): Steps {
  const [start, inLog] = position?.split(" ") ?? [];
  const catalog = listed(ports, "catalog", partner, start);
  for (let next = await catalog.next(); !next.done; ) {
    const tables: { ref: TableRef; position: string }[] = [];
    for (; !next.done && tables.length < TABLES_AT_ONCE; next = await catalog.next()) tables.push(next.value);
    const rest = await Promise.all(
      tables.map(({ ref, position }) => indexSome(ports, ref, position === start ? inLog : undefined)),
    );
    for (const [at, { ref, position }] of tables.entries()) {
      for (let from = rest[at]; from; from = await indexSome(ports, ref, from)) yield `${position} ${from}`;
    }
    if (!next.done) yield next.value.position;
  }
}
