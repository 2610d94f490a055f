// What the `ops` function takes and answers. It has no route: the command line invokes it by IAM.

import * as z from "zod/mini";
import type { Currency as CurrencyType } from "../rules/money.ts";
import type { Refusal } from "./errors.ts";
import {
  Amount,
  Currency,
  CurrencyCode,
  Id,
  matching,
  Ordinal,
  Reference,
  Slug,
  Stake,
  type Status,
} from "./fields.ts";
import { StakeRange } from "./game.ts";
import type { ChangePage, DailyRow, Stop, StopList } from "./partner-answers.ts";
import { PrivateDealing, StopRequest } from "./requests.ts";
import { TimeZone } from "./routes/partner.ts";

const Cursor = z.optional(z.string());
const Games = z.array(Slug).check(z.minLength(1), z.maxLength(60));
export const MAX_CURRENCIES = 100;
export const MAX_READ_KEYS = 20;
const Currencies = z.array(Currency).check(z.minLength(1), z.maxLength(MAX_CURRENCIES));
const WalletUrl = z.string().check(z.maxLength(500));
/** By currency, in minor units. An update keeps the currencies that it does not name, and null removes one. */
const limits = {
  limits: z.optional(z.record(CurrencyCode, z.nullable(StakeRange))),
  ceilings: z.optional(z.record(CurrencyCode, z.nullable(Stake))),
};
const IpRange = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  "Expected an IP address, or a range such as 203.0.113.0/24",
);
/** Where the partner's API keys may be used from. An empty list allows any address. */
const AllowIps = z.array(IpRange).check(z.maxLength(100));
const Name = matching(/^[^\p{C}\s]([^\p{C}]{0,62}[^\p{C}\s])?$/u, "1 to 64 characters, with no space at either end");
/** Each command that changes something takes these, for the record of changes. `by` is the caller's own word. */
const author = { by: z.optional(Name), reason: z.optional(StopRequest.shape.reason) };
const partner = { partner: Slug, ...author };
const table = { ...partner, table: Id };

export const Agreement = z.strictObject({
  session: Reference,
  balance: z.optional(Amount),
  rollBack: z.optional(z.boolean()),
});

export const OPS_COMMANDS = {
  /** Without `games` it may offer all. With `walletUrl` its wallet is seamless, and otherwise transfer. */
  createPartner: z.strictObject({
    ...partner,
    currencies: Currencies,
    ...limits,
    games: z.optional(Games),
    dealing: z.optional(PrivateDealing),
    walletUrl: z.optional(WalletUrl),
    eventsUrl: z.optional(WalletUrl),
    allowIps: z.optional(AllowIps),
  }),
  updatePartner: z.strictObject({
    ...partner,
    /** Added to those that it has. */
    currencies: z.optional(Currencies),
    removeCurrencies: z.optional(z.array(CurrencyCode).check(z.maxLength(MAX_CURRENCIES))),
    ...limits,
    games: z.optional(Games),
    dealing: z.optional(PrivateDealing),
    walletUrl: z.optional(WalletUrl),
    /** Null ends the events, and drops those not yet acknowledged. */
    eventsUrl: z.optional(z.nullable(WalletUrl)),
    allowIps: z.optional(AllowIps),
  }),
  listPartners: z.strictObject({}),
  /** Adds a second API key for the backend. */
  rotateKey: z.strictObject(partner),
  addKey: z.strictObject({ ...partner, name: Name, role: z.literal("read") }),
  /** A read key may also be given by its name. */
  retireKey: z.strictObject({ ...partner, keyId: Name }),
  /** Adds a second webhook secret. Both sign each call until `retireSecret` removes the older. */
  rotateSecret: z.strictObject(partner),
  retireSecret: z.strictObject(partner),
  /** A partner is suspended by a stop of scope `partner`. It cannot lift a stop that ops set. */
  setStop: z.strictObject({ ...partner, ...StopRequest.shape }),
  /** The stops in force on one subject, whose ids a lift needs. */
  findStops: z.extend(z.pick(StopRequest, { scope: true, target: true }), { partner: Slug }),
  /** Stops new bets, sessions, tables, buy-ins and demos for every partner, including those made later. */
  setServiceStop: z.extend(z.pick(StopRequest, { stopped: true, reason: true }), { by: author.by }),
  getServiceStop: z.strictObject({}),
  listStops: z.strictObject({ partner: Slug, cursor: Cursor }),
  /** Tables that are open, frozen or owe something, a page at a time. */
  listTables: z.strictObject({ partner: z.optional(Slug), cursor: Cursor }),
  /** Sends what the table owes now, or only the one payment. */
  retryPayments: z.strictObject({ ...table, transactionId: z.optional(Id) }),
  voidRound: z.strictObject({ ...table, round: Ordinal }),
  endShoe: z.strictObject(table),
  closeTable: z.strictObject(table),
  /** A page of the table's entries, oldest first, from the first of `round` if that is given. */
  readLog: z.strictObject({ partner: Slug, table: Id, round: z.optional(Ordinal), cursor: Cursor }),
  listKeys: z.strictObject({}),
  rotateKeys: z.strictObject(author),
  revokeKey: z.strictObject({ ...author, version: Ordinal }),
  /** Replays logs for a few seconds. Call again with the cursor until there is none. */
  audit: z.strictObject({ partner: z.optional(Slug), cursor: Cursor }),
  reconcile: z.strictObject({ ...table, agreements: z.array(Agreement).check(z.maxLength(15)) }),
  /** Lets a restored partner open tables again, once none of its tables is frozen, and replaces all its API keys with one. */
  releasePartner: z.strictObject({ ...partner, stopsConfirmed: z.optional(z.boolean()) }),
  /** One partner's totals for each currency and game. Both days are included. */
  getRevenue: z.strictObject({ partner: Slug, from: z.iso.date(), to: z.iso.date(), timeZone: TimeZone }),
  /** Newest first. Without `partner`, those of every partner and of the whole service. */
  listChanges: z.strictObject({ partner: z.optional(Slug), cursor: Cursor }),
};

