// A route is declared once. Its handler's types, its checks, the gateway's route, the SDK's call and OpenAPI follow.
import type * as z from "zod/mini";
import type { ErrorCode } from "../errors.ts";

declare global {
  interface ImportMeta {
    /** The functions' build sets this to false, which leaves each route's `docs` out of their bundles. */
    lean?: undefined;
  }
}

/** Who may call a route. Each caller has a Lambda function of the same name. */
export type Caller = "public" | "demo" | "player" | "partner";

export interface Docs {
  summary: string;
  description?: string;
  /** A schema, or the media type of a document. */
  answer: z.ZodMiniType | "text/html" | "text/javascript" | "application/json";
  /** What each status of success means, unless there is only 200. */
  statuses?: Record<number, string>;
  /** Beyond those of its caller and its inputs. */
  errors?: readonly ErrorCode[];
  /** What its parameters mean, beyond those that many routes share. */
  parameters?: Record<string, string>;
}

export interface Declaration {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  /** If it is not the caller whose function serves it. */
  caller?: Caller;
  /** A partner's key that only reads may call it too. */
  readKey?: true;
  input?: Partial<Record<"path" | "query" | "body", z.ZodMiniObject>>;
  docs?: Docs;
}

export type Route = Declaration & { caller: Caller; servedBy: Caller };

/** A request's parts once they are checked. */
export type InputOf<Of> = Of extends { input: infer Input }
  ? { [Part in keyof Input]: z.output<Input[Part]> }
  : unknown;
/** The same parts as a caller writes them. */
export type RequestOf<Of> = Of extends { input: infer Input }
  ? { [Part in keyof Input]: Part extends "body" ? z.input<Input[Part]> : z.output<Input[Part]> }
  : unknown;
export type AnswerOf<Of> = Of extends { docs: { answer: infer Schema extends z.ZodMiniType } }
  ? z.output<Schema>
  : unknown;

export function servedBy<Declared extends Record<string, Declaration>>(
  name: Caller,
  declared: Declared,
): { [Name in keyof Declared]: Declared[Name] & Pick<Route, "caller" | "servedBy"> } {
  const routes = Object.entries(declared).map(([key, route]) => [key, { caller: name, servedBy: name, ...route }]);
  return Object.fromEntries(routes);
}

export function routeKey({ method, path }: Route): string {
  return `${method} ${path}`;
}

export const MAX_BODY_BYTES = 16 * 1024;

export const PAGED = "Pass `cursor` to get the page after. The last page has none.";

/** There are no cookies, so any origin may call. */
export const CORS = {
  allowOrigins: ["*"],
  allowMethods: ["GET", "POST", "PUT", "DELETE"],
  allowHeaders: ["authorization", "content-type", "if-none-match"],
  exposeHeaders: ["date", "etag", "retry-after"],
  maxAgeSeconds: 7200,
};
