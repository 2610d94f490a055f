import * as z from "zod/mini";
import { assert } from "../shared/assert.ts";
import { BeaconSignature } from "../shared/contract/fields.ts";
import { beaconDueAt, type Chain } from "../shared/fairness/beacon.ts";
import { cached, useAllowance } from "./cache.ts";
import type { App } from "./ports.ts";

const RELAY_TIMEOUT_MS = 2000;
/** A poll can come a moment before the relays have the beacon, so one failure does not hold up the next. */
const ASKS_AT_ONCE = 3;
const Beacon = z.object({ signature: BeaconSignature });

/** Checks each distinct signature once, since a check takes tens of milliseconds and honest relays agree. */
function isGenuine(app: App, chain: Chain, round: number, signature: string): Promise<boolean> {
  return cached(app, `genuine#${chain.publicKey}#${round}#${signature}`, 60_000, async () =>
    (await app.loadBeaconVerifier())(chain, round, signature),
  );
}

async function askRelay(app: App, relay: string, chain: Chain, round: number): Promise<string> {
  const reply = await app.request({ url: `${relay}/${chain.hash}/public/${round}`, timeoutMs: RELAY_TIMEOUT_MS });
  const { signature } = z.parse(Beacon, "json" in reply && reply.json);
  assert(await isGenuine(app, chain, round, signature), "the relay's beacon is forged");
  return signature;
}

/** The round's verified signature, from whichever relay has it first. Undefined if none has. While they fail, they are asked once a second. */
export async function fetchBeacon(app: App, chain: Chain, round: number): Promise<string | undefined> {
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
