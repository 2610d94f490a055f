// One workload through the synthesised stack, and then what its calls and its logs show.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPS_COMMANDS } from "../../shared/contract/ops.ts";
import { METRICS } from "../../shared/contract/settings.ts";
import { allows, synthesise } from "../infra/template.js";
import { startAccount } from "./account.js";
import { deploy } from "./deployment.js";
import * as workload from "./workload.js";

const RESTORED = "fairshoe-restored";
const props = { demo: true, games: workload.GAMES };
const template = synthesise(props);
const restoredTemplate = synthesise({ ...props, restoredTable: RESTORED });

const running = [];
let account, calls, callsAfterRestore, lines;

async function start(starting) {
  running.unshift(await starting);
  return running[0];
}

beforeAll(async () => {
  account = await start(startAccount(template));
  const first = workload.clientOf(await start(deploy(template, account)));
  await workload.asGuest(first, account);
  const apiKey = await workload.withTransferWallet(first, account);
  await workload.atSharedTable(first, account, apiKey);
  await workload.withSealedBet(first, account, apiKey);
  await workload.afterUpgrade(first, account);
  await workload.withSeamlessWallet(first, account);
  await workload.withPoisonedJob(first, account);
  await workload.asOps(first);
  const dan = await first.seat(apiKey, "dan", { game: "punto-banco", currency: "USD", dealing: "open" }, 5000);
  await first.stop();
  calls = account.recorder.calls.splice(0);

  const backup = { SourceTableName: account.store, TargetTableName: RESTORED, UseLatestRestorableTime: true };
  await account.dynamodb.restoreTableToPointInTime(backup);
  const second = workload.clientOf(await start(deploy(restoredTemplate, account)));
  await workload.afterRestore(second, apiKey, dan);
  await second.stop();
  callsAfterRestore = account.recorder.calls;
  lines = [...first.logLines(), ...second.logLines()].map((line) => JSON.parse(line));
}, 600_000);

afterAll(async () => {
  for (const each of running) await each.stop();
});

const distinct = (values) => [...new Set(values)].sort();

describe("under AWS's runtime client on Node 24", () => {
  test("every route and every ops command does its work", () => {
    const served = lines.filter(({ status }) => status < 400).map(({ route }) => route);
    expect(distinct(served)).toEqual(distinct(Object.keys(template.routes)));
    const done = lines.filter(({ command, code }) => command && !code).map(({ command }) => command);
    expect(distinct(done)).toEqual(distinct(Object.keys(OPS_COMMANDS)));
  });

  test("every log line has Lambda's request id, and the only faults are those that were planted", () => {
    for (const { awsRequestId } of lines) expect(awsRequestId).toMatch(/^[\da-f-]{36}$/);
    expect(lines.filter(({ level }) => level === "error")).toMatchObject([
      { functionName: "player", cause: expect.stringContaining("ThrottlingException") },
      { functionName: "books", partner: "chips", cause: expect.stringContaining("ThrottlingException") },
      ...Array(5).fill({ functionName: "books", job: '{"type":"newer"}' }),
      { functionName: "migrate", migration: "stops", cause: expect.stringContaining("ThrottlingException") },
      { functionName: "books", partner: "seamless", cause: expect.stringContaining("ThrottlingException") },
    ]);
  });
});

describe("the synthesised IAM policies", () => {
  /** The grants of a function's role, on the names that its calls use. Lambda itself writes the logs. */
  const grantsIn = ({ functions }, name) =>
    functions[name].grants
      .filter(({ action }) => !action.startsWith("logs:"))
      .map((grant) => ({
        ...grant,
        resource: account.refs[grant.resource] ?? grant.resource.match(/:table\/([^"]+)/)[1],
      }));
  const denied = (stack, made) =>
    distinct(
      made
        .filter((call) => !grantsIn(stack, call.caller).some((grant) => allows(grant, call)))
        .map(({ caller, action, key }) => `${caller} ${action} ${key?.split("#")[0]}`),
    );

  test("allow every call that a function made, before a restore and after it", () => {
    expect(denied(template, calls)).toEqual([]);
    expect(denied(restoredTemplate, callsAfterRestore)).toEqual([]);
  });

  test("leave a restored stack no way into the old table", () => {
    expect(denied(restoredTemplate, calls)).toContain("player dynamodb:PutItem log");
  });

  test.each(Object.keys(template.functions))("give %s nothing that it did not use", (name) => {
    const own = calls.filter(({ caller }) => caller === name);
    expect(grantsIn(template, name).filter((grant) => !own.some((call) => allows(grant, call)))).toEqual([]);
  });

  test("cannot stop an overwrite, so every write to a log or a change requires its place to be free", () => {
    const writes = [...calls, ...callsAfterRestore].filter(
      ({ key, input }) => /^(log|change)#/.test(key) && input.Item,
    );
    expect(distinct(writes.map(({ input }) => input.ConditionExpression))).toEqual(["attribute_not_exists(pk)"]);
    const expiring = writes.filter(({ input }) => input.Item.ttl).map(({ key }) => key.split("#")[1]);
    expect(distinct(expiring)).toEqual(["demo"]);
  });
});

describe("embedded metrics", () => {
  const name = (namespace, metric, dimensions) => `${namespace} ${metric} ${dimensions.flat().join(" ")}`;
  const documents = () => lines.filter(({ _aws }) => _aws);

  test("follow CloudWatch's format", () => {
    for (const document of documents()) {
      const { Timestamp, CloudWatchMetrics } = document._aws;
      expect(String(Timestamp)).toMatch(/^\d{13}$/);
      for (const { Name, Unit } of CloudWatchMetrics.flatMap(({ Metrics }) => Metrics)) {
        expect([typeof document[Name], Name]).toEqual(["number", Name]);
        expect(["Count", "Seconds", "None"]).toContain(Unit);
      }
    }
  });

  test("each that an alarm or the dashboard reads was emitted above zero, under that name and dimension", () => {
    const emitted = documents().flatMap((document) =>
      document._aws.CloudWatchMetrics.flatMap(({ Namespace, Dimensions: [keys], Metrics }) => {
        const dimensions = keys.map((key) => [key, key === "Stage" ? document[key] : "*"]);
        return Metrics.filter(({ Name }) => document[Name] !== 0).map(({ Name }) => name(Namespace, Name, dimensions));
      }),
    );
    const read = template.metricsRead.filter(([namespace]) => namespace === "Fairshoe");
    expect(distinct(read.map(([namespace, metric, ...rest]) => name(namespace, metric, rest)))).toEqual(
      distinct(emitted),
    );
    expect(distinct(emitted)).toHaveLength(Object.keys(METRICS).length);
  });
});
