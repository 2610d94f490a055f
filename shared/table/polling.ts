// When a seat should next ask for the table. The cards are never shown later for it, since every wait ends at or
// before the first whole second after the beacon that deals them.
import { beaconDueAt } from "../fairness/beacon.ts";
import type { TableState, Terms } from "./state.ts";

/** How stale the other seats' bets may get, and how late a seat may learn that betting has begun. */
const GLANCE_SECONDS = { least: 2, most: 5 };

function secondsToNextLook({ betting }: TableState, terms: Terms, now: number): number {
  if (terms.dealing !== "shared") return GLANCE_SECONDS.least;
  const { game, chain } = terms;
  if (!betting) {
    // A seat that learns this late of the first bet still has two thirds of the time to place its own.
    return Math.min(Math.max(Math.floor(game.bettingSeconds / 3), GLANCE_SECONDS.least), GLANCE_SECONDS.most);
  }
  const toClose = Math.ceil((betting.closesAt - now) / 1000);
  if (toClose > 1) return Math.min(toClose, GLANCE_SECONDS.most);
  // The bets are all but final, and nothing else happens before the beacon.
  return Math.max(1, Math.ceil((beaconDueAt(chain, betting.beaconRound) - now) / 1000));
}

export function secondsToNextPoll(state: TableState, terms: Terms, session: string, now: number): number {
  const seconds = secondsToNextLook(state, terms, now);
  const awaitsPayment = !state.betting && state.owed.some((payment) => payment.session === session);
  return awaitsPayment ? GLANCE_SECONDS.least : seconds;
}
