// The one-way steps that each partner's data has taken, so that ops can tell whether a rollback is safe.
import { formatFor, ONE_WAY_STEPS, type StepName } from "../../shared/contract/one-way-steps.ts";
import type { TakenStep } from "../../shared/contract/ops.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { cached } from "../cache.ts";
import type { Ports } from "../ports.ts";
import { restoredInPlaceAt } from "./home.ts";
import { readEach } from "./read.ts";

const pk = "step#all";

/** Call this before writing an item that uses the steps, so that none goes unlisted. Returns that item's format. */
export async function takeSteps(ports: Ports, partner: string, steps: readonly StepName[]): Promise<number> {
  for (const step of steps) {
    const sk = `${step}#${partner}`;
    // The effect is stored too, so that a release which does not know the step can still explain it.
    const data: TakenStep = { step, partner, since: toIso(ports.now()), effect: ONE_WAY_STEPS[step].effect };
    await cached(ports, `step#${sk}`, Number.POSITIVE_INFINITY, () => ports.items.put({ pk, sk, data }, "absent"));
  }
  return formatFor(steps);
}

export async function stepsTaken(ports: Ports): Promise<TakenStep[]> {
  const steps: TakenStep[] = [];
  for await (const { data } of readEach<TakenStep>(ports, { pk })) steps.push(data);
  // No write of ours takes this one, so it is found and not stored.
  const restoredAt = await restoredInPlaceAt(ports);
  if (restoredAt !== undefined) {
    const effect = "Release 1 knows a restored table only by its name, and would deal again from revealed keys.";
    steps.push({ step: "restored-in-place", partner: "every partner", since: toIso(restoredAt), effect });
  }
  return steps;
}
