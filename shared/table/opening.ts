// How an accepted sealed bet ends: by the player's secret, or by its lock. Nothing can void it.
import { present } from "../assert.ts";
import { type Refusal, refusal } from "../contract/errors.ts";
import { type Seal, sealedEntropy, sealHash } from "../fairness/seal.ts";
import { mapBets } from "../rules/settle.ts";
import { dealCoup, openNextRound, settleSeats } from "./dealing.ts";
import type { Draft } from "./draft.ts";
import { spotOf, type TableState } from "./state.ts";

/** What a lock gave under its verified beacon. `secret` is in hex, and absent only if the lock is false. */
export interface Unlocked {
  lock: string;
  secret?: string;
}

export function acceptedSeal({ seats }: TableState): { seal: Seal; nonce: string } | undefined {
  const { seal, nonce } = seats[0]?.wager ?? {};
  return seal && nonce !== undefined ? { seal, nonce } : undefined;
}

/** Deals, and is true, if this is the secret that was sealed. */
function dealIfSealed(draft: Draft, secret: string): boolean {
  const { state, terms, table, hashing } = draft;
  const { seal, nonce } = present(acceptedSeal(state), "the sealed bet");
  if (sealHash(hashing, { ...terms.signs, table, round: state.round }, secret) !== seal.hash) return false;
  dealCoup(draft, sealedEntropy(secret, nonce));
  return true;
}

export function openBet(
  draft: Draft,
  { round, clientSeed }: { round: number; clientSeed: string },
): Refusal | undefined {
  const { state, terms } = draft;
  if (terms.dealing !== "sealed") return refusal("wrong-table-kind", "Only a sealed table has bets to open.");
  // The round has ended, and the log holds its answer.
  if (round < state.round) return;
  if (round > state.round || !state.seats[0]?.wager)
    return refusal("wrong-round", `Round ${round} has no bet.`, "round");
  if (!acceptedSeal(state)) return refusal("bet-undecided", "Send the seed only once you hold the acceptance.");
  if (!dealIfSealed(draft, clientSeed)) return refusal("wrong-opening", "The bet still stands.", "clientSeed");
}

/**
 * A false lock loses the stake. A refund would let the house dodge a win by blaming the lock, and a fresh draw would
 * let it roll again. The shoe ends too, since the acceptance gave away this coup's key.
 */
export function openByLock(draft: Draft, beaconSignature: string, unlocked: Unlocked | undefined): void {
  const { state, events } = draft;
  const seal = acceptedSeal(state)?.seal;
  // After a lost race, the lock that was opened may be an earlier bet's.
  if (!seal || seal.lock !== unlocked?.lock) return;
  if (unlocked.secret !== undefined && dealIfSealed(draft, unlocked.secret)) return;
  const seats = settleSeats(draft, (stakes) => mapBets(stakes, (stake) => ({ stake, returned: 0, commission: 0 })));
  events.push({ type: "forfeited", spot: spotOf(state), seal, beaconSignature, seats });
  state.shoe.ending = "forfeit";
  openNextRound(state);
}
