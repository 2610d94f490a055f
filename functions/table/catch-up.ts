import { toHex } from "../../shared/fairness/encoding.ts";
import { awaitedBeacon, type Beacon } from "../../shared/table/due.ts";
import { acceptedSeal } from "../../shared/table/opening.ts";
import { chainOf } from "../../shared/table/state.ts";
import { fetchBeacon } from "../beacon.ts";
import type { App } from "../ports.ts";
import { type Committed, commit, isFrozen, type Table } from "./commit.ts";
import { payOnRequest } from "./pay.ts";

/** The verified beacon that the open round waits for, once it is out. At a sealed table it opens the lock too. */
export async function dueBeacon(app: App, { terms, entry: { state } }: Table): Promise<Beacon | undefined> {
  const round = awaitedBeacon(state, terms, app.now());
  const signature = round && (await fetchBeacon(app, chainOf(terms), round));
  if (!signature) return;
  const lock = acceptedSeal(state)?.seal.lock;
  if (!lock) return { round, signature };
  const secret = await app.openLock(signature, lock);
  return { round, signature, unlocked: { lock, secret: secret && toHex(secret) } };
}

/** Does what time has made due: voids a debit that no one finished, and deals once the beacon is out. The caller must then pay. */
export async function catchUp(app: App, table: Table, idleMs?: number): Promise<Committed> {
  const { entry } = table;
  if (isFrozen(app, table) || app.now() >= (entry.state.expiresAt ?? Number.POSITIVE_INFINITY)) {
    return { table, events: [] };
  }
  return commit(app, table, { type: "catchUp", beacon: await dueBeacon(app, table), idleMs });
}

/** Finishes what is owed, as any request to a table does first. */
export async function finishOwed(app: App, table: Table, session?: string): Promise<Table> {
  return payOnRequest(app, await catchUp(app, table), session);
}
