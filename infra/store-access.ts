// What each function's IAM policy lets it do in the store, by kind of item.
import type { FunctionName } from "../shared/contract/settings.ts";
import type { ItemKind } from "../shared/contract/storage.ts";

type Access = Partial<Record<"Query" | "PutItem" | "DeleteItem", (ItemKind | "log#demo")[]>>;

/** `stop` has the stops of earlier formats, which hold until they are migrated. */
const STOPS: ItemKind[] = ["service", "partner", "switch", "stop"];
const TABLES: ItemKind[] = ["home", "log", "terms"];
const BOOKS: ItemKind[] = ["register", "swept", "rows", "totals"];
const OPS_READS: ItemKind[] = [...TABLES, ...STOPS, ...BOOKS, "stop-history", "change", "catalog", "partners"];

/** BatchWriteItem is never used, as its permission would allow deleting too. */
export const STORE_ACCESS: Record<FunctionName, Access> = {
  public: {},
  // It reads its table back when the AWS SDK's retry of a write fails against that very write.
  demo: { Query: ["home", "log#demo", "terms", "service"], PutItem: ["log#demo", "terms", "catalog"] },
  // A session's claim says where in a shared table's log its own rounds start.
  player: { Query: [...TABLES, ...STOPS, "claim", "pace"], PutItem: ["log", "pace"] },
  partner: {
    Query: [...TABLES, ...STOPS, ...BOOKS, "stop-history", "change", "claim", "lookup", "departure"],
    PutItem: ["log", "terms", "catalog", "register", "partner", "switch", "stop-history", "change", "claim", "lookup"],
  },
  sweeper: { Query: ["home", "register", "partners"], PutItem: ["home"] },
  money: { Query: [...TABLES, "partner", "register", "claim"], PutItem: ["log", "swept"] },
  books: {
    Query: [...TABLES, ...BOOKS],
    PutItem: ["register", "swept", "departure", "lookup", "rows", "totals"],
    DeleteItem: ["register"],
  },
  migrate: {
    Query: [...TABLES, "migration", "partners", "partner", "stop", "stop-history", "catalog"],
    PutItem: ["migration", "partner", "switch", "stop-history", "lookup", "claim"],
  },
  support: { Query: OPS_READS },
  ops: {
    // A claim has the metadata for a payment that ops retry.
    Query: [...OPS_READS, "claim"],
    PutItem: ["home", "log", "service", "partners", "partner", "switch", "stop-history", "change"],
  },
};
