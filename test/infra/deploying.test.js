// What CloudFormation, API Gateway and Lambda need of a first deployment and an upgrade.
import { chmodSync, cpSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { App } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, test } from "vitest";
import { FairshoeStack } from "../../dist/lib/cdk.js";
import { newStack, scratchFolder, synthesise, templateOf } from "./template.js";

const RELEASE_1_PROPS = {
  demo: true,
  alarmEmails: ["ops@example.com"],
  domain: {
    name: "play.example.com",
    certificateArn: "arn:aws:acm:eu-west-1:123456789012:certificate/1",
    hostedZone: { id: "Z1", name: "example.com" },
  },
};
/** From release 1's template with those props: all that holds state, and every name that only one resource can have. */
const release1 = JSON.parse(readFileSync("test/fixtures/release-1-stack.json", "utf8"));

const upgraded = synthesise(RELEASE_1_PROPS);
const limitsOf = (template) => template.all("ApiGatewayV2::Stage")[0].RouteSettings;
const warningsOf = (stack) =>
  stack.node.findAll().flatMap(({ node }) => node.metadata.filter(({ type }) => type === "aws:cdk:warning"));

test("an upgrade from release 1 replaces nothing that holds state or a name, and keeps every output", () => {
  // The access log moves to a new group.
  const { FairshoeApiAccessLogs45F5489C: _, ...kept } = release1.resources;
  expect(upgraded.Resources).toMatchObject(kept);
  for (const [id, { Type, Properties }] of Object.entries(kept)) {
    if (/DynamoDB|SecretsManager|LogGroup/.test(Type)) expect(upgraded.Resources[id].Properties).toEqual(Properties);
  }
  expect(Object.keys(upgraded.Outputs)).toEqual(expect.arrayContaining(release1.outputs));
});

describe("a stack whose alarms no one would hear", () => {
  const errorsOf = (stack) =>
    stack.node.findAll().flatMap(({ node }) => node.metadata.filter(({ type }) => type === "aws:cdk:error"));

  test.each([{}, { firstDeploy: "true" }])("does not deploy if it is protected, with the context %o", (context) => {
    expect(errorsOf(newStack({}, "fairshoe-test", context))).toMatchObject([
      { data: expect.stringMatching(/Set alarmEmails, or set alarmsSubscribedElsewhere/) },
    ]);
  });

  test.each([
    { alarmEmails: ["ops@example.com"] },
    { alarmsSubscribedElsewhere: true },
    { terminationProtection: false },
  ])("deploys with %o", (props) => expect(errorsOf(newStack(props))).toEqual([]));
});

test("a throttled job has six timeouts to be tried in, and five tries before it is a dead letter", () => {
  const queues = upgraded.all("SQS::Queue").filter(({ RedrivePolicy }) => RedrivePolicy);
  const VisibilityTimeout = 6 * upgraded.functions.money.Timeout;
  expect(queues).toMatchObject(Array(2).fill({ VisibilityTimeout, RedrivePolicy: { maxReceiveCount: 5 } }));
  for (const queue of queues) expect(queue.MessageRetentionPeriod).toBeGreaterThan(5 * VisibilityTimeout);
});

describe("a first deployment", () => {
  const stack = newStack({}, "fairshoe-test", { firstDeploy: "true" });
  const first = templateOf(stack);

  test("that fails can be deleted whole", () => {
    expect(stack.terminationProtection).toBe(false);
    expect(first.all("DynamoDB::Table")[0].DeletionProtectionEnabled).toBe(false);
    expect(Object.values(first.Resources).filter(({ DeletionPolicy }) => DeletionPolicy === "Retain")).toEqual([]);
  });

  test("that succeeds keeps its data even if the stack is deleted, and says that a second must follow", () => {
    for (const id of [...first.ids("DynamoDB::Table"), ...first.ids("SecretsManager::Secret")]) {
      expect(first.Resources[id]).toMatchObject({
        DeletionPolicy: "RetainExceptOnCreate",
        UpdateReplacePolicy: "Retain",
      });
    }
    expect(warningsOf(stack)).toMatchObject([
      { data: expect.stringContaining("until you deploy without firstDeploy") },
    ]);
  });
});

