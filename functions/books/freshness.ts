// How far each partner's books have come.
import { REQUEST_TIMEOUT_SECONDS } from "../../shared/contract/settings.ts";
import { REGISTER_SHARDS } from "../../shared/contract/storage.ts";
import type { Item, PartitionKey, Ports } from "../ports.ts";
import { readOne, readUpTo } from "../store/read.ts";

/** An entry is dated before it is written, by less than a request can last. Twice that allows for clocks. */
export const IN_FLIGHT_MS = 2 * REQUEST_TIMEOUT_SECONDS * 1000;

export interface Progress {
  /** Every entry dated before this has its rows. */
  through: number;
  /** Every round dated before this is in its quarter hour's totals. It is `through`, unless there is a backlog. */
  totalled: number;
}

const keyOf = (partner: string): PartitionKey => `swept#partner#${partner}`;

export function loadProgress(ports: Ports, partner: string): Promise<Item<Progress> | undefined> {
  return readOne<Progress>(ports, keyOf(partner), "progress");
}

/** Does nothing if another tally has saved its own since `read`. */
export async function saveProgress(
  ports: Ports,
  partner: string,
  read: Item | undefined,
  data: Progress,
): Promise<void> {
  const stamp = (read?.stamp ?? 0) + 1;
  await ports.items.put({ pk: keyOf(partner), sk: "progress", data, stamp }, read?.stamp ?? "absent");
}

/** Format 1 has one mark for each shard of the register, which holds for all partners. */
async function sweptInFormat1(ports: Ports): Promise<number> {
  const marks = await readUpTo<number>(ports, { pk: "swept#shards" }, REGISTER_SHARDS);
  return marks.length < REGISTER_SHARDS ? 0 : Math.min(...marks.map(({ data }) => data));
}

/** Read this before the books that it speaks of. */
export async function progressOf(ports: Ports, partner: string): Promise<Progress> {
  const own = (await loadProgress(ports, partner))?.data;
  return own?.through ? own : { through: await sweptInFormat1(ports), totalled: 0 };
}
