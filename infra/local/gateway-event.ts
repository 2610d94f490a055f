import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { isLoopback } from "../../shared/address.ts";
import { type Route, routeKey } from "../../shared/contract/routes/route.ts";
import { HttpError, splitTarget } from "./http.ts";

type Fields = Record<string, string>;

/** Any other body arrives in base64, such as the form that `curl -d` claims to send. */
const TEXT_TYPE = /^(text\/|application\/(json|xml|javascript)\b)/i;

function joinDuplicates(pairs: Iterable<[string, string]>): Fields {
  const joined = new Map<string, string>();
  for (const [name, value] of pairs) joined.set(name, joined.has(name) ? `${joined.get(name)},${value}` : value);
  return Object.fromEntries(joined);
}

function decode(parameters: Fields): Fields {
  try {
    return Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    throw new HttpError(400, "Bad Request");
  }
}

/** As in `12/Mar/2020:19:03:58 +0000`. */
function commonLogTime(time: Date): string {
  const [, day, month, year, clock] = time.toUTCString().split(" ");
  return `${day}/${month}/${year}:${clock} +0000`;
}

/** An HTTP API's event in payload format 2.0, which leaves out whatever is empty. */
export function gatewayEvent(
  request: IncomingMessage,
  route: Route,
  parameters: Fields | undefined,
  body: Buffer,
): APIGatewayProxyEventV2 {
  const { path, query } = splitTarget(request);
  const { localPort, remoteAddress: sourceIp = "" } = request.socket;
  const { cookie, connection: _, ...sent } = request.headersDistinct;
  const headers = Object.fromEntries(Object.entries(sent).map(([name, values = []]) => [name, values.join(",")]));
  // Launch URLs are built on this, so a caller may not choose it.
  const domainName = isLoopback(headers.host) ? (headers.host as string) : `127.0.0.1:${localPort}`;
  const isBase64Encoded = body.length > 0 && !TEXT_TYPE.test(headers["content-type"] ?? "");
  const now = new Date();
  return {
    version: "2.0",
    routeKey: routeKey(route),
    rawPath: path,
    rawQueryString: query,
    cookies: cookie?.flatMap((line) => line.split(/; */)),
    headers: {
      ...headers,
      "content-length": String(body.length),
      "x-forwarded-for": sourceIp,
      "x-forwarded-port": String(localPort),
      "x-forwarded-proto": "http",
    },
    queryStringParameters: query ? joinDuplicates(new URLSearchParams(query)) : undefined,
    pathParameters: parameters && decode(parameters),
    requestContext: {
      accountId: "000000000000",
      apiId: "local",
      domainName,
      domainPrefix: domainName.replace(/[.:].*/, ""),
      http: { method: route.method, path, protocol: "HTTP/1.1", sourceIp, userAgent: headers["user-agent"] ?? "" },
      requestId: randomBytes(11).toString("base64url"),
      routeKey: routeKey(route),
      stage: "$default",
      time: commonLogTime(now),
      timeEpoch: now.getTime(),
    },
    body: body.length > 0 ? body.toString(isBase64Encoded ? "base64" : "utf8") : undefined,
    isBase64Encoded,
  };
}
