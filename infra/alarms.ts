import { Annotations, Duration, Stack } from "aws-cdk-lib";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  MathExpression,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { type Metrics, total } from "./metrics.ts";
import type { Options } from "./props.ts";

/** Unless it says otherwise, an alarm fires when one period reaches its threshold, and silence is fine. */
type Condition = Partial<AlarmProps> & Pick<AlarmProps, "metric" | "threshold"> & { means: string };

/** Each name is a heading of docs/runbook.md. */
function conditions(metrics: Metrics, { latencyAlarmMs }: Options): Record<string, Condition> {
  const { own, api, functions, store } = metrics;
  const minute = Duration.minutes(1);
  return {
    "api-errors": { means: "The API answers with 5xx", metric: api("5xx"), threshold: 10 },
    faults: { means: "A function met a bug, or could not reach the store", metric: own("Faults"), threshold: 1 },
    crashes: {
      means: "A function crashed or ran out of time",
      metric: total("Crashes", functions("Errors")),
      threshold: 1,
    },
    latency: {
      means: "The API is slow",
      metric: api("Latency", "p99"),
      threshold: latencyAlarmMs,
      evaluationPeriods: 3,
    },
    "api-throttled": { means: "A route is at its rate limit", metric: metrics.apiThrottled, threshold: 10 },
    "functions-throttled": {
      means: "Lambda has no concurrency left",
      metric: total("Throttled invocations", functions("Throttles")),
      threshold: 1,
    },
    "store-throttled": {
      means: "DynamoDB is throttling",
      metric: total("Throttled calls", { reads: store("ReadThrottleEvents"), writes: store("WriteThrottleEvents") }),
      threshold: 10,
    },
    "stuck-payments": {
      means: "A partner's wallet has not confirmed a credit or a rollback",
      metric: own("StuckPayments", "Maximum"),
      threshold: 1,
    },
    "voided-bets": {
      means: "Over a tenth of the bets of the partner that this names end void",
      metric: metrics.each("VoidSurplus", "SUM", ["Partner"]),
      threshold: 5,
    },
    "late-beacon": {
      means: "Shared tables are waiting for drand",
      metric: own("BeaconDelay", "Maximum"),
      threshold: 30,
    },
    "silent-sweeper": {
      means: "The sweeper is not finishing its runs",
      metric: own("Sweeps", "Sum", minute),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      evaluationPeriods: 5,
      treatMissingData: TreatMissingData.BREACHING,
    },
    "sweeper-behind": {
      means: "The workers fail on some tables, or have no time for them",
      metric: own("UnsweptTables", "Maximum", minute),
      threshold: 1,
      evaluationPeriods: 5,
    },
    "books-behind": {
      means: "The table that this names holds back its partner's records",
      metric: metrics.each("BooksLag", "MAX", ["Partner", "Table"], minute),
      threshold: 300,
      evaluationPeriods: 3,
      datapointsToAlarm: 2,
    },
    "queue-backlog": {
      means: "Jobs are waiting on a queue",
      metric: new MathExpression({
        label: "Oldest job",
        expression: "MAX([money, books])",
        usingMetrics: metrics.queueAges,
      }),
      // A job that has failed once is hidden for six minutes, and counts as waiting.
      threshold: 600,
    },
    "dead-letters": { means: "A job failed five times", metric: metrics.deadLetters, threshold: 1 },
    "frozen-tables": {
      means: "Restored tables are waiting to be reconciled",
      metric: own("FrozenTables", "Maximum"),
      threshold: 1,
    },
    "return-drift": { means: "A day's returns are far from the exact odds", metric: metrics.drift, threshold: 5 },
  };
}

export class Alarms extends Construct {
  /** Hears when an alarm fires and when it clears. */
  readonly topic: Topic;
  readonly all: Alarm[];

  constructor(scope: Construct, id: string, metrics: Metrics, options: Options) {
    super(scope, id);
    const { stackName, account, terminationProtection } = Stack.of(this);
    if (terminationProtection && options.alarmEmails.length === 0 && !options.alarmsSubscribedElsewhere) {
      const cure = "Set alarmEmails, or set alarmsSubscribedElsewhere to true if you subscribe to AlarmTopic yourself.";
      Annotations.of(this).addError(`No one would hear the alarms of ${stackName}. ${cure}`);
    }
    this.topic = new Topic(this, "Topic", { enforceSSL: true });
    // enforceSSL replaces the topic's default policy, which is what let alarms publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
        actions: ["sns:Publish"],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { "aws:SourceAccount": account } },
      }),
    );
    for (const email of new Set(options.alarmEmails)) this.topic.addSubscription(new EmailSubscription(email));

    const notify = new SnsAction(this.topic);
    this.all = Object.entries(conditions(metrics, options)).map(([name, { means, ...condition }]) => {
      const alarm = new Alarm(this, name, {
        alarmName: `${stackName}-${name}`,
        alarmDescription: `${means}. See docs/runbook.md#${name}`,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
        ...condition,
      });
      alarm.addAlarmAction(notify);
      alarm.addOkAction(notify);
      return alarm;
    });
  }
}
