// What the partner's routes answer.

import * as z from "zod/mini";
import { WALLET_CODES } from "./errors.ts";
import {
  Amount,
  BetKind,
  Currency,
  CurrencyCode,
  Hand,
  Id,
  matching,
  Ordinal,
  PlayerId,
  perBet,
  Reference,
  RoundId,
  Settlement,
  Slug,
  Stake,
  Status,
  Time,
  TransferType,
  Winner,
} from "./fields.ts";
import { StakeRange, setRules } from "./game.ts";
import { Dealing, SeatNumber, VoidReason } from "./records.ts";

const StopScope = z.enum(["partner", "game", "player"]);

const tableLimits = { limits: StakeRange, ...setRules };

export const Session = z.object({
  id: Reference,
  player: PlayerId,
  table: Id,
  seat: SeatNumber,
  game: Slug,
  currency: Currency,
  ...tableLimits,
  status: Status,
  balance: Amount,
  owed: Amount,
  /** Of a bet that is neither settled nor returned, and so is in no row yet. */
  openRoundId: z.optional(RoundId),
  recordVersion: Ordinal,
  dealing: Dealing,
  closedBy: z.optional(z.enum(["partner", "idle", "table-closed", "restored", "replaced"])),
  openedAt: Time,
  /** When its last round was dealt or voided. */
  lastPlayedAt: z.optional(Time),
  closedAt: z.optional(Time),
  /** A read key gets none of these three. */
  seed: z.optional(z.string()),
  historyUrl: z.optional(z.string()),
  historyToken: z.optional(z.string()),
});
export const LaunchedSession = z.extend(Session, {
  historyUrl: z.string(),
  historyToken: z.string(),
  token: z.string(),
  expiresAt: Time,
  launchUrl: z.string(),
});

export const Transfer = z.object({
  reference: Reference,
  session: Reference,
  type: TransferType,
  amount: Amount,
  balance: Amount,
  time: Time,
});

export const SharedTable = z.object({
  id: Id,
  game: Slug,
  currency: Currency,
  status: Status,
  round: Ordinal,
  recordVersion: Ordinal,
  ...tableLimits,
  /** The shoe's winners so far, as P, B and T. */
  results: z.string(),
  capacity: SeatNumber,
  freeSeats: z.array(SeatNumber),
  seats: z.array(z.object({ seat: SeatNumber, session: Reference, player: PlayerId })),
});

const row = { time: Time, table: Id, session: Reference, player: PlayerId, game: Slug, currency: CurrencyCode };

/** On the rows and the rollback of a void with a seamless wallet: what is known of its debit. */
const Debit = z.optional(z.enum(["refused", "taken", "unknown"]));
/** Such as `TD 9S`, in the order dealt. */
const Cards = z.optional(z.string());

export const RoundRow = z.object({
  ...row,
  round: Ordinal,
  status: z.enum(["dealt", "void", "forfeit"]),
  winner: z.optional(Winner),
  reason: z.optional(VoidReason),
  bets: Settlement,
  staked: Amount,
  returned: Amount,
  commission: Amount,
  roundId: RoundId,
  debit: Debit,
  playerCards: Cards,
  bankerCards: Cards,
});

export const MovementRow = z.object({
  ...row,
  type: z.enum([...TransferType.options, "final-balance", "adjustment", "debit", "credit", "rollback"]),
  reference: z.string(),
  round: z.optional(Ordinal),
  amount: z.int(),
  roundId: z.optional(RoundId),
  debit: Debit,
});

/** A day's total can pass 2^53 in a currency of eight decimals. */
const Total = matching(/^-?\d+$/, "an integer as text");
export const DailyRow = z.object({
  day: z.iso.date(),
  currency: CurrencyCode,
  game: Slug,
  rounds: Amount,
  staked: Total,
  returned: Total,
  commission: Total,
  grossRevenue: Total,
  decimals: Currency.shape.decimals,
  /** What the exact odds of a full shoe give for those stakes. */
  expectedReturned: Total,
  /** Of `returned`, at most. Bets on one coup are taken to win and lose together. */
  standardDeviation: Total,
  /** With `by=bet`. `rounds` then counts those that had this bet. */
  bet: z.optional(BetKind),
});

export const LargeWin = z.object({
  ...z.pick(DailyRow, { day: true, currency: true, decimals: true, game: true }).shape,
  time: Time,
  player: PlayerId,
  roundId: RoundId,
  staked: Amount,
  returned: Amount,
});

const freshness = { completeThrough: Time };
export const RoundPage = z.object({ rounds: z.array(RoundRow), cursor: z.optional(z.string()), ...freshness });
export const MovementPage = z.object({ movements: z.array(MovementRow), cursor: z.optional(z.string()), ...freshness });
export const DailyReport = z.object({ days: z.array(DailyRow), largestWins: z.array(LargeWin), ...freshness });

