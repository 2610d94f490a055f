import middy, { type MiddlewareObj, type MiddyfiedHandler } from "@middy/core";
import type { Context } from "aws-lambda";
import { METRIC_NAMESPACE, METRICS, type Metric } from "../../shared/contract/settings.ts";
import type { App, Ports } from "./ports.ts";

export type AppContext = Context & { app: App; startedAt: number };

export function count({ metrics }: App, metric: Metric, value = 1): void {
  metrics[metric] = (metrics[metric] ?? 0) + value;
}

/** A line of its own, beside the invocation's. */
export function logLine({ log, noted }: App, fields: object): void {
  log(JSON.stringify({ level: "info", functionName: noted.functionName, awsRequestId: noted.awsRequestId, ...fields }));
}

function fault(app: App, error: unknown): object {
  count(app, "Faults");
  const { stack, cause } = error as Error;
  return { level: "error", error: stack && app.inSource(stack), cause: cause && String(cause) };
}

export function noteFault(app: App, error: unknown): void {
  Object.assign(app.noted, fault(app, error));
}

/** For an invocation that goes on after a fault, and so may meet many. */
export function logFault(app: App, error: unknown, about: object): void {
  logLine(app, { ...about, ...fault(app, error) });
}

/** CloudWatch's embedded metric format, which needs no call of its own. */
function embedded({ settings, now }: App, metrics: App["metrics"], about?: Record<string, string>): object | undefined {
  const Metrics = Object.keys(metrics).map((Name) => ({ Name, Unit: METRICS[Name as Metric] }));
  if (Metrics.length === 0) return;
  const dimensions = { Stage: settings.stage, ...about };
  const CloudWatchMetrics = [{ Namespace: METRIC_NAMESPACE, Dimensions: [Object.keys(dimensions)], Metrics }];
  return { _aws: { Timestamp: now(), CloudWatchMetrics }, ...dimensions, ...metrics };
}

/** A value of one partner or table, for an alarm that names it. CloudWatch charges for each distinct `about`. */
export function gauge(app: App, metric: Metric, value: number, about: Record<string, string>): void {
  logLine(app, { ...embedded(app, { [metric]: value }, about) });
}

/** Gives each invocation its `app`, and writes its log line. */
function telemetry<Event, Result>(ports: Ports): MiddlewareObj<Event, Result, Error, AppContext> {
  const write = ({ context }: { context: AppContext }): void => {
    const { app, startedAt } = context;
    logLine(app, { ms: app.now() - startedAt, ...app.noted, ...embedded(app, app.metrics) });
  };
  return {
    before: ({ context }) => {
      context.startedAt = ports.now();
      const { functionName, awsRequestId } = context;
      context.app = { ...ports, noted: { functionName, awsRequestId }, metrics: {} };
    },
    after: write,
    onError: (request) => {
      if (request.response === undefined) noteFault(request.context.app, request.error);
      write(request);
    },
  };
}

/**
 * What every function starts from. middy's early timeout is off: it would answer while the handler ran on, and
 * Lambda could thaw that handler's write minutes later. Lambda's own timeout ends the handler for good.
 */
export function observed<Event, Result>(ports: Ports): MiddyfiedHandler<Event, Result, Error, AppContext> {
  return middy<Event, Result, Error, AppContext>({ timeoutEarlyInMillis: 0 }).use(telemetry<Event, Result>(ports));
}
