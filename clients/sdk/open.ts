import { DemoSession, GameList, TableView } from "../../shared/contract/answers.ts";
import type { DemoRequest } from "../../shared/contract/requests.ts";
import { InputError } from "../../shared/input-error.ts";
import { shaped } from "./checker.ts";
import { journalKey } from "./journal.ts";
import { OpenBets, proofOf } from "./open-bets.ts";
import { Table, type TableOptions } from "./table.ts";
import { baseUrl, httpUrl, Transport, type TransportOptions } from "./transport.ts";

export interface TableAccess {
  url: string;
  table: string;
  token: string;
}

/** Reads a session's `launchUrl` or `historyUrl`. */
export function parseLaunchUrl(launchUrl: string): TableAccess & { readOnly: boolean } {
  const url = httpUrl(launchUrl);
  const fragment = new URLSearchParams(url.hash.slice(1));
  const [table, token] = [fragment.get("table"), fragment.get("token")];
  if (!table || !token) throw new InputError("A launch URL ends with #table=…&token=…, and this one does not.");
  return { url: new URL(".", url).href, table, token, readOnly: fragment.has("readonly") };
}

function openBetsAt({ url, table, token }: TableAccess, { storage, lastingStorage = storage }: TableOptions): OpenBets {
  return new OpenBets(journalKey({ url: baseUrl(url), table, token }), lastingStorage);
}

/** The proof of each accepted sealed bet that has no receipt yet. It needs no answer from the service. */
export function savedAcceptances(access: string | TableAccess, options: TableOptions): object[] {
  const seat = typeof access === "string" ? parseLaunchUrl(access) : access;
  return openBetsAt(seat, options).all.flatMap((bet) => proofOf(bet) ?? []);
}

/** Opens the seat that a token is for. If `pending` is set on it, call `resume()`. */
export async function openTable(access: string | TableAccess, options: TableOptions = {}): Promise<Table> {
  const seat = typeof access === "string" ? parseLaunchUrl(access) : access;
  const { url, table: id, token } = seat;
  const transport = new Transport(url, token, options);
  openBetsAt(seat, options).watch();
  const { body } = await transport.send("getTable", { path: { id } });
  return Table.open(transport, id, shaped(TableView, body), options);
}

/** Opens a new private table with play money, where the service allows that. */
export async function startDemo(url: string, options: TableOptions & DemoRequest = {}): Promise<Table> {
  const { game, recordVersion, dealing } = options;
  const transport = new Transport(url, undefined, options);
  const { body } = await transport.send("createDemoSession", { body: { game, recordVersion, dealing } });
  const { token, table } = shaped(DemoSession, body);
  transport.token = token;
  return Table.open(transport, table.id, table, options);
}

export async function listGames(url: string, options: TransportOptions = {}): Promise<GameList["games"]> {
  return shaped(GameList, (await new Transport(url, undefined, options).send("listGames")).body).games;
}
