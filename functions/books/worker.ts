// The books queue's worker: follows each table's log into its partner's books, and then tallies the partner.
import { BooksJob } from "../../shared/contract/jobs.ts";
import { isFinished, isFrozenIn } from "../../shared/table/state.ts";
import type { Item, Ports } from "../runtime/ports.ts";
import { queueWorker, type Run, rotated, visitEach, type Worker } from "../runtime/worker.ts";
import { entriesFrom, lastEntry, positionAfter } from "../table/log.ts";
import { advance, type Registration, refOf, registeredIn, retire } from "../table/register.ts";
import { loadTerms } from "../table/terms.ts";
import { idleThrough } from "./idle.ts";
import { post } from "./post.ts";
import { IN_FLIGHT_MS } from "./progress.ts";
import { tally } from "./tally.ts";

const TABLES_AT_ONCE = 10;
const BATCH_ENTRIES = 200;
/** A registration with no log is left by a request that died between the two writes. */
const ORPHAN_AFTER_MS = 3_600_000;
const START = positionAfter(undefined);

/** True if the books now hold all of the table's log. */
async function postTable({ app, hasTime }: Run, item: Item<Registration>): Promise<boolean> {
  // Taken before the log is read: any entry that the read misses is dated after this.
  let through = app.now() - IN_FLIGHT_MS;
  let { cursor = START } = item.data;
  const ref = refOf(item);
  const state = (await lastEntry(app, ref))?.state;
  const end = positionAfter(state);
  if (cursor > end) {
    // A backup is not of one instant, so its books may be a little ahead of its logs.
    if (!state || !isFrozenIn(app.storeId, state)) throw new Error("The log has lost entries that the books have seen");
    cursor = end;
  }
  if (!state) {
    const stamp = item.stamp as number;
    if (app.now() - stamp > ORPHAN_AFTER_MS) await app.items.remove(item, stamp);
    else await advance(app, item, { through }, stamp);
    return true;
  }

  const terms = await loadTerms(app, state.terms);
  while (cursor < end) {
    const batch = await entriesFrom(app, ref, cursor, BATCH_ENTRIES);
    await post(app, { ref, terms }, batch);
    const last = batch.at(-1)?.data;
    cursor = positionAfter(last?.state);
    if (cursor < end && !hasTime()) {
      // A log's times never go back.
      through = Math.min(through, last?.at ?? 0);
      break;
    }
  }
  if (cursor >= end && isFinished(state)) await retire(app, item, cursor);
  else await advance(app, item, { cursor, through });
  return cursor >= end;
}

export function booksHandler(ports: Ports): Worker {
  return queueWorker(ports, BooksJob, async (run, job) => {
    if (job.type === "tally") return tally(run, job.partner);
    const { app, hasTime } = run;
    const [registered, idle] = await Promise.all([
      registeredIn(app, job.shard, job),
      idleThrough(app, job, job.sentAt),
    ]);
    const tables = registered.map((item) => ({ ref: refOf(item), item })).filter(({ ref }) => !idle(ref.id));
    await visitEach(app, rotated(app, tables), TABLES_AT_ONCE, async ({ item }) => hasTime() && postTable(run, item));
  });
}
