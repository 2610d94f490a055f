import { beaconDueAt, beaconRandomness, WRITE_GRACE_MS } from "../fairness/beacon.ts";
import { acceptanceWindow } from "../fairness/seal.ts";
import { dealCoup } from "./dealing.ts";
import type { Draft } from "./draft.ts";
import { openByLock, type Unlocked } from "./opening.ts";
import { type Betting, chainOf, type TableState, type Terms } from "./state.ts";
import { voidWager } from "./voiding.ts";

/** Already verified against the table's chain. At a sealed table it comes with what it unlocked. */
export interface Beacon {
  round: number;
  signature: string;
  unlocked?: Unlocked;
}

export interface CatchUp {
  beacon?: Beacon;
  /** Closes sessions that have done nothing for this long. */
  idleMs?: number;
}

/** The wallet's three seconds, and two more for whoever sent the debit to write its outcome. */
const DEBIT_DEADLINE_MS = 5000;

/** When the open round's bets must be in, and the beacon that it then waits for: to deal, or to open a sealed bet's lock. */
export function deadlineOf({ betting, seats }: TableState, terms: Terms): Betting | undefined {
  if (terms.dealing !== "sealed") return betting;
  const beaconRound = seats[0]?.wager?.seal?.beaconRound;
  if (beaconRound === undefined) return;
  return { closesAt: acceptanceWindow(terms.timelock, beaconRound).to - WRITE_GRACE_MS, beaconRound };
}

/** The beacon round that the open round is waiting for, once that is due. */
export function awaitedBeacon(state: TableState, terms: Terms, now: number): number | undefined {
  const round = deadlineOf(state, terms)?.beaconRound;
  return round && now >= beaconDueAt(chainOf(terms), round) ? round : undefined;
}

/** Settles the open round, if this is the beacon that it waits for. */
export function useBeacon(draft: Draft, beacon: Beacon | undefined): void {
  const { state, terms, hashing, now } = draft;
  if (!beacon || beacon.round !== awaitedBeacon(state, terms, now)) return;
  if (terms.dealing === "sealed") openByLock(draft, beacon.signature, beacon.unlocked);
  else dealCoup(draft, beaconRandomness(hashing, beacon.signature), beacon.signature);
}

/** Does what time alone has made due. Any request or the sweeper may ask for it. */
export function catchUp(draft: Draft, { beacon, idleMs }: CatchUp): undefined {
  const { state, now } = draft;
  for (const seat of state.seats) {
    if (idleMs !== undefined && now - seat.activeAt >= idleMs) seat.leaving ??= "idle";
    if (seat.wager?.status !== "debiting") continue;
    const deadline = deadlineOf(state, draft.terms);
    if (deadline && now >= deadline.closesAt + WRITE_GRACE_MS) voidWager(draft, seat, "late");
    else if (now >= seat.wager.placedAt + DEBIT_DEADLINE_MS) voidWager(draft, seat, "timeout");
  }
  if (state.status !== "closed" && draft.vault.exposed(state.shoe.sealed)) state.shoe.ending ??= "ops";
  useBeacon(draft, beacon);
}
