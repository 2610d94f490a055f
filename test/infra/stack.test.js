import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { QUICKNET } from "../../shared/fairness/beacon.ts";
import { allows, idOf, synthesise } from "./template.js";

const TABLE = "FairshoeStorageTable8D15C379";
const SECRET = "FairshoeStorageSecret64274890";
const CERTIFICATE = "arn:aws:acm:eu-west-1:123456789012:certificate/1";

const plain = synthesise();
const full = synthesise({
  demo: true,
  games: { games: [{ id: "six-decks", decks: 6 }] },
  domain: { name: "play.example.com", certificateArn: CERTIFICATE, hostedZone: { id: "Z1", name: "example.com" } },
  throttle: { rate: 50, burst: 60 },
  routeThrottles: { playRound: { rate: 70, burst: 80 } },
  memoryMb: 1024,
  tokenSeconds: 600,
  idleSeconds: 900,
  logRetentionDays: 400,
  alarmEmails: ["ops@example.com", "ops@example.com"],
  latencyAlarmMs: 300,
});

const settingsOf = ({ functions }) => JSON.parse(readFileSync(functions.player.settings, "utf8"));
const alarm = (stack, name) => stack.all("CloudWatch::Alarm").find(({ AlarmName }) => AlarmName.endsWith(name));
const whoMay = ({ functions }, call) =>
  Object.keys(functions).filter((name) => functions[name].grants.some((grant) => allows(grant, call)));

describe("what must outlive a deployment", () => {
  test.each([
    ["DynamoDB::Table", [TABLE]],
    ["SecretsManager::Secret", [SECRET]],
    ["SecretsManager::ResourcePolicy", ["FairshoeStorageSecretProtectionA4EC1B5E"]],
    ["Logs::LogGroup", ["FairshoeFunctionsLogsC103522C", "FairshoeApiVendedAccessLogs4864476F"]],
  ])("%s keeps its logical id, and is retained", (type, ids) => {
    for (const stack of [plain, full]) {
      expect(stack.ids(type)).toEqual(ids);
      for (const id of ids) {
        const DeletionPolicy = id === TABLE ? "Retain" : "RetainExceptOnCreate";
        expect(stack.Resources[id]).toMatchObject({ DeletionPolicy, UpdateReplacePolicy: "Retain" });
      }
    }
  });

  test("the API and the topic keep their logical ids, and so their addresses", () => {
    expect(plain.ids("ApiGatewayV2::Api")).toEqual(["FairshoeApiHttp313958B0"]);
    expect(plain.ids("SNS::Topic")).toEqual(["FairshoeAlarmsTopic1D43C7BC"]);
  });

  test("the table has backups, cannot be deleted, and expires demo items", () => {
    expect(plain.Resources[TABLE].Properties).toMatchObject({
      BillingMode: "PAY_PER_REQUEST",
      DeletionProtectionEnabled: true,
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      TimeToLiveSpecification: { AttributeName: "ttl", Enabled: true },
    });
  });

  test("the secret cannot be deleted, and its recipe is pinned, since a change would overwrite the keys", () => {
    expect(plain.Resources[SECRET].Properties.GenerateSecretString).toEqual({
      SecretStringTemplate: "{}",
      GenerateStringKey: "1",
      PasswordLength: 64,
      ExcludePunctuation: true,
    });
    expect(plain.all("SecretsManager::ResourcePolicy")).toMatchObject([
      {
        SecretId: { Ref: SECRET },
        ResourcePolicy: { Statement: [{ Effect: "Deny", Action: "secretsmanager:DeleteSecret" }] },
      },
    ]);
  });
});

