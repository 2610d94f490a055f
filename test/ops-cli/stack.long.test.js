// `--stack`, against a loopback stand-in for Lambda's Invoke that runs the real ops bundle with a deployment's settings.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import dynalite from "dynalite";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { DataFolder } from "../../infra/local/data-folder.ts";
import { FunctionLog } from "../../infra/local/function-log.ts";
import { localFunctions } from "../../infra/local/functions.ts";
import { listen, readBody, sendJson, serverFor } from "../../infra/local/http.ts";
import { secretsManager } from "../../infra/local/secrets.ts";
import { ensureTable } from "../../infra/local/store.ts";
import { loadGames } from "../../shared/contract/game-file.ts";
import { dataOf, rawTable, withData } from "../support/raw-table.js";
import { cli, temporaryFolder } from "../support/server.js";
import { opsCli } from "./run.js";

const STACK = "fairshoe-prod";
const servers = [];
let url, env, functions, ops, store, invocations;
/** Each takes the place of one answer, after the function has run. */
let mishaps;
/** Each is the status and type of an error that Lambda gives before it runs anything. */
let refusals;

function serve(server) {
  servers.push(server);
  return listen(server, 0);
}

function lambdaApi(opsFunction) {
  return async (request, response) => {
    const event = JSON.parse(await readBody(request));
    invocations.push({ event, authorization: request.headers.authorization });
    if (request.url !== `/2015-03-31/functions/${STACK}-ops/invocations`) {
      response.setHeader("x-amzn-errortype", "ResourceNotFoundException");
      return sendJson(response, 404, { Type: "User", Message: "Function not found" });
    }
    const [status, type] = refusals.shift() ?? [];
    if (status) return sendJson(response.setHeader("x-amzn-errortype", type), status, { message: "Not now" });
    const result = await opsFunction.invoke(event);
    return mishaps.length > 0 ? mishaps.shift()(response) : sendJson(response, 200, result);
  };
}

beforeAll(async () => {
  const folder = await DataFolder.open(temporaryFolder());
  folder.write("settings.json", { stage: "prod", games: loadGames(), local: false });
  store = await serve(dynalite({ createTableMs: 0 }));
  await ensureTable(store, "prod");
  functions = localFunctions({
    built: new URL("../../dist/", import.meta.url),
    table: "prod",
    settingsFile: folder.path("settings.json"),
    storeUrl: store,
    secretsUrl: await serve(serverFor(secretsManager(folder))),
    log: Object.assign(new FunctionLog(folder.path("functions.log")), { append() {} }),
  });
  url = await serve(serverFor(lambdaApi(functions.ops)));
  env = {
    ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/^AWS_/.test(name) ? [[name, undefined]] : []))),
    AWS_ENDPOINT_URL: url,
    AWS_ACCESS_KEY_ID: "operator",
    AWS_SECRET_ACCESS_KEY: "dummy",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: join(folder.root, "none"),
    AWS_SHARED_CREDENTIALS_FILE: join(folder.root, "none"),
  };
  ops = opsCli(["--stack", STACK, "--region", "eu-west-1"], env);
});
beforeEach(() => {
  [invocations, mishaps, refusals] = [[], [], []];
});
afterAll(() => {
  for (const server of servers) server.close();
});

const loseReply = (response) => response.destroy();
const crash = (response) =>
  sendJson(response.setHeader("x-amz-function-error", "Unhandled"), 200, { errorMessage: "Timed out" });

test("a command invokes the stack's ops function, signed with the operator's credentials", async () => {
  const walletUrl = `${url.replace("http", "https")}/wallet`;
  const created = await ops.json("partner create acme --currencies EUR:2 --wallet-url", walletUrl);
  expect(created).toMatchObject({ partner: { id: "acme", walletUrl }, apiKey: expect.stringMatching(/^fsk_acme_/) });
  expect(invocations).toMatchObject([
    { authorization: expect.stringMatching(/Credential=operator\/\d+\/eu-west-1\/lambda\/aws4_request/) },
  ]);
});

test("a deployment takes no wallet on plain HTTP, even on loopback", async () => {
  for (const command of ["partner create plain --currencies EUR:2", "partner update acme"]) {
    expect(await ops.refused(command, "--wallet-url", url)).toContain("The wallet URL must be HTTPS");
  }
});

test("a deployment's new key waits three minutes, and rotating again meanwhile adds none", async () => {
  const startedAt = Date.now();
  const { keys } = await ops.json("keys rotate");
  expect(Date.parse(keys[1].activeAt)).toBeGreaterThanOrEqual(startedAt + 180_000);
  expect(await ops.json("keys rotate")).toEqual({ keys });
});

