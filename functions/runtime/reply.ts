// What a route answers with: JSON, CSV or a problem, and gzipped if it is long.

import { gzipSync } from "node:zlib";
import type { MiddlewareObj } from "@middy/core";
import negotiation from "@middy/http-content-negotiation";
import type { APIGatewayProxyStructuredResultV2, APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type { Problem, VoidRound } from "../../shared/contract/answers.ts";
import { ERRORS, type Refusal, refusal } from "../../shared/contract/errors.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { cached } from "./cache.ts";
import { Refused, Unavailable } from "./failures.ts";
import type { App } from "./ports.ts";
import { type AppContext, noteFault } from "./telemetry.ts";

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

// An HTTP API compresses nothing by itself.

type Middleware = MiddlewareObj<Event, Reply, Error, AppContext & { preferredEncoding?: string }>;

/** A shorter answer fits one packet as it is. */
const LEAST_CHARACTERS = 1024;

const gzip: Middleware = {
  after: async ({ context: { app, preferredEncoding }, response }) => {
    if (!response?.body || response.body.length < LEAST_CHARACTERS) return;
    const { body, headers } = response;
    response.headers = { ...headers, vary: [headers?.vary ?? [], "accept-encoding"].flat().join(", ") };
    if (preferredEncoding !== "gzip") return;
    const zip = async (): Promise<string> => gzipSync(body).toString("base64");
    // What any cache may keep is the same for every caller, and some of it is large.
    response.body = await (/no-store|private/.test(String(headers?.["cache-control"]))
      ? zip()
      : cached(app, body, Infinity, zip));
    response.headers["content-encoding"] = "gzip";
    response.isBase64Encoded = true;
  },
};

export function compression(): Middleware[] {
  const encodingsOnly = { parseCharsets: false, parseLanguages: false, parseMediaTypes: false };
  return [negotiation({ ...encodingsOnly, availableEncodings: ["gzip", "identity"], failOnMismatch: false }), gzip];
}
