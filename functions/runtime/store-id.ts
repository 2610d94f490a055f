// Tells the live store from a restored backup. A store's id is a hash of its table's name. A backup that is restored under
// the old name is given away by one item, which says when the table that it was taken from was created.
import { hash } from "node:crypto";
import { cached } from "./cache.ts";
import type { App, Item, Ports } from "./ports.ts";
import { readOne } from "./store.ts";

/** Deleting a table and restoring it takes minutes, so no function can go from one to the other on an old answer. */
const MAX_AGE_MS = 45_000;
const pk = "home#all";

interface Identity {
  createdAt: number;
  home: string;
}

/** `due` is the identity that the store should have, if that is not the stored one. */
async function look(ports: Ports): Promise<{ stored?: Item<Identity>; due?: Identity }> {
  const { name } = ports.store;
  const [stored, createdAt] = await Promise.all([readOne<Identity>(ports, pk, name), ports.store.createdAt()]);
  if (createdAt === stored?.data.createdAt) return { stored };
  const home = stored ? hash("sha256", `${name} ${createdAt}`, "base64url").slice(0, 8) : ports.storeId;
  return { stored, due: { createdAt, home } };
}

/**
 * Sets `app.storeId`. Call it before deciding anything about a table or a partner. It throws if DynamoDB does not say
 * when the table was created, since a backup that passed for the live store would deal from revealed keys.
 */
export async function identifyStore(app: Ports): Promise<void> {
  const { stored, due } = await cached(app, pk, MAX_AGE_MS, () => look(app));
  app.storeId = (due ?? stored?.data)?.home ?? app.storeId;
}

/** Saves the store's identity, if it has none or another table's. */
export async function saveStoreId(app: App): Promise<void> {
  const { stored, due } = await look(app);
  if (due) await app.items.put({ pk, sk: app.store.name, data: due, stamp: due.createdAt }, stored?.stamp ?? "absent");
  app.storeId = (due ?? stored?.data)?.home ?? app.storeId;
}
