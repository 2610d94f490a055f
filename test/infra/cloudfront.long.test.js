// The template with `cloudFront`, and the real bundles run with the environment that it gives them.
import { pathToFileURL } from "node:url";
import { AwsSolutionsChecks } from "cdk-nag";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readStacks } from "../../infra/config.ts";
import { gateway } from "../../infra/local/gateway.ts";
import { listen, serverFor } from "../../infra/local/http.ts";
import { LocalFunction } from "../../infra/local/local-function.ts";
import { ROUTES } from "../../shared/contract/routes.ts";
import { call, startServer } from "../support/server.js";
import { configFile, newStack, templateOf } from "./template.js";

const webAclArn = "arn:aws:wafv2:us-east-1:123456789012:global/webacl/casino/1";
const domain = {
  name: "play.example.com",
  certificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/1",
  hostedZone: { id: "Z1", name: "example.com" },
};
const stack = newStack({ demo: true, domain, cloudFront: { webAclArn } });
const template = templateOf(stack);
const [{ DistributionConfig: distribution }] = template.all("CloudFront::Distribution");

/** A value of the template as CloudFormation would fill it in. */
const resolved = (value) =>
  value["Fn::Join"][1]
    .map((part) => part.Ref ?? part)
    .join("")
    .replace(/\{\{resolve:secretsmanager:(\w+):SecretString:::\}\}/, "value-of-$1");

