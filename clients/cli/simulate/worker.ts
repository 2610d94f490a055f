import { parentPort } from "node:worker_threads";
import { nodeHashing } from "../node-hashing.ts";
import { type Batch, runBatch, type Tally } from "./batch.ts";
import { notingDraw } from "./coups.ts";

export type Job = Batch & { withCoups: boolean };
export interface Dealt {
  tally: Tally;
  /** Lines of CSV, if they were asked for. */
  coups: string;
}

parentPort?.on("message", (job: Job) => {
  const lines: string[] = [];
  const tally = runBatch(nodeHashing, job, job.withCoups ? notingDraw(job.index, lines) : undefined);
  parentPort?.postMessage({ tally, coups: lines.join("") } satisfies Dealt);
});
