import type { Hashing } from "../fairness/hashing.ts";
import type { Event, TableState, Terms } from "./state.ts";

/** The house's seeds, which live only encrypted. */
export interface Vault {
  create(shoe: number): { seed: Uint8Array; encrypted: string };
  open(shoe: number, encrypted: string): Uint8Array;
  /** 16 random bytes in hex. */
  nonce(): string;
  /** The key that encrypted it may have leaked. */
  exposed(encrypted: string): boolean;
}

/** Everything outside the table's state that a decision may use. */
export interface Context {
  now: number;
  storeId: string;
  /** The table's id. */
  table: string;
  terms: Terms;
  hashing: Hashing;
  vault: Vault;
}

/** A decision in the making. It changes its own copy of the state, so a refusal leaves no trace. */
export interface Draft extends Context {
  state: TableState;
  events: Event[];
}
