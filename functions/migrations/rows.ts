// Rows of earlier formats lack some fields. The log has them all, so they are filled in as the rows are read.

import { present } from "../../shared/assert.ts";
import type { RoundRow } from "../../shared/contract/partner-answers.ts";
import { REGISTER_SHARDS } from "../../shared/contract/storage.ts";
import { type Keyed, positionIn, type Rows, rowsOf } from "../books/rows.ts";
import { cached } from "../runtime/cache.ts";
import type { Ports } from "../runtime/ports.ts";
import { readUpTo } from "../runtime/store.ts";
import { entriesFrom, lastEntry } from "../table/log.ts";
import { roundIdOf } from "../table/records.ts";
import { loadTerms } from "../table/terms.ts";

/** Release 1 wrote no `roundId`, cards or `debit`. */
export async function wholeRow<Kind extends keyof Rows>(
  ports: Ports,
  partner: string,
  kind: Kind,
  stored: Keyed<Rows[Kind]>,
): Promise<Keyed<Rows[Kind]>> {
  const { round, roundId, table } = stored.row;
  if (roundId || round === undefined) return stored;
  const ref = { partner, id: table };
  const [logged] = await entriesFrom(ports, ref, positionIn(stored.key), 1);
  const rebuilt = logged && rowsOf(kind, ref, await loadTerms(ports, logged.data.state.terms), logged);
  // A backup's books may be a little ahead of its logs.
  return rebuilt?.find(({ key }) => key === stored.key) ?? stored;
}

/** Formats 1 and 2 do not name a round's terms. What adding up needs never changes at a table, so one read serves. */
export async function withTerms(
  ports: Ports,
  partner: string,
  row: RoundRow & { terms?: string },
): Promise<RoundRow & { terms: string }> {
  if (row.terms) return { ...row, terms: row.terms };
  const ref = { partner, id: row.table };
  const { terms, nonce } = await cached(ports, `terms-of#${partner}#${ref.id}`, Number.POSITIVE_INFINITY, async () => {
    const { state } = present(await lastEntry(ports, ref), `the log of table ${ref.id}`);
    return { terms: state.terms, nonce: state.nonce };
  });
  return { ...row, terms, roundId: roundIdOf(ref, { nonce }, row) };
}

/** Format 1 has one time for each shard of the register, up to which every partner's rows are there. */
export async function sweptInFormat1(ports: Ports): Promise<number> {
  const times = await readUpTo<number>(ports, { pk: "swept#shards" }, REGISTER_SHARDS);
  return times.length < REGISTER_SHARDS ? 0 : Math.min(...times.map(({ data }) => data));
}
