// The seamless wallet protocol: we POST these to `<wallet URL>/<call>`, signed as Standard Webhooks specifies.
// A payment's `webhook-id` is its transaction id. docs/wallets.md gives the rules that a wallet must keep.
import * as z from "zod/mini";
import {
  Amount,
  CurrencyCode,
  Id,
  Metadata,
  Ordinal,
  PlayerId,
  Reference,
  RoundId,
  Slug,
  Stakes,
  Time,
} from "./fields.ts";

export const BalanceCall = z.object({
  partner: Slug,
  player: PlayerId,
  session: Reference,
  table: Id,
  game: Slug,
  currency: CurrencyCode,
  metadata: z.optional(Metadata),
});
export const DebitCall = z.extend(BalanceCall, {
  transactionId: Id,
  round: Ordinal,
  amount: Amount,
  roundId: RoundId,
  roundClosed: z.boolean(),
  /** A payment that was stored in format 1 has none. */
  bets: z.optional(Stakes),
});
/** A credit or a rollback. Each debit gets exactly one of the two. */
export const FollowingCall = z.extend(DebitCall, { debitId: Id });

export const WALLET_CALLS = { balance: BalanceCall, debit: DebitCall, credit: FollowingCall, rollback: FollowingCall };
export type WalletCallName = keyof typeof WALLET_CALLS;
export type WalletCall<Name extends WalletCallName = WalletCallName> = z.infer<(typeof WALLET_CALLS)[Name]>;

/** What a wallet should answer. wallet-reply.ts says what we make of anything else. */
export const WalletAnswer = z.discriminatedUnion("status", [
  z.object({ status: z.literal("ok"), balance: Amount }),
  z.object({ status: z.literal("refused"), reason: z.optional(z.string()) }),
]);
export type WalletAnswer = z.infer<typeof WalletAnswer>;

/** What we POST to a partner's events URL, signed like a wallet call, until it answers with any 2xx status. */
export const SessionClosed = z.extend(BalanceCall, {
  type: z.literal("session.closed"),
  /** Also its `webhook-id`, and the same on every try. */
  eventId: z.string(),
  time: Time,
  closedBy: z.string(),
  /** On a transfer wallet, what the partner pays back to the player. */
  balance: Amount,
});
export type SessionClosed = z.infer<typeof SessionClosed>;
