// Reads formats 1 and 2 of the journal. Each tab had its own, and unfinished sealed bets were in an item beside it.
import * as z from "zod/mini";
import { ClientSeed, Hex32 } from "../../shared/contract/fields.ts";
import { Jwks } from "../../shared/contract/records.ts";
import { Held, Note, Untimely } from "../../shared/fairness/verify/notes.ts";
import { type Bet, isSame, offerIn, type Saved } from "./saved.ts";
import { JOURNAL_VERSION, parseStored, type SeedStorage } from "./storage.ts";

const [flag, untimely] = [z.optional(z.boolean()), z.optional(Untimely)];
const OldJournal = z.object({
  version: z.literal([1, 2]),
  offer: z.optional(z.string()),
  typedSeed: z.string(),
  seed: z.optional(z.object({ commitment: Hex32, clientSeed: ClientSeed })),
  pending: z.optional(Held),
  taken: z.array(
    z.object({ held: Held, shoe: z.int(), accepted: z.optional(z.string()), late: flag, untimely, settled: flag }),
  ),
  unanswered: z.array(z.object({ held: Held, shoe: z.int(), code: z.string(), returned: z.optional(z.int()) })),
  asked: z.optional(z.int()),
  kids: z.optional(z.array(z.string())),
  notes: z.optional(z.array(Note)),
});
const OldSealed = z.object({
  version: z.literal(2),
  bets: z.array(z.object({ held: Held, dueAt: z.number(), waited: flag, untimely, keys: z.optional(Jwks) })),
});

const union = <T extends Bet>(bets: readonly T[], more: T[]): T[] => [
  ...bets,
  ...more.filter((bet) => !bets.some((known) => isSame(known, bet))),
];

/** The chain goes back to the earliest open bet, so that it comes by that bet's outcome. */
function withOpen(saved: Saved, bets: Omit<Bet, "shoe">[]): Saved {
  const found = bets.map((bet) => ({ ...bet, shoe: offerIn(bet.held.offer).shoe }));
  const open = union(saved.open, found).sort((one, other) => one.held.request.round - other.held.request.round);
  const [first] = found.length > 0 ? open : [];
  return first ? { ...saved, open, head: [first.held.offer], receipt: undefined, balance: undefined } : saved;
}

function withJournal(saved: Saved, old: z.infer<typeof OldJournal>): Saved {
  const taken = (isSettled: boolean): Bet[] =>
    old.taken
      .filter(({ settled = false }) => settled === isSettled)
      .map(({ late, settled: _, ...bet }) => (late ? { untimely: "late-acceptance", ...bet } : bet));
  const refused = old.unanswered.map((bet) => ({ ...bet, at: 0, informed: !!bet.held.request.clientSeed }));
  const joined: Saved = {
    ...saved,
    head: saved.head.length === 0 && old.offer ? [old.offer] : saved.head,
    typedSeed: saved.typedSeed || old.typedSeed,
    seed: saved.seed ?? (old.seed && old.offer ? { ...old.seed, shoe: offerIn(old.offer).shoe } : undefined),
    asked: saved.asked ?? old.asked,
    kids: saved.kids ?? old.kids,
    settled: union(saved.settled, taken(true)),
    refused: union(saved.refused, refused),
    facts: [
      ...saved.facts,
      ...(old.notes ?? []).filter((note) => note.code === "unasked-reveal" || note.code === "new-key"),
    ],
  };
  return withOpen(joined, [...taken(false), ...(old.pending ? [{ held: old.pending }] : [])]);
}

export interface OldItem {
  storage: SeedStorage;
  key: string;
  join(saved: Saved): Saved;
}

export function oldItems(key: string, storages: SeedStorage[]): OldItem[] {
  return storages.flatMap((storage) => {
    const found: OldItem[] = [];
    const [journal, sealed] = [storage.getItem(key), storage.getItem(`${key}/sealed`)];
    if (journal && parseStored(z.object({ version: z.int() }), key, journal).version < JOURNAL_VERSION)
      found.push({ storage, key, join: (saved) => withJournal(saved, parseStored(OldJournal, key, journal)) });
    if (sealed) {
      const { bets } = parseStored(OldSealed, `${key}/sealed`, sealed);
      found.push({ storage, key: `${key}/sealed`, join: (saved) => withOpen(saved, bets) });
    }
    return found;
  });
}
