// zod writes the JSON Schemas. This shapes them for generators of clients, which make a class of each named object.
import * as z from "zod/mini";
import { assert } from "../../assert.ts";
import * as answers from "../answers.ts";
import * as fields from "../fields.ts";
import * as game from "../game.ts";
import { PageOptions } from "../page-options.ts";
import * as partnerAnswers from "../partner-answers.ts";
import * as records from "../records.ts";
import * as requests from "../requests.ts";
import * as playerRequests from "../routes/player.ts";
import * as wallet from "../wallet.ts";

export type Schema = z.core.JSONSchema.JSONSchema;

const EXPORTED = {
  ...fields,
  ...game,
  ...records,
  ...answers,
  ...partnerAnswers,
  ...requests,
  ...playerRequests,
  ...wallet,
  PageOptions,
  RecordV1: records.RECORD_VERSIONS[1].schema,
  RecordV2: records.RECORD_VERSIONS[2].schema,
};
type Exported = typeof EXPORTED;

/** A schema has the name under which it is exported. Any other is named after the place where it first appears. */
export const SCHEMAS = EXPORTED as {
  [Name in keyof Exported as Exported[Name] extends z.ZodMiniType ? Name : never]: Exported[Name];
};
export type SchemaName = keyof typeof SCHEMAS;
const NAMES = new Map<unknown, string>(Object.entries(SCHEMAS).map(([name, schema]) => [schema, name]));

/** What zod's refinements and the types alone do not say. */
const NOTES: Partial<Record<SchemaName, Schema>> = {
  AnyAcceptance: { description: "At a sealed table it has `seal`, and at a shared one `closesAt`." },
  Card: { description: "Rank, then suit." },
  ClientSeed: {
    description: `1 to ${fields.MAX_CLIENT_SEED_BYTES} bytes of UTF-8, used exactly as sent.`,
    maxLength: fields.MAX_CLIENT_SEED_BYTES,
  },
  Jws: {
    description: "A compact JWS (EdDSA) of a SignedRecord. Check it against /.well-known/jwks.json.",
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

/** Later releases add to these lists, and a generated enum would then fail to read the whole answer. */
const OPEN_LISTS = ["code", "walletCode", "closedBy"];

const TAKES_NUMBERS = "A number is taken as its digits.";

function refTo(name: string): Schema {
  return { $ref: `#/components/schemas/${name}` };
}

const pascalCase = (text: string): string =>
  text.replace(/(?:^|[^a-z\d])([a-z\d])/gi, (_, first) => first.toUpperCase());
const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** As inputs, the answers allow more fields, so that a new field breaks no generated client. */
export function jsonSchemaOf(schema: z.core.$ZodType, io: "input" | "output" = "input"): Schema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io,
    override({ zodSchema, jsonSchema }) {
      // `format` says the same as zod's long pattern for a time.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (jsonSchema.type === "integer") jsonSchema.format = (jsonSchema.maximum ?? 0) < 2 ** 31 ? "int32" : "int64";
      if (NAMES.has(zodSchema)) jsonSchema.title = NAMES.get(zodSchema);
    },
  });
  return json;
}

/** Without it, a generated class has 0, false or an enum's first value in a field that is not set, and sends that. */
function orNull(schema: Schema): Schema {
  if (schema.$ref) return { oneOf: [schema, { type: "null" }] };
  if (typeof schema.type !== "string") return schema;
  return { ...schema, type: [schema.type, "null"] as never, enum: schema.enum && [...schema.enum, null] };
}

/** The document's named schemas, gathered as its routes refer to them. */
export class Components {
  readonly schemas: Record<string, Schema> = {};
  readonly #namesByContent = new Map<string, string>();

  /** `name` serves if the schema has none. A request's optional fields may be null. */
  refer(schema: z.core.$ZodType, name: string, isRequest = false): Schema {
    return this.shape(jsonSchemaOf(schema), name, "", isRequest);
  }

