// The stop on the whole service. Each move of the switch is an item, and the newest is the one in force.

import { toIso } from "../../shared/calendar.ts";
import type { ServiceStop } from "../../shared/contract/ops.ts";
import { PARTNER_MAX_AGE_MS } from "../partners/partners.ts";
import { cached } from "../runtime/cache.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { Item, Ports } from "../runtime/ports.ts";
import { readUpTo } from "../runtime/store.ts";

const pk = "service#stop";

/** Newest first. */
export function serviceStops(ports: Ports, limit: number): Promise<Item<ServiceStop>[]> {
  return readUpTo<ServiceStop>(ports, { pk, descending: true }, limit);
}

export function isServiceStopped(ports: Ports): Promise<boolean> {
  return cached(ports, pk, PARTNER_MAX_AGE_MS, async () => (await serviceStops(ports, 1))[0]?.data.stopped === true);
}

/** Moves are numbered and not timed, so that a function with a slow clock cannot file its own behind an older one. */
export async function moveServiceStop(
  ports: Ports,
  last: Item | undefined,
  stopped: boolean,
  reason: string,
): Promise<ServiceStop> {
  const data = { stopped, reason, time: toIso(ports.now()) };
  const sk = String(Number(last?.sk ?? 0) + 1).padStart(9, "0");
  if (await ports.items.put({ pk, sk, data }, "absent")) return data;
  // The write that beat ours may be our own, retried.
  const [winner] = await serviceStops(ports, 1);
  if (winner?.data.stopped === stopped) return winner.data;
  throw new Unavailable("Someone else moved the stop at the same moment");
}
