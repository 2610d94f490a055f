// Does what time has made due at a table, with the beacon that this may take.
import * as z from "zod/mini";
import { assert } from "../../shared/assert.ts";
import { BeaconSignature } from "../../shared/contract/fields.ts";
import { beaconDueAt, type Chain } from "../../shared/fairness/beacon.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import { awaitedBeacon, type Beacon } from "../../shared/table/due.ts";
import { acceptedSeal } from "../../shared/table/opening.ts";
import { chainOf } from "../../shared/table/state.ts";
import { cached, useAllowance } from "../runtime/cache.ts";
import type { App } from "../runtime/ports.ts";
import { payOnRequest } from "../wallet/pay.ts";
import { type Committed, commit, isFrozen, type Table } from "./commit.ts";

const RELAY_TIMEOUT_MS = 2000;
/** A poll can come a moment before the relays have the beacon, so one failure does not hold up the next. */
const ASKS_AT_ONCE = 3;
const RelayAnswer = z.object({ signature: BeaconSignature });

/** Checks each distinct signature once, since a check takes tens of milliseconds and honest relays agree. */
function isGenuine(app: App, chain: Chain, round: number, signature: string): Promise<boolean> {
  return cached(app, `genuine#${chain.publicKey}#${round}#${signature}`, 60_000, async () =>
    (await app.loadBeaconVerifier())(chain, round, signature),
  );
}

async function askRelay(app: App, relay: string, chain: Chain, round: number): Promise<string> {
  const reply = await app.request({ url: `${relay}/${chain.hash}/public/${round}`, timeoutMs: RELAY_TIMEOUT_MS });
  const { signature } = z.parse(RelayAnswer, "json" in reply && reply.json);
  assert(await isGenuine(app, chain, round, signature), "the relay's beacon is forged");
  return signature;
}

/** The round's verified signature, from whichever relay has it first. Undefined if none has. While they fail, they are asked once a second. */
async function fetchBeacon(app: App, chain: Chain, round: number): Promise<string | undefined> {
  const key = `beacon#${chain.hash}#${round}`;
  try {
    return await cached(app, key, 60_000, async () => {
      if (useAllowance(app, key, ASKS_AT_ONCE) > 0) throw new Error("The relays have only just failed");
      return Promise.any(app.settings.beacon.relays.map((relay) => askRelay(app, relay, chain, round)));
    });
  } catch {
    const delaySeconds = (app.now() - beaconDueAt(chain, round)) / 1000;
    app.metrics.BeaconDelay = Math.max(app.metrics.BeaconDelay ?? 0, delaySeconds);
  }
}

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
