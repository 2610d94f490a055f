// What the player's and the public routes answer.

import * as z from "zod/mini";
import { STEP_CODES } from "../rules/calls.ts";
import { ERRORS, type ErrorCode, WALLET_CODES } from "./errors.ts";
import {
  Amount,
  BetKind,
  between,
  Card,
  Currency,
  Hand,
  Hex32,
  Id,
  Jws,
  Ordinal,
  perBet,
  Reference,
  Remaining,
  RoundId,
  Seal,
  Settlement,
  Stakes,
  Status,
  Time,
  Winner,
} from "./fields.ts";
import { BetOdds, Game, Limits, setRules } from "./game.ts";
import { PageOptions } from "./page-options.ts";
import { Betting, Dealing, Jwks, Nonce, RevealReason, SeatNumber, Timelock, VoidReason } from "./records.ts";

const OpenBets = z.array(BetKind);

/** What the wallet has yet to confirm to this seat. */
const Owed = Amount;

export const Next = z.object({
  round: Ordinal,
  shoe: Ordinal,
  coup: Ordinal,
  commitment: Hex32,
  remaining: Remaining,
  openBets: OpenBets,
  offer: Jws,
});

export const Step = z.object({
  code: z.enum(STEP_CODES),
  hand: z.optional(z.enum(["player", "banker"])),
  card: z.optional(Card),
  total: z.optional(between(0, 9)),
  text: z.string(),
});

export const Round = z.object({
  status: z.literal("dealt"),
  table: Id,
  round: Ordinal,
  shoe: Ordinal,
  coup: Ordinal,
  commitment: Hex32,
  key: Hex32,
  entropy: z.string(),
  burned: z.array(Card),
  player: Hand,
  banker: Hand,
  winner: Winner,
  last: z.boolean(),
  steps: z.array(Step),
  currency: Currency,
  bets: Settlement,
  balance: z.optional(Amount),
  receipt: z.optional(Jws),
  deal: z.optional(Jws),
  seed: z.optional(Hex32),
  reveal: z.optional(Jws),
  next: z.optional(Next),
  keys: Jwks,
});

export const VoidRound = z.object({
  status: z.literal("void"),
  table: Id,
  round: Ordinal,
  reason: VoidReason,
  void: Jws,
  keys: Jwks,
});

/** A sealed bet whose lock did not open to its hash. The stakes are lost, and the shoe has ended. */
export const ForfeitRound = z.object({
  status: z.literal("forfeit"),
  table: Id,
  round: Ordinal,
  shoe: Ordinal,
  currency: Currency,
  bets: Settlement,
  balance: Amount,
  forfeit: Jws,
  seed: z.optional(Hex32),
  reveal: z.optional(Jws),
  next: z.optional(Next),
  keys: Jwks,
});
export const PastRound = z.union([Round, VoidRound, ForfeitRound]);
export const History = z.object({
  rounds: z.array(PastRound),
  /** With `own`: the id by which the partner knows each round, by its number. A saved round can have no new field. */
  roundIds: z.optional(z.record(z.string(), RoundId)),
  cursor: z.optional(z.string()),
});

export const Acceptance = z.object({
  table: Id,
  round: Ordinal,
  seat: SeatNumber,
  bets: Stakes,
  ...Betting.shape,
  accepted: Jws,
  keys: Jwks,
});

export const SealedAcceptance = z.object({
  table: Id,
  round: Ordinal,
  seat: SeatNumber,
  bets: Stakes,
  seal: Seal,
  key: Hex32,
  nonce: Nonce,
  beaconDueAt: Time,
  accepted: Jws,
  keys: Jwks,
});
export const AnyAcceptance = z.union([Acceptance, SealedAcceptance]);

export const Reveal = z.object({
  table: Id,
  shoe: Ordinal,
  coups: Amount,
  reason: RevealReason,
  seed: Hex32,
  reveal: Jws,
  next: z.optional(Next),
  keys: Jwks,
});

export const Transcript = z.object({
  table: Id,
  shoe: Ordinal,
  seed: z.optional(Hex32),
  records: z.array(Jws),
  keys: Jwks,
  cursor: z.optional(z.string()),
});

export const GameInfo = z.object({
  ...Game.shape,
  name: z.string(),
  bets: perBet(z.object({ label: z.string(), rules: z.array(z.string()), ...BetOdds.shape })),
});
export const ListedGame = z.extend(GameInfo, { currencyLimits: z.record(z.string(), Limits) });
export const GameList = z.object({ games: z.array(ListedGame) });

export const TableView = z.object({
  id: Id,
  kind: z.enum(["private", "shared"]),
  recordVersion: Ordinal,
  dealing: Dealing,
  timelock: z.optional(Timelock),
  status: Status,
  wallet: z.enum(["transfer", "seamless"]),
  game: GameInfo,
  currency: Currency,
  limits: Limits,
  ...setRules,
  ...z.partial(Next, { offer: true }).shape,
  results: z.string(),
  seat: z.optional(SeatNumber),
  balance: z.optional(Amount),
  owed: Owed,
  bet: z.optional(z.object({ status: z.enum(["debiting", "accepted", "void"]), bets: Stakes })),
  nextRoundAt: z.optional(Time),
  /** When a demo table stops taking bets. */
  expiresAt: z.optional(Time),
  /** What the partner set for this session's page. */
  page: z.optional(PageOptions),
  betting: z.optional(Betting),
  seats: z.optional(z.array(z.object({ seat: SeatNumber, bets: z.optional(Stakes), commission: Amount }))),
  bankerSeat: z.optional(SeatNumber),
  playerCardsSeat: z.optional(SeatNumber),
});

export const DemoSession = z.object({ token: z.string(), launchUrl: z.string(), table: TableView });
export const Balance = z.object({ balance: Amount, owed: Owed, currency: Currency });

export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(ERRORS) as ErrorCode[]),
  detail: z.string(),
  field: z.optional(z.string()),
  /** The player's earlier session, where that is what stands in the way. */
  session: z.optional(Reference),
  requestId: z.string(),
  voided: z.optional(VoidRound),
  walletCode: z.optional(z.enum(WALLET_CODES)),
});

export type Next = z.infer<typeof Next>;
export type Round = z.infer<typeof Round>;
export type VoidRound = z.infer<typeof VoidRound>;
export type ForfeitRound = z.infer<typeof ForfeitRound>;
export type SealedAcceptance = z.infer<typeof SealedAcceptance>;
export type PastRound = z.infer<typeof PastRound>;
export type History = z.infer<typeof History>;
export type Acceptance = z.infer<typeof Acceptance>;
export type Reveal = z.infer<typeof Reveal>;
export type Transcript = z.infer<typeof Transcript>;
export type GameInfo = z.infer<typeof GameInfo>;
export type GameList = z.infer<typeof GameList>;
export type TableView = z.infer<typeof TableView>;
export type DemoSession = z.infer<typeof DemoSession>;
export type Balance = z.infer<typeof Balance>;
export type Problem = z.infer<typeof Problem>;

/** `stopped` means that the service is sound, and that ops have stopped all new play. */
export const Health = z.object({ status: z.enum(["ok", "stopped"]), version: z.string(), build: Hex32 });
export type Health = z.infer<typeof Health>;
