// The partner's wallet, its events URL and the beacon's relays, as the functions reach them.
import { hash } from "node:crypto";
import { LOST } from "./network.js";

export const RELAYS = ["https://one.invalid", "https://two.invalid"];

export const EVENTS_URL = "https://events.invalid/event";

const TIMED_OUT = { failure: "timeout", timedOut: true };

// A hash stands in for BLS, which would take most of a run's time. The service's own tests use real signatures.
const beaconOf = (round) => hash("sha384", String(round));
export const verifyBeacon = (_chain, round, signature) => signature === beaconOf(round);

// Like a real lock, it opens under its own round's beacon, and looks false under any other.
export const lockTo = (round, secret) => (secret + beaconOf(round)).padEnd(320, "0");
export const openLock = (signature, lock) =>
  lock.slice(64, 160) === signature ? Buffer.from(lock.slice(0, 64), "hex") : undefined;

export function outside({ product, clock, chance, net }) {
  const ledger = new product.Ledger([], (entry) => {
    entry.tick = clock.tick;
  });
  const self = {
    ledger,
    /** Every call that a function made, whatever became of it. */
    calls: [],
    /** The events that were acknowledged. */
    events: [],
    walletDownUntil: new Map(),
    /** By player: `empty` refuses debits, and `slowMs` holds up the calls that it names. */
    accounts: new Map(),
    eventsDownUntil: 0,
    beaconDownUntil: 0,
    request,
  };
  const misbehaves = () => chance.below(net.rate);

  function wallet(name, call) {
    if (clock.now < self.walletDownUntil.get(call.player)) return LOST;
    if (name === "debit" && self.accounts.get(call.player)?.empty) return { status: 200, json: { status: "refused" } };
    // It does not remember this refusal, so another copy of the call may still get through.
    if (misbehaves()) return { status: 200, json: { status: "refused" } };
    const json = ledger.apply(name, call);
    return misbehaves() ? { status: 500, json } : { status: name === "credit" ? 201 : 200, json };
  }

  function events(event) {
    if (clock.now < self.eventsDownUntil) return chance.oneIn(2) ? { status: 503 } : clock.sleep(5000).then(() => LOST);
    self.events.push(event);
    return { status: 204 };
  }

  function relay(round) {
    if (clock.now < Math.max(self.beaconDownUntil, product.beaconDueAt(product.QUICKNET, round))) return LOST;
    return {
      status: 200,
      json: { signature: misbehaves() ? chance.pick([beaconOf(round - 1), beaconOf(-1)]) : beaconOf(round) },
    };
  }

  function answer(name, call) {
    if (!call) return relay(Number(name));
    if (name === "event") return events(call);
    const slowMs = self.accounts.get(call.player)?.slowMs?.[name];
    return slowMs ? clock.sleep(slowMs).then(() => wallet(name, call)) : wallet(name, call);
  }

  /** `by` is the invocation that makes the call. */
  async function request({ url, headers, body, timeoutMs }, die, by) {
    const name = url.split("/").at(-1);
    const call = body && JSON.parse(body);
    const type = call ? name : "relay";
    self.calls.push({ ...call, type, url, id: headers?.["webhook-id"], by, at: clock.now, tick: clock.tick });
    const outcome = await clock.within(
      timeoutMs,
      net.carry(() => answer(name, call), [5, 40], die),
      TIMED_OUT,
    );
    return outcome === LOST ? { failure: "connection: ECONNRESET" } : outcome;
  }
  return self;
}
