// Each row is stored twice: by time, spread over a few partitions, and by player.
import { present } from "../../shared/assert.ts";
import type { RoundRow } from "../../shared/contract/partner-answers.ts";
import type { TableRef } from "../../shared/table/state.ts";
import { wholeRow, withTerms } from "../migrations/rows.ts";
import type { Item, PartitionKey, Ports, Range } from "../runtime/ports.ts";
import { readEach, readUpTo } from "../runtime/store.ts";
import { shardOf } from "../table/register.ts";
import { loadTerms } from "../table/terms.ts";
import { entryIn, type Keyed, type Rows } from "./rows.ts";
import type { Coup } from "./sums.ts";

/** A partition takes 1,000 writes a second, and a page by time reads every one of these. */
const TIME_SHARDS = 8;

const byTime = (partner: string, kind: keyof Rows, shard: number): PartitionKey => `rows#${partner}#${kind}#${shard}`;
const byPlayer = (partner: string, kind: keyof Rows, player: string): PartitionKey =>
  `rows#${partner}#${kind}#player#${player}`;

/** The partitions that together hold a partner's rows, or one player's. */
export function partitionsOf(partner: string, kind: keyof Rows, player?: string): PartitionKey[] {
  if (player) return [byPlayer(partner, kind, player)];
  return Array.from({ length: TIME_SHARDS }, (_, shard) => byTime(partner, kind, shard));
}

/** A round is stored with the hash of its table's `terms`, which hold the odds of its bets. */
export async function saveRow<Kind extends keyof Rows>(
  { items }: Ports,
  ref: TableRef,
  kind: Kind,
  { key, row }: Keyed<Rows[Kind]>,
  terms?: string,
): Promise<void> {
  const partitions = [
    byTime(ref.partner, kind, Number(shardOf(ref, TIME_SHARDS))),
    byPlayer(ref.partner, kind, row.player),
  ];
  await Promise.all(partitions.map((pk) => items.put({ pk, sk: key, data: { ...row, terms } })));
}

/** The first `limit` rows whose keys are in the range. */
export async function readRows<Kind extends keyof Rows>(
  ports: Ports,
  partner: string,
  kind: Kind,
  { player, limit, ...range }: Omit<Range, "pk"> & { player?: string; limit: number },
): Promise<Keyed<Rows[Kind]>[]> {
  const pages = await Promise.all(
    partitionsOf(partner, kind, player).map((pk) => readUpTo<Rows[Kind]>(ports, { pk, ...range }, limit)),
  );
  const all = pages.flat().sort((one, other) => (one.sk < other.sk ? -1 : 1));
  const found = (range.descending ? all.reverse() : all).slice(0, limit);
  return Promise.all(
    found.map(async ({ sk: key, data }) => {
      const { terms: _, ...row } = data as Rows[Kind] & { terms?: string };
      return wholeRow(ports, partner, kind, { key, row: row as Rows[Kind] });
    }),
  );
}

/** For adding up one partition's rounds. `key` is that of the coup's last row. */
export async function* coupsIn(ports: Ports, partner: string, range: Range): AsyncGenerator<Coup & { key: string }> {
  let items: Item<RoundRow>[] = [];
  const coup = async (): Promise<Coup & { key: string }> => {
    const rows = await Promise.all(items.map(({ data }) => withTerms(ports, partner, data)));
    const { time, terms } = present(rows[0], "a row");
    return { time, terms: await loadTerms(ports, terms), rows, key: present(items.at(-1), "a row").sk };
  };
  for await (const item of readEach<RoundRow>(ports, range, 2000)) {
    if (items[0] && entryIn(items[0].sk) !== entryIn(item.sk)) {
      yield await coup();
      items = [];
    }
    items.push(item);
  }
  if (items.length > 0) yield await coup();
}