describe("the template", () => {
  test("sends every method and header through the web ACL to the gateway, and caches nothing", () => {
    expect(distribution).toMatchObject({ WebACLId: webAclArn, Aliases: [domain.name] });
    expect(JSON.stringify(distribution.Origins[0].DomainName)).toContain('"FairshoeApiHttp313958B0","ApiEndpoint"');
    expect(distribution.DefaultCacheBehavior).toMatchObject({
      AllowedMethods: expect.arrayContaining(["GET", "POST", "PUT", "DELETE", "OPTIONS"]),
      // AWS's managed policy CachingDisabled.
      CachePolicyId: "4135ea2d-6df8-44a3-9df3-4b5a84be39ad",
    });
    expect(distribution.IPV6Enabled).toBe(false);
    expect(template.all("CloudFront::OriginRequestPolicy")[0].OriginRequestPolicyConfig).toMatchObject({
      HeadersConfig: { HeaderBehavior: "allExcept", Headers: ["host"] },
      QueryStringsConfig: { QueryStringBehavior: "all" },
      CookiesConfig: { CookieBehavior: "none" },
    });
    expect(distribution.CustomErrorResponses).toContainEqual({ ErrorCode: 503, ErrorCachingMinTTL: 0 });
  });

  test("moves the domain's record in place, and leaves the gateway no name of its own", () => {
    expect(template.ids("Route53::RecordSet")).toEqual(["FairshoeApiRecord381F8D71"]);
    expect(JSON.stringify(template.all("Route53::RecordSet"))).toContain(template.ids("CloudFront::Distribution")[0]);
    expect(template.ids("ApiGatewayV2::DomainName")).toEqual([]);
    expect(template.Outputs.Url.Value).toBe("https://play.example.com");
  });

  test("tells every function that has a route", () => {
    const told = Object.keys(template.functions).filter(
      (name) => template.functions[name].Environment.Variables.FAIRSHOE_CLOUDFRONT,
    );
    expect(new Set(told)).toEqual(new Set(Object.values(template.routes)));
  });

  test("passes cdk-nag, and without a domain has CloudFront's own address", () => {
    const bare = newStack({ cloudFront: { webAclArn } });
    for (const { node } of [stack, bare]) {
      expect(new AwsSolutionsChecks(node.root).validateScope(node.root).violations).toEqual([]);
    }
    const { Outputs, functions } = templateOf(bare);
    for (const value of [Outputs.Url, functions.partner.Environment])
      expect(JSON.stringify(value)).toMatch(/CloudFront\w+","DomainName"/);
  });

  test.each([
    [{ cloudFront: { webAclArn: webAclArn.replace("global", "regional") } }, "a web ACL made for CloudFront"],
    [
      {
        region: "eu-west-1",
        cloudFront: { webAclArn },
        domain: { ...domain, certificateArn: domain.certificateArn.replace("us-east-1", "eu-west-1") },
      },
      "with cloudFront in us-east-1",
    ],
  ])("is refused for %j", (prod, message) => {
    expect(() => readStacks(configFile({ stages: { prod } }))).toThrow(message);
  });
});

describe("the functions", () => {
  const [{ HeaderName, HeaderValue }] = distribution.Origins[0].OriginCustomHeaders;
  const settings = resolved(template.functions.partner.Environment.Variables.FAIRSHOE_CLOUDFRONT);
  const viaCloudFront = (viewer) => ({ [HeaderName]: resolved(HeaderValue), "cloudfront-viewer-address": viewer });
  const SESSION = { player: "ann", game: "punto-banco", currency: "USD" };

  let server, closed, open;
  const listening = [];
  const serve = (listener) => listen(listening[listening.push(serverFor(listener)) - 1], 0);

  /** The server's own bundles and store, behind a gateway of their own. */
  async function deployWith(FAIRSHOE_CLOUDFRONT) {
    const SecretString = JSON.stringify({ 1: "k".repeat(64) });
    const env = {
      FAIRSHOE_CLOUDFRONT,
      FAIRSHOE_TABLE: server.table,
      FAIRSHOE_SECRET: "secret",
      FAIRSHOE_SETTINGS: template.functions.partner.settings,
      AWS_REGION: "us-east-1",
      AWS_ACCESS_KEY_ID: "test",
      AWS_SECRET_ACCESS_KEY: "test",
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_ENDPOINT_URL_DYNAMODB: server.store,
      AWS_ENDPOINT_URL_SECRETS_MANAGER: await serve(async (_, response) =>
        response.end(JSON.stringify({ SecretString })),
      ),
    };
    const functions = {};
    const start = (name) =>
      new LocalFunction({
        name,
        env,
        bundle: pathToFileURL(`dist/functions/${name}/index.mjs`).href,
        runtime: pathToFileURL("dist/lib/function-worker.js"),
        timeoutSeconds: 60,
        log: { append() {}, fault: console.error },
      });
    const url = await serve(
      gateway(Object.values(ROUTES), (name, event) => {
        functions[name] ??= start(name);
        return functions[name].invoke(event);
      }),
    );
    return (method, path, request) => call(url + path, method, request);
  }

  beforeAll(async () => {
    server = await startServer({ sweepSeconds: 0 });
    closed = await deployWith(settings);
    open = await deployWith(JSON.stringify({ ...JSON.parse(settings), keepGatewayOpen: true }));
  });
  afterAll(() => {
    for (const each of listening) each.close().closeAllConnections();
    return server?.stop();
  });

  test.each([
    ["GET", "/play"],
    ["POST", "/v1/demo-sessions"],
    ["GET", "/v1/tables/1"],
    ["GET", "/v1/stops"],
  ])("refuse %s %s at the gateway's own address", async (method, path) => {
    for (const headers of [{}, { [HeaderName]: "stale" }]) {
      const { status, body } = await closed(method, path, { headers, token: server.apiKeys.sandbox });
      expect([status, body.detail]).toEqual([403, "This address is closed. Use https://play.example.com."]);
    }
  });

  test("hold a partner's key to the viewer's address, which only CloudFront may state", async () => {
    const currencies = [{ code: "USD", decimals: 2 }];
    const allowIps = ["198.51.100.0/24", "2001:db8::7"];
    const { apiKey: token } = await server.ops({ command: "createPartner", partner: "fenced", currencies, allowIps });
    const status = async (gateway, headers) => (await gateway("GET", "/v1/stops", { token, headers })).status;
    for (const viewer of ["198.51.100.7:46532", "2001:db8:0:0:0:0:0:7:46532", "[2001:db8::7]:46532"]) {
      expect(await status(closed, viaCloudFront(viewer)), viewer).toBe(200);
    }
    for (const viewer of ["203.0.113.7:46532", "2001:db8::7:1:46532", ""]) {
      expect(await status(closed, viaCloudFront(viewer)), viewer).toBe(403);
    }
    expect(await status(open, { "cloudfront-viewer-address": "198.51.100.7:46532" })).toBe(403);
  });

  test("give launch links on the public address, also while the gateway is kept open", async () => {
    const request = { token: server.apiKeys["sandbox-transfer"], body: SESSION };
    const first = await closed("PUT", "/v1/sessions/a", { ...request, headers: viaCloudFront("198.51.100.7:443") });
    const direct = await open("PUT", "/v1/sessions/a", request);
    const links = [first, direct].flatMap(({ body }) => [body.launchUrl, body.historyUrl]);
    expect(links.map((link) => new URL(link).host)).toEqual(Array(4).fill("play.example.com"));
  });
});
