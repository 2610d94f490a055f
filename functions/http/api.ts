// Makes a Lambda handler of one caller's routes: authenticate, parse by the contract, run, answer.
import type { MiddyfiedHandler } from "@middy/core";
import lowerCaseHeaders from "@middy/http-header-normalizer";
import type { APIGatewayProxyEventV2 as Event, APIGatewayProxyStructuredResultV2 as Reply } from "aws-lambda";
import type { InputOf, InputSchemas } from "../../shared/contract/inputs.ts";
import { type Caller, ROUTES, type RouteName, type RouteNameServedBy, routeKey } from "../../shared/contract/routes.ts";
import { refuse } from "../failures.ts";
import type { App, Ports } from "../ports.ts";
import { findHome } from "../store/home.ts";
import { type AppContext, observed } from "../telemetry.ts";
import { behindCloudFront } from "./cloudfront.ts";
import { compression } from "./compression.ts";
import { readInput } from "./input.ts";
import { problems } from "./reply.ts";

export type Call<Name extends RouteName, Who = unknown> = InputOf<Name> & { app: App; who: Who; event: Event };

export interface Api<C extends Caller, Who> {
  authenticate?(app: App, bearer: string, event: Event): Promise<Who>;
  inputs: Record<RouteNameServedBy<C>, InputSchemas>;
  routes: { [Name in RouteNameServedBy<C>]: (call: Call<Name, Who>) => Promise<Reply> };
}

function bearerOf(event: Event): string {
  const bearer = /^Bearer +(\S+)$/i.exec(event.headers.authorization?.trim() ?? "")?.[1];
  return bearer ?? refuse("unauthorized", "Send the header Authorization: Bearer <token or API key>.", "authorization");
}

export function httpHandler<C extends Caller, Who>(
  ports: Ports,
  api: Api<C, Who>,
): MiddyfiedHandler<Event, Reply, Error, AppContext> {
  const routes = api.routes as Record<RouteName, (call: object) => Promise<Reply>>;
  const inputs = api.inputs as Record<RouteName, InputSchemas>;
  const names = new Map((Object.keys(routes) as RouteName[]).map((name) => [routeKey(ROUTES[name]), name]));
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
      const name = names.get(event.routeKey) ?? refuse("not-found", "There is no such route.");
      const [who] =
        ROUTES[name].caller === "public"
          ? []
          : await Promise.all([api.authenticate?.(app, bearerOf(event), event), findHome(app)]);
      const reply = await routes[name]({ app, who, event, ...readInput(inputs[name], event) });
      app.noted.status = reply.statusCode;
      return reply;
    });
}
