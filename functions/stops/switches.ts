// Each stop switch is one item, which holds its latest change. A lifted one stays, so that no older stop can come back.

import { hash } from "node:crypto";
import type { Stop } from "../../shared/contract/partner-answers.ts";
import type { Item, Key, PartitionKey, Ports } from "../runtime/ports.ts";
import { readUpTo, replace } from "../runtime/store.ts";

export interface Switch extends Stop {
  /** Where this change belongs in the history. The next change puts it there, if its own request died first. */
  historyKey?: string;
}

export type Subject = Pick<Stop, "scope" | "target">;

export const playerSwitches = (partner: string): PartitionKey => `switch#${partner}`;
export const historyOf = (partner: string): PartitionKey => `stop-history#${partner}`;

/** The few on a partner and its games lie beside its profile, which every bet reads anyway. */
function placeOf(partner: string, { scope, target }: Subject): Key {
  if (scope === "player") return { pk: playerSwitches(partner), sk: `${hash("sha256", target)}#` };
  return { pk: `partner#${partner}`, sk: `stop#${scope}#${target}#` };
}

/** The switch of ops and that of the partner, as far as they exist. */
export function readSwitches(ports: Ports, partner: string, subject: Subject): Promise<Item<Switch>[]> {
  const { pk, sk } = placeOf(partner, subject);
  return readUpTo<Switch>(ports, { pk, from: sk, to: `${sk}~` }, 2);
}

/** False if the switch is no longer as it was `read`. */
export async function saveSwitch(ports: Ports, partner: string, data: Switch, read?: Item): Promise<boolean> {
  const { pk, sk } = placeOf(partner, data);
  return (await replace(ports, read, { pk, sk: sk + data.by, data })) !== undefined;
}

export function stopOf({ historyKey: _, ...stop }: Switch): Stop {
  return stop;
}

export async function addToHistory(ports: Ports, partner: string, change: Switch): Promise<void> {
  if (change.historyKey) await ports.items.put({ pk: historyOf(partner), sk: change.historyKey, data: stopOf(change) });
}

export function isSameSwitch(one: Subject & Pick<Stop, "by">, other: Subject & Pick<Stop, "by">): boolean {
  return one.scope === other.scope && one.target === other.target && one.by === other.by;
}

export function isInForce({ stopped, until }: Stop, now: number): boolean {
  return stopped && (until === undefined || now < Date.parse(until));
}
