// A backup restored under a new name has a new `home`, which is a hash of the name. One restored under the old name
// gives itself away by a mark that it holds: when the table that it was taken from was created.
import { hash } from "node:crypto";
import { cached } from "../cache.ts";
import type { App, Item, Ports } from "../ports.ts";
import { readOne } from "./read.ts";

/** Deleting a table and restoring it takes minutes, so no function can go from one to the other on an old answer. */
const MAX_AGE_MS = 45_000;
const pk = "home#all";

interface Mark {
  createdAt: number;
  home: string;
}

/** `due` is the mark that the store should have, if that is not the stored one. */
async function look(ports: Ports): Promise<{ stored?: Item<Mark>; due?: Mark }> {
  const { name } = ports.store;
  const [stored, createdAt] = await Promise.all([readOne<Mark>(ports, pk, name), ports.store.createdAt()]);
  if (createdAt === stored?.data.createdAt) return { stored };
  const home = stored ? hash("sha256", `${name} ${createdAt}`, "base64url").slice(0, 8) : ports.home;
  return { stored, due: { createdAt, home } };
}

/**
 * Sets `app.home`. Call it before deciding anything about a table or a partner. It throws if DynamoDB does not say
 * when the table was created, since a backup that passed for the live store would deal from revealed keys.
 */
export async function findHome(app: App): Promise<void> {
  const { stored, due } = await cached(app, pk, MAX_AGE_MS, () => look(app));
  app.home = (due ?? stored?.data)?.home ?? app.home;
}

/** Gives the store its mark, if it has none or another table's. */
export async function markHome(app: App): Promise<void> {
  const { stored, due } = await look(app);
  if (due) await app.items.put({ pk, sk: app.store.name, data: due, stamp: due.createdAt }, stored?.stamp ?? "absent");
  app.home = (due ?? stored?.data)?.home ?? app.home;
}
