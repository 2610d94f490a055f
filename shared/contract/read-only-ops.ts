import type { OpsName } from "./ops.ts";

/** The ops commands that change nothing and show no secret. They are safe to repeat, and open to support staff. */
export const READ_ONLY_OPS: OpsName[] = [
  "listPartners",
  "findStops",
  "listStops",
  "getServiceStop",
  "listTables",
  "listKeys",
  "audit",
  "readLog",
  "getRevenue",
  "listChanges",
];

/** The functions that people invoke by IAM. Each is named after its stack, with this ending. */
export const OPS_SUFFIXES = { ops: "-ops", support: "-ro" } as const;
