import * as z from "zod/mini";
import { BET_NAMES, type BetName } from "../rules/bets.ts";
import { MAX_DECIMALS, MAX_STAKE } from "../rules/money.ts";

export const between = (min: number, max: number): z.ZodMiniNumberFormat => z.int().check(z.gte(min), z.lte(max));
export const matching = (pattern: RegExp, expected: string): z.ZodMiniString<string> =>
  z.string().check(z.regex(pattern, `Expected ${expected}`));

export const BetKind = z.enum(BET_NAMES);

/** An object with an optional field for each bet. */
export function perBet<T extends z.ZodMiniType>(
  schema: T,
  names: readonly BetName[] = BET_NAMES,
): z.ZodMiniObject<Record<BetName, z.ZodMiniOptional<T>>, z.core.$strict> {
  const field = z.optional(schema);
  return z.strictObject(Object.fromEntries(names.map((name) => [name, field])) as Record<BetName, typeof field>);
}

/** Safe in a URL path, a storage key and a header as it stands. */
export const Id = matching(
  /^[A-Za-z0-9][\w.:@-]{0,63}$/,
  "1 to 64 letters, digits or _ . : @ -, starting with a letter or digit",
);
/** A partner's id for a session or a transfer. It goes in a path, where API Gateway takes even an escaped / for a slash. */
export const Reference = matching(
  /^(?!\.+$)[\w.:@+=~|${}-]{1,128}$/,
  "1 to 128 letters, digits or _ - . : @ + = ~ | $ { }, and not only dots",
);
export const RoundId = matching(/^[\w.:@-]{1,64}-\d{1,10}-[0-9a-f]{16}$/, "a round's id");
export const Slug = matching(/^[a-z0-9][a-z0-9-]{0,31}$/, "1 to 32 lower-case letters, digits or hyphens");
export const Hex32 = matching(/^[0-9a-f]{64}$/, "64 lower-case hex digits");
export const Jws = matching(/^[\w-]+\.[\w-]+\.[\w-]+$/, "a compact JWS");
export const Time = z.iso.datetime();
export const Ordinal = between(1, 9_999_999_999);
export const BeaconSignature = matching(/^[0-9a-f]{96}$/, "96 hex digits");
export const Seal = z.strictObject({
  hash: Hex32,
  lock: matching(/^[0-9a-f]{320}$/, "320 lower-case hex digits"),
  beaconRound: Ordinal,
});
export const Amount = z.int().check(z.gte(0));
export const Stake = between(1, MAX_STAKE);
export const Stakes = perBet(Stake).check(z.refine((bets) => Object.keys(bets).length > 0, "Place at least one bet"));
/** As a form sends them, with 0 for each empty spot. */
export const SentStakes = z.pipe(
  perBet(between(0, MAX_STAKE)).check(
    z.superRefine((bets, context) => {
      if (Object.values(bets).some((stake) => stake !== 0)) return;
      context.addIssue({ code: "custom", message: "Place at least one bet", path: Object.keys(bets).slice(0, 1) });
    }),
  ),
  z.transform((bets): z.infer<typeof Stakes> => Object.fromEntries(Object.entries(bets).filter(([, stake]) => stake))),
);
export const Settlement = perBet(z.strictObject({ stake: Stake, returned: Amount, commission: Amount }));
export const Card = matching(/^[A2-9TJQK][CDHS]$/, "a card such as TD");
export const Hand = z.strictObject({ cards: z.array(Card), total: between(0, 9) });
export const TransferType = z.enum(["buy-in", "top-up", "cash-out"]);
export type TransferType = z.infer<typeof TransferType>;
/** Of a table or a session. */
export const Status = z.enum(["open", "closing", "closed", "frozen"]);
export type Status = z.infer<typeof Status>;
export const Winner = z.enum(["player", "banker", "tie"]);
export const Remaining = matching(/^[0-8]{52}$/, "52 digits");
export const CurrencyCode = matching(
  /^[A-Z][A-Z0-9]{1,7}$/,
  "2 to 8 capital letters or digits, starting with a letter",
);
export const Currency = z.strictObject({
  code: CurrencyCode,
  decimals: between(0, MAX_DECIMALS),
  label: z.optional(matching(/^[\p{L}\p{M}\p{N}\p{Sc}.-]{1,12}$/u, "1 to 12 letters, digits or currency signs")),
});

const text = (maxBytes: number): z.ZodMiniString<string> =>
  z.string().check(
    z.minLength(1),
    z.refine((given) => !/\p{Surrogate}/u.test(given), "Expected well-formed Unicode"),
    z.refine(
      (given) => new TextEncoder().encode(given).length <= maxBytes,
      `Expected at most ${maxBytes} bytes of UTF-8`,
    ),
  );

export const MAX_CLIENT_SEED_BYTES = 128;
export const ClientSeed = text(MAX_CLIENT_SEED_BYTES);

/** Compared exactly as sent. In a storage key it must end a partition key, so that no range can take in another's. */
export const PlayerId = text(128).check(z.refine((id) => !/\p{Cc}/u.test(id), "Expected no control characters"));

/** Many platforms number their players and tables. Past 2^53, JSON has already changed the number. */
export const orDigits = (schema: z.ZodMiniString<string>): z.ZodMiniType<string, string | number> =>
  z.union(
    [
      schema,
      z.pipe(
        Amount,
        z.transform((id) => String(id)),
      ),
    ],
    "Expected text, or a whole number from 0 to 2^53 - 1",
  );

const MAX_METADATA = { fields: 20, bytes: 4096 };
const metadataOf = <Sent>(value: z.ZodMiniType<string, Sent>): z.ZodMiniType<Metadata, Record<string, Sent>> =>
  z.record(matching(/^[A-Za-z_][\w.-]{0,63}$/, "a name of 1 to 64 letters, digits or _ . -"), value).check(
    z.refine(
      (fields) => Object.keys(fields).length <= MAX_METADATA.fields,
      `Expected at most ${MAX_METADATA.fields} fields`,
    ),
    z.refine(
      (fields) => new TextEncoder().encode(JSON.stringify(fields)).length <= MAX_METADATA.bytes,
      `Expected at most ${MAX_METADATA.bytes} bytes as JSON`,
    ),
  );
/** The partner's own text, which we only send back. */
export type Metadata = Record<string, string>;
export const Metadata = metadataOf(z.string());

const TEXT_OR_NUMBER = "Expected text, or a number below 2^53 that needs no exponent";
const PlainNumber = z
  .number()
  .check(z.refine((number) => Math.abs(number) < 2 ** 53 && !`${number}`.includes("e"), TEXT_OR_NUMBER));
/** A number is kept as its digits. True and false are not taken, since the text "false" would come back as true in many languages. */
export const SentMetadata = metadataOf(
  z.union(
    [
      z.string(),
      z.pipe(
        PlainNumber,
        z.transform((number) => String(number)),
      ),
    ],
    TEXT_OR_NUMBER,
  ),
);

/** A whole number in a path or a query, where it arrives as text. */
export const numeral = (max: number): z.ZodMiniType<number, string> =>
  z.pipe(z.pipe(matching(/^\d{1,10}$/, "a whole number"), z.transform(Number)), between(1, max));
export const Cursor = z.optional(matching(/^[\w-]{1,400}$/, "the cursor of the page before"));

export const IdPath = z.object({ id: Id });
export const CursorQuery = z.strictObject({ cursor: Cursor });