describe("roles", () => {
  test("each function has its own, with no policy but the one that these tests read", () => {
    const roles = Object.values(full.functions).map(({ Role }) => idOf(Role));
    expect(roles.toSorted()).toEqual(full.ids("IAM::Role").toSorted());
    for (const role of full.all("IAM::Role")) expect(Object.keys(role)).toEqual(["AssumeRolePolicyDocument"]);
    expect(full.ids("IAM::ManagedPolicy")).toEqual([]);
  });

  test.each(["DeleteItem", "UpdateItem", "BatchWriteItem", "PartiQLDelete", "PartiQLUpdate", "DeleteTable"])(
    "none may call %s on a log",
    (action) => {
      expect(whoMay(full, { action: `dynamodb:${action}`, resource: TABLE, key: "log#table" })).toEqual([]);
    },
  );

  test("only the migrations may scan, and they are updated after every other function", () => {
    expect(whoMay(full, { action: "dynamodb:Scan", resource: TABLE, key: "log#table" })).toEqual(["migrate"]);
    const functions = full.ids("Lambda::Function");
    const migrate = functions.find((id) => id.includes("migrate"));
    expect(full.Resources[migrate].DependsOn).toEqual(expect.arrayContaining(functions.filter((id) => id !== migrate)));
  });

  test("only the books worker deletes, from the register, and only ops write the secret", () => {
    expect(whoMay(full, { action: "dynamodb:DeleteItem", resource: TABLE, key: "register#3" })).toEqual(["books"]);
    expect(whoMay(full, { action: "secretsmanager:PutSecretValue", resource: SECRET })).toEqual(["ops"]);
  });

  test("a player's function cannot change a partner, and the public one can reach neither the table nor the secret", () => {
    expect(whoMay(full, { action: "dynamodb:PutItem", resource: TABLE, key: "partner#a" })).toEqual([
      "partner",
      "migrate",
      "ops",
    ]);
    expect(full.functions.public.grants.filter(({ resource }) => [TABLE, SECRET].includes(resource))).toEqual([]);
  });

  test("the functions that anyone may call cannot touch a partner's log", () => {
    for (const action of ["dynamodb:Query", "dynamodb:PutItem"]) {
      expect(whoMay(full, { action, resource: TABLE, key: "log#demo-2#a" })).toEqual([
        "player",
        "partner",
        "money",
        ...(action === "dynamodb:Query" ? ["books", "migrate"] : []),
        "ops",
        ...(action === "dynamodb:Query" ? ["support"] : []),
      ]);
    }
  });

  test("every grant names one action and one resource of the stack, and on the table a kind of item", () => {
    for (const { action, resource, key } of Object.values(full.functions).flatMap(({ grants }) => grants)) {
      expect(action).toMatch(/^\w+:\w+$/);
      expect([TABLE, SECRET, "FairshoeFunctionsLogsC103522C", ...full.ids("SQS::Queue")]).toContain(resource);
      if (resource === TABLE && !/DescribeTable|Scan/.test(action)) expect(key).toMatch(/^[a-z-]+(#demo)?#\*$/);
    }
  });

  test("support has a function of its own, whose role can write nothing but its log", () => {
    const { FunctionName, grants } = full.functions.support;
    expect(FunctionName).toBe("fairshoe-test-ro");
    const actions = grants.map(({ action }) => action).filter((action) => !action.startsWith("logs:"));
    expect(new Set(actions)).toEqual(
      new Set(["dynamodb:DescribeTable", "dynamodb:Query", "secretsmanager:GetSecretValue"]),
    );
  });

  test("nothing but IAM can invoke ops", () => {
    const { FunctionName, Timeout } = full.functions.ops;
    expect([FunctionName, Timeout]).toEqual(["fairshoe-test-ops", 120]);
    const invokable = full.all("Lambda::Permission").map((grant) => full.Resources[idOf(grant.FunctionName)]);
    expect(new Set(invokable.map(({ Properties }) => Properties.Description.split(" ")[1]))).toEqual(
      new Set(["public", "demo", "player", "partner", "sweeper", "migrate"]),
    );
  });
});

describe("props", () => {
  test("demo sessions are off unless turned on, and then have a low rate of their own", () => {
    expect(Object.keys(plain.functions)).toEqual([
      "public",
      "player",
      "partner",
      "sweeper",
      "money",
      "books",
      "migrate",
      "ops",
      "support",
    ]);
    expect({ ...plain.routes, "POST /v1/demo-sessions": "demo" }).toEqual(full.routes);
    expect(plain.routes["POST /v1/demo-sessions"]).toBe("public");
    expect(full.all("ApiGatewayV2::Stage")[0]).toMatchObject({
      DefaultRouteSettings: { ThrottlingRateLimit: 50, ThrottlingBurstLimit: 60 },
      RouteSettings: {
        "POST /v1/demo-sessions": { ThrottlingRateLimit: 5, ThrottlingBurstLimit: 20 },
        "POST /v1/tables/{id}/rounds": { ThrottlingRateLimit: 70, ThrottlingBurstLimit: 80 },
      },
    });
  });

  test("functions run on arm64 and Node 24, and take version 2 events", () => {
    for (const lambda of Object.values(full.functions)) {
      expect(lambda).toMatchObject({ Runtime: "nodejs24.x", Architectures: ["arm64"], MemorySize: 1024 });
    }
    expect(full.all("ApiGatewayV2::Integration").map((each) => each.PayloadFormatVersion)).toEqual(
      Array(4).fill("2.0"),
    );
  });

  test("the settings hold the games and the public beacon, and never local mode", () => {
    expect(settingsOf(full)).toMatchObject({
      stage: "fairshoe-test",
      beacon: { chain: QUICKNET },
      tokenSeconds: 600,
      idleSeconds: 900,
      local: false,
    });
    expect(settingsOf(full).games.slice(0, -1)).toEqual(settingsOf(plain).games);
    expect(settingsOf(full).games.at(-1).definition).toMatchObject({ id: "six-decks", decks: 6 });
  });

  test("a custom domain is mapped, recorded in DNS and given as the URL", () => {
    expect(plain.ids("ApiGatewayV2::DomainName")).toEqual([]);
    expect(full.all("ApiGatewayV2::DomainName")).toMatchObject([
      { DomainName: "play.example.com", DomainNameConfigurations: [{ CertificateArn: CERTIFICATE }] },
    ]);
    expect(full.all("ApiGatewayV2::ApiMapping")).toMatchObject([{ Stage: "$default" }]);
    expect(full.all("Route53::RecordSet")).toMatchObject([{ Name: "play.example.com.", HostedZoneId: "Z1" }]);
    expect(full.Outputs.Url.Value).toBe("https://play.example.com");
  });

  test("logs expire, and the access log holds nothing that a caller wrote", () => {
    expect(full.all("Logs::LogGroup")).toMatchObject([{ RetentionInDays: 400 }, { RetentionInDays: 400 }]);
    expect(full.all("Logs::LogGroup")[1].LogGroupName["Fn::Join"][1][0]).toBe("/aws/vendedlogs/fairshoe-test/");
    const { Format } = full.all("ApiGatewayV2::Stage")[0].AccessLogSettings;
    expect(JSON.parse(Format)).toMatchObject({ requestId: "$context.requestId", route: "$context.routeKey" });
    expect(Format).not.toMatch(/path|header|query|userAgent/i);
    const [{ FilterPattern }] = full.all("Logs::MetricFilter");
    expect(Object.keys(JSON.parse(Format))).toEqual(expect.arrayContaining(FilterPattern.match(/(?<=\$\.)\w+/g)));
  });

  test("the sweeper and the migrations run once a minute", () => {
    expect(full.all("Events::Rule")).toMatchObject(Array(2).fill({ ScheduleExpression: "rate(1 minute)" }));
    expect(alarm(full, "silent-sweeper")).toMatchObject({ Threshold: 1, TreatMissingData: "breaching" });
  });

  test.each(["money", "books"])("the sweeper alone feeds the %s queue, and its worker alone reads it", (name) => {
    const resource = idOf(full.functions.sweeper.Environment.Variables[`FAIRSHOE_${name.toUpperCase()}_QUEUE`]);
    expect(whoMay(full, { action: "sqs:SendMessage", resource })).toEqual(["sweeper"]);
    expect(whoMay(full, { action: "sqs:ReceiveMessage", resource })).toEqual([name]);
    const mapping = full.all("Lambda::EventSourceMapping").find((each) => idOf(each.EventSourceArn) === resource);
    expect(mapping.FunctionResponseTypes).toEqual(["ReportBatchItemFailures"]);
    const worker = full.Resources[idOf(mapping.FunctionName)].Properties;
    const { VisibilityTimeout, RedrivePolicy } = full.Resources[resource].Properties;
    expect(worker.Description).toContain(name);
    expect(VisibilityTimeout).toBeGreaterThan(worker.Timeout);
    expect(idOf(RedrivePolicy.deadLetterTargetArn)).toContain("DeadLetters");
  });

  test("every alarm tells the topic, and the topic tells each address once", () => {
    const topic = [{ Ref: full.ids("SNS::Topic")[0] }];
    for (const each of full.all("CloudWatch::Alarm"))
      expect([each.AlarmActions, each.OKActions]).toEqual([topic, topic]);
    expect(full.all("SNS::TopicPolicy")[0].PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: "Allow", Principal: { Service: "cloudwatch.amazonaws.com" } }),
    );
    expect(full.all("SNS::Subscription")).toMatchObject([{ Endpoint: "ops@example.com", Protocol: "email" }]);
    expect(alarm(full, "latency")).toMatchObject({ Threshold: 300, ExtendedStatistic: "p99" });
  });

  test("the AWS metrics that are watched carry the dimension under which each service publishes them", () => {
    const [[api], lambdas] = [full.ids("ApiGatewayV2::Api"), full.ids("Lambda::Function")];
    const watched = full.metricsRead.filter(([namespace]) => namespace !== "Fairshoe").map((each) => each.join(" "));
    const store = [
      "ReadThrottleEvents",
      "WriteThrottleEvents",
      "ConsumedReadCapacityUnits",
      "ConsumedWriteCapacityUnits",
    ];
    const [{ MetricNamespace, MetricName }] = full.all("Logs::MetricFilter")[0].MetricTransformations;
    expect(new Set(watched)).toEqual(
      new Set([
        ...["Count", "4xx", "5xx", "Latency"].map((name) => `AWS/ApiGateway ${name} ApiId ${api}`),
        ...["Errors", "Throttles", "Duration"].flatMap((name) =>
          lambdas.map((id) => `AWS/Lambda ${name} FunctionName ${id}`),
        ),
        ...store.map((name) => `AWS/DynamoDB ${name} TableName ${TABLE}`),
        ...full.ids("SQS::Queue").map((id) => {
          const name = id.includes("DeadLetters") ? "NumberOfMessagesVisible" : "AgeOfOldestMessage";
          return `AWS/SQS Approximate${name} QueueName ${id}`;
        }),
        `${MetricNamespace} ${MetricName}`,
      ]),
    );
  });

  test("a restored table takes the old one's place everywhere, under the same secret", () => {
    const restored = synthesise({ restoredTable: "restored-1" });
    expect(JSON.stringify([restored.Resources, restored.Outputs])).not.toContain(TABLE);
    expect(restored.Resources[SECRET]).toEqual(plain.Resources[SECRET]);
    for (const { Environment, grants } of Object.values(restored.functions)) {
      expect(Environment.Variables.FAIRSHOE_TABLE).toBe("restored-1");
      for (const { action, resource } of grants) {
        if (action.startsWith("dynamodb:")) expect(resource).toContain(':table/restored-1"');
      }
    }
  });
});
