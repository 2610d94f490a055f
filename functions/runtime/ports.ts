// Everything that a function needs from outside. Lambda gets `aws/`; the fault simulator passes its own.
import type { Metric, Settings } from "../../shared/contract/settings.ts";
import type { ItemKind } from "../../shared/contract/storage.ts";
import type { HttpOutcome } from "../../shared/contract/wallet-reply.ts";
import type { VerifyBeacon } from "../../shared/fairness/beacon.ts";

export type PartitionKey = `${ItemKind}#${string}`;

export interface Key {
  pk: PartitionKey;
  sk: string;
}

export interface Item<Data = unknown> extends Key {
  /** Of an item in a later release's format, reading this throws. So it stops no one who does not need it. */
  data: Data;
  /** The format that it was read in. A write is always in the latest. */
  format?: number;
  /** For people who look at the store. By default, the time of the write and the item's kind. */
  label?: { at: number; type: string };
  /** A number that a later write can require. `replace` counts it up, and a few kinds of item keep a time in it. */
  stamp?: number;
  /** When DynamoDB may delete it, in seconds since 1970. */
  ttl?: number;
}

/** Both ends are included. */
export interface Range {
  pk: PartitionKey;
  from?: string;
  to?: string;
  descending?: boolean;
}

/** Reads are consistent. A store that fails throws `Unavailable`, and the write may still have landed. */
export interface Items {
  /** `next` continues the range as `after`. A page may be short of its limit. */
  query(range: Range, limit: number, after?: string): Promise<{ items: Item[]; next?: string }>;
  /** One page of the whole store, for a migration that has no other way to find its items. */
  scan(keyPrefix: PartitionKey, after?: Key): Promise<{ items: Item[]; next?: Key }>;
  /** False if the item is not as `expected`: absent, or with that stamp. */
  put(item: Item, expected?: "absent" | number): Promise<boolean>;
  remove(item: Item, expected: number): Promise<void>;
}

export interface HttpRequest {
  url: string;
  timeoutMs: number;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
}

export interface Ports {
  settings: Settings;
  /** Tables and partners have this as their `home`, unless they were restored from a backup. See `store-id.ts`. */
  storeId: string;
  store: { name: string; createdAt(): Promise<number> };
  items: Items;
  readSecret(): Promise<string>;
  writeSecret(text: string, replaces: string): Promise<void>;
  request(request: HttpRequest): Promise<HttpOutcome>;
  loadBeaconVerifier(): Promise<VerifyBeacon>;
  /** Undefined only for a false lock. It takes a pairing, so it is for when an opening has failed to come. */
  openLock(beaconSignature: string, lock: string): Promise<Uint8Array | undefined>;
  now(): number;
  sleep(ms: number): Promise<void>;
  random(bytes: number): Buffer;
  log(line: string): void;
  /** Rewrites a stack's places in the bundle as places in the source. */
  inSource(stack: string): string;
  /** Lasts as long as a warm function. */
  cache: Map<string, { at: number; value: unknown }>;
}

/** The ports, and what one invocation has to report. */
export interface App extends Ports {
  /** Fields of the invocation's log line. Never a secret. */
  noted: Record<string, unknown>;
  metrics: Partial<Record<Metric, number>>;
}
