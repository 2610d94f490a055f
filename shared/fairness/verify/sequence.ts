import type { Payload, PayloadOf, RoundPayload } from "../../contract/records.ts";
import { dealingOf } from "../../contract/records.ts";
import { fullShoe } from "../../rules/cards.ts";
import { type Stakes, stakesOf, totalOf } from "../../rules/settle.ts";
import type { Drawn } from "../draw.ts";
import { checkHonoured, isSealedAccepted } from "./check-seal.ts";
import { requireFields, requireThat } from "./mismatch.ts";

/** What names a table and its terms. It is the same in all of the table's records. */
const TERMS = [
  "version",
  "issuer",
  "partner",
  "table",
  "game",
  "currency",
  "chain",
  "dealing",
  "timelock",
  "maxReturn",
  "opposingBets",
] as const;
const SPOT = ["round", "shoe", "coup", "commitment", "remaining"] as const;

type Offered = Pick<RoundPayload, (typeof TERMS | typeof SPOT)[number]>;

function pick<Name extends keyof RoundPayload>(
  payload: RoundPayload,
  names: readonly Name[],
): Pick<RoundPayload, Name> {
  return Object.fromEntries(names.map((name) => [name, payload[name]])) as Pick<RoundPayload, Name>;
}

export function termsIn(payload: RoundPayload): Pick<RoundPayload, (typeof TERMS)[number]> {
  return pick(payload, TERMS);
}

/** The part of a record that repeats its round's offer. */
export function offeredIn(payload: RoundPayload): Offered {
  return { ...pick(payload, SPOT), ...termsIn(payload) };
}

export function stakesIn(payload: PayloadOf<"accepted" | "receipt" | "void" | "forfeit">): Stakes | undefined {
  return "balance" in payload ? stakesOf(payload.bets) : payload.bets;
}

export type SeatOutcome = PayloadOf<"receipt" | "forfeit" | "void">;

/** Whether the record says how a bet of the seat ended. */
export function isSeatOutcome(payload: Payload): payload is SeatOutcome {
  return "balance" in payload || (payload.type === "void" && payload.seat !== undefined);
}

/** The balance less the money put in. Only a round changes it. */
export function winningsIn({ balance, funded }: PayloadOf<"receipt" | "forfeit">): number | undefined {
  return funded === undefined ? undefined : balance - funded;
}

/** Whether the table goes on to its next round after this record. */
export function endsRound(payload: Payload): boolean {
  if (payload.type === "receipt") return dealingOf(payload) !== "shared";
  if (payload.type === "void") return dealingOf(payload) !== "shared" || payload.seat === undefined;
  return payload.type === "deal" || payload.type === "forfeit";
}

/** Such a void takes the whole round with it, and ends the shoe. */
export function isByOps(payload: PayloadOf<"void">): payload is PayloadOf<"void"> & { reason: "ops" | "restored" } {
  return payload.reason === "ops" || payload.reason === "restored";
}

export function bettingIn(payload: RoundPayload): PayloadOf<"deal">["betting"] {
  return "betting" in payload ? payload.betting : undefined;
}

const EARLIER = "the records before it give";

/** What a run of one seat's records determines about the next. It is replaced, never changed. */
export interface Trail {
  /** Every record so far follows from a full shoe, so the remaining cards are known and not just claimed. */
  fromFullShoe?: boolean;
  time?: number;
  /** Fields that the next record must have. */
  next: Partial<Offered>;
  /** The reason that the next record, a reveal, must give. */
  mustReveal?: "cut-card" | "forfeit" | "ops" | "restored";
  /** At a shared table, the record for the whole table that must follow the seat's own. */
  mustEnd?: { type: "deal" } | { type: "void"; reason: string; seat: undefined };
  closed?: boolean;
  seat?: number;
  /** Balance less money put in, after the last receipt. */
  winnings?: number;
  betting?: PayloadOf<"accepted">["betting"];
  /** The seat's bet on the open round. Undefined when the run began inside that round. */
  bet?: "none" | "settled" | PayloadOf<"accepted">;
}

export const NO_TRAIL: Trail = { next: {} };

