import { type Refusal, refusal } from "../contract/errors.ts";
import { moveShoeOn } from "./customs.ts";
import type { Draft } from "./draft.ts";
import { announceClose, refuseWhileUnheard } from "./notices.ts";
import { isOpen, type Seat, seatOf, sitterOf, type TableState, type Terms } from "./state.ts";

export interface Join extends Pick<Seat, "hasMetadata" | "announced"> {
  session: string;
  player: string;
  /** The lowest free one if left out. */
  seat?: number;
  /** A seamless wallet's balance, or a demo's play money. */
  balance: number;
  /** Closes the player's earlier session here. */
  replace?: boolean;
  /** That session's seat, to take if it is free and no other is named. */
  formerSeat?: number;
}

/** Renewals closer together than this are not written. */
const RENEWAL_GAP_MS = 60_000;

export function freeSeats({ seats }: TableState, terms: Terms): number[] {
  const numbers = Array.from({ length: terms.dealing === "shared" ? terms.game.seats : 1 }, (_, at) => at + 1);
  return numbers.filter((number) => seats.every(({ seat }) => seat !== number));
}

/** An earlier session with a bet undecided is only told to leave. The join must then be tried again. */
export function join(draft: Draft, joining: Join): Refusal | undefined {
  const { session, player, seat: asked, balance, replace, formerSeat, hasMetadata, announced } = joining;
  const { state, terms, now, events } = draft;
  if (state.status) return refusal("table-closed", "The table seats no one new.", "table");
  const unheard = refuseWhileUnheard(state);
  if (unheard) return unheard;
  const earlier = state.seats.find((seat) => seat.player === player);
  if (earlier && !replace) {
    const detail = `The player already has a seat at this table, in session ${earlier.session}. Send replace to close it.`;
    return { ...refusal("seat-unavailable", detail, "player"), session: earlier.session };
  }
  if (earlier) {
    earlier.leaving ??= "replaced";
    releaseSeats(draft);
    if (state.seats.includes(earlier)) return;
  }
  const free = freeSeats(state, terms);
  const wanted = asked ?? free.find((number) => number === formerSeat);
  const seat = free.find((number) => number === (wanted ?? number));
  if (!seat) return refusal("seat-unavailable", `The free seats are: ${free.join(", ") || "none"}.`, "seat");
  const funded = terms.wallet === "transfer" ? balance : 0;
  state.seats.push({ seat, session, player, balance, funded, commission: 0, activeAt: now, hasMetadata, announced });
  state.seats.sort((one, other) => one.seat - other.seat);
  if (terms.dealing === "shared") state.banker ??= seat;
  events.push({ type: "joined", seat, session, player });
}

export function renew({ state, now }: Draft, { session }: { session: string }): undefined {
  const seat = seatOf(state, session);
  if (seat && now - seat.activeAt >= RENEWAL_GAP_MS) seat.activeAt = now;
}

export function leave({ state }: Draft, { session }: { session: string }): undefined {
  const seat = seatOf(state, session);
  if (seat) seat.leaving ??= "partner";
}

export function closeTable({ state }: Draft): undefined {
  state.status ??= "closing";
  for (const seat of state.seats) seat.leaving ??= "table-closed";
}

/** Lets go of each leaving seat that has no bet undecided. A private table closes behind its player. */
export function releaseSeats(draft: Draft): void {
  const { state, terms, events } = draft;
  const stays = ({ wager }: Seat): boolean => isOpen(wager);
  for (const seat of state.seats) {
    if (!seat.leaving || stays(seat)) continue;
    state.seats = state.seats.filter((other) => other !== seat);
    events.push({ type: "left", ...sitterOf(seat), reason: seat.leaving, balance: seat.balance });
    announceClose(draft, seat, seat.leaving);
    if (state.banker === seat.seat) moveShoeOn(state);
    if (terms.dealing !== "shared") state.status ??= "closing";
  }
}