export type OpsName = keyof typeof OPS_COMMANDS;
export type OpsInput<Name extends OpsName> = z.infer<(typeof OPS_COMMANDS)[Name]>;
export type OpsEvent<Name extends OpsName = OpsName> = { command: Name } & OpsInput<Name>;
export type OpsReply<Name extends OpsName = OpsName> = { result: OpsResults[Name] } | { refusal: Refusal };

export interface PartnerLimits {
  /** By currency: the range of a table whose request names none. */
  limits?: Record<string, z.infer<typeof StakeRange>>;
  /** By currency: the highest maximum that a table may have. */
  ceilings?: Record<string, number>;
}

/** The currencies in which some game opens a table only if the request gives its limits. */
type Unscaled = { withoutLimits: string[] };

export interface PartnerInfo extends PartnerLimits {
  id: string;
  status: "active" | "suspended" | "frozen";
  wallet: "transfer" | "seamless";
  walletUrl?: string;
  eventsUrl?: string;
  allowIps?: string[];
  games?: string[];
  dealing?: PrivateDealing;
  currencies: CurrencyType[];
  keys: { id: string; createdAt: string }[];
  readKeys: { id: string; name: string; createdAt: string }[];
  webhookSecrets: number;
}

export interface PaymentInfo {
  transactionId: string;
  /** An event is listed like a payment, with the final balance as its amount. */
  type: "debit" | "credit" | "rollback" | "session.closed";
  session: string;
  player: string;
  round: number;
  amount: number;
  owedAt: string;
  /** When it was last sent, and why that failed. */
  triedAt?: string;
  cause?: string;
}

export interface TableInfo {
  partner: string;
  table: string;
  kind: "private" | "shared";
  status: Status;
  wallet: "transfer" | "seamless";
  game: string;
  currency: CurrencyType;
  round: number;
  lastEntryAt: string;
  /** Set while a round waits for its beacon. */
  beaconDueAt?: string;
  /** `openBet` is a stake that is neither settled nor returned. At a frozen table, an accepted `sealed` one shows what it returns once its lock is open. */
  seats: {
    session: string;
    player: string;
    balance: number;
    openBet?: { amount: number; debitId?: string; sealed?: { returned?: number } };
  }[];
  owed: PaymentInfo[];
}

export interface KeyInfo {
  version: number;
  kid: string;
  /** A `staged` key is published, and signs from `activeAt`. A `retired` one only verifies and decrypts. */
  status: "staged" | "active" | "retired" | "revoked";
  activeAt?: string;
  revokedAt?: string;
}

/** Counts are for this page alone. `tables` counts those that it finished. */
export interface AuditPage {
  tables: number;
  entries: number;
  rounds: number;
  faults: { partner: string; table: string; entry: number; detail: string }[];
  cursor?: string;
}

/** An entry as it is stored, without the encrypted seed. */
export interface LogLine {
  position: string;
  time: string;
  events: { type: string }[];
  state: object;
}

export interface ServiceStop {
  stopped: boolean;
  reason: string;
  time: string;
}

export interface OpsResults {
  createPartner: { partner: PartnerInfo; apiKey: string; webhookSecret?: string } & Unscaled;
  updatePartner: { partner: PartnerInfo; webhookSecret?: string } & Unscaled;
  listPartners: { partners: PartnerInfo[] };
  rotateKey: { partner: PartnerInfo; apiKey: string };
  addKey: { partner: PartnerInfo; apiKey: string; keyId: string };
  retireKey: { partner: PartnerInfo };
  rotateSecret: { partner: PartnerInfo; webhookSecret: string };
  retireSecret: { partner: PartnerInfo };
  setStop: Stop;
  findStops: { stops: Stop[] };
  listStops: StopList;
  setServiceStop: ServiceStop;
  /** The history is newest first. */
  getServiceStop: { stopped: boolean; history: ServiceStop[] };
  listTables: { tables: TableInfo[]; cursor?: string };
  retryPayments: TableInfo;
  voidRound: TableInfo;
  endShoe: TableInfo;
  closeTable: TableInfo;
  readLog: { entries: LogLine[]; cursor?: string };
  listKeys: { keys: KeyInfo[] };
  rotateKeys: { keys: KeyInfo[] };
  revokeKey: { keys: KeyInfo[] };
  audit: AuditPage;
  reconcile: TableInfo;
  releasePartner: { partner: PartnerInfo; apiKey?: string };
  getRevenue: { games: Omit<DailyRow, "day">[]; completeThrough: string };
  listChanges: ChangePage;
}
