import * as z from "zod/mini";
import * as answers from "../answers.ts";
import {
  Card,
  ClientSeed,
  Currency,
  Hand,
  Jws,
  MAX_CLIENT_SEED_BYTES,
  Remaining,
  SentStakes,
  Settlement,
  Stakes,
} from "../fields.ts";
import { Limits, StakeRange } from "../game.ts";
import * as partnerAnswers from "../partner-answers.ts";
import { Betting, Jwks, SignedRecord } from "../records.ts";
import { DemoRequest, SessionRequest, StopRequest, TableRequest, TransferRequest } from "../requests.ts";
import { BetsRequest, OpeningRequest, PassRequest, RoundRequest } from "../routes/player.ts";
import { BalanceCall, DebitCall, FollowingCall, SessionClosed, WalletAnswer } from "../wallet.ts";

/** The schemas that have a name in the document, and so in generated clients. */
export const SCHEMAS = {
  ...answers,
  ...partnerAnswers,
  ...{ BalanceCall, DebitCall, FollowingCall, SessionClosed, WalletAnswer },
  ...{ SentStakes, StakeRange },
  ...{
    BetsRequest,
    DemoRequest,
    OpeningRequest,
    PassRequest,
    RoundRequest,
    SessionRequest,
    StopRequest,
    TableRequest,
    TransferRequest,
  },
  ...{
    Betting,
    Card,
    ClientSeed,
    Currency,
    Hand,
    Jwks,
    Jws,
    Limits,
    Remaining,
    Settlement,
    SignedRecord,
    Stakes,
  },
};
export type SchemaName = keyof typeof SCHEMAS;

/** What zod's refinements and the types alone do not say. */
const NOTES: Partial<Record<SchemaName, object>> = {
  Card: { description: "Rank, then suit." },
  ClientSeed: {
    description: `1 to ${MAX_CLIENT_SEED_BYTES} bytes of UTF-8, used exactly as sent.`,
    maxLength: MAX_CLIENT_SEED_BYTES,
  },
  Jws: {
    description: "A compact JWS (EdDSA). Check it against /.well-known/jwks.json.",
    contentMediaType: "application/jwt",
    contentSchema: { type: "array", prefixItems: [{ type: "object" }, refTo("SignedRecord")] },
  },
  Limits: { description: "Least and greatest stakes, in minor units. A bet closes after `lastCoup` of a shoe." },
  Problem: { description: "An RFC 9457 problem. Branch on `code`, which never changes." },
  Remaining: { description: "How many of each card are left, by suit CDHS and then rank A23456789TJQK." },
  RoundReport: { description: "`player` and `banker` are the hands. `url` shows this round alone, and never expires." },
  SentStakes: {
    description: "Stakes in the currency's minor unit. 0 is no bet, and one must be more.",
    minProperties: 1,
  },
  StakeRange: { description: "For Player and Banker, in minor units. The other bets keep the game's proportions." },
  Settlement: { description: "Each bet's outcome, in minor units. `returned` includes the stake." },
  SignedRecord: { description: "The payload of a JWS." },
  Stakes: { description: "Stakes in the currency's minor unit.", minProperties: 1 },
};

export function refTo(name: string): { $ref: string } {
  return { $ref: `#/components/schemas/${name}` };
}

export function nameOf(schema: z.ZodMiniType): SchemaName | undefined {
  return (Object.keys(SCHEMAS) as SchemaName[]).find((name) => SCHEMAS[name] === schema);
}

/** `format` says the same as zod's long pattern for a time. */
export function tidy({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.format) delete jsonSchema.pattern;
}

export function componentSchemas(): Record<string, object> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SCHEMAS)) registry.add(schema, { id });
  // As inputs, the answers allow more fields, so that a new field breaks no generated client.
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: (id) => refTo(id).$ref, override: tidy });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $id: _id, $schema: _dialect, ...schema }]) => [
      name,
      { ...schema, ...NOTES[name as SchemaName] },
    ]),
  );
}
