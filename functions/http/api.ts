// Makes a Lambda handler of one caller's routes: authenticate, parse by the contract, run, answer.
import type { MiddyfiedHandler } from "@middy/core";
import lowerCaseHeaders from "@middy/http-header-normalizer";
import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import { type AnswerOf, type InputOf, type Route, routeKey } from "../../shared/contract/routes/route.ts";
import { refuse } from "../failures.ts";
import type { App, Ports } from "../ports.ts";
import { findHome } from "../store/home.ts";
import { type AppContext, observed } from "../telemetry.ts";
import { behindCloudFront } from "./cloudfront.ts";
import { compression } from "./compression.ts";
import { readInput } from "./input.ts";
import { problems, type Reply } from "./reply.ts";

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
        caller === "public" ? [] : await Promise.all([api.authenticate?.(app, bearerOf(event), event), findHome(app)]);
      const reply = await handle({ app, who, event, ...readInput(input, event) });
      app.noted.status = reply.statusCode;
      return reply;
    });
}
