// Local mode is only evidence for a deployment while the two are the same.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { routeKey } from "../../shared/contract/routes/route.ts";
import { ROUTES } from "../../shared/contract/routes.ts";
import { startServer } from "../support/server.js";
import { synthesise } from "./template.js";

const template = synthesise({ demo: true });

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
});
afterAll(() => server?.stop());

test("each route reaches the same function, and no other method does", async () => {
  expect(Object.values(ROUTES).map(routeKey).sort()).toEqual(Object.keys(template.routes).sort());
  for (const path of new Set(Object.keys(template.routes).map((key) => key.split(" ")[1]))) {
    for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE"]) {
      await server.call(method, path.replace(/\{\w+\}/g, "1"));
    }
  }
  const lines = server.logs().trim().split("\n");
  const reached = lines.map((line) => JSON.parse(line)).filter(({ route }) => route);
  expect([...new Set(reached.map(({ route, functionName }) => `${route} ${functionName}`))].sort()).toEqual(
    Object.entries(template.routes)
      .map(([route, name]) => `${route} local-${name}`)
      .sort(),
  );
});

test("CORS is the same", async () => {
  const origin = "https://casino.example";
  const preflight = await server.call("OPTIONS", "/v1/tables/1/rounds", {
    headers: { origin, "access-control-request-method": "POST" },
  });
  const answer = await server.call("GET", "/v1/games", { headers: { origin } });
  const list = ({ headers }, name) => headers[`access-control-${name}`].split(",");
  expect(template.all("ApiGatewayV2::Api")[0].CorsConfiguration).toEqual({
    AllowOrigins: list(preflight, "allow-origin"),
    AllowMethods: list(preflight, "allow-methods"),
    AllowHeaders: list(preflight, "allow-headers"),
    MaxAge: Number(list(preflight, "max-age")),
    ExposeHeaders: list(answer, "expose-headers"),
  });
});

test("the table has the same keys, and no index", async () => {
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const store = new DynamoDB({ endpoint: server.store, region: "us-east-1", credentials, defaultsMode: "standard" });
  const { Table } = await store.describeTable({ TableName: server.table });
  const schemaOf = (table) =>
    ["KeySchema", "AttributeDefinitions", "GlobalSecondaryIndexes", "LocalSecondaryIndexes"].map((part) => table[part]);
  expect(schemaOf(Table)).toEqual(schemaOf(template.all("DynamoDB::Table")[0]));
});

test("the bundles are the same, byte for byte", async () => {
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((file) => statSync(join(folder, file)).isFile())
      .map((file) => [file, readFileSync(join(folder, file), "latin1")]);
  expect(Object.keys(template.functions).sort()).toEqual(readdirSync("dist/functions"));
  for (const [name, { bundle }] of Object.entries(template.functions)) {
    expect(filesIn(bundle)).toEqual(filesIn(join("dist/functions", name)));
  }
  const shipped = readFileSync(join(template.functions.public.bundle, "verify.html"), "utf8");
  expect((await server.call("GET", "/verify")).body).toBe(shipped);
});

test("the settings differ only in the stage, the beacon and local mode's own switch", () => {
  const settingsIn = (path) => {
    const { version, stage, beacon, local, ...rest } = JSON.parse(readFileSync(path, "utf8"));
    return rest;
  };
  expect(settingsIn(join(server.data, "settings.json"))).toEqual(settingsIn(template.functions.player.settings));
});
