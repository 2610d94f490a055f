import * as z from "zod/mini";
import { CursorQuery, IdPath, PLAYER_INPUTS } from "./player-requests.ts";
import {
  DailyQuery,
  DemoRequest,
  FindPath,
  RecordsQuery,
  SessionPath,
  SessionRequest,
  SessionsQuery,
  StopRequest,
  TableRequest,
  TablesQuery,
  TransferPath,
  TransferRequest,
} from "./requests.ts";
import type { RouteName } from "./routes.ts";

export type InputSchemas = Partial<Record<"path" | "query" | "body", z.ZodMiniObject>>;

const AssetPath = z.object({ file: z.string().check(z.regex(/^[\w-]{1,80}\.js$/, "must be the name of a script")) });

/** What each route takes. */
export const INPUTS = {
  listGames: {},
  homePage: {},
  getOpenApi: {},
  verifyPage: {},
  belowVerifyPage: {},
  playPage: {},
  getAsset: { path: AssetPath },
  createDemoSession: { body: DemoRequest },
  ...PLAYER_INPUTS,
  putSession: { path: SessionPath, body: SessionRequest },
  listSessions: { query: SessionsQuery },
  getSession: { path: SessionPath },
  closeSession: { path: SessionPath },
  putTransfer: { path: TransferPath, body: TransferRequest },
  putTable: { path: IdPath, body: TableRequest },
  listTables: { query: TablesQuery },
  closeTable: { path: IdPath },
  findRound: { path: FindPath },
  listRoundRecords: { query: RecordsQuery },
  listMovements: { query: RecordsQuery },
  getDailyReport: { query: DailyQuery },
  setStop: { body: StopRequest },
  listStops: { query: CursorQuery },
} satisfies Record<RouteName, InputSchemas>;

export type InputOf<Name extends RouteName> = {
  [Part in keyof (typeof INPUTS)[Name]]: z.infer<(typeof INPUTS)[Name][Part]>;
};
