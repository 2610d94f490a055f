// Formats 1 and 2 keep a partner's stops as lists: the first thousand in one item, and each further player's in its own.
// They are copied to switches, and are never changed again.

import { hash } from "node:crypto";
import type { Stop } from "../../shared/contract/partner-answers.ts";
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { PARTNER_MAX_AGE_MS, partnerKey } from "../partners/partners.ts";
import { cached } from "../runtime/cache.ts";
import type { Item, Ports } from "../runtime/ports.ts";
import { readOne, readUpTo, replace } from "../runtime/store.ts";
import { addToHistory, historyOf, isSameSwitch, type Switch, saveSwitch } from "../stops/switches.ts";
import type { Steps } from "./progress.ts";

/** With `cut`, only the history has the whole reason. */
type Listed = Omit<Switch, "id"> & { cut?: true };

const BATCH = 50;

/** An earlier change has no id, so it gets one that is the same wherever it is read. */
export function withId<Change extends Omit<Stop, "id">>(change: Change): Change & { id: string } {
  const { scope, target, by, time } = change;
  return { id: hash("sha256", JSON.stringify([scope, target, by, time])).slice(0, 24), ...change };
}

const mainList = (ports: Ports, partner: string): Promise<Item<Listed[]> | undefined> =>
  readOne<Listed[]>(ports, partnerKey(partner), "stops");

/** Those of the main list, and of this player's own. */
export async function earlierStops(ports: Ports, partner: string, player?: string): Promise<Switch[]> {
  const lists = await Promise.all([
    cached(ports, `stop#${partner}`, PARTNER_MAX_AGE_MS, () => mainList(ports, partner)),
    player === undefined ? undefined : readOne<Listed[]>(ports, `stop#${partner}`, hash("sha256", player)),
  ]);
  const listed = lists.flatMap((list) => list?.data ?? []);
  return listed
    .filter(({ stopped, scope, target }) => stopped && (scope !== "player" || target === player))
    .map(withId);
}

export async function withWholeReason(
  ports: Ports,
  partner: string,
  { cut, ...stop }: Switch & Listed,
): Promise<Switch> {
  if (!cut) return stop;
  const atThatTime = await readUpTo<Stop>(
    ports,
    { pk: historyOf(partner), from: stop.time, to: `${stop.time}#~` },
    100,
  );
  const whole = atThatTime.find(({ data }) => data.stopped && isSameSwitch(data, stop));
  return { ...stop, reason: whole?.data.reason ?? stop.reason };
}

/**
 * Call this before writing a switch. Release 2 knows no switches, and takes a missing or empty list for no stops. With
 * the main list in a format that it refuses, it can neither take a bet for this partner nor change a stop.
 */
export async function freezeEarlierStops(ports: Ports, partner: string): Promise<Listed[]> {
  ports.cache.delete(`stop#${partner}`);
  for (;;) {
    const list = await mainList(ports, partner);
    if (list?.format === ITEM_FORMAT) return list.data;
    await replace(ports, list, { pk: partnerKey(partner), sk: "stops", data: list?.data ?? [] });
  }
}

async function copy(ports: Ports, partner: string, listed: Listed[]): Promise<void> {
  await Promise.all(
    listed.map(async (each) => {
      const stop = await withWholeReason(ports, partner, withId(each));
      await addToHistory(ports, partner, stop);
      // Written only where there is no switch, so it never undoes a newer stop or lift.
      if (stop.stopped) await saveSwitch(ports, partner, stop);
    }),
  );
}

/** A position is an index in the main list, a space, and the key of the next player's list. */
export async function* copyStops(ports: Ports, partner: string, position = "0"): Steps {
  const main = await freezeEarlierStops(ports, partner);
  let [index, from] = position.split(" ");
  for (let at = Number(index); at < main.length; at += BATCH) {
    await copy(ports, partner, main.slice(at, at + BATCH));
    yield String(at + BATCH);
  }
  for (;;) {
    const lists = await readUpTo<Listed[]>(ports, { pk: `stop#${partner}`, from }, BATCH + 1);
    await copy(
      ports,
      partner,
      lists.slice(0, BATCH).flatMap(({ data }) => data),
    );
    from = lists[BATCH]?.sk;
    if (!from) return;
    yield `${main.length} ${from}`;
  }
}
