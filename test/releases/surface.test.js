// Routes, fields, codes, exports, commands, flags and construct props stay, but for the breaks that CHANGELOG.md lists.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/server.js";
import { CURRENT, LAST_RELEASE } from "./releases.js";

const readText = (...path) => readFileSync(join(...path), "utf8");
const readJson = (...path) => JSON.parse(readText(...path));
const node = (cwd, ...args) =>
  promisify(execFile)(process.execPath, args, { cwd }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

const BREAKS = [
  /^(rollback-check|index-tables)\b/,
  /^listGames (\?recordVersion$|400)/,
  /ApiAccessLogs/,
  // These are still served, but OpenAPI leaves them out.
  /\b(homePage|playPage|verifyPage|getAsset|getOpenApi)\b/,
];

/** `namesIn` lists something of a build. The earlier release's list has `example`, and this release's has all of it. */
async function expectKept(release, namesIn, example) {
  const [then, now] = await Promise.all([release, CURRENT].map((build) => namesIn(build)));
  expect(then).toContain(example);
  expect(then.filter((name) => !now.includes(name) && !BREAKS.some((pattern) => pattern.test(name)))).toEqual([]);
}

/** Each operation with its parameters, and each field and listed value that it takes or answers. */
function apiOf({ root }) {
  const document = readJson(root, "dist/functions/public/openapi.json");
  const resolve = (part) =>
    part.$ref
      ? part.$ref
          .split("/")
          .slice(1)
          .reduce((found, key) => found[key], document)
      : part;
  function* fieldsOf(reference, path) {
    const {
      properties = {},
      items,
      anyOf = [],
      oneOf = [],
      allOf = [],
      examples = [],
      // A list that may grow has its values as examples.
      enum: values = examples,
      const: only,
    } = resolve(reference);
    yield path;
    // A list of numbers may become a range that holds them.
    for (const value of values.concat(only ?? [])) if (typeof value === "string") yield `${path} = ${value}`;
    for (const [name, schema] of Object.entries(properties)) yield* fieldsOf(schema, `${path}.${name}`);
    for (const schema of [...anyOf, ...oneOf, ...allOf].concat(items || [])) yield* fieldsOf(schema, path);
  }
  const bodyOf = (message, path) =>
    Object.values(resolve(message).content ?? {}).flatMap(({ schema = {} }) => [...fieldsOf(schema, path)]);
  return Object.entries({ ...document.paths, ...document.webhooks }).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { operationId, parameters = [], requestBody = {}, responses = {} }]) => [
      `${method} ${path} is ${operationId}`,
      ...parameters.map(resolve).map(({ name }) => `${operationId} ?${name}`),
      ...bodyOf(requestBody, `${operationId} request`),
      ...Object.entries(responses).flatMap(([status, response]) => bodyOf(response, `${operationId} ${status}`)),
    ]),
  );
}

/** Each command and flag, as `--help` lists them. */
async function commandsOf(build, words = []) {
  const { stdout } = await build.cli([...words, "--help"]);
  const found = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => [...words, flag].join(" "));
  const listings = stdout.split("\n\n").filter((section) => /^.*commands.*:\n/i.test(section));
  for (const [, name] of listings.join("\n").matchAll(/^ {2}(?!help\b)([a-z][\w-]*)/gm)) {
    found.push(...(await commandsOf(build, [...words, name])));
  }
  return found;
}

const ENTRIES = {
  client: "clients/sdk/index.ts",
  verify: "clients/sdk/verify.ts",
  rules: "shared/rules/index.ts",
  cdk: "infra/index.ts",
};

const EVERY_PROP = {
  demo: true,
  games: { games: [{ id: "six-decks", decks: 6 }] },
  domain: {
    name: "play.example.com",
    certificateArn: "arn:aws:acm:eu-west-1:123456789012:certificate/1",
    hostedZone: { id: "Z1", name: "example.com" },
  },
  throttle: { rate: 50, burst: 60 },
  routeThrottles: { playRound: { rate: 70, burst: 80 } },
  memoryMb: 1024,
  tokenSeconds: 600,
  idleSeconds: 900,
  logRetentionDays: 400,
  alarmEmails: ["ops@example.com"],
  latencyAlarmMs: 300,
};

