// How much work a seat can cause without a card being dealt: a short burst, and then one thing a second.
import { PACED, type Refusal } from "../contract/errors.ts";

const ALLOWANCE = { burst: 10, everyMs: 1000 };

/** An allowance is one number, the time at which it is whole again. This gives that time after one more use. */
export function afterUse(wholeAt: number | undefined, now: number): number {
  return Math.max(wholeAt ?? now, now) + ALLOWANCE.everyMs;
}

/** How long until the allowance covers one more use. Zero if it does now. */
export function msToWait(wholeAt: number | undefined, now: number, burst = ALLOWANCE.burst): number {
  return Math.max(afterUse(wholeAt, now) - now - burst * ALLOWANCE.everyMs, 0);
}

export function refuseUntil(waitMs: number, why: string): Refusal | undefined {
  if (waitMs <= 0) return;
  const detail = `${why} Send the same request again in ${waitMs} ms.`;
  return { ...PACED, detail, retryAfterSeconds: Math.ceil(waitMs / 1000) };
}

export function refusePastAllowance({ wholeAt }: { wholeAt?: number }, now: number): Refusal | undefined {
  return refuseUntil(msToWait(wholeAt, now), "This seat has voided bets or ended unplayed shoes too quickly.");
}
