// What the two queues' workers share. A table that fails is logged and left for the next minute's job.
// Only a job that cannot be done at all goes back on its queue, and in the end to the dead letters.
import type { MiddyfiedHandler } from "@middy/core";
import partialBatchFailure from "@middy/sqs-partial-batch-failure";
import type { SQSEvent, SQSRecord } from "aws-lambda";
import pLimit from "p-limit";
import * as z from "zod/mini";
import type { TableRef } from "../../shared/table/state.ts";
import type { App, Ports } from "./ports.ts";
import { identifyStore } from "./store-id.ts";
import { type AppContext, count, logFault, observed } from "./telemetry.ts";

export type Worker = MiddyfiedHandler<SQSEvent, unknown, Error, AppContext>;

export interface Run {
  app: App;
  /** Whether to start on more, given that what follows it may take `reserveMs`. */
  hasTime(reserveMs?: number): boolean;
}

/** Enough for a table that has just been started to wait for its beacon or its wallet. */
const LAST_TABLE_MS = 12_000;

export function queueWorker<Job>(
  ports: Ports,
  schema: z.ZodMiniType<Job>,
  work: (run: Run, job: Job) => Promise<void>,
): Worker {
  return observed<SQSEvent, unknown>(ports)
    .use(partialBatchFailure({ logger: () => {} }))
    .handler(({ Records }, context) => {
      const { app } = context;
      const hasTime = (reserveMs = 0): boolean => context.getRemainingTimeInMillis() > LAST_TABLE_MS + reserveMs;
      const run = async ({ body }: SQSRecord): Promise<void> => {
        try {
          await identifyStore(app);
          await work({ app, hasTime }, z.parse(schema, JSON.parse(body)));
        } catch (error) {
          logFault(app, error, { job: body });
          throw error;
        }
      };
      return Promise.allSettled(Records.map(run));
    });
}

/** Visits `atOnce` tables at a time. `visit` answers false for one that it had no time to finish. */
export async function visitEach<Each extends { ref: TableRef }>(
  app: App,
  tables: Each[],
  atOnce: number,
  visit: (table: Each) => Promise<boolean>,
): Promise<void> {
  await pLimit(atOnce).map(tables, async (each) => {
    const done = await visit(each).catch((error) => {
      logFault(app, error, { partner: each.ref.partner, table: each.ref.id });
      return false;
    });
    count(app, "UnsweptTables", done ? 0 : 1);
  });
}

/** From a random one on, so that a worker which runs out of time does not miss the same tables every minute. */
export function rotated<Each>({ random }: Ports, list: Each[]): Each[] {
  const start = random(4).readUInt32BE() % (list.length || 1);
  return [...list.slice(start), ...list.slice(0, start)];
}
