import type * as z from "zod/mini";
import { betOf, rulesText } from "../../rules/bets.ts";
import { openBets } from "../../rules/games.ts";
import { exactOdds } from "../../rules/odds.ts";
import { rangeOf } from "../../rules/scaled-limits.ts";
import { mapBets, totalOf } from "../../rules/settle.ts";
import type { GameInfo, Problem, TableView } from "../answers.ts";
import { ERRORS, type ErrorCode } from "../errors.ts";
import type { SharedTable } from "../partner-answers.ts";
import {
  acceptance,
  currency,
  definition,
  firstOffer,
  funded,
  game,
  keys,
  offer,
  request,
  revealed,
  round,
  table,
  time,
  transcript,
  voided,
} from "./example-table.ts";
import type { SCHEMAS, SchemaName } from "./schemas.ts";

const odds = exactOdds(game, offer.remaining);
const gameInfo: GameInfo = {
  ...game,
  name: definition.name,
  bets: mapBets(game.limits, (_, name) => ({
    label: betOf(name, game).label,
    rules: rulesText(betOf(name, game)),
    ...odds.bets[name],
  })) as GameInfo["bets"],
};

const view: TableView = {
  id: table,
  kind: "private",
  recordVersion: 2,
  dealing: "open",
  owed: 0,
  status: "open",
  wallet: "transfer",
  game: gameInfo,
  currency,
  limits: game.limits,
  round: 1,
  shoe: 1,
  coup: 1,
  commitment: offer.commitment,
  remaining: offer.remaining,
  openBets: openBets(game, 1),
  offer: firstOffer.jws,
  results: "",
  seat: 1,
  balance: funded,
};

const [token, player, id] = ["TOKEN", "player-7", "session-1001"];
const launchUrl = `https://baccarat.example/play#table=${table}&token=${token}`;
const session = {
  id,
  player,
  table,
  seat: 1,
  game: game.id,
  currency,
  limits: rangeOf(game.limits),
  status: "open",
  balance: 0,
  owed: 0,
  recordVersion: 2,
  dealing: "open",
  openedAt: time,
  historyUrl: `${launchUrl}&readonly=1`,
  historyToken: token,
} as const;
const row = { time, table, session: id, player, game: game.id, currency: currency.code };
const [staked, returned, commission] = [
  totalOf(round.bets, "stake"),
  totalOf(round.bets, "returned"),
  totalOf(round.bets, "commission"),
];
const stop = { scope: "player", target: player, stopped: true, reason: "Self-exclusion" } as const;
const recordedStop = { id: "7c1e52b09a4f3d86e0b7a1c4", ...stop, by: "partner", time } as const;
const sharedTable: SharedTable = {
  id: table,
  game: game.id,
  currency,
  status: "open",
  round: 1,
  recordVersion: 2,
  limits: rangeOf(game.limits),
  results: "BBPT",
  capacity: game.seats,
  freeSeats: Array.from({ length: game.seats }, (_, at) => at + 1).filter((seat) => seat !== 3),
  seats: [{ seat: 3, session: id, player }],
};
const roundId = `${table}-1-3f1c0a9be27d4c55`;
const wager = "5edababd2a57e54343cb3d61-2";

export const EXAMPLES: { [Name in SchemaName]?: z.infer<(typeof SCHEMAS)[Name]> } = {
  DemoRequest: { game: game.id },
  RoundRequest: request,
  BetsRequest: { round: 1, bets: request.bets, commitment: request.commitment },
  OpeningRequest: { clientSeed: request.clientSeed.repeat(2) },
  PassRequest: { round: 1 },
  SessionRequest: { player, game: game.id, currency: currency.code },
  TransferRequest: { type: "buy-in", amount: funded },
  TableRequest: { game: game.id, currency: currency.code },
  StopRequest: stop,

  GameList: { games: [{ ...gameInfo, currencyLimits: {} }] },
  Jwks: { keys },
  Health: { status: "ok", version: "3.0.0", build: offer.commitment },
  DemoSession: { token, launchUrl, table: view },
  TableView: view,
  Balance: { balance: funded, owed: 0, currency },
  Round: round,
  PastRound: round,
  History: { rounds: [round] },
  AnyAcceptance: acceptance,
  Reveal: revealed,
  Transcript: transcript,

  Session: session,
  LaunchedSession: { ...session, token, expiresAt: time, launchUrl },
  Transfer: { reference: "deposit-1", session: id, type: "buy-in", amount: funded, balance: funded, time },
  SharedTable: sharedTable,
  SessionPage: { sessions: [session] },
  TablePage: { tables: [sharedTable] },
  RoundReport: {
    roundId,
    status: "dealt",
    table,
    round: 1,
    seat: 1,
    session: id,
    playerId: player,
    game: game.id,
    currency,
    bets: round.bets,
    staked,
    returned,
    player: round.player,
    banker: round.banker,
    winner: round.winner,
    placedAt: time,
    endedAt: time,
    payments: [
      {
        transactionId: `${wager}-debit`,
        type: "debit",
        amount: staked,
        status: "confirmed",
        owedAt: time,
        endedAt: time,
      },
      { transactionId: `${wager}-credit`, type: "credit", amount: returned, status: "pending", owedAt: time },
    ],
    url: `https://baccarat.example/verify#${round.receipt}`,
  },
  RoundPage: {
    rounds: [
      {
        ...row,
        roundId,
        round: 1,
        status: "dealt",
        winner: round.winner,
        bets: round.bets,
        staked,
        returned,
        commission,
      },
    ],
    completeThrough: time,
  },
  MovementPage: {
    movements: [{ ...row, type: "buy-in", reference: "deposit-1", amount: funded }],
    completeThrough: time,
  },
  DailyReport: {
    days: [
      {
        day: time.slice(0, 10),
        currency: currency.code,
        game: game.id,
        rounds: 1,
        staked: `${staked}`,
        returned: `${returned}`,
        commission: `${commission}`,
        grossRevenue: `${staked - returned}`,
        decimals: currency.decimals,
        expectedReturned: `${Math.round(staked * 0.9894)}`,
        standardDeviation: `${Math.round(staked * 0.93)}`,
      },
    ],
    largestWins: [],
    completeThrough: time,
  },
  Activity: {
    seated: [{ table, session: id, player, currency, game: game.id, balance: funded, openStake: 0 }],
    owed: [],
  },
  KeyHolder: {
    partner: "acme",
    id: "9b1f04ce",
    role: "read",
    name: "support",
    wallet: "transfer",
    currencies: [currency],
  },
  ChangePage: {
    changes: [
      {
        time,
        by: "ops:alex",
        what: "updatePartner",
        reason: "Asked for in ticket 1042",
        partner: "acme",
        before: { games: null },
        after: { games: [game.id] },
        requestId: "c6af9ac6-7b61-11e6-9a41-93e8deadbeef",
      },
    ],
  },
  Stop: recordedStop,
  StopList: { stops: [recordedStop], history: [recordedStop] },
};

export function problemExample(code: ErrorCode): Problem {
  const [status, title] = ERRORS[code];
  const problem = {
    type: `urn:fairshoe:error:${code}`,
    title,
    status,
    code,
    detail: "What was wrong with this request.",
    requestId: "Xk3mPg8aFiAEJcw=",
  };
  return code === "round-void" ? { ...problem, voided } : problem;
}
