// What the tabs of one device share: stored items, and a lock.
import type * as z from "zod/mini";
import { parseInput } from "../../shared/contract/parse.ts";
import { NeedsUpgrade, parseJson } from "../../shared/input-error.ts";

/** `localStorage` fits. Old items are cleared away only if it has `length`, `key` and `removeItem`. */
export interface SeedStorage {
  getItem(key: string): string | null | undefined;
  setItem(key: string, value: string): void;
  removeItem?(key: string): void;
  key?(index: number): string | null;
  readonly length?: number;
}

/** `navigator.locks` fits. */
export interface Locks {
  request<T>(name: string, task: () => Promise<T>): Promise<T>;
}

export const JOURNAL_VERSION = 3;

/** Undefined outside a browser, and in a frame that is denied storage. */
export function browserStorage(name: "localStorage" | "sessionStorage"): SeedStorage | undefined {
  try {
    return window[name] ?? undefined;
  } catch {
    return undefined;
  }
}

/** It shows what is `under` it, and never writes there. Its own item lasts until another tab changes the one under it. */
export function memoryStorage(under?: SeedStorage): SeedStorage {
  const items = new Map<string, { text: string; over: unknown }>();
  return {
    getItem(key) {
      const [own, below] = [items.get(key), under?.getItem(key)];
      return own && own.over === below ? own.text : below;
    },
    setItem: (key, text) => void items.set(key, { text, over: under?.getItem(key) }),
  };
}

const queues = new WeakMap<SeedStorage, Map<string, Promise<unknown>>>();

/** Web Locks where tabs can share the storage. Elsewhere only this process can, so a queue will do. */
export function locksFor(storage: SeedStorage): Locks {
  if (browserStorage("localStorage") && navigator.locks) return navigator.locks;
  const last = queues.get(storage) ?? new Map();
  queues.set(storage, last);
  return {
    request(name, task) {
      const result = Promise.resolve(last.get(name)).then(task);
      last.set(
        name,
        Promise.allSettled([result]).then(() => {}),
      );
      return result;
    },
  };
}

export function parseStored<T>(schema: z.ZodMiniType<T>, key: string, text: string): T {
  const what = `The stored item ${key}`;
  const value = parseJson(text, what);
  const { version } = Object(value);
  if (version > JOURNAL_VERSION) throw new NeedsUpgrade(`${what} has version ${version}`);
  return parseInput(schema, value, what);
}

/** One stored value. Any tab may change it, so each read looks at the storage, and parses only what is new. */
export class Item<T extends object> {
  readonly #schema: z.ZodMiniType<T>;
  readonly #storage: SeedStorage;
  readonly #key: string;
  #text?: string | null;
  #value: T;
  /** The last write failed, so only this page has the value. */
  unsaved = false;

  constructor(schema: z.ZodMiniType<T>, storage: SeedStorage, key: string, empty: T) {
    this.#schema = schema;
    this.#storage = storage;
    this.#key = key;
    this.#value = empty;
  }

  get value(): T {
    const text = this.#storage.getItem(this.#key);
    if (text && text !== this.#text) this.#value = parseStored(this.#schema, this.#key, text);
    this.#text = text;
    return this.#value;
  }

  /** Passes over the stored text, which is in an earlier format and has been read as such. */
  skip(): void {
    this.#text = this.#storage.getItem(this.#key);
  }

  /** Throws, and changes nothing, if the storage is full. */
  store(value: T): void {
    const text = JSON.stringify(value);
    this.#storage.setItem(this.#key, text);
    [this.#text, this.#value, this.unsaved] = [text, value, false];
  }

  /** For news that must not be lost to a full storage, such as a dealt round. */
  keep(value: T): void {
    try {
      this.store(value);
    } catch {
      [this.#text, this.#value, this.unsaved] = [this.#storage.getItem(this.#key), value, true];
    }
  }
}
