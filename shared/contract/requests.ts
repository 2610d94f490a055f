import * as z from "zod/mini";
import { MAX_BALANCE } from "../rules/money.ts";
import { between, CurrencyCode, Id, orDigits, PlayerId, SentMetadata, Slug, TransferType } from "./fields.ts";
import { StakeRange } from "./game.ts";
import { PAGE_OPTIONS } from "./page-options.ts";
import { RecordVersion, SeatNumber } from "./records.ts";

const SentPlayer = orDigits(PlayerId);

/** A new table takes only the latest. An earlier one still names a table that signs it. */
const recordVersion = z.optional(RecordVersion);
export const PrivateDealing = z.enum(["open", "sealed"]);
const dealing = z.optional(PrivateDealing);

export const DemoRequest = z.strictObject({ game: z.optional(Slug), recordVersion, dealing });
/** Fixed when a table opens. */
const tableLimits = {
  limits: z.optional(StakeRange),
  maxReturn: z.optional(between(1, MAX_BALANCE)),
  opposingBets: z.optional(z.boolean()),
};

export const SessionRequest = z.strictObject({
  player: SentPlayer,
  game: z.optional(Slug),
  currency: z.optional(CurrencyCode),
  table: z.optional(orDigits(Id)),
  seat: z.optional(SeatNumber),
  metadata: z.optional(SentMetadata),
  replace: z.optional(z.boolean()),
  ...tableLimits,
  recordVersion,
  dealing,
  ...PAGE_OPTIONS,
});
export const TransferRequest = z.strictObject({
  type: TransferType,
  amount: z.optional(between(1, MAX_BALANCE)),
});
export const TableRequest = z.strictObject({ game: Slug, currency: CurrencyCode, ...tableLimits, recordVersion });
export const StopRequest = z.strictObject({
  scope: z.enum(["partner", "game", "player"]),
  target: z.optional(SentPlayer),
  stopped: z.boolean(),
  reason: z.string().check(z.minLength(1), z.maxLength(200)),
  /** For a lift: the stop that it lifts. */
  id: z.optional(Id),
  /** For a stop: when it lapses. */
  until: z.optional(z.iso.datetime({ offset: true, error: "Expected an ISO 8601 time with its zone" })),
});

export type PrivateDealing = z.infer<typeof PrivateDealing>;
export type DemoRequest = z.infer<typeof DemoRequest>;
export type SessionRequest = z.infer<typeof SessionRequest>;
export type TransferRequest = z.infer<typeof TransferRequest>;
export type TableRequest = z.infer<typeof TableRequest>;
export type StopRequest = z.infer<typeof StopRequest>;
