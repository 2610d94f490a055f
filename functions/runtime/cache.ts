import { afterUse, msToWait } from "../../shared/table/allowance.ts";
import type { Ports } from "./ports.ts";

const MAX_CACHED = 2000;

export function remember({ cache }: Ports, key: string, at: number, value?: unknown): void {
  cache.delete(key);
  if (cache.size >= MAX_CACHED) cache.delete(cache.keys().next().value as string);
  cache.set(key, { at, value });
}

/** Age counts from before the load, so `maxAgeMs` bounds how late a change is seen. Failures are not kept. */
export function cached<T>(ports: Ports, key: string, maxAgeMs: number, load: () => Promise<T>): Promise<T> {
  const now = ports.now();
  const hit = ports.cache.get(key);
  if (hit && now - hit.at < maxAgeMs) return hit.value as Promise<T>;
  const value = load();
  remember(ports, key, now, value);
  value.catch(() => ports.cache.delete(key));
  return value;
}

/** Uses up one of this instance's allowance for `key`, and gives 0. Past the allowance, gives the time to wait. */
export function useAllowance(ports: Ports, key: string, burst?: number): number {
  const [now, wholeAt] = [ports.now(), ports.cache.get(`allowance#${key}`)?.at];
  const waitMs = msToWait(wholeAt, now, burst);
  if (waitMs === 0) remember(ports, `allowance#${key}`, afterUse(wholeAt, now));
  return waitMs;
}
