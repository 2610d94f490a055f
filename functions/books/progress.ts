// How far each partner's books have come.

import { REQUEST_TIMEOUT_SECONDS } from "../../shared/contract/settings.ts";
import { sweptInFormat1 } from "../migrations/rows.ts";
import type { Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { readOne, replace } from "../runtime/store.ts";

/** An entry is dated before it is written, by less than a request can last. Twice that allows for clocks. */
export const IN_FLIGHT_MS = 2 * REQUEST_TIMEOUT_SECONDS * 1000;

export interface Progress {
  /** Every entry dated before this has its rows. */
  through: number;
  /** Every round dated before this is in its quarter hour's totals. It is `through`, unless there is a backlog. */
  totalled: number;
  /** The store that this was saved in. */
  home?: string;
}

/** A backup is not of one instant, so it may hold a progress that is newer than its totals. */
const BACKUP_SKEW_MS = 3_600_000;

const keyOf = (partner: string): PartitionKey => `swept#partner#${partner}`;

/** The totals of formats 1 and 2 lack the bets and their odds. They count for nothing, so the tallies start again. */
export const isCurrent = ({ format = 3 }: Item): boolean => format >= 3;

export async function loadProgress(ports: Ports, partner: string): Promise<Item<Progress> | undefined> {
  const stored = await readOne<Progress>(ports, keyOf(partner), "progress");
  if (!stored) return undefined;
  const { totalled, home } = stored.data;
  const trusted = !isCurrent(stored) ? 0 : home === ports.storeId ? totalled : Math.max(0, totalled - BACKUP_SKEW_MS);
  return { ...stored, data: { ...stored.data, totalled: trusted } };
}

/** Does nothing if another tally has saved its own since `read`. */
export async function saveProgress(
  ports: Ports,
  partner: string,
  read: Item | undefined,
  progress: Progress,
): Promise<void> {
  await replace(ports, read, { pk: keyOf(partner), sk: "progress", data: { ...progress, home: ports.storeId } });
}

/** Read this before the books that it speaks of. */
export async function progressOf(ports: Ports, partner: string): Promise<Progress> {
  const own = (await loadProgress(ports, partner))?.data;
  return own?.through ? own : { through: await sweptInFormat1(ports), totalled: 0 };
}
