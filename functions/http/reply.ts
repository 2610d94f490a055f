import type { MiddlewareObj } from "@middy/core";
import type { APIGatewayProxyStructuredResultV2, APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type { Problem, VoidRound } from "../../shared/contract/answers.ts";
import { ERRORS, type Refusal, refusal } from "../../shared/contract/errors.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { Refused, Unavailable } from "../failures.ts";
import type { App } from "../ports.ts";
import { type AppContext, noteFault } from "../telemetry.ts";

/** `answer` is never set. It holds a handler to the answer that its route declares. */
export type Reply<Answer = unknown> = APIGatewayProxyStructuredResultV2 & { answer?: Answer };

export function text(type: string, body: string, headers?: Reply["headers"], statusCode = 200): Reply<never> {
  const usual = { "content-type": type, "cache-control": "no-store", "x-content-type-options": "nosniff" };
  return { statusCode, headers: { ...usual, ...headers }, body };
}

export function json<Answer extends object>(body: Answer, statusCode = 200, headers?: Reply["headers"]): Reply<Answer> {
  return text("application/json", JSON.stringify(body), headers, statusCode);
}

export function problem(app: App, refused: Refusal, voided?: VoidRound): Reply<never> {
  const { code, detail, field, session, retryAfterSeconds, walletCode } = refused;
  const [usualStatus, title] = ERRORS[code];
  const status = refused.status ?? usualStatus;
  Object.assign(app.noted, { status, code });
  const requestId = String(app.noted.requestId);
  const body: Problem = {
    type: `urn:fairshoe:error:${code}`,
    title,
    status,
    code,
    detail,
    field,
    session,
    requestId,
    voided,
    walletCode,
  };
  const headers = {
    ...(retryAfterSeconds && { "retry-after": String(retryAfterSeconds) }),
    ...(status === 401 && { "www-authenticate": "Bearer" }),
  };
  return text("application/problem+json", JSON.stringify(body), headers, status);
}

/** A fault's own message goes to the log alone. */
export function refusalFor(app: App, error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal;
  noteFault(app, error);
  if (error instanceof Unavailable) {
    return { ...refusal("unavailable", "Send the same request again."), retryAfterSeconds: 1 };
  }
  if (error instanceof NeedsUpgrade) {
    return refusal("internal", "A later release wrote this data. Nothing was changed, and ops must upgrade again.");
  }
  return refusal("internal", "Send the same request again, or give ops its requestId.");
}

export function problems(): MiddlewareObj<Event, Reply, Error, AppContext> {
  return {
    onError: (request) => {
      const { app } = request.context;
      request.response = problem(app, refusalFor(app, request.error));
    },
  };
}
