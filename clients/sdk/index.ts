export { originOf } from "../../shared/address.ts";
export type {
  Acceptance,
  ForfeitRound,
  GameInfo,
  PastRound,
  Problem,
  Reveal,
  Round,
  SealedAcceptance,
  TableView,
  Transcript,
  VoidRound,
} from "../../shared/contract/answers.ts";
export { type ErrorCode, FINAL_CODES, type WalletCode } from "../../shared/contract/errors.ts";
export type { Grant } from "../../shared/contract/grant.ts";
export type { PageOptions } from "../../shared/contract/page-options.ts";
export type {
  Activity,
  Change,
  ChangePage,
  DailyReport,
  DailyRow,
  KeyHolder,
  LargeWin,
  LaunchedSession,
  MovementPage,
  MovementRow,
  PaymentReport,
  RoundPage,
  RoundReport,
  RoundRow,
  SharedTable,
  Stop,
  StopList,
  TablePage,
  Transfer,
} from "../../shared/contract/partner-answers.ts";
export type { Dealing, Jwks } from "../../shared/contract/records.ts";
export type { SessionClosed, WalletAnswer, WalletCall } from "../../shared/contract/wallet.ts";
export type { Fact, Finding } from "../../shared/fairness/verify/findings.ts";
export type { FailureCode } from "../../shared/fairness/verify/mismatch.ts";
export type { Cards } from "../../shared/fairness/verify/values.ts";
export type { Failed, Passed, Verdict } from "../../shared/fairness/verify/verdict.ts";
export { InputError, NeedsUpgrade } from "../../shared/input-error.ts";
export type { Stakes } from "../../shared/rules/settle.ts";
export type { Checked } from "./checked.ts";
export { lockTo } from "./crypto.ts";
export {
  ApiError,
  ClockError,
  ConnectionError,
  FairshoeError,
  ForfeitError,
  LateAcceptanceError,
  PendingBetError,
  VerificationError,
  VoidError,
} from "./errors.ts";
export { type EmbeddedTable, embedTable, type FrameEvent, type HostCommand, PROTOCOL } from "./host.ts";
export { grantIn, type StorageOptions } from "./journal.ts";
export type { MakeLock } from "./lock-maker.ts";
export {
  listGames,
  openTable,
  parseLaunchUrl,
  savedAcceptances,
  savedFailures,
  startDemo,
  type TableAccess,
} from "./open.ts";
export {
  type CsvPage,
  type DailyFilter,
  Partner,
  type PartnerOptions,
  type RecordsFilter,
  type Session,
  type SessionPage,
} from "./partner.ts";
export type { BetState, PendingBet, TableState, UnansweredBet } from "./state.ts";
export type { Locks, SeedStorage } from "./storage.ts";
export {
  type FollowOptions,
  type HistoryQuery,
  MAX_TYPED_SEED_BYTES,
  type PlayOptions,
  type Table,
  type TableEvent,
  type TableOptions,
} from "./table.ts";
export type { Hands } from "./view.ts";
