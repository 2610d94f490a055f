// Where the keys come from. A link or a round's own file never counts as a source.
import { sha256 } from "@noble/hashes/sha2.js";
import type { Jwks } from "../../../shared/contract/records.ts";
import { readKeys } from "../../../shared/fairness/verify/keys.ts";
import { t } from "../parts/words.ts";
import { Unusable } from "./unusable.ts";

export interface KeySource {
  /** `earlier` keys are those last fetched, when the house no longer answers. */
  from: "typed" | "published" | "earlier" | "unreachable" | "none";
  keys?: Jwks;
}

/** A page opened from disk asks no server. */
export const isServed = location.protocol.startsWith("http");

let lastFetched: Jwks | undefined;

export function typedKeys(text: string): KeySource {
  try {
    return { from: "typed", keys: readKeys({ sha256 }, JSON.parse(text.trim())) };
  } catch {
    throw new Unusable(t("keys.malformed"));
  }
}

/** Asked for at each check, since a key may have been added or revoked while the page was open. */
export async function publishedKeys(): Promise<KeySource> {
  if (!isServed) return { from: "none" };
  try {
    const response = await fetch(".well-known/jwks.json", { cache: "no-cache", signal: AbortSignal.timeout(10_000) });
    lastFetched = readKeys({ sha256 }, await response.json());
    return { from: "published", keys: lastFetched };
  } catch {
    return { from: lastFetched ? "earlier" : "unreachable", keys: lastFetched };
  }
}

export const describeKeys = ({ from }: KeySource): string => t(`keys.${from}`, { host: location.host });

/** A saved round has keys too, but one level deeper. */
export function isKeyFile(text: string): boolean {
  return /^\s*\{\s*"keys"\s*:\s*\[/.test(text);
}
