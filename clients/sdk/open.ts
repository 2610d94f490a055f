import { DemoSession, GameList } from "../../shared/contract/answers.ts";
import type { DemoRequest } from "../../shared/contract/requests.ts";
import { InputError } from "../../shared/input-error.ts";
import { shaped } from "./checker.ts";
import { Journal, type StorageOptions } from "./journal.ts";
import type { Saved } from "./saved.ts";
import { proofOf } from "./state.ts";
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

const seatIn = (access: string | TableAccess): TableAccess =>
  typeof access === "string" ? parseLaunchUrl(access) : access;

function savedAt(access: string | TableAccess, options: StorageOptions): Saved {
  const seat = seatIn(access);
  return new Journal({ ...seat, url: baseUrl(seat.url) }, options).saved;
}

/** The proof of each accepted sealed bet that has no receipt yet. It needs no answer from the service. */
export function savedAcceptances(access: string | TableAccess, options: StorageOptions = {}): object[] {
  return savedAt(access, options).open.flatMap((bet) => proofOf(bet) ?? []);
}

/** The evidence of the answers that failed a check on this device. It needs no answer from the service. */
export function savedFailures(access: string | TableAccess, options: StorageOptions = {}): object[] {
  return savedAt(access, options).failures;
}

/** Opens the seat that a token is for. If `pending` is set on it, call `resume()`. */
export async function openTable(access: string | TableAccess, options: TableOptions = {}): Promise<Table> {
  const { url, table, token } = seatIn(access);
  return Table.open(new Transport(url, token, options), table, options);
}

/** Opens a new private table with play money, where the service allows that. */
export async function startDemo(url: string, options: TableOptions & DemoRequest = {}): Promise<Table> {
  const { game, recordVersion, dealing } = options;
  const transport = new Transport(url, undefined, options);
  const { body } = await transport.send("createDemoSession", { body: { game, recordVersion, dealing } });
  const { token, table } = shaped(DemoSession, body);
  transport.token = token;
  return Table.open(transport, table.id, options, table);
}

export async function listGames(url: string, options: TransportOptions = {}): Promise<GameList["games"]> {
  return shaped(GameList, (await new Transport(url, undefined, options).send("listGames")).body).games;
}
