import { assert } from "../assert.ts";
import { type Refusal, refusal } from "../contract/errors.ts";
import { placeBet, resendDebit, settleDebit } from "./betting.ts";
import { declineShoe } from "./customs.ts";
import type { Context, Draft } from "./draft.ts";
import { catchUp } from "./due.ts";
import { openBet } from "./opening.ts";
import { confirmPayments } from "./payments.ts";
import { reconcile } from "./restore.ts";
import { beginRetry } from "./retries.ts";
import { closeTable, type Join, join, leave, releaseSeats, renew } from "./seating.ts";
import { endShoe, endShoeByOps, hasUndecidedBet, newShoe, revealOnRequest } from "./shoe.ts";
import { isFrozenIn, type TableState, type UnsignedEntry } from "./state.ts";
import { transfer } from "./transfers.ts";
import { voidRoundByOps } from "./voiding.ts";

const HANDLERS = {
  placeBet,
  resendDebit,
  settleDebit,
  openBet,
  beginRetry,
  confirmPayments,
  catchUp,
  revealOnRequest,
  declineShoe,
  join,
  renew,
  leave,
  transfer,
  closeTable,
  endShoeByOps,
  voidRoundByOps,
  reconcile,
};
type Handlers = typeof HANDLERS;
type Arguments<Handler> = Handler extends (draft: Draft, command: infer Given) => unknown ? Given : never;

export type Command = { [Type in keyof Handlers]: { type: Type } & Arguments<Handlers[Type]> }[keyof Handlers];

/** An entry to append, a refusal, or neither when the table is already as the command would leave it. */
export interface Decision {
  change?: UnsignedEntry;
  refusal?: Refusal;
}

export function decide(before: TableState, command: Command, context: Context): Decision {
  if (isFrozenIn(context.storeId, before) && command.type !== "reconcile") {
    return { refusal: refusal("table-frozen", "This table will not deal again. Ops will settle it with the partner.") };
  }
  if (before.expiresAt !== undefined && context.now >= before.expiresAt) {
    return { refusal: refusal("table-expired", "Start a new demo session.") };
  }
  const unchanged = JSON.stringify(before);
  const draft: Draft = { ...context, state: JSON.parse(unchanged), events: [] };
  const refused = (HANDLERS[command.type] as (draft: Draft, command: Command) => Refusal | undefined)(draft, command);
  if (refused) return { refusal: refused };
  finishDeferred(draft);
  const { state, events } = draft;
  if (events.length === 0 && JSON.stringify(state) === unchanged) return {};
  state.seq++;
  assert(
    state.seats.every(({ balance }) => Number.isSafeInteger(balance) && balance >= 0),
    "a balance is out of range",
  );
  return { change: changeOf(draft) };
}

function changeOf({ now, events, state, terms }: Draft): UnsignedEntry {
  return { at: now, events, state, recordVersion: terms.signs?.version };
}

/** Leaving, ending a shoe and closing all wait for open bets, and happen in the write that decides them. */
function finishDeferred(draft: Draft): void {
  const { state } = draft;
  releaseSeats(draft);
  if (state.status === "closed" || hasUndecidedBet(state)) return;
  if (state.shoe.ending) endShoe(draft, state.shoe.ending);
  if (state.status === "closing") endShoe(draft, "closed");
}

/** A table's first entry. A private table opens with its player seated. */
export function openTable(
  context: Context,
  fixed: Pick<TableState, "terms" | "nonce" | "expiresAt">,
  sitter?: Join,
): UnsignedEntry {
  const state: TableState = {
    ...fixed,
    home: context.storeId,
    seq: 1,
    round: 1,
    shoe: newShoe(context, 1, 1),
    seats: [],
    owed: [],
  };
  const draft: Draft = { ...context, state, events: [{ type: "opened" }] };
  if (sitter) assert(!join(draft, sitter), "a new table has a free seat");
  return changeOf(draft);
}
