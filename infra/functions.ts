import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { Rule, RuleTargetInput, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Function as Lambda, LoggingFormat, Runtime } from "aws-cdk-lib/aws-lambda";
import { LogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { present } from "../shared/assert.ts";
import { OPS_SUFFIXES } from "../shared/contract/read-only-ops.ts";
import { ROUTES } from "../shared/contract/routes.ts";
import { ENV, FUNCTION_NAMES, type FunctionName, timeoutSeconds } from "../shared/contract/settings.ts";
import { readableCode } from "./code.ts";
import type { Options } from "./props.ts";
import { addSettingsLayer, SETTINGS_PATH } from "./settings-layer.ts";
import type { Storage } from "./storage.ts";
import { runInVpc } from "./vpc.ts";

/** This module runs from dist/lib, beside dist/functions. */
const bundleOf = (name: FunctionName): string => fileURLToPath(new URL(`../functions/${name}`, import.meta.url));

export class Functions extends Construct {
  readonly byName = new Map<FunctionName, Lambda>();
  /** One group for all, so that one query follows a table through every function. */
  readonly logs: LogGroup;

  constructor(scope: Construct, id: string, storage: Storage, options: Options) {
    super(scope, id);
    this.logs = new LogGroup(this, "Logs", {
      retention: options.logRetentionDays,
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    const settings = addSettingsLayer(this, options);

    for (const name of FUNCTION_NAMES.filter((name) => options.demo || name !== "demo")) {
      // CDK's default role could write to every log group of the account.
      const role = new Role(this, `${name}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
      this.logs.grantWrite(role);
      const lambda = new Lambda(this, name, {
        functionName: name === "ops" || name === "support" ? Stack.of(this).stackName + OPS_SUFFIXES[name] : undefined,
        description: `Fairshoe's ${name} function`,
        runtime: Runtime.NODEJS_24_X,
        architecture: Architecture.ARM_64,
        code: readableCode(this, name, (folder) => cpSync(bundleOf(name), folder, { recursive: true })),
        handler: "index.handler",
        layers: [settings],
        memorySize: options.memoryMb,
        timeout: Duration.seconds(timeoutSeconds(name)),
        environment: {
          [ENV.store]: storage.table.tableName,
          [ENV.secret]: storage.secretArn,
          [ENV.settings]: SETTINGS_PATH,
        },
        role,
        initialPolicy: storage.accessFor(name),
        logGroup: this.logs,
        // The functions write their own JSON, and CloudWatch finds embedded metrics only at a line's top level.
        loggingFormat: LoggingFormat.TEXT,
      });
      if (options.runInVpc) runInVpc(lambda, options.runInVpc);
      this.byName.set(name, lambda);
    }
    Validations.of(this).acknowledge({
      id: "AwsSolutions-L1",
      reason: "The runtime is the one that the bundles are tested on, and changes only with those tests.",
    });
    this.runEachMinute("Sweep0", this.named("sweeper"));
    const migrate = this.named("migrate");
    this.runEachMinute("Migrations", migrate);
    // A migrated item is of no use to a function that still runs the release before.
    migrate.node.addDependency(...[...this.byName.values()].filter((lambda) => lambda !== migrate));
    if (options.runInVpc) this.keepAwake("ops", "support");
  }

  named(name: FunctionName): Lambda {
    return present(this.byName.get(name), `the ${name} function`);
  }

  /** Those that answer the API. */
  withRoutes(): Lambda[] {
    const serving = new Set<string>(Object.values(ROUTES).map(({ servedBy }) => servedBy));
    return [...this.byName].flatMap(([name, lambda]) => (serving.has(name) ? [lambda] : []));
  }

  /** Lambda takes the network from a function that has been idle for 14 days, and an emergency stop cannot wait for it. */
  private keepAwake(...names: FunctionName[]): void {
    const event = RuleTargetInput.fromObject({ command: "getServiceStop" });
    const targets = names.map((name) => new LambdaFunction(this.named(name), { event }));
    new Rule(this, "KeepAwake", { schedule: Schedule.rate(Duration.days(1)), targets });
  }

  private runEachMinute(id: string, lambda: Lambda): void {
    // The next minute's run is the retry.
    const once = { retryAttempts: 0, maxEventAge: Duration.minutes(1) };
    lambda.configureAsyncInvoke(once);
    new Rule(this, id, { schedule: Schedule.rate(Duration.minutes(1)), targets: [new LambdaFunction(lambda, once)] });
  }
}
