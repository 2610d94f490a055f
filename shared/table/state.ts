// What a log entry stores. These shapes are a released format: see docs/architecture.md before changing one.

import { assert } from "../assert.ts";
import type { Refusal, WalletCode } from "../contract/errors.ts";
import type { TransferType } from "../contract/fields.ts";
import type { RecordVersion, RevealReason, VoidReason } from "../contract/records.ts";
import type { Chain } from "../fairness/beacon.ts";
import type { Seal, Timelock } from "../fairness/seal.ts";
import type { SetRules } from "../rules/bet-sets.ts";
import type { Card, Remaining } from "../rules/cards.ts";
import type { Hand, Winner } from "../rules/drawing.ts";
import type { Game } from "../rules/games.ts";
import type { Currency } from "../rules/money.ts";
import type { Odds } from "../rules/odds.ts";
import type { Settlement, Stakes } from "../rules/settle.ts";

export interface TableRef {
  partner: string;
  id: string;
}

/** How a table gets its cards' entropy: from the player's seed, from that seed under a timelock, or from a beacon. */
export type Kind =
  { dealing: "open" } | { dealing: "sealed"; timelock: Timelock } | { dealing: "shared"; chain: Chain };

/** What never changes at a table. Stored once, under its hash, for all tables that share it. */
export type Terms = Offering & Kind & { recordVersion: RecordVersion };

export interface Offering extends SetRules {
  name: string;
  game: Game;
  odds: Odds["bets"];
  currency: Currency;
  wallet: "transfer" | "seamless";
  /** What its records name, from version 2 on. `issuer` is the id of the deployment's first key. */
  signs?: { version: RecordVersion; issuer: string; partner: string };
}

/** Times are in milliseconds since 1970. */
export interface TableState {
  /** The hash of its terms. */
  terms: string;
  /** The id of the store that it was opened in. In any other, it is a restored copy. */
  home: string;
  /** Random, so that wallet transaction ids never repeat, even if a table's id does. */
  nonce?: string;
  /** Entries so far. */
  seq: number;
  /** The open round. */
  round: number;
  shoe: Shoe;
  seats: Seat[];
  /** Credits and rollbacks that the wallet has yet to confirm. */
  owed: Payment[];
  /** Notices that the partner's events URL has yet to acknowledge. */
  notices?: Notice[];
  /** Shared tables only, from a round's first bet on. */
  betting?: Betting;
  /** The seat that holds the shoe as honorary banker. */
  banker?: number;
  nextRoundAt?: number;
  /** Demo tables only. */
  expiresAt?: number;
  status?: "closing" | "closed";
}

export interface Shoe {
  number: number;
  firstRound: number;
  coup: number;
  commitment: string;
  remaining: Remaining;
  results: string;
  /** The encrypted seed, at every kind of table. */
  sealed: string;
  /** The shoe ends for this reason as soon as no bet is undecided. */
  ending?: RevealReason;
}

export interface Betting {
  closesAt: number;
  beaconRound: number;
}

/** Who is in a seat. */
export interface Sitter {
  seat: number;
  session: string;
  player: string;
}

export type LeaveReason = "partner" | "idle" | "table-closed" | "restored" | "replaced";

export interface Seat extends Sitter {
  /** With a seamless wallet, the last balance that we know of. */
  balance: number;
  /** Transfers in less transfers out. */
  funded: number;
  commission: number;
  activeAt: number;
  wager?: Wager;
  leaving?: LeaveReason;
  /** The metadata itself is in the session's claim, where it adds nothing to each entry. */
  hasMetadata?: true;
  /** Its partner had an events URL when it sat down. */
  announced?: true;
  /** The last round in which the seat declined the shoe. */
  declinedIn?: number;
  /** When its allowance of voided bets and unplayed shoes is whole again. */
  wholeAt?: number;
}

/** A seat's one set of bets for the open round. */
export interface Wager {
  status: "debiting" | "accepted" | "void";
  bets: Stakes;
  clientSeed?: string;
  seal?: Seal;
  /** Drawn in the write that accepts a sealed bet. */
  nonce?: string;
  placedAt: number;
  /** When the allowance for sending its debit again is whole. */
  wholeAt?: number;
  /** Seamless wallets only: the stem of its transaction ids. */
  id?: string;
}

/** What we send to a partner about a session, and keep sending until it answers. */
interface Sent extends Sitter {
  round: number;
  amount: number;
  owedAt: number;
  hasMetadata?: true;
  /** The last try that failed. `heardSince` says that the wallet has since confirmed another of the table's payments. */
  tried?: { at: number; cause: string; heardSince?: true };
  /** A request is retrying this player's payments, and until this time no other request does. */
  retryingUntil?: number;
}

/** What is known of the debit of a voided bet. */
export type DebitFate = "refused" | "taken" | "unknown";

