// Builds version 1 records. The log keeps only their signatures, so these bytes must never change.
import { present } from "../assert.ts";
import { toIso } from "../calendar.ts";
import type { Payload, PayloadOf } from "../contract/records.ts";
import { beaconDueAt } from "../fairness/beacon.ts";
import { type Betting, chainOf, type EventOf, type Spot, type Terms } from "./state.ts";

/** A record, and the session that may see it, if it is not for the whole table. */
export interface Addressed {
  session?: string;
  payload: Payload;
}

export type SignedEvent = EventOf<"accepted" | "dealt" | "forfeited" | "voided" | "revealed">;

export interface Builder {
  offer(table: string, terms: Terms, at: number, spot: Spot): PayloadOf<"offer">;
  /** `offer` is the one at the event's spot. A seat's own records come before the one for the whole table. */
  records(offer: PayloadOf<"offer">, terms: Terms, event: SignedEvent): Addressed[];
}

export function bettingTimes(
  terms: Terms,
  { closesAt, beaconRound }: Betting,
): NonNullable<PayloadOf<"accepted">["betting"]> {
  return {
    closesAt: toIso(closesAt),
    beaconRound,
    beaconDueAt: toIso(beaconDueAt(chainOf(terms), beaconRound)),
  };
}

export const version1: Builder = {
  offer(table, terms, at, spot) {
    const { game, currency } = terms;
    const chain = terms.dealing === "shared" ? terms.chain : undefined;
    return { type: "offer", version: 1, time: toIso(at), table, ...spot, game, currency, chain };
  },

  records(offer, terms, event) {
    switch (event.type) {
      case "accepted": {
        const { session, seat, bets } = event;
        return [
          {
            session,
            payload: {
              ...offer,
              type: "accepted",
              seat,
              bets,
              betting: bettingTimes(terms, present(event.betting, "the betting")),
            },
          },
        ];
      }
      case "dealt": {
        const { key, entropy, burned, player, banker, winner, last, beaconSignature } = event;
        const betting = event.betting && bettingTimes(terms, event.betting);
        const deal = { ...offer, key, entropy, burned, player, banker, winner, last, betting, beaconSignature };
        const receipts = event.seats.map(
          ({ session, seat, bets, balance, funded }): Addressed => ({
            session,
            payload: { ...deal, type: "receipt", seat, bets, balance, funded },
          }),
        );
        return betting ? [...receipts, { payload: { ...deal, type: "deal" } }] : receipts;
      }
      case "voided": {
        const { session, seat, bets, clientSeed: entropy } = event.wager ?? {};
        const betting = event.betting && bettingTimes(terms, event.betting);
        return [{ session, payload: { ...offer, type: "void", reason: event.reason, betting, seat, bets, entropy } }];
      }
      case "forfeited":
        throw new Error("version 1 has no sealed bets");
      case "revealed": {
        const { version, time, table, round, shoe, coup, commitment } = offer;
        const { seed, reason, nextCommitment } = event;
        return [
          {
            payload: {
              type: "reveal",
              version,
              time,
              table,
              round,
              shoe,
              coups: coup - 1,
              commitment,
              seed,
              reason,
              nextCommitment,
            },
          },
        ];
      }
    }
  },
};