export const Stop = z.object({
  /** A lift has the id of the stop that it lifted. */
  id: Id,
  scope: StopScope,
  target: PlayerId,
  stopped: z.boolean(),
  by: z.enum(["ops", "partner"]),
  reason: z.string(),
  time: Time,
  /** When the stop lapses by itself. */
  until: z.optional(Time),
});
export const StopList = z.object({ stops: z.array(Stop), history: z.array(Stop), cursor: z.optional(z.string()) });

export const PaymentReport = z.object({
  transactionId: Id,
  type: z.enum(["debit", "credit", "rollback"]),
  amount: Amount,
  /** Only a debit can be `refused`, or `unanswered` for good. A rollback then follows it. */
  status: z.enum(["pending", "confirmed", "refused", "unanswered"]),
  debit: Debit,
  owedAt: Time,
  /** When the status became final. */
  endedAt: z.optional(Time),
  /** Why the last try of a pending call failed. */
  lastFailure: z.optional(z.object({ time: Time, cause: z.string() })),
});

export const RoundReport = z.object({
  roundId: RoundId,
  status: z.enum(["debiting", "accepted", "dealt", "void", "forfeit"]),
  reason: z.optional(VoidReason),
  walletCode: z.optional(z.enum(WALLET_CODES)),
  table: Id,
  round: Ordinal,
  seat: SeatNumber,
  session: Reference,
  /** Here `player` is the hand. */
  playerId: PlayerId,
  game: Slug,
  currency: Currency,
  /** What each bet returned is there once the round has ended. */
  bets: perBet(z.object({ stake: Stake, returned: z.optional(Amount), commission: z.optional(Amount) })),
  staked: Amount,
  returned: z.optional(Amount),
  player: z.optional(Hand),
  banker: z.optional(Hand),
  winner: z.optional(Winner),
  placedAt: Time,
  endedAt: z.optional(Time),
  payments: z.array(PaymentReport),
  /** Absent while nothing is signed, which is until the wallet has answered the debit. */
  url: z.optional(z.string()),
});

const seatAt = { table: Id, session: Reference, player: PlayerId, currency: Currency };
export const Seated = z.object({
  ...seatAt,
  game: Slug,
  balance: Amount,
  /** Of a bet that is neither settled nor returned. */
  openStake: Amount,
  openRoundId: z.optional(RoundId),
});
export const OwedPayment = z.extend(PaymentReport, seatAt);
export const Activity = z.object({
  seated: z.array(Seated),
  owed: z.array(OwedPayment),
  cursor: z.optional(z.string()),
});

export const KeyHolder = z.object({
  partner: Slug,
  id: Id,
  role: z.enum(["read", "write"]),
  /** Only a read key has one. */
  name: z.optional(z.string()),
  wallet: z.enum(["transfer", "seamless"]),
  /** With those that the partner no longer offers, since its books still have them. */
  currencies: z.array(Currency),
});

const Values = z.record(z.string(), z.unknown());
export const Change = z.object({
  time: Time,
  /** `partner:` and the id of its key, or `ops:` and the name that the caller gave. */
  by: z.string(),
  /** The name of the ops command, or of the route. */
  what: z.string(),
  reason: z.optional(z.string()),
  /** Absent from a change to the whole service. */
  partner: z.optional(Slug),
  /** The table, or the subject of the stop. */
  target: z.optional(z.string()),
  before: Values,
  after: Values,
  requestId: z.string(),
  /** It was begun, and no outcome was written down. It may have been made, and `after` is what was asked for. */
  unconfirmed: z.optional(z.literal(true)),
});
export const ChangePage = z.object({ changes: z.array(Change), cursor: z.optional(z.string()) });

export const SessionPage = z.object({ sessions: z.array(Session), cursor: z.optional(z.string()) });
export const TablePage = z.object({ tables: z.array(SharedTable), cursor: z.optional(z.string()) });

export type PaymentReport = z.infer<typeof PaymentReport>;
export type RoundReport = z.infer<typeof RoundReport>;
export type SessionPage = z.infer<typeof SessionPage>;
export type TablePage = z.infer<typeof TablePage>;
export type Session = z.infer<typeof Session>;
export type LaunchedSession = z.infer<typeof LaunchedSession>;
export type Transfer = z.infer<typeof Transfer>;
export type SharedTable = z.infer<typeof SharedTable>;
export type RoundRow = z.infer<typeof RoundRow>;
export type MovementRow = z.infer<typeof MovementRow>;
export type DailyRow = z.infer<typeof DailyRow>;
export type RoundPage = z.infer<typeof RoundPage>;
export type MovementPage = z.infer<typeof MovementPage>;
export type DailyReport = z.infer<typeof DailyReport>;
export type Stop = z.infer<typeof Stop>;
export type StopList = z.infer<typeof StopList>;
export type LargeWin = z.infer<typeof LargeWin>;
export type Seated = z.infer<typeof Seated>;
export type OwedPayment = z.infer<typeof OwedPayment>;
export type Activity = z.infer<typeof Activity>;
export type KeyHolder = z.infer<typeof KeyHolder>;
export type Change = z.infer<typeof Change>;
export type ChangePage = z.infer<typeof ChangePage>;
