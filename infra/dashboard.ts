import { Duration, Stack } from "aws-cdk-lib";
import { type Alarm, AlarmStatusWidget, Dashboard, GraphWidget, type IMetric } from "aws-cdk-lib/aws-cloudwatch";
import type { Construct } from "constructs";
import type { Metrics } from "./metrics.ts";

const graph = (title: string, left: IMetric[], right?: IMetric[]): GraphWidget =>
  new GraphWidget({ title, left, right, width: 8 });

export function addDashboard(scope: Construct, metrics: Metrics, alarms: Alarm[]): void {
  const { own, api, functions, store } = metrics;
  const { stackName, region } = Stack.of(scope);
  // Each table is visited once a minute, so a minute's sum is the whole deployment's figure.
  const minute = Duration.minutes(1);
  new Dashboard(scope, "Dashboard", {
    // Dashboards of all regions share one set of names.
    dashboardName: `${stackName}-${region}`,
    widgets: [
      [new AlarmStatusWidget({ title: "Alarms", alarms, width: 24 })],
      [
        graph("Requests", [api("Count"), api("4xx")]),
        graph("Errors", [api("5xx"), own("Faults"), metrics.apiThrottled]),
        graph("Latency", [api("Latency", "p50"), api("Latency", "p99")]),
      ],
      [
        graph("Real-money coups", [own("Coups")], [own("Voids")]),
        graph("Payments", [own("WalletFailures")], [own("StuckPayments", "Sum", minute)]),
        graph("Drift of returns, by day", [metrics.drift]),
      ],
      [
        graph("Function time, p99", Object.values(functions("Duration", "p99"))),
        graph("Function crashes", Object.values(functions("Errors"))),
        graph("Function throttles", Object.values(functions("Throttles"))),
      ],
      [
        graph(
          "Store",
          [store("ConsumedReadCapacityUnits"), store("ConsumedWriteCapacityUnits")],
          [store("ReadThrottleEvents"), store("WriteThrottleEvents"), own("Conflicts")],
        ),
        graph(
          "Background work",
          [own("Sweeps", "Sum", minute)],
          [
            own("UnsweptTables", "Sum", minute),
            own("FrozenTables", "Sum", minute),
            own("PendingMigrations", "Maximum"),
          ],
        ),
        graph("Beacon delay", [own("BeaconDelay", "Maximum")]),
      ],
      [
        graph("Oldest job on each queue", Object.values(metrics.queueAges), [metrics.deadLetters]),
        graph("Late records", [metrics.each("BooksLag", "MAX", ["Partner", "Table"])]),
      ],
    ],
  });
}
