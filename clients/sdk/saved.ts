// The journal's stored format.
import * as z from "zod/mini";
import { ClientSeed, Hex32 } from "../../shared/contract/fields.ts";
import { Jwks, type PayloadOf } from "../../shared/contract/records.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import type { Fact } from "../../shared/fairness/verify/findings.ts";
import { Held, Untimely } from "../../shared/fairness/verify/notes.ts";
import { JOURNAL_VERSION } from "./storage.ts";

const Bet = z.object({
  held: Held,
  shoe: z.int(),
  /** A shared bet's acceptance. A sealed bet's is in `held`. */
  accepted: z.optional(z.string()),
  /** What the acceptance was checked against. The house may stop publishing that key. */
  keys: z.optional(Jwks),
  /** When a sealed bet's lock is due, by this device's clock. */
  dueAt: z.optional(z.number()),
  /** The device was still waiting for the acceptance when the lock came due. */
  waited: z.optional(z.boolean()),
  untimely: z.optional(Untimely),
  /** The chain has gone past this bet, and no caller has been told the outcome yet. */
  ended: z.optional(z.boolean()),
  /** How the chain took a settled bet. With `held` it fixes the cards and the money, and it is smaller than a receipt. */
  outcome: z.optional(z.object({ type: z.string(), entropy: z.optional(z.string()), balance: z.int() })),
});
export type Bet = z.infer<typeof Bet>;

const Refused = z.extend(Bet, {
  code: z.string(),
  /** When the device learnt of it. */
  at: z.number(),
  /** The house could know the result by then. At a shared table, only the round's end tells. */
  informed: z.optional(z.boolean()),
  returned: z.optional(z.int()),
});
export type Refused = z.infer<typeof Refused>;

const version = z.literal(JOURNAL_VERSION);

/** Written before each bet is sent, so it stays small. */
export const Current = z.object({
  version,
  touchedAt: z.number(),
  /** The chain's last few records. */
  head: z.array(z.string()),
  /** The seat's last receipt or forfeit. */
  receipt: z.optional(z.string()),
  wallet: z.optional(z.enum(["transfer", "seamless"])),
  /** The last balance that the house stated, with the open bet's stake put back. */
  balance: z.optional(z.int()),
  typedSeed: z.string(),
  /** The client seed of an open table's undealt coup. */
  seed: z.optional(z.object({ shoe: z.int(), commitment: Hex32, clientSeed: ClientSeed })),
  /** The last shoe that this device asked to end. */
  asked: z.optional(z.int()),
  /** The round of the bet that was open then. The request lapses when any later bet is settled. */
  askedAfter: z.optional(z.int()),
  kids: z.optional(z.array(z.string())),
  /** At most one, unless the journals of several tabs were joined. */
  open: z.array(Bet),
  refused: z.array(Refused),
  facts: z.array(z.custom<Fact>((fact) => typeof Object(fact).code === "string")),
});
export type Current = z.infer<typeof Current>;

export const Past = z.object({
  version,
  settled: z.array(Bet),
  /** The evidence of each answer that failed a check. */
  failures: z.array(z.looseObject({})),
});
export type Past = z.infer<typeof Past>;
export type Saved = Readonly<Current & Past>;

export const offerIn = (jws: string): PayloadOf<"offer"> => openRecord(jws).payload as PayloadOf<"offer">;
export const acceptanceOf = (bet: Bet): string | undefined => bet.accepted ?? bet.held.accepted;
export const isSame = (one: Bet, other: Bet): boolean =>
  JSON.stringify(one.held.request) === JSON.stringify(other.held.request);
