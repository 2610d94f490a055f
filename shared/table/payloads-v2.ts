// Builds version 2 records, which add a table's origin and sealed bets to those of version 1.
import { present } from "../assert.ts";
import type { Seal } from "../fairness/seal.ts";
import { type Builder, type SignedEvent, version1 } from "./payloads-v1.ts";

function sealIn(event: SignedEvent): Seal | undefined {
  if (event.type === "voided") return event.wager?.seal;
  return event.type === "dealt" ? event.seal : undefined;
}

export const version2: Builder = {
  offer(table, terms, at, spot) {
    const { issuer, partner } = present(terms.signs, "the table's issuer");
    const { maxReturn, opposingBets } = terms;
    const timelock = terms.dealing === "sealed" ? terms.timelock : undefined;
    return {
      ...version1.offer(table, terms, at, spot),
      version: 2,
      issuer,
      partner,
      dealing: terms.dealing,
      maxReturn,
      opposingBets,
      timelock,
    };
  },

  records(offer, terms, event) {
    if (event.type === "accepted" && event.sealed) {
      const { session, seat, bets, sealed } = event;
      return [{ session, payload: { ...offer, type: "accepted", seat, bets, ...sealed } }];
    }
    if (event.type === "forfeited") {
      const { seal, beaconSignature } = event;
      return event.seats.map(({ session, seat, bets, balance, funded }) => ({
        session,
        payload: { ...offer, type: "forfeit", seat, bets, balance, funded, seal, beaconSignature },
      }));
    }
    const { issuer, partner } = offer;
    const seal = sealIn(event);
    return version1
      .records(offer, terms, event)
      .map(({ session, payload }) => ({ session, payload: { ...payload, issuer, partner, ...(seal && { seal }) } }));
  },
};
