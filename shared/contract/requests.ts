import * as z from "zod/mini";
import { MAX_BALANCE } from "../rules/money.ts";
import { between, CurrencyCode, Cursor, Id, Metadata, numeral, PlayerId, Reference, Slug } from "./fields.ts";
import { StakeRange } from "./game.ts";
import { PAGE_OPTIONS } from "./page-options.ts";
import { SessionStatus } from "./partner-answers.ts";
import { RecordVersion, SeatNumber } from "./records.ts";

/** A `+` that is not escaped in a URL arrives as a space. */
const LOST_PLUS = /T[\d:.]+ \d\d:\d\d$/;
const Instant = z.optional(
  z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: ({ input }) =>
      LOST_PLUS.test(String(input))
        ? "The + of the offset arrived as a space: write it as %2B"
        : "Expected a date or an ISO 8601 time with its zone",
  }),
);

/** Offsets are left out, since only some versions of Node take them. */
function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en-US", { timeZone: name });
    return /^[A-Za-z]/.test(name);
  } catch {
    return false;
  }
}
const TimeZone = z
  .string()
  .check(z.refine(isTimeZone, "Expected an IANA time zone such as Asia/Manila, with any + as %2B"));
const Format = z.optional(z.enum(["json", "csv"]));

/** Many platforms number their players. Past 2^53, JSON has already changed the number. */
const SentPlayer = z.union(
  [
    PlayerId,
    z.pipe(
      z.int().check(z.gte(0)),
      z.transform((id) => String(id)),
    ),
  ],
  "Expected text, or a whole number from 0 to 2^53 - 1",
);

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
  table: z.optional(Id),
  seat: z.optional(SeatNumber),
  metadata: z.optional(Metadata),
  replace: z.optional(z.boolean()),
  ...tableLimits,
  recordVersion,
  dealing,
  ...PAGE_OPTIONS,
});
export const TransferRequest = z.strictObject({
  type: z.enum(["buy-in", "top-up", "cash-out"]),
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
export const RowsQuery = z.strictObject({
  from: Instant,
  to: Instant,
  player: z.optional(PlayerId),
  session: z.optional(Reference),
  limit: z.optional(numeral(500)),
  cursor: Cursor,
  format: Format,
});
export const TablesQuery = z.strictObject({ limit: z.optional(numeral(100)), cursor: Cursor });
export const SessionsQuery = z.extend(TablesQuery, { player: z.optional(PlayerId), status: z.optional(SessionStatus) });
export const DailyQuery = z.strictObject({
  from: z.iso.date(),
  to: z.optional(z.iso.date()),
  timeZone: z.optional(TimeZone),
  format: Format,
});

export type PrivateDealing = z.infer<typeof PrivateDealing>;
export type DemoRequest = z.infer<typeof DemoRequest>;
export type SessionRequest = z.infer<typeof SessionRequest>;
export type TransferRequest = z.infer<typeof TransferRequest>;
export type TableRequest = z.infer<typeof TableRequest>;
export type StopRequest = z.infer<typeof StopRequest>;
export type RowsQuery = z.infer<typeof RowsQuery>;
export type TablesQuery = z.infer<typeof TablesQuery>;
export type SessionsQuery = z.infer<typeof SessionsQuery>;
export type DailyQuery = z.infer<typeof DailyQuery>;
