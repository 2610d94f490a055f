// The one way that a table changes: read the last entry, decide, and append if no one else has.

import { present } from "../../shared/assert.ts";
import type { Status } from "../../shared/contract/fields.ts";
import { type Command, type Decision, decide } from "../../shared/table/decide.ts";
import type { Context } from "../../shared/table/draft.ts";
import { type Entry, type Event, isFrozenIn, type TableRef, type Terms } from "../../shared/table/state.ts";
import { vaultFor } from "../keys/encryption.ts";
import { hashing, type Keyring, loadKeyring } from "../keys/keyring.ts";
import { Refused, refuse, Unavailable } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { count } from "../runtime/telemetry.ts";
import { append, lastEntry } from "./log.ts";
import { signed } from "./records.ts";
import { loadTerms } from "./terms.ts";

/** A table as of one entry, with all that it takes to decide on it or show it. */
export interface Table {
  ref: TableRef;
  terms: Terms;
  keyring: Keyring;
  entry: Entry;
}

/** The table as it stands after a command, and the events that this very call wrote. */
export interface Committed {
  table: Table;
  events: Event[];
  /** This call wrote the table's last entry, which may have no event. */
  wrote?: true;
}

/** Chooses the command afresh for each state that a lost race brings. */
export type Plan = (table: Table) => Promise<Command | undefined>;

const RETRY = { firstMs: 10, longestMs: 120, giveUpMs: 5000 };
const ABOUT_WALLET_CALLS: Command["type"][] = ["resendDebit", "beginRetry", "confirmPayments"];

export async function tableAsOf(ports: Ports, ref: TableRef, entry: Entry): Promise<Table> {
  const keyring = await loadKeyring(ports, ({ jwk }) => jwk.kid === entry.kid);
  return { ref, terms: await loadTerms(ports, entry.state.terms), keyring, entry };
}

export async function findTable(ports: Ports, ref: TableRef): Promise<Table | undefined> {
  const entry = await lastEntry(ports, ref);
  return entry && tableAsOf(ports, ref, entry);
}

export async function loadEntry(ports: Ports, ref: TableRef, field = "id"): Promise<Entry> {
  return (await lastEntry(ports, ref)) ?? refuse("not-found", `There is no table ${ref.id}.`, field);
}

export async function loadTable(ports: Ports, ref: TableRef, field?: string): Promise<Table> {
  return tableAsOf(ports, ref, await loadEntry(ports, ref, field));
}

export function isFrozen({ storeId }: Ports, { entry }: Table): boolean {
  return isFrozenIn(storeId, entry.state);
}

export function statusOf(ports: Ports, table: Table): Status {
  return isFrozen(ports, table) ? "frozen" : (table.entry.state.status ?? "open");
}

export function contextFor(ports: Ports, { ref, terms, keyring }: Omit<Table, "entry">, notBefore = 0): Context {
  // Functions' clocks differ a little, and a log's times must not go back.
  const now = Math.max(ports.now(), notBefore);
  return { now, storeId: ports.storeId, table: ref.id, terms, hashing, vault: vaultFor(ports, keyring, ref) };
}

/** Decides without writing, and throws a refusal. */
export function tryOut(ports: Ports, table: Table, command: Command): Decision["change"] {
  const { change, refusal } = decide(table.entry.state, command, contextFor(ports, table, table.entry.at));
  if (refusal) throw new Refused(refusal);
  // The offer bears its entry's time, and a wallet that is down must not make a new offer out of every read.
  if (change?.events.length === 0 && ABOUT_WALLET_CALLS.includes(command.type))
    return { ...change, at: table.entry.at };
  return change;
}

/** A change is seen only in what this returns, and so only once it is written. */
export async function commit(app: App, known: Table, plan: Command | Plan): Promise<Committed> {
  const giveUpAt = app.now() + RETRY.giveUpMs;
  let table = known;
  for (let lost = 0; ; lost++) {
    const command = typeof plan === "function" ? await plan(table) : plan;
    const change = command && tryOut(app, table, command);
    if (!change) return { table, events: [] };
    if (lost > 0 && app.now() > giveUpAt) throw new Unavailable("The table is too busy");
    const writer = table.terms.wallet === "seamless" ? app.random(4).toString("base64url") : undefined;
    const entry = signed(table, { ...change, writer }, app.now());
    const written: Committed = { table: { ...table, entry }, events: entry.events, wrote: true };
    if (await append(app, table, table.entry.state, entry)) return written;
    count(app, "Conflicts");
    await app.sleep((Math.min(RETRY.firstMs * 2 ** lost, RETRY.longestMs) * app.random(1).readUInt8()) / 256);
    table = present(await findTable(app, table.ref), "the table");
    // The write that beat ours may be our own, sent again after its reply was lost.
    if (JSON.stringify(table.entry) === JSON.stringify(entry)) return written;
  }
}