const CDK_APP = `
  import { App, CfnOutput, Stack } from "aws-cdk-lib";
  import { Fairshoe, FairshoeStack } from "fairshoe/cdk";
  const app = new App({ outdir: process.argv[1] });
  new FairshoeStack(app, "whole", ${JSON.stringify(EVERY_PROP)});
  const stack = new Stack(app, "own");
  const { api, storage, functions, alarms } = new Fairshoe(stack, "Baccarat", { restoredTable: "restored" });
  const members = [api.url, api.http.apiId, storage.table.tableName, storage.secretArn, alarms.topic.topicArn];
  const names = ["public", "player", "partner", "sweeper", "ops"].map((name) => functions.named(name).functionName);
  [...members, ...names, functions.logs.logGroupName].forEach((value, at) => new CfnOutput(stack, "Member" + at, { value }));
  app.synth();`;

/** CloudFormation would replace these if their logical ids changed, and lose their data or their address. */
const LASTING = /::(Table|Secret|LogGroup|Api|Stage|Route|DomainName|RecordSet|Topic|Function)$/;

/** The properties that CloudFormation can change only by replacing the resource. */
const IMMUTABLE = {
  "AWS::Lambda::LayerVersion": ["Content", "Description"],
  "AWS::Lambda::Permission": ["Action", "FunctionName", "Principal", "SourceArn"],
  "AWS::Lambda::Function": ["FunctionName"],
  "AWS::Lambda::EventSourceMapping": ["EventSourceArn"],
  "AWS::Lambda::EventInvokeConfig": ["FunctionName", "Qualifier"],
  "AWS::Logs::LogGroup": ["LogGroupName"],
  "AWS::Logs::MetricFilter": ["LogGroupName", "FilterName"],
  "AWS::SQS::Queue": ["QueueName", "FifoQueue"],
  "AWS::CloudWatch::Alarm": ["AlarmName"],
  "AWS::Events::Rule": ["Name"],
};

async function templatesOf({ root }) {
  const out = temporaryFolder();
  await node(root, "--input-type=module", "--eval", CDK_APP, out);
  return ["whole", "own"].map((stack) => ({ stack, ...readJson(out, `${stack}.template.json`) }));
}

async function stacksOf(build) {
  return (await templatesOf(build)).flatMap(({ stack, Resources, Outputs }) => {
    const lasting = Object.entries(Resources).filter(([, { Type }]) => LASTING.test(Type));
    return [...lasting.map(([id]) => id), ...Object.keys(Outputs)].map((name) => `${stack} ${name}`);
  });
}

describe.each([LAST_RELEASE])("this release keeps what $name had:", (release) => {
  test("every route, field and listed value of its OpenAPI document", () =>
    expectKept(release, apiOf, "playRound 200.banker.total"));

  test("every command and flag", () => expectKept(release, commandsOf, "partner create --wallet-url"));

  test("every entry of its package, and every value that they export", async () => {
    await expectKept(release, ({ root }) => Object.keys(readJson(root, "package.json").exports), "./verify.html");
    async function exportsOf({ load }) {
      const names = [];
      for (const entry of Object.keys(ENTRIES))
        names.push(...Object.keys(await load(entry)).map((name) => `${entry} ${name}`));
      return names;
    }
    await expectKept(release, exportsOf, "client openTable");
  });

  test("every type that they export", async () => {
    const imports = Object.entries(ENTRIES).map(([entry, file]) => {
      const lists = [...readText(release.root, file).matchAll(/^export (?:type )?\{(.+?)\}/gms)].map(
        ([, list]) => list,
      );
      const names = lists.join().match(/\b(?!type\b)\w+/g);
      return `import type { ${names.map((name) => `${name} as ${entry}_${name}`)} } from "${join(CURRENT.root, file)}";`;
    });
    const folder = temporaryFolder();
    writeFileSync(join(folder, "program.mts"), imports.join("\n"));
    const typeRoots = [join(CURRENT.root, "node_modules/@types")];
    const config = {
      extends: join(CURRENT.root, "tsconfig.json"),
      compilerOptions: { typeRoots, rootDir: "/", noUnusedLocals: false },
      include: ["*.mts"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    expect(imports.join()).toContain("TableOptions");
    await node(CURRENT.root, "node_modules/typescript/bin/tsc", "--noEmit", "--project", folder);
  });

  test("every construct prop, member and output, and the logical id of all that must last", () =>
    expectKept(release, stacksOf, "whole FairshoeStorageTable8D15C379"));

  test("every resource in place, since a deployment with --no-rollback may replace none", async () => {
    const [[then], [now]] = await Promise.all([release, CURRENT].map(templatesOf));
    for (const [id, { Type, Properties }] of Object.entries(then.Resources).filter(([id]) => id in now.Resources)) {
      for (const name of IMMUTABLE[Type] ?? [])
        expect(now.Resources[id].Properties[name], id).toEqual(Properties[name]);
    }
  });
});
