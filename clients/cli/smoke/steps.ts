import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../../shared/input-error.ts";
import {
  ApiError,
  ConnectionError,
  FairshoeError,
  openTable,
  Partner,
  startDemo,
  type Table,
} from "../../sdk/index.ts";
import { checkCors, checkGzip, checkPolling } from "./http.ts";

export interface SmokeOptions {
  game: string;
  dealing: "open" | "sealed";
  currency: string;
  player: string;
  booksSeconds: number;
}

export type Step = <T>(name: string, work: () => Promise<T>) => Promise<T>;

export const KEY_VARIABLE = "FAIRSHOE_API_KEY";
/** One retry rides out a cold start, and more would hide a service that is only half up. */
export const PATIENCE = { retries: 1 };

function leastBet({ view }: Table): { name: string; stake: number } {
  const name = view.openBets[0] ?? "player";
  return { name, stake: view.limits[name]?.min ?? 1 };
}

async function playAndProve(table: Table): Promise<void> {
  const { name, stake } = leastBet(table);
  const { round, verdict } = await table.play({ [name]: stake });
  if (verdict.level !== "proved")
    throw new FairshoeError(`Round ${round} is not proved. ${verdict.warnings.join(" ")}`);
}

async function atPrivateTable(table: Table, step: Step): Promise<void> {
  await step(`play and prove a round at a table that is ${table.view.dealing}`, () => playAndProve(table));
  const { shoe } = await step("reveal the seed", () => table.reveal());
  await step("verify the transcript", () => table.transcript(shoe));
  await step("call from another origin (CORS)", () => checkCors(table.access));
  await step("get a long answer with gzip", () => checkGzip(table.access));
  await step("poll an unchanged table for a 304", () => checkPolling(table.access));
}

export async function asGuest(url: string, { game, dealing }: SmokeOptions, step: Step): Promise<void> {
  const table = await step("start a demo", () => startDemo(url, { ...PATIENCE, game, dealing })).catch((error) => {
    const noRoute = (error instanceof ApiError || error instanceof ConnectionError) && error.status === 404;
    throw noRoute
      ? new InputError(`Demo sessions are off at ${url}. Put a test partner's key in ${KEY_VARIABLE}.`)
      : error;
  });
  await atPrivateTable(table, step);
}

/** By player, since a session's own rows are read from its log and would show nothing of the workers. */
async function reachBooks(partner: Partner, sessions: string[], from: string, options: SmokeOptions): Promise<void> {
  const missing = new Set(sessions);
  for (const giveUpAt = Date.now() + options.booksSeconds * 1000; ; await sleep(1000)) {
    for await (const { session } of partner.rounds({ player: options.player, from })) missing.delete(session);
    if (missing.size === 0) return;
    if (Date.now() < giveUpAt) continue;
    const advice = "See silent-sweeper and queue-backlog in the runbook.";
    throw new FairshoeError(`After ${options.booksSeconds} s a round is still not in the records. ${advice}`);
  }
}

export async function asPartner(url: string, apiKey: string, options: SmokeOptions, step: Step): Promise<void> {
  const { player, currency, dealing, game } = options;
  const partner = new Partner({ url, apiKey, ...PATIENCE });
  const tableId = `smoke-${randomUUID()}`;
  // A gateway that decoded a path twice, or not at all, would change these characters.
  const [privateId, sharedId] = [`${tableId}+|{private}`, `${tableId}-shared`];
  const from = new Date(Date.now() - 3_600_000).toISOString();

  async function sit(id: string, place: object): Promise<Table> {
    const session = await partner.putSession(id, { player, ...place });
    if (session.id !== id) throw new FairshoeError(`The session id ${id} arrived as ${session.id}.`);
    const table = await openTable({ ...session, url }, { ...PATIENCE, dealing: session.dealing });
    const buyIn = { type: "buy-in", amount: leastBet(table).stake } as const;
    if (table.view.wallet === "transfer") await partner.transfer(id, `${id}-in`, buyIn);
    return table;
  }

  try {
    const own = await step("open a session with + | { } in its id", () => sit(privateId, { game, currency, dealing }));
    await atPrivateTable(own, step);
    await step("close the session", () => partner.closeSession(privateId));
    await step("open a shared table", () => partner.putTable(tableId, { game, currency }));
    const shared = await step("take a seat", () => sit(sharedId, { table: tableId }));
    await step("play and prove a shared round on the beacon", () => playAndProve(shared));
    await step("close the shared table", () => partner.closeTable(tableId));
  } catch (error) {
    // The first failure is the one to report.
    await Promise.allSettled([partner.closeSession(privateId), partner.closeTable(tableId)]);
    throw error;
  }
  await step("find both rounds in the records", () => reachBooks(partner, [privateId, sharedId], from, options));
}
