// The OpenAPI 3.1 document, generated from the routes and schemas that the handlers use.
import type * as z from "zod/mini";
import { ERRORS, type ErrorCode, WALLET_CODES } from "./errors.ts";
import { EXAMPLES, problemExample } from "./openapi/examples.ts";
import { Components, jsonSchemaOf, SCHEMAS, type Schema } from "./openapi/schemas.ts";
import type { Caller, Docs, Route } from "./routes/route.ts";
import { ROUTES } from "./routes.ts";

const CALLERS: Record<Caller, { description: string; errors: ErrorCode[] }> = {
  public: { description: "Open to anyone.", errors: [] },
  demo: { description: "Play money. These routes exist only where ops have turned them on.", errors: [] },
  player: {
    description: "For a game frontend, with a session's token. A token opens its own table and no other.",
    errors: ["unauthorized", "token-expired", "forbidden", "not-found", "table-expired"],
  },
  partner: { description: "For a partner's backend, with its API key.", errors: ["unauthorized", "forbidden"] },
};

const ABOUT = `Baccarat rounds from a provably fair shoe.

Money is an integer in the currency's minor unit. Every request is safe to repeat: after no answer, a 429 or a 5xx, \
send the same one again, once any Retry-After has passed. Errors are RFC 9457 problems with a stable \`code\`.`;

const PARAMETERS: Record<string, string> = {
  id: "The id of the table, session or round.",
  round: "Rounds count from 1 at each table.",
  shoe: "Shoes count from 1 at each table.",
  reference: "The partner's own name for this transfer.",
  cursor: "From the page before.",
  limit: "The most rows in a page.",
  own: "Only the rounds on which this seat's bet was settled or voided. A page may then be short.",
  from: "Where the period starts. Records take a date, or an ISO 8601 time with its zone.",
  to: "Where the period ends.",
  player: "Only this player's rows.",
  session: "Only this session's rows.",
  status: "Only sessions with this status. A page may then be short.",
  timeZone: "The IANA time zone whose days to report, such as Asia/Manila. UTC by default.",
  format: "JSON unless given.",
};

type Documented = Route & { docs: Docs & { answer: z.ZodMiniType } };

const components = new Components();

const header = (description: string): object => ({ description, schema: { type: "string" } });
const RETRY_AFTER = { "Retry-After": header("Seconds until it is worth asking again.") };
const POLLING = { ETag: header("Changes whenever the view does."), ...RETRY_AFTER };
const CSV = {
  "Fairshoe-Cursor": header("With CSV, the cursor of the page after, if there is one."),
  "Fairshoe-Complete-Through": header("With CSV, the time up to which the records are complete."),
};

const exampleRef = (name: string): Record<string, object> => ({ [name]: { $ref: `#/components/examples/${name}` } });
function json(schema: z.ZodMiniType, place: string, isRequest = false): object {
  const ref = components.refer(schema, place, isRequest);
  const name = ref.$ref?.split("/").at(-1) ?? "";
  return { "application/json": { schema: ref, examples: name in EXAMPLES ? exampleRef(name) : undefined } };
}

function parameters(operationId: string, place: "path" | "query", { input, docs }: Documented): object[] {
  const shape = input?.[place];
  if (!shape) return [];
  // As outputs, the numbers that arrive as text are integers.
  const { properties = {}, required = [] } = jsonSchemaOf(shape, "output");
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    description: docs.parameters?.[name] ?? PARAMETERS[name],
    required: required.includes(name),
    // A cursor is opaque, even where it happens to be a number.
    schema: name === "cursor" ? { type: "string" } : components.shape(schema as Schema, operationId, name),
  }));
}

function successes(name: string, { input: { query } = {}, docs }: Documented): Record<number, object> {
  const { answer, statuses = { 200: "The answer." } } = docs;
  const csv = query?.shape.format && { "text/csv": { schema: { type: "string" } } };
  const content = { ...json(answer, `${name} answer`), ...csv };
  if (name === "getTable")
    return {
      200: { description: "The table.", headers: POLLING, content },
      304: { description: "Nothing has changed.", headers: POLLING },
    };
  return Object.fromEntries(
    Object.entries(statuses).map(([status, description]) => [
      status,
      { description, headers: status === "202" ? RETRY_AFTER : csv && CSV, content },
    ]),
  );
}

