import type { Chain } from "../fairness/beacon.ts";
import type { PricedGame } from "./game-file.ts";

/** `sweeper` queues the background work, and `money` and `books` are the workers of its queues. */
export const FUNCTION_NAMES = [
  "public",
  "demo",
  "player",
  "partner",
  "sweeper",
  "money",
  "books",
  "migrate",
  "ops",
  "support",
] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

/** The environment that a stack gives its functions. */
export const ENV = {
  store: "FAIRSHOE_TABLE",
  secret: "FAIRSHOE_SECRET",
  settings: "FAIRSHOE_SETTINGS",
  cloudFront: "FAIRSHOE_CLOUDFRONT",
} as const;

/** A JSON file, named by `ENV.settings`, since the games outgrow Lambda's 4 KB of environment. */
export interface Settings {
  /** The `Stage` dimension of every metric. */
  stage: string;
  games: PricedGame[];
  beacon: { chain: Chain; relays: string[] };
  tokenSeconds: number;
  idleSeconds: number;
  /** How far ahead new sealed tables lock their bets. Only local mode departs from the default. */
  lockSeconds?: number;
  /** Allows plain HTTP to wallets on loopback, and shortens the keyring's cache. */
  local: boolean;
  /** Known only at deployment, so it comes from `ENV.cloudFront` and not from the file. */
  cloudFront?: CloudFrontSettings;
}

export interface CloudFrontSettings {
  /** Of the public address. */
  host: string;
  /** CloudFront sends it in `CLOUDFRONT_HEADER`. */
  secret: string;
  keepGatewayOpen: boolean;
}

export const CLOUDFRONT_HEADER = "x-fairshoe-cloudfront";

export const DEFAULT_TOKEN_SECONDS = 3600;
export const DEFAULT_IDLE_SECONDS = 1800;

/** A request waits for at most three wallet calls of 3 s in turn. The books' freshness relies on this bound. */
export const REQUEST_TIMEOUT_SECONDS = 15;

export function timeoutSeconds(name: FunctionName): number {
  if (name === "ops" || name === "support") return 120;
  return ["sweeper", "money", "books", "migrate"].includes(name) ? 60 : REQUEST_TIMEOUT_SECONDS;
}

/** The secret is a JSON object. A stack creates it with this one field, of 64 random letters and digits. */
export const FIRST_KEY_FIELD = "1";

export const METRIC_NAMESPACE = "Fairshoe";

/** Written as embedded metrics, with `Stage` as their only dimension unless they name others. */
export const METRICS = {
  /** A request that failed with 500, or found the store unavailable. */
  Faults: "Count",
  /** A write that lost its race and was decided again. */
  Conflicts: "Count",
  /** A wallet call that timed out or gave no clear answer. */
  WalletFailures: "Count",
  /** How overdue a beacon was when no relay could give it. */
  BeaconDelay: "Seconds",
  /** 1 for a run of the sweeper that ended. The rest are the workers', for the tables of one invocation. */
  Sweeps: "Count",
  /** Tables that a worker failed on or had no time for. */
  UnsweptTables: "Count",
  /** The age of a partner's `completeThrough`, once past five minutes, by the `Partner` and `Table` that hold it. */
  BooksLag: "Seconds",
  /** Credits and rollbacks unconfirmed for five minutes. */
  StuckPayments: "Count",
  FrozenTables: "Count",
  /** Migrations that had not ended after a run of `migrate`, counting each partner's apart. */
  PendingMigrations: "Count",
  /** Coups with real-money bets. */
  Coups: "Count",
  Voids: "Count",
  /** By `Partner`: its void bets, less a tenth of all its bets. A sum weighs the share by how many there were. */
  VoidSurplus: "None",
  /** Over those coups, the sum of return less exact expectation, each scaled to a variance of at most 1. */
  ReturnSurplus: "None",
} as const;
export type Metric = keyof typeof METRICS;

/** The build writes this beside the `player` function, which answers `/health`. `code` is a hash of all the functions. */
export const RELEASE_FILE = "release.json";
export interface Release {
  version: string;
  code: string;
}

/** The build's hash is the SHA-256 of this text. */
export function buildText({ code }: Release, games: PricedGame[]): string {
  return `${code}\n${JSON.stringify(games.map(({ definition }) => definition))}`;
}
