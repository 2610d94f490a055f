// What the partner's routes answer.

import * as z from "zod/mini";
import {
  Amount,
  Currency,
  CurrencyCode,
  Id,
  matching,
  Ordinal,
  PlayerId,
  Reference,
  RoundId,
  Settlement,
  Slug,
  Time,
  Winner,
} from "./fields.ts";
import { StakeRange, setRules } from "./game.ts";
import { Dealing, SeatNumber, VoidReason } from "./records.ts";

export const TransferType = z.enum(["buy-in", "top-up", "cash-out"]);
const StopScope = z.enum(["partner", "game", "player"]);

export const SessionStatus = z.enum(["open", "closing", "closed", "frozen"]);
const tableLimits = { limits: StakeRange, ...setRules };

export const Session = z.object({
  id: Reference,
  player: PlayerId,
  table: Id,
  seat: SeatNumber,
  game: Slug,
  currency: Currency,
  ...tableLimits,
  status: SessionStatus,
  balance: Amount,
  owed: Amount,
  recordVersion: Ordinal,
  dealing: Dealing,
  closedBy: z.optional(z.enum(["partner", "idle", "table-closed", "restored", "replaced"])),
  seed: z.optional(z.string()),
  historyUrl: z.string(),
  historyToken: z.string(),
});
export const LaunchedSession = z.extend(Session, { token: z.string(), expiresAt: Time, launchUrl: z.string() });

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
  status: z.enum(["open", "closing", "closed", "frozen"]),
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

/** On the rows of a void with a seamless wallet: what is known of its debit. */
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
  /** Missing from a row that release 1 wrote, unless it is asked for by `session`. */
  roundId: z.optional(RoundId),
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
});

const freshness = { completeThrough: Time };
export const RoundPage = z.object({ rounds: z.array(RoundRow), cursor: z.optional(z.string()), ...freshness });
export const MovementPage = z.object({ movements: z.array(MovementRow), cursor: z.optional(z.string()), ...freshness });
export const DailyReport = z.object({ days: z.array(DailyRow), ...freshness });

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
