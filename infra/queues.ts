import { Duration } from "aws-cdk-lib";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { BATCH_SIZE, QUEUE_ENV, type QueueName } from "../shared/contract/jobs.ts";
import { timeoutSeconds } from "../shared/contract/settings.ts";
import type { Functions } from "./functions.ts";

/** So that background work always leaves the API most of an account's default 1,000. */
const MAX_CONCURRENCY: Record<QueueName, number> = { money: 100, books: 200 };

const SECURED = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };

/** CDK's own grants would allow more than these. */
function allow(lambda: Lambda, queue: Queue, ...actions: string[]): void {
  lambda.addToRolePolicy(new PolicyStatement({ actions, resources: [queue.queueArn] }));
}

/** The sweeper's way to the workers. Nothing on a queue needs keeping: the next minute sends it all again. */
export class Queues extends Construct {
  readonly byName: Record<QueueName, Queue>;
  /** Jobs of either queue that failed five times. */
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, functions: Functions) {
    super(scope, id);
    this.deadLetters = new Queue(this, "DeadLetters", { ...SECURED, retentionPeriod: Duration.days(4) });
    this.byName = { money: this.addQueue("money", functions), books: this.addQueue("books", functions) };
  }

  private addQueue(name: QueueName, functions: Functions): Queue {
    const queue = new Queue(this, name, {
      ...SECURED,
      // Both figures are AWS's advice, which leaves Lambda room to try a throttled job again.
      visibilityTimeout: Duration.seconds(6 * timeoutSeconds(name)),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 5 },
      // Just over those five tries, so that a long outage leaves little to work through.
      retentionPeriod: Duration.minutes(40),
    });
    const sweeper = functions.named("sweeper");
    sweeper.addEnvironment(QUEUE_ENV[name], queue.queueUrl);
    allow(sweeper, queue, "sqs:SendMessage");

    const worker = functions.named(name);
    allow(worker, queue, "sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes");
    worker.addEventSourceMapping("Jobs", {
      eventSourceArn: queue.queueArn,
      batchSize: BATCH_SIZE[name],
      maxConcurrency: MAX_CONCURRENCY[name],
      reportBatchItemFailures: true,
    });
    return queue;
  }
}