/** Checks a record against those before it. `drawn` is its replayed coup, if it has one. */
export function follow(trail: Trail, payload: Payload, drawn: Drawn | undefined): Trail {
  requireThat(!trail.closed, "type", "It comes after the table closed.");
  const { bet } = trail;
  if (typeof bet === "object" && isSealedAccepted(bet) && payload.type !== "reveal") {
    // Ahead of the dates, so that two acceptances convict in either order.
    requireFields(payload, trail.next, EARLIER);
    checkHonoured(bet, payload);
  }
  const time = Date.parse(payload.time);
  requireThat(time >= (trail.time ?? time), "time", "It is dated before the record ahead of it.");
  requireFields(payload, trail.mustEnd ?? {}, EARLIER);
  if (payload.type === "reveal") return { ...afterReveal(trail, payload), time };

  requireThat(!trail.mustReveal, "type", "The shoe had ended, so its seed should have been revealed here.");
  requireFields(payload, trail.next, EARLIER);
  const fromFullShoe = trail.fromFullShoe || payload.coup === 1;
  const known: Trail = { ...trail, time, fromFullShoe, next: offeredIn(payload) };
  if (payload.type === "offer") return payload.coup === 1 ? { bet: "none", ...known } : known;

  if (trail.betting) requireFields(payload, { betting: trail.betting }, EARLIER);
  const seated = { ...known, betting: bettingIn(payload), ...afterSeatRecord(trail, payload) };
  if (!endsRound(payload)) return seated;

  const ended: Trail = {
    ...seated,
    betting: undefined,
    mustEnd: undefined,
    bet: "none",
    next: { ...known.next, round: payload.round + 1 },
  };
  if (payload.type === "forfeit") return { ...ended, mustReveal: "forfeit" };
  if (payload.type === "void") return { ...ended, mustReveal: isByOps(payload) ? payload.reason : undefined };
  const { key, coup, last } = payload as PayloadOf<"deal">;
  return {
    ...ended,
    mustReveal: last ? "cut-card" : undefined,
    next: { ...ended.next, coup: coup + 1, commitment: key, remaining: drawn?.after },
  };
}

function afterSeatRecord(trail: Trail, payload: Exclude<RoundPayload, { type: "offer" }>): Partial<Trail> {
  const { bet } = trail;
  if (payload.type === "deal" || payload.seat === undefined) {
    requireThat(typeof bet !== "object", "type", "The round ends with an accepted bet neither settled nor voided.");
    return {};
  }
  const { seat } = payload;
  requireFields(payload, { seat: trail.seat ?? seat }, EARLIER);
  requireThat(
    bet === undefined || bet === "none" || (bet !== "settled" && payload.type !== "accepted"),
    "round",
    "The seat has already bet on this round.",
  );
  if (payload.type === "accepted") return { seat, bet: payload };

  if (typeof bet === "object")
    requireFields({ bets: stakesIn(payload) }, { bets: bet.bets }, "the seat's acceptance has");
  if (payload.type === "void") {
    // Otherwise the house could void just the winning bets, once it had seen the beacon.
    requireThat(isByOps(payload) || typeof bet !== "object", "reason", "Only ops can void an accepted bet.");
    const mustEnd = isByOps(payload) ? { type: payload.type, reason: payload.reason, seat: undefined } : undefined;
    return { seat, bet: "settled", mustEnd };
  }

  const needsAcceptance = dealingOf(payload) !== "open";
  requireThat(!needsAcceptance || bet !== "none", "bets", "It settles a bet that was never accepted.");
  if (trail.winnings !== undefined) {
    requireThat(payload.funded !== undefined, "funded", "It leaves out the money put in, which earlier receipts give.");
    const net = totalOf(payload.bets, "returned") - totalOf(payload.bets, "stake");
    requireFields(payload, { balance: payload.funded + trail.winnings + net }, EARLIER);
  }
  return { seat, bet: "settled", mustEnd: { type: "deal" }, winnings: winningsIn(payload) };
}

function afterReveal(trail: Trail, payload: PayloadOf<"reveal">): Trail {
  const { next, mustReveal } = trail;
  const { version, issuer, partner, table, round, shoe, reason, nextCommitment } = payload;
  if (next.coup !== undefined) {
    requireFields(payload, { version: next.version, issuer: next.issuer, partner: next.partner }, EARLIER);
    requireFields(
      payload,
      { table: next.table, round: next.round, shoe: next.shoe, coups: next.coup - 1, commitment: next.commitment },
      EARLIER,
    );
    requireThat(!trail.betting && typeof trail.bet !== "object", "type", "The shoe ends with a bet undecided.");
    if (mustReveal) requireFields(payload, { reason: mustReveal }, EARLIER);
    else {
      requireThat(reason !== "cut-card", "reason", "The cut card had not come out.");
      requireThat(reason !== "forfeit", "reason", "No bet had been forfeited.");
    }
    requireThat(
      reason !== "player" || dealingOf(next) !== "shared",
      "reason",
      "No seat can end the shoe of a shared table.",
    );
  }
  const remaining = next.game && { remaining: fullShoe(next.game.decks) };
  return {
    ...trail,
    mustReveal: undefined,
    closed: !nextCommitment,
    next: {
      ...next,
      ...remaining,
      version,
      issuer,
      partner,
      table,
      round,
      shoe: shoe + 1,
      coup: 1,
      commitment: nextCommitment,
    },
  };
}
