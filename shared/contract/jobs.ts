// The messages of the two queues. Each is only a hint to look at some tables: the logs and the register stay the
// truth, so a lost, repeated or late message costs time and nothing else.
import * as z from "zod/mini";
import { between } from "./fields.ts";
import { REGISTER_SHARDS } from "./storage.ts";

/** Each is read by the function of the same name. */
export const QUEUE_NAMES = ["money", "books"] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** The variables that give the sweeper each queue's URL. */
export const QUEUE_ENV = { money: "FAIRSHOE_MONEY_QUEUE", books: "FAIRSHOE_BOOKS_QUEUE" } as const;

const partner = z.string();
const shard = between(0, REGISTER_SHARDS - 1);

/** Do what is due at one partner's tables in one shard of the register. */
export const MoneyJob = z.object({ type: z.literal("pay"), partner, shard, sentAt: z.number() });

export const BooksJob = z.discriminatedUnion("type", [
  /** Post the new entries of the tables whose ids lie from `first` to `last`. */
  z.object({
    type: z.literal("post"),
    partner,
    shard,
    /** A message that was queued just before an upgrade may lack it, and must not become a dead letter. */
    sentAt: z._default(z.number(), Number.MAX_SAFE_INTEGER),
    first: z.string(),
    last: z.string(),
  }),
  /** Move the partner's `completeThrough`, and add up its rounds. */
  z.object({ type: z.literal("tally"), partner }),
]);

export type MoneyJob = z.infer<typeof MoneyJob>;
export type BooksJob = z.infer<typeof BooksJob>;
export type Job = MoneyJob | BooksJob;

/** The delays let each kind of job find the work of the one before. If it does not, the next minute's will. */
export const DELIVERY: Record<Job["type"], { queue: QueueName; delaySeconds: number }> = {
  pay: { queue: "money", delaySeconds: 0 },
  post: { queue: "books", delaySeconds: 5 },
  tally: { queue: "books", delaySeconds: 25 },
};

/** Messages for one invocation. A money job has its own, so that it never waits on another partner's wallet. */
export const BATCH_SIZE: Record<QueueName, number> = { money: 1, books: 4 };
