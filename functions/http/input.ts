import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import type * as z from "zod/mini";
import { parse } from "../../shared/contract/parse.ts";
import { MAX_BODY_BYTES, type Route } from "../../shared/contract/routes/route.ts";
import { refuse } from "../failures.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function originOf(event: Event): string {
  return `${event.headers["x-forwarded-proto"] ?? "https"}://${event.requestContext.domainName}`;
}

function bodyOf({ body, isBase64Encoded }: Event): unknown {
  if (!body) return {};
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  if (bytes.length > MAX_BODY_BYTES) {
    refuse("body-too-large", `The body has ${bytes.length} bytes, and the limit is ${MAX_BODY_BYTES}.`, "body");
  }
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    refuse("invalid-json", (error as Error).message, "body");
  }
}

function checked(schema: z.ZodMiniType, value: unknown, part: string): unknown {
  const parsed = parse(schema, value);
  return "error" in parsed ? refuse("invalid-request", parsed.error.detail, parsed.error.field || part) : parsed.value;
}

export function readInput(input: Route["input"], event: Event): object {
  const { path, query, body } = input ?? {};
  return {
    path: path && checked(path, event.pathParameters, "path"),
    query: query && checked(query, event.queryStringParameters ?? {}, "query"),
    body: body && checked(body, bodyOf(event), "body"),
  };
}
