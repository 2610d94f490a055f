// A stand-in for an API Gateway HTTP API with Lambda proxy integrations.
import type { IncomingHttpHeaders } from "node:http";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { type Caller, CORS, type Route } from "../../shared/contract/routes/route.ts";
import { gatewayEvent } from "./gateway-event.ts";
import { HttpError, type Listener, readBody, splitTarget } from "./http.ts";

export type Integration = (caller: Caller, event: APIGatewayProxyEventV2) => Promise<unknown>;

const ALLOW_ORIGIN = { "access-control-allow-origin": CORS.allowOrigins.join(",") };
const CORS_HEADERS = { ...ALLOW_ORIGIN, "access-control-expose-headers": CORS.exposeHeaders.join(",") };
const PREFLIGHT_HEADERS = {
  ...ALLOW_ORIGIN,
  "access-control-allow-methods": CORS.allowMethods.join(","),
  "access-control-allow-headers": CORS.allowHeaders.join(","),
  "access-control-max-age": String(CORS.maxAgeSeconds),
};

function allowsPreflight(headers: IncomingHttpHeaders): boolean {
  const asked = headers["access-control-request-headers"]?.toLowerCase().match(/[^\s,]+/g) ?? [];
  return (
    CORS.allowMethods.includes(headers["access-control-request-method"] ?? "") &&
    asked.every((name: string) => CORS.allowHeaders.includes(name))
  );
}

function patternOf({ method, path }: Route): RegExp {
  const pattern = path
    .replaceAll(".", "\\.")
    .replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")
    .replace(/\{(\w+)\+\}/, "(?<$1>.*)");
  return new RegExp(`^${method} ${pattern}$`);
}

export function gateway(routes: Route[], integration: Integration): Listener {
  const patterns = routes.map((route) => ({ route, pattern: patternOf(route) }));
  return async (request, response) => {
    const { method, headers } = request;
    if (method === "OPTIONS" && headers.origin && headers["access-control-request-method"]) {
      response.writeHead(204, allowsPreflight(headers) ? PREFLIGHT_HEADERS : {}).end();
      return;
    }
    const line = `${method} ${splitTarget(request).path}`;
    const match = patterns.find(({ pattern }) => pattern.test(line));
    if (!match) throw new HttpError(404, "Not Found");

    const event = gatewayEvent(request, match.route, match.pattern.exec(line)?.groups, await readBody(request));
    response.setHeader("apigw-requestid", event.requestContext.requestId);
    const result = (await integration(match.route.servedBy, event)) as APIGatewayProxyStructuredResultV2;

    response.statusCode = result.statusCode ?? 200;
    const own = Object.entries(result.headers ?? {}).filter(([name]) => !/^access-control-/i.test(name));
    for (const [name, value] of [...own, ...(headers.origin ? Object.entries(CORS_HEADERS) : [])]) {
      response.setHeader(name, String(value));
    }
    response.end(Buffer.from(result.body ?? "", result.isBase64Encoded ? "base64" : "utf8"));
  };
}