test("no change of props drops a route or its limits, which API Gateway would keep", () => {
  const throttled = synthesise({
    throttle: { rate: 7, burst: 8 },
    routeThrottles: { getTable: { rate: 1, burst: 2 } },
  });
  for (const template of [throttled, upgraded]) {
    expect(template.ids("ApiGatewayV2::Route")).toEqual(upgraded.ids("ApiGatewayV2::Route"));
    expect(Object.keys(limitsOf(template))).toEqual(Object.keys(template.routes));
  }
  expect(limitsOf(throttled)["GET /v1/tables/{id}"]).toEqual({ ThrottlingRateLimit: 1, ThrottlingBurstLimit: 2 });
  expect(limitsOf(throttled)["GET /v1/games"]).toEqual({ ThrottlingRateLimit: 7, ThrottlingBurstLimit: 8 });
  expect(limitsOf(upgraded)["GET /v1/tables/{id}"]).toEqual({ ThrottlingRateLimit: 1000, ThrottlingBurstLimit: 1000 });
});

test("installed and synthesised under umask 077, every file is readable to Lambda", async () => {
  const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
  const installed = scratchFolder();
  for (const part of ["lib", "functions"]) cpSync(join("dist", part), join(installed, part), { recursive: true });
  for (const file of filesIn(installed)) chmodSync(file, 0o700);
  symlinkSync(resolve("node_modules"), join(installed, "node_modules"), "junction");
  const { FairshoeStack } = await import(join(installed, "lib/cdk.js"));

  const umask = process.umask(0o077);
  const { functions } = templateOf(new FairshoeStack(new App({ outdir: scratchFolder() }), "private"));
  process.umask(umask);
  const files = Object.values(functions).flatMap(({ bundle, settings }) =>
    [bundle, dirname(settings)].flatMap(filesIn),
  );
  expect(files.length).toBeGreaterThan(10);
  expect(files.filter((file) => statSync(file).isFile() && !(statSync(file).mode & 0o004))).toEqual([]);
});

describe("a prop that FairshoeStack does not know", () => {
  test.each(["alarmEmail", "alarm_emails", "memoryMB", "dmeo", "restoreTable", "terminationProtecton", "waf"])(
    "stops it, and the error lists the props: %s",
    (name) => {
      expect(() => newStack({ [name]: true })).toThrow(
        new RegExp(`^fairshoe-test: ${name}: Unknown prop.* alarmEmails,`),
      );
    },
  );

  test("gets only a warning if a subclass may own it", () => {
    class Own extends FairshoeStack {}
    const props = { alarmsSubscribedElsewhere: true, vpc: {}, dmeo: true, description: "c" };
    const stack = new Own(new App({ outdir: scratchFolder() }), "own", props);
    expect(warningsOf(stack).map(({ data }) => data.match(/^(\w+): Unknown prop/)[1])).toEqual(["vpc", "dmeo"]);
  });
});

describe("runInVpc", () => {
  test("puts every function in the subnets, with network permissions that its own code cannot use", () => {
    const stack = newStack({
      runInVpc: { subnetIds: ["subnet-0123abcd", "subnet-4567abcd"], securityGroupIds: ["sg-0123abcd"] },
    });
    for (const { VpcConfig, statements } of Object.values(templateOf(stack).functions)) {
      expect(VpcConfig).toEqual({
        SubnetIds: ["subnet-0123abcd", "subnet-4567abcd"],
        SecurityGroupIds: ["sg-0123abcd"],
      });
      const [allowed, denied] = statements.filter(({ Action }) => Action.includes("ec2:CreateNetworkInterface"));
      expect(allowed).toMatchObject({ Effect: "Allow", Resource: "*" });
      expect(denied).toEqual({
        ...allowed,
        Effect: "Deny",
        Condition: { Null: { "lambda:SourceFunctionArn": "false" } },
      });
    }
    const daily = templateOf(stack)
      .all("Events::Rule")
      .find(({ ScheduleExpression }) => ScheduleExpression === "rate(1 day)");
    expect(daily.Targets.map(({ Input }) => Input)).toEqual(Array(2).fill('{"command":"getServiceStop"}'));
    const app = stack.node.root;
    expect(new AwsSolutionsChecks(app).validateScope(app).violations).toEqual([]);
  });

  test("refuses a VPC's id for a subnet's", () => {
    const runInVpc = { subnetIds: ["vpc-0a"], securityGroupIds: ["sg-0123abcd"] };
    expect(() => newStack({ runInVpc })).toThrow("runInVpc.subnetIds.0: Expected a subnet's id");
  });
});
