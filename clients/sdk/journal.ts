// All that a device knows of one seat, apart from the house. Its tabs share it.
import type { Grant } from "../../shared/contract/grant.ts";
import { fromBase64Url } from "../../shared/fairness/encoding.ts";
import type { Fact } from "../../shared/fairness/verify/findings.ts";
import { type OldItem, oldItems } from "./old-journals.ts";
import { Current, Past, type Saved } from "./saved.ts";
import {
  browserStorage,
  Item,
  JOURNAL_VERSION,
  type Locks,
  locksFor,
  memoryStorage,
  type SeedStorage,
} from "./storage.ts";

export interface StorageOptions {
  /** Where the device keeps its bets and proofs, for all of its tabs. Default: `localStorage`, or else memory. */
  storage?: SeedStorage | undefined;
  /** Takes the place of `storage`, from which an earlier journal is then moved. */
  lastingStorage?: SeedStorage | undefined;
  /** Gives the seat to one tab at a time. Default: `navigator.locks`, or else a queue in this process. */
  locks?: Locks | undefined;
}

/** Undefined for a damaged token. */
export function grantIn(token: string): Grant | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(fromBase64Url(token.split(".")[1] ?? "")));
  } catch {
    return undefined;
  }
}

const PREFIX = "fairshoe:";
const PAST = "/past";
const HOUR_MS = 3_600_000;
const KEPT_MS = 7 * 24 * HOUR_MS;

const SIGNS_OF_A_CHEAT: Fact["code"][] = ["other-round", "unasked-reveal", "late-acceptance"];

/**
 * Removes the settled bets of each journal that has been idle for so long. Its chain stays for as long as an idle
 * session can live. An open bet and the proof of a cheat stay for good.
 */
function clearAway(storage: SeedStorage, idleMs: number): void {
  const keys = Array.from({ length: storage.length ?? 0 }, (_, at) => storage.key?.(at) ?? "");
  for (const key of keys.filter((key) => key.startsWith(PREFIX) && !key.endsWith(PAST))) {
    try {
      const { touchedAt, open, refused, facts } = Current.parse(JSON.parse(storage.getItem(key) ?? ""));
      const idle = Date.now() - touchedAt;
      const isSuspect =
        refused.some(({ informed, returned }) => informed && returned !== 0) ||
        facts.some(({ code }) => SIGNS_OF_A_CHEAT.includes(code));
      if (idle < idleMs || open.length > 0 || JSON.parse(storage.getItem(key + PAST) ?? "{}").failures?.length)
        continue;
      storage.removeItem?.(key + PAST);
      if (idle >= KEPT_MS && !isSuspect) storage.removeItem?.(key);
    } catch {
      // What cannot be read may be another release's, and is not ours to remove.
    }
  }
}

export class Journal {
  /** Called after each change that this page makes. */
  onChange = (): void => {};
  readonly #key: string;
  readonly #storage: SeedStorage;
  readonly #locks: Locks;
  readonly #current: Item<Current>;
  readonly #past: Item<Past>;
  #joined?: { current: object; past: object; saved: Saved };

  constructor({ url, table, token }: { url: string; table: string; token: string }, options: StorageOptions) {
    // The token names the session, and unlike the view it is not the house's to change when it would like a bet forgotten.
    const grant = grantIn(token);
    const key = `${PREFIX}${url}/${grant?.partner}/${table}/${grant?.session}`;
    const given = options.lastingStorage ?? options.storage ?? browserStorage("localStorage");
    // A history link uses what the device holds, and leaves it for the page that plays.
    const isOwn = grant?.scope !== "read";
    const storage = given && isOwn ? given : memoryStorage(given);
    this.#key = key;
    this.#storage = storage;
    this.#locks = options.locks ?? locksFor(storage);
    const empty = { touchedAt: 0, head: [], typedSeed: "", open: [], refused: [], facts: [] };
    this.#current = new Item(Current, storage, key, { version: JOURNAL_VERSION, ...empty });
    this.#past = new Item(Past, storage, key + PAST, { version: JOURNAL_VERSION, settled: [], failures: [] });

    const others = [options.storage, browserStorage("sessionStorage")].flatMap((one) =>
      one && one !== given ? one : [],
    );
    this.#takeOver(oldItems(key, [storage, ...others.map((one) => (isOwn ? one : memoryStorage(one)))]));
    if (this.saved.touchedAt === 0) clearAway(storage, KEPT_MS);
  }

  /** The same object until some tab changes it. */
  get saved(): Saved {
    const [current, past] = [this.#current.value, this.#past.value];
    if (this.#joined?.current !== current || this.#joined.past !== past)
      this.#joined = { current, past, saved: { ...current, ...past } };
    return this.#joined.saved;
  }

  get unsaved(): boolean {
    return this.#current.unsaved || this.#past.unsaved;
  }

  /** Runs a task while no other task of this device uses the seat. */
  withSeatLock<T>(task: () => Promise<T>): Promise<T> {
    return this.#locks.request(this.#key, task);
  }

  /** If the storage is full, the change holds for this page alone. */
  update(change: (saved: Saved) => Partial<Saved>): void {
    const before = this.saved;
    const changes = Object.entries(change(before)).filter(([name, value]) => before[name as keyof Saved] !== value);
    if (changes.length > 0) this.#write({ ...before, ...Object.fromEntries(changes) });
  }

  /** For a bet that is about to be sent. If it cannot be stored, this throws and nothing changes. */
  commit(changes: Partial<Current>): void {
    const current = { ...this.#current.value, ...changes, touchedAt: Date.now() };
    try {
      this.#current.store(current);
    } catch {
      clearAway(this.#storage, HOUR_MS);
      this.#current.store(current);
    }
    this.onChange();
  }

  /** An item in an earlier format is removed only once all that it held is stored in this one. */
  #takeOver(items: OldItem[]): void {
    if (items.length === 0) return;
    const elsewhere = items.filter(({ storage, key }) => storage !== this.#storage || key !== this.#key);
    if (elsewhere.length < items.length) this.#current.skip();
    this.#write(items.reduce((saved, { join }) => join(saved), this.saved));
    for (const { storage, key } of this.unsaved ? [] : elsewhere)
      storage.removeItem ? storage.removeItem(key) : storage.setItem(key, "");
  }

  #write({ settled, failures, ...current }: Saved): void {
    const past = this.#past.value;
    if (settled !== past.settled || failures !== past.failures) this.#past.keep({ ...past, settled, failures });
    this.#current.keep({ ...current, touchedAt: Date.now() });
    if (this.unsaved) clearAway(this.#storage, HOUR_MS);
    this.onChange();
  }
}
