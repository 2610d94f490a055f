import type { History } from "../../shared/contract/answers.ts";
import { refuse } from "../failures.ts";
import { json } from "../http/reply.ts";
import type { App } from "../ports.ts";
import { roundEndings } from "../store/log-search.ts";
import type { Table } from "../table/commit.ts";
import { pastRound, recall } from "../table/records.ts";
import { roundIdOf } from "../table/round-id.ts";
import { currentTable, type PlayerCall, type PlayerReply } from "./call.ts";
import { ownRounds, type Page } from "./own-rounds.ts";

const DEFAULT_LIMIT = 20;

export async function getRound({ app, who, path: { round } }: PlayerCall<"getRound">): PlayerReply<"getRound"> {
  const table = await currentTable(app, who);
  if (round >= table.entry.state.round) refuse("not-found", `Round ${round} has not ended.`, "round");
  return json(await recall(app, table, round, who.session));
}

async function everyRound(app: App, table: Table, session: string, { limit, cursor }: Page): Promise<History> {
  const newest = Math.min(cursor ?? Number.POSITIVE_INFINITY, table.entry.state.round - 1);
  const length = Math.min(limit, newest);
  const endings = await roundEndings(app, table.ref, table.entry.state, { oldest: newest - length + 1, newest });
  const rounds = endings.map((entry) => pastRound(table, entry, session));
  return { rounds, cursor: newest > length ? String(newest - length) : undefined };
}

export async function listRounds({ app, who, query }: PlayerCall<"listRounds">): PlayerReply<"listRounds"> {
  const table = await currentTable(app, who);
  const { session } = who;
  const page = { limit: query.limit ?? DEFAULT_LIMIT, cursor: query.cursor };
  if (query.own !== "true") return json(await everyRound(app, table, session, page));
  const history = await (table.terms.dealing === "shared" ? ownRounds : everyRound)(app, table, session, page);
  const ids = history.rounds.map(({ round }) => [round, roundIdOf(table.ref, table.entry.state, { session, round })]);
  return json({ ...history, roundIds: Object.fromEntries(ids) });
}
