import { SendMessageBatchCommand, SQSClient } from "@aws-sdk/client-sqs";
import { present } from "../../shared/assert.ts";
import { DELIVERY, type Job, QUEUE_ENV, QUEUE_NAMES } from "../../shared/contract/jobs.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { SendJobs } from "../sweeper.ts";
import { CLIENT } from "./client.ts";

const MAX_BATCH = 10;

export function sqsSender(): SendJobs {
  // Otherwise the SDK would prefer the queue's host to a configured endpoint, and say so in a line that is not JSON.
  const client = new SQSClient({ ...CLIENT, useQueueUrlAsEndpoint: false });

  async function sendBatch(QueueUrl: string, jobs: Job[]): Promise<void> {
    const Entries = jobs.map((job, at) => ({
      Id: String(at),
      MessageBody: JSON.stringify(job),
      DelaySeconds: DELIVERY[job.type].delaySeconds,
      // A standard queue shares its workers fairly between groups.
      MessageGroupId: job.partner,
    }));
    const { Failed } = await client.send(new SendMessageBatchCommand({ QueueUrl, Entries })).catch((cause) => {
      throw new Unavailable("SQS failed", { cause });
    });
    if (Failed?.[0]) throw new Unavailable("SQS refused a message", { cause: Failed[0].Code });
  }

  return async (jobs) => {
    for (const queue of QUEUE_NAMES) {
      const url = present(process.env[QUEUE_ENV[queue]], QUEUE_ENV[queue]);
      const own = jobs.filter(({ type }) => DELIVERY[type].queue === queue);
      for (let at = 0; at < own.length; at += MAX_BATCH) await sendBatch(url, own.slice(at, at + MAX_BATCH));
    }
  };
}
