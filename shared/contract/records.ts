// The signed records. docs/specification.md specifies them for outside verifiers.

import * as z from "zod/mini";
import { BeaconSignature, between, Currency, Hex32, matching, Seal, Slug, Time } from "./fields.ts";
import { setRules } from "./game.ts";
import { VERSIONS, type RecordVersion as Version } from "./record-versions.ts";
import { Betting, Chain, VERSION_1, VERSION_1_BETS } from "./records-v1.ts";

export { Betting, Chain, SeatNumber } from "./records-v1.ts";

export const VoidReason = VERSION_1.void.reason;
export const RevealReason = z.enum([...VERSION_1.reveal.reason.options, "forfeit"]);
export const Dealing = z.enum(["open", "sealed", "shared"]);

export const Timelock = z.strictObject({ chain: Chain, seconds: between(1, 3600) });
export const Nonce = matching(/^[0-9a-f]{32}$/, "32 lower-case hex digits");

/** Table ids are the partner's own, so only with these two does an id name one table in the world. */
const origin = { version: z.literal(2), issuer: matching(/^[\w-]{12}$/, "a key's id"), partner: Slug };
const offer = { ...origin, currency: Currency, ...setRules, dealing: Dealing, timelock: z.optional(Timelock) };
const { seat, bets, balance, funded } = VERSION_1.receipt;

const VERSION_2 = {
  offer: { ...VERSION_1.offer, ...offer },
  /** With `betting` at a shared table, and with the other three at a sealed one. */
  accepted: {
    ...VERSION_1.accepted,
    ...offer,
    betting: z.optional(Betting),
    seal: z.optional(Seal),
    key: z.optional(Hex32),
    nonce: z.optional(Nonce),
  },
  deal: { ...VERSION_1.deal, ...offer },
  receipt: { ...VERSION_1.receipt, ...offer, seal: z.optional(Seal) },
  void: { ...VERSION_1.void, ...offer, seal: z.optional(Seal) },
  forfeit: {
    ...VERSION_1.offer,
    ...offer,
    type: z.literal("forfeit"),
    seat,
    bets,
    balance,
    funded,
    seal: Seal,
    beaconSignature: BeaconSignature,
  },
  reveal: { ...VERSION_1.reveal, ...origin, reason: RevealReason },
};

type Members = Record<string, z.core.$ZodLooseShape>;
type PayloadIn<Types extends Members> = {
  [Type in keyof Types]: z.infer<z.ZodMiniObject<Types[Type], z.core.$strict>>;
}[keyof Types];

/** An earlier version lacks the members that the latest added. */
type OfAnyVersion<Latest> = Latest extends unknown
  ? Omit<Latest, Added | "version"> & Partial<Pick<Latest, Added & keyof Latest>> & { version: RecordVersion }
  : never;
type Added = "issuer" | "partner" | "dealing";

export type Payload = OfAnyVersion<PayloadIn<typeof VERSION_2>>;

function schemaOf(types: Members): z.ZodMiniType<Payload> {
  const options = Object.values(types).map((members) => z.strictObject(members));
  return z.discriminatedUnion("type", options as never) as never;
}

/** What each version can say. A released one never changes: a new bet, member or value needs a new version. */
export const RECORD_VERSIONS = {
  1: { schema: schemaOf(VERSION_1), offer: VERSION_1.offer, bets: VERSION_1_BETS },
  2: { schema: schemaOf(VERSION_2), offer: VERSION_2.offer, bets: VERSION_1_BETS },
} satisfies Record<Version, object>;
export type RecordVersion = Version;
export const RecordVersion = z.literal(VERSIONS);

export const SignedRecord = z.union(Object.values(RECORD_VERSIONS).map(({ schema }) => schema));

export type PayloadOf<Type extends Payload["type"]> = Extract<Payload, { type: Type }>;
/** Every record but a reveal repeats its round's offer. */
export type RoundPayload = Exclude<Payload, { type: "reveal" }>;
export type Dealing = z.infer<typeof Dealing>;
export type VoidReason = z.infer<typeof VoidReason>;
export type RevealReason = z.infer<typeof RevealReason>;

export interface Signed<C extends Payload = Payload> {
  jws: string;
  kid: string;
  payload: C;
}

/** The way that a record's table deals. Version 1 has no field for it, and a record's own checks hold version 2's to this. */
export function dealingOf({ chain, timelock }: Partial<Pick<RoundPayload, "chain" | "timelock">>): Dealing {
  if (chain) return "shared";
  return timelock ? "sealed" : "open";
}

/** RFC 9864 renames the algorithm. We sign under the old name, which released verifiers require. */
const Algorithm = z.enum(["EdDSA", "Ed25519"]);
export const JwsHeader = z.strictObject({ alg: Algorithm, kid: z.string() });

export const Jwk = z.object({
  kty: z.literal("OKP"),
  crv: z.literal("Ed25519"),
  x: matching(/^[\w-]{42}[AEIMQUYcgkosw048]$/, "an Ed25519 public key"),
  kid: z.string(),
  alg: z.optional(Algorithm),
  use: z.optional(z.literal("sig")),
  /** The key may have leaked by this time. */
  revokedAt: z.optional(Time),
});
export const Jwks = z.object({ keys: z.array(Jwk) });
export type Jwk = z.infer<typeof Jwk>;
export type Jwks = z.infer<typeof Jwks>;
