// What a partner's backend calls. A key that only reads may call those that say `readKey`.

import * as z from "zod/mini";
import { Cursor, CursorQuery, IdPath, matching, numeral, PlayerId, Reference, Status } from "../fields.ts";
import {
  Activity,
  ChangePage,
  DailyReport,
  KeyHolder,
  LaunchedSession,
  MovementPage,
  RoundPage,
  RoundReport,
  Session,
  SessionPage,
  SharedTable,
  Stop,
  StopList,
  TablePage,
  Transfer,
} from "../partner-answers.ts";
import { SessionRequest, StopRequest, TableRequest, TransferRequest } from "../requests.ts";
import { PAGED, servedBy } from "./route.ts";

const SessionPath = z.object({ id: Reference });
const TransferPath = z.object({ id: Reference, reference: Reference });
const FindPath = z.object({ id: matching(/^[\w.:@-]{1,128}$/, "a roundId or a transaction id") });

const Instant = z.optional(
  z.union([z.iso.datetime({ offset: true }), z.iso.date()], "Expected a date or an ISO 8601 time with its zone"),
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
export const TimeZone = z.string().check(z.refine(isTimeZone, "Expected an IANA time zone such as Asia/Manila"));
const Format = z.optional(z.enum(["json", "csv"]));

export const RowsQuery = z.strictObject({
  from: Instant,
  to: Instant,
  player: z.optional(PlayerId),
  session: z.optional(Reference),
  order: z.optional(z.enum(["oldest", "newest"])),
  limit: z.optional(numeral(500)),
  cursor: Cursor,
  format: Format,
});
export const PageQuery = z.strictObject({ limit: z.optional(numeral(100)), cursor: Cursor });
export const SessionsQuery = z.extend(PageQuery, { player: z.optional(PlayerId), status: z.optional(Status) });
export const DailyQuery = z.strictObject({
  from: z.iso.date(),
  to: z.optional(z.iso.date()),
  timeZone: z.optional(TimeZone),
  player: z.optional(PlayerId),
  by: z.optional(z.enum(["game", "bet"])),
  format: Format,
});

export type RowsQuery = z.infer<typeof RowsQuery>;
export type PageQuery = z.infer<typeof PageQuery>;
export type SessionsQuery = z.infer<typeof SessionsQuery>;
export type DailyQuery = z.infer<typeof DailyQuery>;

const PUT_ONCE = { 200: "An earlier request made it.", 201: "Made by this request." };
const RECORDS = `From \`from\` up to \`to\`, which is left out: a bare date is the start of that day in UTC. ${PAGED} As CSV, a page has its cursor in the header \`fairshoe-cursor\`. \`completeThrough\` says how fresh the records are.`;
const ORDER = { order: "Which rows come first. The default is `oldest`, which is the only order for a `session`." };

export const PARTNER_ROUTES = servedBy("partner", {
  putSession: {
    method: "PUT",
    path: "/v1/sessions/{id}",
    input: { path: SessionPath, body: SessionRequest },
    docs: import.meta.lean ?? {
      summary: "Seat a player, or renew the session's token",
      description:
        "`game` and `currency` open a private table, which is sealed unless `dealing` is `open`. `table`, with `seat` if you like, takes a seat at a shared one, where `replace` closes the player's earlier session. `maxReturn` refuses bets that could return more in one round, and `opposingBets: false` refuses Player with Banker. `language`, `lobbyUrl`, `cashierUrl`, `hostOrigin`, `brand` and `safeguards` are for the page, and come back as the table's `page`. `safeguards.minRoundSeconds` holds this player at every table whose session has it.",
      answer: LaunchedSession,
      statuses: PUT_ONCE,
      errors: [
        "stopped",
        "not-found",
        "request-conflict",
        "wrong-table-kind",
        "seat-unavailable",
        "bet-undecided",
        "session-closed",
        "table-closed",
        "table-frozen",
        "not-offered",
        "limit-reached",
        "wallet-unavailable",
      ],
    },
  },
  listSessions: {
    method: "GET",
    path: "/v1/sessions",
    readKey: true,
    input: { query: SessionsQuery },
    docs: import.meta.lean ?? {
      summary: "List sessions, by player or status",
      description: `Newest first, but in no order when only \`status\` is given and it is not \`closed\`. ${PAGED}`,
      answer: SessionPage,
    },
  },
  getSession: {
    method: "GET",
    path: "/v1/sessions/{id}",
    readKey: true,
    input: { path: SessionPath },
    docs: import.meta.lean ?? { summary: "Get a session", answer: Session, errors: ["not-found"] },
  },
  closeSession: {
    method: "DELETE",
    path: "/v1/sessions/{id}",
    input: { path: SessionPath },
    docs: import.meta.lean ?? {
      summary: "Close a session",
      answer: Session,
      statuses: {
        200: "It is closed, and the balance is final.",
        202: "It closes once its bet is decided. Ask again.",
      },
      errors: ["not-found", "table-frozen"],
    },
  },
  putTransfer: {
    method: "PUT",
    path: "/v1/sessions/{id}/transfers/{reference}",
    input: { path: TransferPath, body: TransferRequest },
    docs: import.meta.lean ?? {
      summary: "Buy in, top up or cash out, once for each reference",
      description: "A cash-out with no `amount` takes the whole balance.",
      answer: Transfer,
      statuses: PUT_ONCE,
      errors: [
        "stopped",
        "not-found",
        "request-conflict",
        "bet-undecided",
        "wrong-table-kind",
        "session-closed",
        "table-frozen",
        "insufficient-balance",
        "balance-limit",
      ],
    },
  },
  putTable: {
    method: "PUT",
    path: "/v1/tables/{id}",
    input: { path: IdPath, body: TableRequest },
    docs: import.meta.lean ?? {
      summary: "Open a shared table, or see its seats",
      answer: SharedTable,
      statuses: PUT_ONCE,
      errors: ["stopped", "request-conflict", "wrong-table-kind", "table-frozen", "not-offered", "limit-reached"],
    },
  },
  listTables: {
    method: "GET",
    path: "/v1/tables",
    readKey: true,
    input: { query: PageQuery },
    docs: import.meta.lean ?? {
      summary: "List the open shared tables, as a lobby shows them",
      description: PAGED,
      answer: TablePage,
    },
  },
  closeTable: {
    method: "DELETE",
    path: "/v1/tables/{id}",
    input: { path: IdPath },
    docs: import.meta.lean ?? {
      summary: "Close a shared table, once its open round is decided",
      answer: SharedTable,
      statuses: { 200: "It is closed.", 202: "It closes once its round is decided. Ask again." },
      errors: ["not-found", "wrong-table-kind", "table-frozen"],
    },
  },
  findRound: {
    method: "GET",
    path: "/v1/rounds/{id}",
    readKey: true,
    input: { path: FindPath },
    docs: import.meta.lean ?? {
      summary: "Say what happened in one seat's round, by its roundId or any of its transaction ids",
      answer: RoundReport,
      errors: ["not-found"],
    },
  },
  listRoundRecords: {
    method: "GET",
    path: "/v1/records/rounds",
    readKey: true,
    input: { query: RowsQuery },
    docs: import.meta.lean ?? {
      summary: "List rounds by time, player or session",
      description: RECORDS,
      parameters: ORDER,
      answer: RoundPage,
      errors: ["not-found"],
    },
  },
  listMovements: {
    method: "GET",
    path: "/v1/records/movements",
    readKey: true,
    input: { query: RowsQuery },
    docs: import.meta.lean ?? {
      summary: "List money movements by time, player or session",
      description: RECORDS,
      parameters: ORDER,
      answer: MovementPage,
      errors: ["not-found"],
    },
  },
  getDailyReport: {
    method: "GET",
    path: "/v1/records/daily",
    readKey: true,
    input: { query: DailyQuery },
    docs: import.meta.lean ?? {
      summary: "Get daily totals for each currency and game, or each bet",
      description:
        "Up to 31 days, with both `from` and `to` included. `expectedReturned` is what the exact odds of a full shoe give for those stakes, and `standardDeviation` bounds that of `returned`. `largestWins` has each day's three for each currency.",
      parameters: { by: "With `bet`, each game has a row for each of its bets." },
      answer: DailyReport,
      errors: ["limit-reached"],
    },
  },
  getActivity: {
    method: "GET",
    path: "/v1/activity",
    readKey: true,
    input: { query: PageQuery },
    docs: import.meta.lean ?? {
      summary: "List who is seated, their open stakes, and the payments that the wallet has yet to confirm",
      description: `\`limit\` counts the tables that a page looks at. ${PAGED}`,
      answer: Activity,
    },
  },
  listChanges: {
    method: "GET",
    path: "/v1/changes",
    readKey: true,
    input: { query: PageQuery },
    docs: import.meta.lean ?? {
      summary: "List the changes to the partner's terms, keys, stops and tables, newest first",
      description: PAGED,
      answer: ChangePage,
    },
  },
  getKey: {
    method: "GET",
    path: "/v1/key",
    readKey: true,
    docs: import.meta.lean ?? { summary: "Say whose API key this is, and whether it can write", answer: KeyHolder },
  },
  setStop: {
    method: "PUT",
    path: "/v1/stops",
    input: { body: StopRequest },
    docs: import.meta.lean ?? {
      summary: "Stop or allow new bets for the partner, a game or a player",
      description:
        "A stop gets a new `id`, and lasts for ever or `until` a time. A further stop keeps the later end. A lift is `stopped: false` with the `id` of the stop in force.",
      answer: Stop,
      errors: ["not-found", "request-conflict", "table-frozen", "not-offered"],
    },
  },
  listStops: {
    method: "GET",
    path: "/v1/stops",
    readKey: true,
    input: { query: CursorQuery },
    docs: import.meta.lean ?? {
      summary: "List the stop switches that are on, and their history",
      description: PAGED,
      answer: StopList,
    },
  },
});
