// A partner's books are complete as far as the least of its registrations says. Rounds before then can be added up.
import { REGISTER_SHARDS } from "../../shared/contract/storage.ts";
import type { App, Item } from "../runtime/ports.ts";
import { gauge, logFault } from "../runtime/telemetry.ts";
import type { Run } from "../runtime/worker.ts";
import { type Registration, refOf, registeredIn } from "../table/register.ts";
import { idleThrough } from "./idle.ts";
import { IN_FLIGHT_MS, loadProgress, saveProgress } from "./progress.ts";
import { addUp } from "./totals.ts";

const LATE_AFTER_MS = 5 * 60_000;

function postedThrough(item: Item<Registration>): number {
  try {
    const { cursor, through } = item.data;
    // No worker has been to a table without a cursor, and its first entry is about as old as its registration.
    return through ?? (cursor === undefined ? (item.stamp as number) - IN_FLIGHT_MS : 0);
  } catch {
    // The job that posts this table logs why it cannot be read.
    return 0;
  }
}

async function slowestTable(app: App, partner: string): Promise<{ through: number; table?: string }> {
  // This holds for any table that is registered too late to be listed.
  let slowest: { through: number; table?: string } = { through: app.now() - IN_FLIGHT_MS };
  const lookAt = async (shard: number): Promise<void> => {
    const registered = await registeredIn(app, shard, { partner });
    if (registered.length === 0) return;
    const idle = await idleThrough(app, { partner, shard });
    for (const item of registered) {
      const table = refOf(item).id;
      const through = Math.max(postedThrough(item), idle(table));
      if (through < slowest.through) slowest = { through, table };
    }
  };
  await Promise.all(Array.from({ length: REGISTER_SHARDS }, (_, shard) => lookAt(shard)));
  return slowest;
}

export async function tally({ app, hasTime }: Run, partner: string): Promise<void> {
  const stored = await loadProgress(app, partner);
  const before = stored?.data ?? { through: 0, totalled: 0 };
  const slowest = await slowestTable(app, partner);
  const through = Math.max(before.through, slowest.through);
  const lagMs = app.now() - through;
  if (slowest.table && lagMs > LATE_AFTER_MS) {
    gauge(app, "BooksLag", lagMs / 1000, { Partner: partner, Table: slowest.table });
  }
  const totalled = await addUp(app, partner, { from: before.totalled, through, hasTime }).catch((error) => {
    logFault(app, error, { partner });
    return before.totalled;
  });
  await saveProgress(app, partner, stored, { through, totalled });
}
