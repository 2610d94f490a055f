import { assert } from "../assert.ts";
import { drawCoup } from "../fairness/draw.ts";
import { toHex } from "../fairness/encoding.ts";
import { keyAt } from "../fairness/key-chain.ts";
import { RESULT_LETTERS } from "../rules/roads.ts";
import { type Settlement, type Stakes, settle, totalOf } from "../rules/settle.ts";
import { moveShoeOn } from "./customs.ts";
import type { Draft } from "./draft.ts";
import { owe } from "./payments.ts";
import { type Settled, sitterOf, spotOf, type TableState } from "./state.ts";

export function openNextRound(state: TableState): void {
  state.round++;
  delete state.betting;
  for (const seat of state.seats) delete seat.wager;
}

/** Settles each accepted bet as `outcome` says. */
export function settleSeats(draft: Draft, outcome: (stakes: Stakes) => Settlement): Settled[] {
  return draft.state.seats.flatMap((seat) => {
    assert(seat.wager?.status !== "debiting", "a round cannot be settled while a debit is open");
    if (seat.wager?.status !== "accepted") return [];
    const bets = outcome(seat.wager.bets);
    seat.balance += totalOf(bets, "returned");
    seat.commission += totalOf(bets, "commission");
    owe(draft, seat, "credit", totalOf(bets, "returned"));
    const funded = draft.terms.wallet === "transfer" ? seat.funded : undefined;
    return [{ ...sitterOf(seat), bets, balance: seat.balance, funded }];
  });
}

/** The key of the open round's coup. */
export function coupKey({ state: { shoe }, hashing, vault }: Draft): Uint8Array {
  const key = keyAt(hashing, vault.open(shoe.number, shoe.sealed), shoe.coup);
  assert(toHex(hashing.sha256(key)) === shoe.commitment, "the stored seed does not match the commitment");
  return key;
}

/** Deals the open round and settles every seat. */
export function dealCoup(draft: Draft, entropy: string, beaconSignature?: string): void {
  const { state, terms, hashing } = draft;
  const { shoe } = state;
  const spot = spotOf(state);
  const keyBytes = coupKey(draft);

  const drawn = drawCoup(hashing, terms.game, { ...spot, key: keyBytes, entropy });
  const { burned, player, banker, winner, last } = drawn;
  const key = toHex(keyBytes);
  const seats = settleSeats(draft, (stakes) => settle(terms.game, stakes, drawn));
  draft.events.push({
    type: "dealt",
    spot,
    key,
    entropy,
    burned,
    player,
    banker,
    winner,
    last,
    betting: state.betting,
    beaconSignature,
    seal: state.seats[0]?.wager?.seal,
    seats,
  });

  shoe.coup++;
  shoe.commitment = key;
  shoe.remaining = drawn.after;
  shoe.results += RESULT_LETTERS[winner];
  if (last) shoe.ending = "cut-card";
  if (terms.game.minRoundSeconds > 0) state.nextRoundAt = draft.now + terms.game.minRoundSeconds * 1000;
  openNextRound(state);
  if (terms.dealing === "shared" && (winner === "player" || state.banker === undefined)) moveShoeOn(state);
}
