// What each route is for, and what it answers.
import type { ErrorCode } from "../errors.ts";
import type { Caller, RouteName } from "../routes.ts";
import type { SchemaName } from "./schemas.ts";

export interface Operation {
  summary: string;
  description?: string;
  /** A schema's name, or the media type of a document. */
  answer: SchemaName | "text/html" | "text/javascript" | "application/json";
  /** What each status of success means, unless there is only 200. */
  statuses?: Record<number, string>;
  /** Beyond those of its caller and its inputs. */
  errors?: ErrorCode[];
}

export const CALLERS: Record<Caller, { description: string; errors: ErrorCode[] }> = {
  public: { description: "Open to anyone.", errors: [] },
  demo: { description: "Play money. These routes exist only where ops have turned them on.", errors: [] },
  player: {
    description: "For a game frontend, with a session's token. A token opens its own table and no other.",
    errors: ["unauthorized", "token-expired", "forbidden", "not-found", "table-expired"],
  },
  partner: { description: "For a partner's backend, with its API key.", errors: ["unauthorized", "forbidden"] },
};

const BET_ERRORS: ErrorCode[] = [
  "round-void",
  "stopped",
  "request-conflict",
  "wrong-round",
  "stale-commitment",
  "wrong-table-kind",
  "session-closed",
  "table-closed",
  "table-frozen",
  "bet-not-open",
  "stake-outside-limits",
  "insufficient-balance",
  "balance-limit",
  "too-soon",
  "payments-pending",
];
const PUT_ONCE = { 200: "An earlier request made it.", 201: "Made by this request." };
const PAGED = "Pass `cursor` to get the page after. The last page has none.";
const RECORDS = `${PAGED} \`completeThrough\` says how fresh the records are.`;

/** All but a redirect for mistyped addresses, whose path OpenAPI cannot express. */
export type OperationName = Exclude<RouteName, "belowVerifyPage">;

