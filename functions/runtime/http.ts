// Makes a Lambda handler of one caller's routes: authenticate, parse by the contract, run, answer.

import { hash, timingSafeEqual } from "node:crypto";
import type { MiddyfiedHandler } from "@middy/core";
import lowerCaseHeaders from "@middy/http-header-normalizer";
import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type * as z from "zod/mini";
import { bodyAsMeant, parse, queryAsMeant } from "../../shared/contract/parse.ts";
import {
  type AnswerOf,
  type InputOf,
  MAX_BODY_BYTES,
  type Route,
  routeKey,
} from "../../shared/contract/routes/route.ts";
import { CLOUDFRONT_HEADER, type CloudFrontSettings } from "../../shared/contract/settings.ts";
import { utf8TextOf } from "../../shared/input-error.ts";
import { refuse } from "./failures.ts";
import type { App, Ports } from "./ports.ts";
import { compression, problems, type Reply } from "./reply.ts";
import { identifyStore } from "./store-id.ts";
import { type AppContext, observed } from "./telemetry.ts";

export type Call<Of, Who = unknown> = InputOf<Of> & { app: App; who: Who; event: Event };

/** A handler for each route, with the input and the answer that it declares. */
export type Handlers<Routes, Who = unknown> = {
  [Name in keyof Routes]: (call: Call<Routes[Name], Who>) => Promise<Reply<AnswerOf<Routes[Name]>>>;
};

export interface Api<Routes, Who = unknown> {
  routes: Routes;
  authenticate?(app: App, bearer: string, event: Event): Promise<Who>;
  handlers: Handlers<Routes, Who>;
}

function bearerOf(event: Event): string {
  const bearer = /^Bearer +(\S+)$/i.exec(event.headers.authorization?.trim() ?? "")?.[1];
  return bearer ?? refuse("unauthorized", "Send the header Authorization: Bearer <token or API key>.", "authorization");
}

export function httpHandler<Routes extends Record<string, Route>, Who>(
  ports: Ports,
  api: Api<Routes, Who>,
): MiddyfiedHandler<Event, Reply, Error, AppContext> {
  const served = new Map(
    Object.entries(api.routes).map(([name, route]) => {
      return [routeKey(route), { ...route, handle: api.handlers[name] as (call: object) => Promise<Reply> }];
    }),
  );
  return observed<Event, Reply>(ports)
    .use(lowerCaseHeaders())
    .use(compression())
    .use(problems())
    .handler(async (received, { app }) => {
      Object.assign(app.noted, { requestId: received.requestContext.requestId, route: received.routeKey });
      const { cloudFront } = app.settings;
      const event = cloudFront ? behindCloudFront(received, cloudFront) : received;
      // Behind CloudFront, the gateway's access log has only CloudFront's address.
      app.noted.ip = event.requestContext.http.sourceIp;
      const { caller, input, handle } = served.get(event.routeKey) ?? refuse("not-found", "There is no such route.");
      const [who] =
        caller === "public"
          ? []
          : await Promise.all([api.authenticate?.(app, bearerOf(event), event), identifyStore(app)]);
      const reply = await handle({ app, who, event, ...readInput(input, event) });
      app.noted.status = reply.statusCode;
      return reply;
    });
}

export function originOf(event: Event): string {
  return `${event.headers["x-forwarded-proto"] ?? "https"}://${event.requestContext.domainName}`;
}

function bodyOf({ body, isBase64Encoded }: Event): unknown {
  if (!body) return {};
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  if (bytes.length > MAX_BODY_BYTES) {
    refuse("body-too-large", `The body has ${bytes.length} bytes, and the limit is ${MAX_BODY_BYTES}.`, "body");
  }
  const text = utf8TextOf(bytes) ?? refuse("invalid-json", "The body is not UTF-8 text. Send it as UTF-8.", "body");
  try {
    return JSON.parse(text);
  } catch (error) {
    refuse("invalid-json", (error as Error).message, "body");
  }
}

function checked(schema: z.ZodMiniType, value: unknown, part: string): unknown {
  const parsed = parse(schema, value);
  return "error" in parsed ? refuse("invalid-request", parsed.error.detail, parsed.error.field || part) : parsed.value;
}

function readInput(input: Route["input"], event: Event): object {
  const { path, query, body } = input ?? {};
  return {
    path: path && checked(path, event.pathParameters, "path"),
    query:
      query && checked(query, queryAsMeant(query, event.queryStringParameters ?? {}, event.rawQueryString), "query"),
    body: body && checked(body, bodyAsMeant(body, bodyOf(event)), "body"),
  };
}

const digest = (text = ""): Buffer => hash("sha256", text, "buffer");

/** The request as its caller made it: to the public address, and from the caller's own. */
function behindCloudFront(event: Event, { host, secret, keepGatewayOpen }: CloudFrontSettings): Event {
  const { requestContext } = event;
  let { sourceIp } = requestContext.http;
  if (timingSafeEqual(digest(event.headers[CLOUDFRONT_HEADER]), digest(secret))) {
    // CloudFront overwrites this header with an address and a port. A caller can write in X-Forwarded-For.
    sourceIp = event.headers["cloudfront-viewer-address"]?.replace(/:\d+$|[[\]]/g, "") ?? "";
  } else if (!keepGatewayOpen) {
    refuse("forbidden", `This address is closed. Use https://${host}.`);
  }
  return {
    ...event,
    requestContext: { ...requestContext, domainName: host, http: { ...requestContext.http, sourceIp } },
  };
}
