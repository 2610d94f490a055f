// What a player's device keeps beside the house's records. All but the records inside it is the player's word.
import * as z from "zod/mini";
import { ClientSeed, Hex32, Ordinal, Seal, SentStakes, Time } from "../../contract/fields.ts";
import { parseInput } from "../../contract/parse.ts";
import { NeedsUpgrade } from "../../input-error.ts";

/** An offer and a request, as the player held them before the answer. */
export const Held = z.strictObject({
  offer: z.string(),
  request: z.strictObject({
    round: Ordinal,
    bets: SentStakes,
    commitment: z.optional(Hex32),
    clientSeed: z.optional(ClientSeed),
    seal: z.optional(Seal),
  }),
  /** A sealed bet's acceptance, as the player held it before the seed left. */
  accepted: z.optional(z.string()),
  /** When the acceptance arrived, by the device's own clock. */
  acceptedAt: z.optional(Time),
  /** A sealed bet's seed. */
  opening: z.optional(Hex32),
  /** The seed is the HMAC-SHA256 of the player's own words under these random bytes. */
  seedFrom: z.optional(z.strictObject({ random: Hex32, words: ClientSeed })),
});
export type Held = z.infer<typeof Held>;

/** Why a device cannot vouch that an acceptance came before its beacon. */
export const Untimely = z.enum(["late-acceptance", "clocks-differ", "device-away"]);
export type Untimely = z.infer<typeof Untimely>;

export const Note = z.discriminatedUnion("code", [
  z.object({ code: z.literal("unanswered"), held: Held, refusal: z.string(), informed: z.optional(z.boolean()) }),
  z.object({ code: z.literal("other-round"), round: Ordinal }),
  z.object({ code: Untimely, round: Ordinal, held: z.optional(Held) }),
  z.object({ code: z.literal("unasked-reveal"), shoe: Ordinal }),
  z.object({ code: z.literal("new-key"), kid: z.string(), round: Ordinal }),
]);
export type Note = z.infer<typeof Note>;

export function readNotes(value: unknown): Note[] {
  const known: unknown[] = ["unanswered", "other-round", ...Untimely.options, "unasked-reveal", "new-key"];
  const notes = parseInput(z.array(z.looseObject({ code: z.string() })), value, "notes");
  if (notes.some(({ code }) => !known.includes(code))) throw new NeedsUpgrade("The file has a kind of note");
  return parseInput(z.array(Note), notes, "notes");
}