function problems({ caller, input: { path, query, body } = {}, docs }: Documented): Record<number, object> {
  const codes: ErrorCode[] = [...CALLERS[caller].errors, ...(docs.errors ?? []), "internal", "unavailable"];
  if (path || query || body) codes.push("invalid-request");
  if (body) codes.push("invalid-json", "body-too-large");
  const statuses = new Set(codes.map((code) => ERRORS[code][0]));
  const response = (status: number): object => {
    const own = codes.filter((code) => ERRORS[code][0] === status);
    return {
      description: own.map((code) => `- \`${code}\`: ${ERRORS[code][1]}.`).join("\n"),
      headers: status === 429 || status === 503 ? RETRY_AFTER : undefined,
      content: {
        "application/problem+json": {
          schema: components.refer(SCHEMAS.Problem, "Problem"),
          examples: Object.assign({}, ...own.map(exampleRef)),
        },
      },
    };
  };
  const responses = Object.fromEntries([...statuses].map((status) => [status, response(status)]));
  return {
    429: {
      description:
        "Send it again after Retry-After. A seat past its allowance gets a problem with the code `unavailable`. The gateway's own answer is not a problem.",
    },
    ...responses,
  };
}

function operation(name: string, route: Documented): object {
  const { caller, input, docs } = route;
  const { summary } = docs;
  const description = [docs.description, route.readKey && "A key that only reads may call this too."]
    .filter(Boolean)
    .join(" ");
  const condition = { name: "If-None-Match", in: "header", ...header("The ETag of the view that you have.") };
  return {
    operationId: name,
    tags: [caller],
    summary,
    description: description || undefined,
    security: caller === "player" || caller === "partner" ? [{ [caller]: [] }] : [],
    parameters: [
      ...parameters(name, "path", route),
      ...parameters(name, "query", route),
      ...(name === "getTable" ? [condition] : []),
    ],
    requestBody: input?.body && {
      required: true,
      content: json(input.body, `${name} request`, true),
    },
    responses: { ...successes(name, route), ...problems(route) },
  };
}

const SIGNED = {
  "webhook-id": "The transaction id or event id, which is the same on every try.",
  "webhook-timestamp": "When this try was signed, in seconds since 1970.",
  "webhook-signature": "As Standard Webhooks specifies, with one signature for each live secret.",
};

const WALLET_ANSWER = {
  200: {
    description: `Within 3 s. An \`ok\` counts under any 2xx status. Of a refusal's reasons, only these reach the player: ${WALLET_CODES.join(", ")}.`,
    content: json(SCHEMAS.WalletAnswer, "WalletAnswer"),
  },
};

function webhook(operationId: string, summary: string, body: z.ZodMiniType, responses: object = WALLET_ANSWER): object {
  const parameters = Object.entries(SIGNED).map(([name, description]) => {
    return { name, in: "header", required: true, description, schema: { type: "string" } };
  });
  const requestBody = { required: true, content: json(body, operationId) };
  return { post: { operationId, summary, security: [], parameters, requestBody, responses } };
}

/** The calls that we make to a partner. */
function webhooks(): Record<string, object> {
  return {
    balance: webhook("walletBalance", "At the wallet's /balance: give the player's balance", SCHEMAS.BalanceCall),
    debit: webhook("walletDebit", "At the wallet's /debit: take a bet's stakes, or refuse", SCHEMAS.DebitCall),
    credit: webhook(
      "walletCredit",
      "At the wallet's /credit: add a dealt bet's return, even if 0",
      SCHEMAS.FollowingCall,
    ),
    rollback: webhook(
      "walletRollback",
      "At the wallet's /rollback: return what a debit took, if anything",
      SCHEMAS.FollowingCall,
    ),
    "session.closed": webhook("sessionClosed", "At the events URL: a session has closed", SCHEMAS.SessionClosed, {
      "2XX": { description: "Acknowledged. After any other answer the event is sent again." },
    }),
  };
}

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries<Route>(ROUTES)) {
    const { method, path, docs } = route;
    // Pages and scripts are for browsers, and not for generated clients.
    if (typeof docs?.answer !== "object") continue;
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(name, route as Documented) };
  }
  // Only a JWS refers to it.
  components.refer(SCHEMAS.SignedRecord, "SignedRecord");
  const problemExamples = (Object.keys(ERRORS) as ErrorCode[]).map((code) => [code, problemExample(code)]);
  return {
    openapi: "3.1.0",
    info: { title: "Fairshoe", version: "1", description: ABOUT },
    servers: [{ url: "/", description: "The service that served this document." }],
    tags: Object.entries(CALLERS).map(([name, { description }]) => ({ name, description })),
    paths,
    webhooks: webhooks(),
    components: {
      securitySchemes: {
        player: { type: "http", scheme: "bearer", description: "A session's token." },
        partner: { type: "http", scheme: "bearer", description: "A partner's API key." },
      },
      schemas: components.schemas,
      examples: Object.fromEntries(
        [...Object.entries(EXAMPLES), ...problemExamples].map(([name, value]) => [name, { value }]),
      ),
    },
  };
}
