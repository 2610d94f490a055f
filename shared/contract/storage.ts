// The store, which is one DynamoDB table, for the functions that use it and for the stacks, deployed and local, that make it.

/** The `v` of every item that is written. Each earlier format is read, and a later one is refused. */
export const ITEM_FORMAT = 3;

export const STORE_SCHEMA = { partitionKey: "pk", sortKey: "sk", timeToLive: "ttl" } as const;

/** A partition key is a kind, `#`, and the rest. Each function's IAM policy names the kinds that it uses. */
export type ItemKind =
  | "home"
  | "log"
  | "terms"
  | "migration"
  | "catalog"
  | "register"
  | "swept"
  | "partners"
  | "partner"
  | "switch"
  | "stop"
  | "stop-history"
  | "service"
  | "change"
  | "claim"
  | "lookup"
  | "pace"
  | "departure"
  | "rows"
  | "totals";

/** The register of open tables is split into this many partitions, since each takes only 1,000 writes a second. */
export const REGISTER_SHARDS = 16;
