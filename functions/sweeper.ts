// Runs every minute. It lists the register and hands the tables out, and does no table's work itself.
import type { MiddyfiedHandler } from "@middy/core";
import type { Job } from "../shared/contract/jobs.ts";
import { REGISTER_SHARDS } from "../shared/contract/storage.ts";
import { partnerIds } from "./partners/partners.ts";
import type { App, Ports } from "./runtime/ports.ts";
import { saveStoreId } from "./runtime/store-id.ts";
import { type AppContext, count, observed } from "./runtime/telemetry.ts";
import { refOf, registeredIn } from "./table/register.ts";

/** Puts each job on its queue. Only the sweeper has this port, so no other function loads a queue client. */
export type SendJobs = (jobs: Job[]) => Promise<void>;

const TABLES_A_POST = 50;

async function jobsOf(app: App, shard: number): Promise<Job[]> {
  const tablesOf = new Map<string, string[]>();
  for (const { partner, id } of (await registeredIn(app, shard)).map(refOf)) {
    if (!tablesOf.get(partner)?.push(id)) tablesOf.set(partner, [id]);
  }
  const jobs: Job[] = [];
  const sentAt = app.now();
  for (const [partner, ids] of tablesOf) {
    jobs.push({ type: "pay", partner, shard, sentAt });
    for (let at = 0; at < ids.length; at += TABLES_A_POST) {
      const some = ids.slice(at, at + TABLES_A_POST);
      jobs.push({ type: "post", partner, shard, sentAt, first: some[0] as string, last: some.at(-1) as string });
    }
  }
  return jobs;
}

/** A partner with no open table needs one too, or its `completeThrough` would stand still. */
async function tallies(app: App): Promise<Job[]> {
  const jobs: Job[] = [];
  for await (const partner of partnerIds(app)) jobs.push({ type: "tally", partner });
  return jobs;
}

export function sweeperHandler(ports: Ports, send: SendJobs): MiddyfiedHandler<unknown, object, Error, AppContext> {
  return observed<unknown, object>(ports).handler(async (_event, { app }) => {
    const shards = Array.from({ length: REGISTER_SHARDS }, (_, shard) => jobsOf(app, shard).then(send));
    // One shard's failure must not end the invocation under the others.
    const outcomes = await Promise.allSettled([...shards, saveStoreId(app)]);
    await send(await tallies(app));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    count(app, "Sweeps");
    return app.metrics;
  });
}
