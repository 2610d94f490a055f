// The player's money, as the page may state it.
// A seamless wallet pays after the round and moves without us, so its balance is only ever a figure that it gave.
import { totalOf } from "../../../../shared/rules/index.ts";
import type { ForfeitRound, Round, TableView } from "../../../sdk/index.ts";

export interface Purse {
  balance?: number;
  /** What the wallet has yet to confirm. */
  owed: number;
  /** The balance once nothing is owed, if that follows from what the wallet said. */
  whenPaid?: number;
  /** The round whose stake the wallet had already taken when it gave the balance. */
  stakedOn?: number;
  /** The wallet did not answer when it was last asked. */
  isSilent?: boolean;
}

export function openingPurse({ wallet, balance, owed = 0 }: TableView): Purse {
  return { balance: wallet === "transfer" ? balance : undefined, owed };
}

/** A receipt's balance counts the return as paid, which the wallet may not have done. */
export function purseAfterRound(purse: Purse, { round, bets, balance }: Round | ForfeitRound): Purse {
  const returned = totalOf(bets, "returned");
  const afterStake = (purse.stakedOn === round ? purse.balance : undefined) ?? (balance as number) - returned;
  return {
    balance: afterStake,
    owed: purse.owed + returned,
    whenPaid: purse.owed === 0 ? afterStake + returned : undefined,
  };
}

/** A debt stays on show until the balance is known to hold it, so that a win never goes missing. */
export function purseAfterPoll(purse: Purse, { owed = 0 }: TableView): Purse {
  if (owed > purse.owed) return { ...purse, owed, whenPaid: undefined };
  return owed === 0 && purse.whenPaid !== undefined ? { balance: purse.whenPaid, owed } : purse;
}
