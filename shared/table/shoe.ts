import { assert, present } from "../assert.ts";
import type { Refusal } from "../contract/errors.ts";
import { refusal } from "../contract/errors.ts";
import type { RevealReason } from "../contract/records.ts";
import { toHex } from "../fairness/encoding.ts";
import { keyAt } from "../fairness/key-chain.ts";
import { fullShoe } from "../rules/cards.ts";
import { afterUse, refusePastAllowance } from "./allowance.ts";
import type { Context, Draft } from "./draft.ts";
import { type Shoe, spotOf, type TableState } from "./state.ts";

export function newShoe({ vault, hashing, terms }: Context, number: number, firstRound: number): Shoe {
  const { seed, encrypted } = vault.create(number);
  const commitment = toHex(keyAt(hashing, seed, 0));
  return {
    number,
    firstRound,
    coup: 1,
    commitment,
    remaining: fullShoe(terms.game.decks),
    results: "",
    sealed: encrypted,
  };
}

export function hasUndecidedBet({ betting, seats }: TableState): boolean {
  return betting !== undefined || seats.some(({ wager }) => wager);
}

/** Reveals the seed and, unless the table is closing, commits the next shoe. */
export function endShoe(draft: Draft, reason: RevealReason): void {
  const { state } = draft;
  assert(!hasUndecidedBet(state), "a shoe cannot end with a bet undecided");
  const spot = spotOf(state);
  const seed = toHex(draft.vault.open(state.shoe.number, state.shoe.sealed));
  const closes = reason === "closed" || reason === "restored";
  if (closes) state.status = "closed";
  else state.shoe = newShoe(draft, spot.shoe + 1, state.round);
  draft.events.push({
    type: "revealed",
    spot,
    seed,
    reason,
    nextCommitment: closes ? undefined : state.shoe.commitment,
  });
}

export function revealOnRequest(draft: Draft, { shoe }: { shoe: number }): Refusal | undefined {
  const { state } = draft;
  if (draft.terms.dealing === "shared")
    return refusal("wrong-table-kind", "No seat can end the shoe of a shared table.");
  if (shoe > state.shoe.number) return refusal("not-found", `The table is on shoe ${state.shoe.number}.`, "shoe");
  if (shoe < state.shoe.number || state.status === "closed") return;
  if (hasUndecidedBet(state))
    return { ...refusal("bet-undecided", "The shoe can end once the open bet is decided."), retryAfterSeconds: 1 };
  if (state.shoe.coup === 1) {
    const seat = present(state.seats[0], "the private table's seat");
    const paced = refusePastAllowance(seat, draft.now);
    if (paced) return paced;
    seat.wholeAt = afterUse(seat.wholeAt, draft.now);
  }
  state.shoe.ending = "player";
}

export function endShoeByOps({ state }: Draft): undefined {
  if (state.status !== "closed") state.shoe.ending = "ops";
}