export const OPERATIONS: Record<OperationName, Operation> = {
  listGames: { summary: "List the games, with their rules, limits and exact edges", answer: "GameList" },
  getKeys: { summary: "Get the public keys that signed records are checked against", answer: "Jwks" },
  getHealth: {
    summary: "Check that the service can reach its store and its keys",
    description:
      "For a monitor. It answers 503 within 5 s of the store failing, and within a minute of the secret. `stopped` means that ops have stopped all new play.",
    answer: "Health",
  },
  homePage: { summary: "Get a page of links to the rest", answer: "text/html" },
  getOpenApi: { summary: "Get this document", answer: "application/json" },
  verifyPage: { summary: "Get the players' verifier page", answer: "text/html" },
  playPage: { summary: "Get the playable table, where a launch URL lands", answer: "text/html" },
  getAsset: { summary: "Get a script that the playable table loads", answer: "text/javascript", errors: ["not-found"] },

  createDemoSession: {
    summary: "Open a private table with play money",
    answer: "DemoSession",
    statuses: { 201: "The new table, and its token." },
    errors: ["stopped", "not-offered"],
  },

  getTable: {
    summary: "Get the open round, its signed offer, the balance and the results so far",
    description:
      "To follow a shared table, send the last `ETag` as `If-None-Match`, and ask again after `Retry-After`.",
    answer: "TableView",
  },
  getBalance: {
    summary: "Get the balance, from the wallet itself if it is seamless",
    answer: "Balance",
    errors: ["session-closed", "wallet-unavailable"],
  },
  playRound: {
    summary: "Bet, deal and settle a round at an open private table",
    description:
      "`round` and `commitment` come from the table or from the last answer's `next`. Make a fresh random `clientSeed` for each commitment, and keep it until that commitment is dealt. The same request again gets the same answer, for ever.",
    answer: "Round",
    errors: BET_ERRORS,
  },
  placeBets: {
    summary: "Place the seat's bets for a round at a shared or a sealed table",
    description:
      "Bets are final once accepted, and the same request again gets the same answer. Check by your own clock that the answer arrives before `beaconDueAt`. A sealed table needs `commitment` and `seal`, which docs/fairness.md specifies.",
    answer: "AnyAcceptance",
    errors: [...BET_ERRORS, "betting-closed", "lock-outside-window"],
  },
  openBet: {
    summary: "Open an accepted sealed bet, which deals and settles it",
    description:
      "Store the acceptance first. `clientSeed` is the sealed secret in hex. If it never comes, the service opens the lock when that is due, and deals the same cards. A round that has ended is answered as it ended.",
    answer: "PastRound",
    errors: ["wrong-opening", "wrong-round", "bet-undecided", "wrong-table-kind", "table-frozen"],
  },
  passShoe: {
    summary: "Decline the shoe at a shared table",
    answer: "TableView",
    errors: ["wrong-table-kind", "session-closed", "table-frozen"],
  },
  listRounds: { summary: "List past rounds, newest first", description: PAGED, answer: "History" },
  getRound: { summary: "Recall a round", description: "It is not found until it has ended.", answer: "PastRound" },
  revealShoe: {
    summary: "End a private table's shoe, and reveal its seed",
    answer: "Reveal",
    errors: ["bet-undecided", "wrong-table-kind", "table-frozen"],
  },
  getTranscript: {
    summary: "Get a shoe's signed records",
    description: `${PAGED} Join the pages' \`records\` and \`keys\`, and take \`seed\` from the last.`,
    answer: "Transcript",
  },

  putSession: {
    summary: "Seat a player, or renew the session's token",
    description:
      "`game` and `currency` open a private table, which is sealed unless `dealing` is `open`. `table`, with `seat` if you like, takes a seat at a shared one, where `replace` closes the player's earlier session. `maxReturn` refuses bets that could return more in one round, and `opposingBets: false` refuses Player with Banker. `language`, `lobbyUrl`, `cashierUrl`, `hostOrigin`, `brand` and `safeguards` are for the page, and come back as the table's `page`. `safeguards.minRoundSeconds` holds this player at every table whose session has it.",
    answer: "LaunchedSession",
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
  listSessions: {
    summary: "List sessions, by player or status",
    description: `Newest first, but in no order when only \`status\` is given and it is not \`closed\`. ${PAGED}`,
    answer: "SessionPage",
  },
  getSession: { summary: "Get a session", answer: "Session", errors: ["not-found"] },
  closeSession: {
    summary: "Close a session",
    answer: "Session",
    statuses: { 200: "It is closed, and the balance is final.", 202: "It closes once its bet is decided. Ask again." },
    errors: ["not-found", "table-frozen"],
  },
  putTransfer: {
    summary: "Buy in, top up or cash out, once for each reference",
    description: "A cash-out with no `amount` takes the whole balance.",
    answer: "Transfer",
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
  putTable: {
    summary: "Open a shared table, or see its seats",
    answer: "SharedTable",
    statuses: PUT_ONCE,
    errors: ["stopped", "request-conflict", "wrong-table-kind", "table-frozen", "not-offered", "limit-reached"],
  },
  listTables: {
    summary: "List the open shared tables, as a lobby shows them",
    description: PAGED,
    answer: "TablePage",
  },
  closeTable: {
    summary: "Close a shared table, once its open round is decided",
    answer: "SharedTable",
    statuses: { 200: "It is closed.", 202: "It closes once its round is decided. Ask again." },
    errors: ["not-found", "wrong-table-kind", "table-frozen"],
  },
  findRound: {
    summary: "Say what happened in one seat's round, by its roundId or any of its transaction ids",
    answer: "RoundReport",
    errors: ["not-found"],
  },
  listRoundRecords: {
    summary: "List rounds by time, player or session",
    description: RECORDS,
    answer: "RoundPage",
    errors: ["not-found"],
  },
  listMovements: {
    summary: "List money movements by time, player or session",
    description: RECORDS,
    answer: "MovementPage",
    errors: ["not-found"],
  },
  getDailyReport: { summary: "Get daily totals for each currency and game", answer: "DailyReport" },
  setStop: {
    summary: "Stop or allow new bets for the partner, a game or a player",
    description:
      "A stop gets a new `id`, and lasts for ever or `until` a time. A further stop keeps the later end. A lift is `stopped: false` with the `id` of the stop in force.",
    answer: "Stop",
    errors: ["not-found", "request-conflict", "table-frozen", "not-offered"],
  },
  listStops: {
    summary: "List the stop switches that are on, and their history",
    description: PAGED,
    answer: "StopList",
  },
};