test("after a lost reply a read is sent again, and a change is not", async () => {
  mishaps = [loseReply, loseReply];
  expect(await ops.refused("partner rotate-key acme")).toContain("It may still have taken effect");
  const { partners } = await ops.json("partner list");
  expect(invocations.map(({ event }) => event.command)).toEqual([
    "rotateKey",
    "listPartners",
    "listPartners",
    "getServiceStop",
  ]);
  expect(partners[0].keys).toHaveLength(2);
});

test("an emergency stop waits out a function that is waking or throttled, and runs once", async () => {
  refusals = [
    [502, "ResourceNotReadyException"],
    [409, "ResourceConflictException"],
    [429, "TooManyRequestsException"],
  ];
  expect(await ops.text("stop --all --reason Flood")).toMatch(`On the stack ${STACK} in eu-west-1:\nStopped the whole`);
  expect(invocations).toHaveLength(4);
  expect((await ops.json("stops --all")).history).toHaveLength(1);
});

test("a profile with mfa_serial asks for its code once, though the command both reads and writes", async () => {
  const asked = [];
  const sts = await serve(
    serverFor(async (request, response) => {
      asked.push(new URLSearchParams(String(await readBody(request))).get("TokenCode"));
      const keys =
        "<AccessKeyId>assumed</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey><SessionToken>t</SessionToken>";
      response.end(
        `<AssumeRoleResponse><AssumeRoleResult><Credentials>${keys}</Credentials></AssumeRoleResult></AssumeRoleResponse>`,
      );
    }),
  );
  const AWS_CONFIG_FILE = join(temporaryFolder(), "config");
  const profiles = [
    "[profile own]\naws_access_key_id=own\naws_secret_access_key=dummy",
    "[profile admin]\nsource_profile=own\nrole_arn=arn:aws:iam::123456789012:role/admin\nmfa_serial=phone",
  ];
  writeFileSync(AWS_CONFIG_FILE, profiles.join("\n"));
  const keyless = { ...env, AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };
  const { code, stderr } = await cli(`resume --all --reason Over --stack ${STACK} --region eu-west-1`.split(" "), {
    input: "123456\n",
    env: { ...keyless, AWS_CONFIG_FILE, AWS_PROFILE: "admin", AWS_ENDPOINT_URL_STS: sts },
  });
  expect([code, stderr, asked]).toEqual([0, "MFA code for phone: ", ["123456"]]);
  expect(invocations).toMatchObject(Array(2).fill({ authorization: expect.stringContaining("Credential=assumed/") }));
});

test("a deployment's migrations wait until no call to the release before can still be running", async () => {
  const raw = rawTable({ store, table: "prod" });
  const [profile] = await raw.scan("partner#acme");
  await raw.put([withData(profile, { ...dataOf(profile), firstFormat: undefined })]);
  expect(await functions.migrate.invoke({})).toEqual({ PendingMigrations: 3 });
  const [progress] = await raw.scan("migration#");
  await raw.put([withData(progress, { ...dataOf(progress), since: Date.now() - 120_000 })]);
  expect(await functions.migrate.invoke({})).toEqual({ PendingMigrations: 0 });
});

test("a function that crashes is reported, though Lambda answers 200", async () => {
  mishaps = [crash];
  expect(await ops.refused("tables")).toContain(
    `The command failed on the stack ${STACK} in eu-west-1: ${STACK}-ops: Timed out`,
  );
});

test("an audit that is cut off keeps its findings, and goes on from the cursor that it prints", async () => {
  const cursor = Buffer.from("07#acme#t").toString("base64url");
  const faults = [{ partner: "acme", table: "s", entry: 2, detail: "Wrong card" }];
  mishaps = [
    (response) => sendJson(response, 200, { result: { tables: 1, entries: 9, rounds: 4, faults, cursor } }),
    crash,
  ];
  expect(await ops.refused("audit")).toMatch(new RegExp(`Wrong card\\nGo on with --cursor '${cursor}'`));
  await ops.text("audit --cursor", cursor);
  expect(invocations.at(-1).event).toEqual({ command: "audit", cursor });
});

test("a wrong stack or a missing region is named", async () => {
  const wrong = await opsCli(["--stack", "other"], { ...env, AWS_REGION: "eu-west-1" }).refused("tables");
  expect(wrong).toContain("Cannot invoke other-ops: ResourceNotFoundException: Function not found");
  expect(await opsCli(["--stack", STACK], env).refused("tables")).toContain("No AWS region is set.");
});

test("a fault inside the function comes with its cause and request id", async () => {
  const raw = rawTable({ store, table: "prod" });
  const [profile] = await raw.scan("partner#acme");
  await raw.put([{ ...profile, v: { N: "99" } }]);
  expect(await ops.refused("partner list")).toMatch(/partner#acme profile has format 99.* \(request [\w-]{36}\)/);
});