export interface Payment extends Sent {
  type: "debit" | "credit" | "rollback";
  wager: string;
  /** The stakes, for the wallet call. Release 1 did not keep them. */
  bets?: Stakes;
  /** Rollbacks only. */
  debit?: DebitFate;
}

/** Its amount is the final balance. */
export interface Notice extends Sent {
  type: "session.closed";
  id: string;
  reason: LeaveReason;
}

export type Debt = Payment | Notice;

/** The place in the shoe that an offer binds. */
export interface Spot {
  round: number;
  shoe: number;
  coup: number;
  commitment: string;
  remaining: Remaining;
}

export interface Dealt {
  type: "dealt";
  spot: Spot;
  key: string;
  entropy: string;
  burned: Card[];
  player: Hand;
  banker: Hand;
  winner: Winner;
  last: boolean;
  betting?: Betting;
  beaconSignature?: string;
  seal?: Seal;
  seats: Settled[];
}

export type Settled = Sitter & { bets: Settlement; balance: number; funded?: number };

export interface Forfeited {
  type: "forfeited";
  spot: Spot;
  seal: Seal;
  beaconSignature: string;
  seats: Settled[];
}

/** It has `betting` at a shared table, and `sealed` at a sealed one. */
export interface Accepted extends Sitter {
  type: "accepted";
  spot: Spot;
  bets: Stakes;
  betting?: Betting;
  sealed?: { seal: Seal; key: string; nonce: string };
}

export interface Voided {
  type: "voided";
  spot: Spot;
  reason: VoidReason;
  /** Why the wallet refused the debit. It is in no signed record. */
  walletCode?: WalletCode;
  /** Seamless wallets only. */
  debit?: DebitFate;
  betting?: Betting;
  /** Absent when the whole round of a shared table is voided. */
  wager?: Sitter & { bets: Stakes; clientSeed?: string; seal?: Seal };
}

export interface Revealed {
  type: "revealed";
  spot: Spot;
  seed: string;
  reason: RevealReason;
  nextCommitment?: string;
}

export type Event =
  | Accepted
  | Dealt
  | Forfeited
  | Voided
  | Revealed
  | { type: "opened" }
  | ({ type: "joined" } & Sitter)
  | ({ type: "left"; reason: LeaveReason; balance: number } & Sitter)
  | ({ type: "transferred"; reference: string; transfer: TransferType; amount: number; balance: number } & Sitter)
  | ({ type: "transfer-declined"; reference: string; refusal: Refusal } & Sitter)
  | ({ type: "adjusted"; amount: number } & Sitter)
  | { type: "placed"; spot: Spot; debit: Payment; bets: Stakes; clientSeed?: string }
  | { type: "confirmed"; payments: Payment[] };

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** What happened, and the table's whole state after it. */
export interface UnsignedEntry {
  at: number;
  events: Event[];
  state: TableState;
  /** Names the builder of its records. Absent for version 1. */
  recordVersion?: RecordVersion;
  /** Random, at a seamless table. It tells apart two requests that decide alike, since only the writer calls the wallet. */
  writer?: string;
}

export interface Entry extends UnsignedEntry {
  kid: string;
  /** One for each record of `recordsOf`, in that order. */
  signatures: string[];
}

/** The beacon of a shared or a sealed table. */
export function chainOf(kind: Kind): Chain {
  assert(kind.dealing !== "open", "an open table has no beacon");
  return kind.dealing === "shared" ? kind.chain : kind.timelock.chain;
}

/** The seats whose bets an event settled, by a deal or a forfeit. */
export function settledBy(event: Event): Settled[] {
  return "seats" in event ? event.seats : [];
}

export function spotOf({ round, shoe }: TableState): Spot {
  return { round, shoe: shoe.number, coup: shoe.coup, commitment: shoe.commitment, remaining: shoe.remaining };
}

/** Whether the stake is neither settled nor returned. */
export function isOpen(wager: Wager | undefined): wager is Wager {
  return wager !== undefined && wager.status !== "void";
}

export function seatOf(state: TableState, session: string): Seat | undefined {
  return state.seats.find((seat) => seat.session === session);
}

export function sitterOf({ seat, session, player }: Sitter): Sitter {
  return { seat, session, player };
}

export function transactionId({ wager, type }: Pick<Payment, "wager" | "type">): string {
  return `${wager}-${type}`;
}

export function debtsOf({ owed, notices = [] }: TableState): Debt[] {
  return [...owed, ...notices];
}

export function debtId(debt: Debt): string {
  return debt.type === "session.closed" ? debt.id : transactionId(debt);
}

export function eventsOf<Type extends Event["type"]>({ events }: UnsignedEntry, type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

/** Closed and paid up: nothing can change it again. */
export function isFinished(state: TableState): boolean {
  return state.status === "closed" && debtsOf(state).length === 0;
}

/** A restored copy. One that was finished before the backup has nothing to reconcile. */
export function isFrozenIn(storeId: string, state: TableState): boolean {
  return state.home !== storeId && !isFinished(state);
}
