// What a game frontend calls. These are apart from the rest, so that a round's cold start builds no other schema.
import * as z from "zod/mini";
import {
  AnyAcceptance,
  Balance,
  Health,
  History,
  PastRound,
  Reveal,
  Round,
  TableView,
  Transcript,
} from "../answers.ts";
import type { ErrorCode } from "../errors.ts";
import { ClientSeed, CursorQuery, Hex32, Id, IdPath, numeral, Ordinal, Seal, SentStakes } from "../fields.ts";
import { Jwks } from "../records.ts";
import { PAGED, servedBy } from "./route.ts";

const OrdinalText = numeral(9_999_999_999);
const RoundPath = z.object({ id: Id, round: OrdinalText });
const ShoePath = z.object({ id: Id, shoe: OrdinalText });

export const RoundRequest = z.strictObject({
  round: Ordinal,
  bets: SentStakes,
  clientSeed: ClientSeed,
  commitment: Hex32,
});
export const BetsRequest = z.strictObject({
  round: Ordinal,
  bets: SentStakes,
  commitment: z.optional(Hex32),
  seal: z.optional(Seal),
});
export const OpeningRequest = z.strictObject({ clientSeed: Hex32 });
export const PassRequest = z.strictObject({ round: Ordinal });
const HistoryQuery = z.strictObject({
  limit: z.optional(numeral(50)),
  cursor: z.optional(OrdinalText),
  own: z.optional(z.enum(["true", "false"])),
});

export type RoundRequest = z.infer<typeof RoundRequest>;

const BET_ERRORS: ErrorCode[] = [
  "round-void",
  "stopped",
  "request-conflict",
  "wrong-round",
  "stale-commitment",
  "wrong-table-kind",
  "session-closed",
  "table-closed",
  "table-frozen",
  "bet-not-open",
  "stake-outside-limits",
  "insufficient-balance",
  "balance-limit",
  "limit-reached",
  "too-soon",
  "payments-pending",
];

export const PLAYER_ROUTES = servedBy("player", {
  getTable: {
    method: "GET",
    path: "/v1/tables/{id}",
    input: { path: IdPath },
    docs: import.meta.lean ?? {
      summary: "Get the open round, its signed offer, the balance and the results so far",
      description:
        "To follow a shared table, send the last `ETag` as `If-None-Match`, and ask again after `Retry-After`.",
      answer: TableView,
    },
  },
  getBalance: {
    method: "GET",
    path: "/v1/tables/{id}/balance",
    input: { path: IdPath },
    docs: import.meta.lean ?? {
      summary: "Get the balance, from the wallet itself if it is seamless",
      answer: Balance,
      errors: ["session-closed", "wallet-unavailable"],
    },
  },
  playRound: {
    method: "POST",
    path: "/v1/tables/{id}/rounds",
    input: { path: IdPath, body: RoundRequest },
    docs: import.meta.lean ?? {
      summary: "Bet, deal and settle a round at an open private table",
      description:
        "`round` and `commitment` come from the table or from the last answer's `next`. Make a fresh random `clientSeed` for each commitment, and keep it until that commitment is dealt. The same request again gets the same answer, for ever.",
      answer: Round,
      errors: BET_ERRORS,
    },
  },
  placeBets: {
    method: "POST",
    path: "/v1/tables/{id}/bets",
    input: { path: IdPath, body: BetsRequest },
    docs: import.meta.lean ?? {
      summary: "Place the seat's bets for a round at a shared or a sealed table",
      description:
        "Bets are final once accepted, and the same request again gets the same answer. Check by your own clock that the answer arrives before `beaconDueAt`. A sealed table needs `commitment` and `seal`, which docs/specification.md specifies.",
      answer: AnyAcceptance,
      errors: [...BET_ERRORS, "betting-closed", "lock-outside-window"],
    },
  },
  openBet: {
    method: "POST",
    path: "/v1/tables/{id}/rounds/{round}/opening",
    input: { path: RoundPath, body: OpeningRequest },
    docs: import.meta.lean ?? {
      summary: "Open an accepted sealed bet, which deals and settles it",
      description:
        "Store the acceptance first. `clientSeed` is the sealed secret in hex. If it never comes, the service opens the lock when that is due, and deals the same cards. A round that has ended is answered as it ended.",
      answer: PastRound,
      errors: ["wrong-opening", "wrong-round", "bet-undecided", "wrong-table-kind", "table-frozen"],
    },
  },
  passShoe: {
    method: "POST",
    path: "/v1/tables/{id}/pass",
    input: { path: IdPath, body: PassRequest },
    docs: import.meta.lean ?? {
      summary: "Decline the shoe at a shared table",
      answer: TableView,
      errors: ["wrong-table-kind", "session-closed", "table-frozen"],
    },
  },
  listRounds: {
    method: "GET",
    path: "/v1/tables/{id}/rounds",
    input: { path: IdPath, query: HistoryQuery },
    docs: import.meta.lean ?? { summary: "List past rounds, newest first", description: PAGED, answer: History },
  },
  getRound: {
    method: "GET",
    path: "/v1/tables/{id}/rounds/{round}",
    input: { path: RoundPath },
    docs: import.meta.lean ?? {
      summary: "Recall a round",
      description: "It is not found until it has ended.",
      answer: PastRound,
    },
  },
  revealShoe: {
    method: "POST",
    path: "/v1/tables/{id}/shoes/{shoe}/reveal",
    input: { path: ShoePath },
    docs: import.meta.lean ?? {
      summary: "End a private table's shoe, and reveal its seed",
      answer: Reveal,
      errors: ["bet-undecided", "wrong-table-kind", "table-frozen"],
    },
  },
  getTranscript: {
    method: "GET",
    path: "/v1/tables/{id}/shoes/{shoe}",
    input: { path: ShoePath, query: CursorQuery },
    docs: import.meta.lean ?? {
      summary: "Get a shoe's signed records",
      description: `${PAGED} Join the pages' \`records\` and \`keys\`, and take \`seed\` from the last.`,
      answer: Transcript,
    },
  },
  // The `public` function can reach neither the secret nor the store.
  getKeys: {
    method: "GET",
    path: "/.well-known/jwks.json",
    caller: "public",
    docs: import.meta.lean ?? { summary: "Get the public keys that signed records are checked against", answer: Jwks },
  },
  getHealth: {
    method: "GET",
    path: "/health",
    caller: "public",
    docs: import.meta.lean ?? {
      summary: "Check that the service can reach its store and its keys",
      description:
        "For a monitor. It answers 503 within 5 s of the store failing, and within a minute of the secret. `stopped` means that ops have stopped all new play.",
      answer: Health,
    },
  },
});