  /** Puts a reference in place of each object and list of values in the `field` of `parent`. */
  shape({ title, ...schema }: Schema, parent: string, field: string, isRequest = false): Schema {
    const name = title ?? pascalCase(parent) + pascalCase(field);
    const inner = (part: unknown, label: string): Schema => this.shape(part as Schema, name, label, isRequest);
    const options = (schema.oneOf ?? schema.anyOf) as Schema[] | undefined;
    if (options?.every(({ type }) => type === "string")) return { type: "string" };
    if (options?.[0]?.type === "string") return { ...inner(options[0], ""), description: TAKES_NUMBERS };
    if (isSame(schema.type, ["string", "number"])) return { type: "string", description: TAKES_NUMBERS };
    if (schema.enum && OPEN_LISTS.includes(field))
      return { type: "string", description: "Later releases add values.", examples: schema.enum };

    if (options) schema = this.#union(options, inner);
    else if (schema.items) schema.items = inner(schema.items, "item");
    else if (schema.properties) {
      const entries = Object.entries(schema.properties);
      const isPerBet = entries.length > 2 && entries.every(([, each]) => isSame(each, entries[0]?.[1]));
      const shaped = entries.map(([key, each]) => {
        const part = inner(each, isPerBet ? "entry" : key);
        return [key, isRequest && !schema.required?.includes(key) ? orNull(part) : part];
      });
      schema.properties = Object.fromEntries(shaped);
    } else if (schema.type === "object") schema.additionalProperties = inner(schema.additionalProperties, "entry");

    const note = NOTES[title as SchemaName];
    const isClass = schema.properties || (schema.enum && schema.type === "string");
    return isClass || note ? this.#add(name, title ?? (field || name), { ...schema, ...note }) : schema;
  }

  /** Many generators know no unions, and make a class of `properties` alone. So that has the fields of every option. */
  #union(options: Schema[], inner: (part: Schema, label: string) => Schema): Schema {
    const constantOf = ({ properties }: Schema, key: string): unknown =>
      (properties?.[key] as Schema | undefined)?.const;
    const tag = Object.keys(options[0]?.properties ?? {}).find(
      (key) => new Set([undefined, ...options.map((option) => constantOf(option, key))]).size > options.length,
    );
    const labels = options.map((option, at) => String(tag ? constantOf(option, tag) : `option ${at + 1}`));
    const oneOf = options.map((option, at) => inner(option, labels[at] as string));
    const members = oneOf.map(({ $ref = "" }) => this.schemas[$ref.split("/").at(-1) as string] as Schema);
    const properties: NonNullable<Schema["properties"]> = {};
    for (const [key, part] of members.flatMap((member) => Object.entries(member.properties ?? {}))) {
      const { type } = part as Schema;
      const known = (properties[key] ?? part) as Schema;
      properties[key] = isSame(known, part) ? part : known.type === type && type ? { type } : {};
    }
    const required = Object.keys(properties).filter((key) => members.every((member) => member.required?.includes(key)));
    for (const [key, part] of Object.entries(properties))
      if (!required.includes(key)) properties[key] = orNull(part as Schema);
    const mapping = Object.fromEntries(oneOf.map(({ $ref }, at) => [labels[at], $ref]));
    // Beside `properties`, a discriminator would make NSwag drop that very field from its class.
    const anyOf = tag ? [{ oneOf, discriminator: { propertyName: tag, mapping } }] : oneOf;
    return { type: "object", properties, required, anyOf };
  }

  /** Fields with the same name and the same schema share one class. */
  #add(name: string, field: string, schema: Schema): Schema {
    const content = JSON.stringify([field, schema]);
    const known = this.#namesByContent.get(content);
    if (known) return refTo(known);
    assert(!this.schemas[name], `only one schema is named ${name}`);
    this.#namesByContent.set(content, name);
    this.schemas[name] = schema;
    return refTo(name);
  }
}
