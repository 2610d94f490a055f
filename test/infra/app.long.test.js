import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, NestedStack, Stack, Validations } from "aws-cdk-lib";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, test } from "vitest";
import { Fairshoe } from "../../dist/lib/cdk.js";
import { readStacks } from "../../infra/config.ts";
import { configFile, newStack, readTemplate, scratchFolder } from "./template.js";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The real CDK CLI with cdk.json's settings. With no credentials to find, it calls nothing. */
function cdkSynth(...args) {
  const out = scratchFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: out,
    AWS_EC2_METADATA_DISABLED: "true",
    CDK_DISABLE_CLI_TELEMETRY: "true",
    CDK_DISABLE_VERSION_CHECK: "true",
  };
  // cdk.json's own command may rebuild dist/ under the other tests.
  const app = ["--app", "node dist/lib/cdk-app.js", "--output", out];
  return {
    out,
    ...spawnSync("node", ["node_modules/aws-cdk/bin/cdk", "synth", ...app, ...args], { env, encoding: "utf8" }),
  };
}

describe("cdk synth", () => {
  test("makes the stages of fairshoe.config.json, with no finding of cdk-nag or of CDK's own validation", () => {
    const { out, status, stderr } = cdkSynth();
    expect(status, stderr).toBe(0);
    expect(readJson(out, "validation-report.json").pluginReports).toEqual([]);

    const { artifacts } = readJson(out, "manifest.json");
    const summary = (name) => ({
      demo: "demo" in readTemplate(readJson(out, `${name}.template.json`), out).functions,
      protected: artifacts[name].properties.terminationProtection,
    });
    expect(summary("fairshoe-dev")).toEqual({ demo: true, protected: false });
  });

  test("stops at a protected stage whose alarms no one would hear", () => {
    const { status, stderr, stdout } = cdkSynth("--context", `config=${configFile({ stages: { prod: {} } })}`);
    expect(status).not.toBe(0);
    expect(stdout + stderr).toContain("No one would hear the alarms of fairshoe-prod");
  });

  test("stops at a bad config with its cause and no stack trace", () => {
    const path = configFile({ stages: { prod: { dmeo: true } } });
    const { status, stderr } = cdkSynth("--context", `config=${path}`);
    expect(status).not.toBe(0);
    expect(stderr).toContain(`${path}: stages.prod.dmeo: Unknown field`);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

describe("cdk-nag's AWS Solutions pack", () => {
  const stack = newStack({
    demo: true,
    alarmEmails: ["ops@example.com"],
    domain: { name: "play.example.com", certificateArn: "arn:aws:acm:eu-west-1:123456789012:certificate/1" },
  });
  const app = stack.node.root;
  const findings = () => new AwsSolutionsChecks(app).validateScope(app).violations.map(({ ruleName }) => ruleName);

  test("passes with three exceptions, each explained in the docs", () => {
    expect(findings()).toEqual([]);
    const exceptions = stack.node
      .findAll()
      .flatMap(({ node }) => node.metadata.filter(({ type }) => type === Validations.ACKNOWLEDGED_RULES_METADATA_KEY))
      .flatMap(({ data }) => Object.entries(data))
      .filter(([id]) => id.includes("AwsSolutions"));
    const rules = exceptions.map(([id]) => id.match(/AwsSolutions-\w+/)[0]);
    expect(rules.toSorted()).toEqual(["AwsSolutions-APIG4", "AwsSolutions-L1", "AwsSolutions-SMG4"]);
    for (const [, reason] of exceptions) expect(reason.length).toBeGreaterThan(40);
    for (const rule of rules) expect(readFileSync("docs/configuration.md", "utf8")).toContain(`\`${rule}\``);
  });

  test("fails once a role may read a whole bucket", () => {
    new Bucket(stack, "Planted").grantRead(stack.fairshoe.functions.named("player"));
    expect(findings()).toContain("AwsSolutions-IAM5[Action::s3:GetObject*]");
  });
});

describe("the config file", () => {
  const prod = (stage) => ({ stages: { prod: stage } });
  const certificateArn = "arn:aws:acm:eu-west-1:123456789012:certificate/1";

  test.each([
    ['{"stages": {"prod": {},}}', "is not valid JSON"],
    [{ stages: {} }, "stages: Expected at least one stage"],
    [{ stages: { Prod: {} } }, "stages.Prod: Expected 1 to 32 lower-case"],
    [prod({ demo: "false" }), "stages.prod.demo: Invalid input: expected boolean"],
    [prod({ account: 123456789012 }), "stages.prod.account: Invalid input: expected string"],
    [prod({ region: "Ireland" }), "stages.prod.region: Expected a region such as eu-west-1"],
    [prod({ logRetentionDays: 10 }), "stages.prod.logRetentionDays: Invalid option: expected one of 1|3|5|7|14"],
    [prod({ sweeperParts: 1 }), "stages.prod.sweeperParts: Unknown field"],
    [prod({ throttle: { rate: 10 } }), "stages.prod.throttle.burst: Missing"],
    [prod({ memoryMb: 512.5 }), "stages.prod.memoryMb: Expected a whole number"],
    [
      prod({ region: "ap-south-1", domain: { name: "play.example.com", certificateArn } }),
      "stages.prod.domain.certificateArn: Expected a certificate in the stage's region",
    ],
    [prod({ routeThrottles: { deal: { rate: 1, burst: 1 } } }), "stages.prod.routeThrottles.deal"],
    [prod({ alarmEmails: ["ops"] }), "stages.prod.alarmEmails.0: Invalid email"],
    [prod({ domain: { name: "https://play.example.com", certificateArn } }), "domain.name: Expected a lower-case host"],
    [
      prod({ domain: { name: "play.notexample.com", certificateArn, hostedZone: { id: "Z1", name: "example.com" } } }),
      "stages.prod.domain: Expected a name inside its hosted zone",
    ],
    [prod({ restoredTable: "arn:aws:dynamodb:eu-west-1:1:table/t" }), "the name of a DynamoDB table, not its ARN"],
    [prod({ restoredTable: "fairshoe-prod-FairshoeStorageTable8D15C379-1K3F9QZ7" }), "restored under a new name"],
  ])("%j is refused: %s", (config, message) => {
    expect(() => readStacks(configFile(config))).toThrow(message);
  });

  test("may be saved on Windows", () => {
    const path = configFile('\ufeff{\r\n"stages": {"prod": {"region": "eu-west-1"}}\r\n}\r\n');
    expect(readStacks(path)).toMatchObject([["fairshoe-prod", { demo: false, env: { region: "eu-west-1" } }]]);
  });

  test("names a game file from its own folder, and a game that favours the player is refused", () => {
    const folder = scratchFolder();
    const games = [{ id: "generous", extends: "makccarat", tiePays: 9 }];
    writeFileSync(join(folder, "games.json"), JSON.stringify({ games }));
    const [[, props]] = readStacks(configFile(prod({ games: "games.json" }), folder));
    expect(() => newStack(props)).toThrow("games.json: game generous: the tie bet favours the player");
  });
});

describe("the construct", () => {
  const stack = () => new Stack(new App({ outdir: scratchFolder() }), "casino");

  test("checks its props", () => {
    expect(() => new Fairshoe(stack(), "Baccarat", { memoryMb: 64 })).toThrow("casino/Baccarat: memoryMb: Too small");
    expect(() => newStack({ games: "missing.json" })).toThrow("Cannot read missing.json");
  });

  test("refuses a stack that it cannot name its ops function after", () => {
    expect(() => new Fairshoe(new NestedStack(stack(), "Nested"), "Baccarat")).toThrow("not nested");
    expect(() => newStack({}, "a".repeat(61))).toThrow("at most 60 characters");
  });

  test("refuses to share a stack with another", () => {
    const shared = stack();
    new Fairshoe(shared, "One");
    expect(() => new Fairshoe(shared, "Two")).toThrow(
      "casino/Two needs a stack of its own: casino/One is in this one.",
    );
  });
});
