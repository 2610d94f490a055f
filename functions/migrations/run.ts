// Runs every minute, and takes each unfinished migration as far as time allows. A stack updates this function last.

import type { MiddyfiedHandler } from "@middy/core";
import { timeoutSeconds } from "../../shared/contract/settings.ts";
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { allPartners, type Partner, partnerKey } from "../partners/partners.ts";
import type { App, Item, Key, Ports } from "../runtime/ports.ts";
import { readOne, replace } from "../runtime/store.ts";
import { identifyStore } from "../runtime/store-id.ts";
import { type AppContext, count, logFault, observed } from "../runtime/telemetry.ts";
import { writeLookups } from "./lookups.ts";
import { encryptMetadata } from "./metadata.ts";
import { isMigrated, type MigrationName, type Progress, type Steps } from "./progress.ts";
import { copyStops } from "./stops.ts";

const OF_EACH_PARTNER = [
  ["stops", copyStops],
  ["lookups", writeLookups],
] as const;
const OF_THE_STORE: Key = { pk: "migration#all", sk: "progress" };

/** An invocation of the release before may write in its own format for as long as any function can run. */
const SETTLE_MS = timeoutSeconds("ops") * 1000;
/** Enough to finish a batch that has just been started. */
const LAST_BATCH_MS = 15_000;

interface Task {
  name: MigrationName;
  place: Key;
  steps(position?: string): Steps;
}

async function progressAt(app: App, place: Key): Promise<Item<Progress> | undefined> {
  const read = await readOne<Progress>(app, place.pk, place.sk);
  return read?.data.home === app.storeId
    ? read
    : replace(app, read, { ...place, data: { home: app.storeId, since: app.now(), at: {} } });
}

/** True if the migration has ended. */
async function advance(app: App, { name, place, steps }: Task, hasTime: () => boolean): Promise<boolean> {
  let progress = await progressAt(app, place);
  const position = progress?.data.at[name];
  if (position === true) return true;
  const work = steps(position);
  while (progress && hasTime()) {
    const { value = true } = await work.next();
    const data: Progress = { ...progress.data, at: { ...progress.data.at, [name]: value } };
    // If another run has saved its own meanwhile, this one stops.
    progress = await replace(app, progress, { ...place, data });
    if (value === true) return progress !== undefined;
  }
  return false;
}

/** Every partner's stops come first, since they take the least time. */
async function tasks(app: App): Promise<Task[]> {
  const older: Partner[] = [];
  for await (const partner of allPartners(app)) if (partner.profile.firstFormat !== ITEM_FORMAT) older.push(partner);
  if (older.length === 0) return [];
  const ofPartners = OF_EACH_PARTNER.flatMap(([name, steps]) =>
    older
      .filter((partner) => !isMigrated(app, partner, name))
      .map(({ profile: { id } }): Task => {
        return { name, place: { pk: partnerKey(id), sk: "progress" }, steps: (position) => steps(app, id, position) };
      }),
  );
  return [
    ...ofPartners,
    { name: "metadata", place: OF_THE_STORE, steps: (position) => encryptMetadata(app, position) },
  ];
}

export function migrationHandler(ports: Ports): MiddyfiedHandler<unknown, object, Error, AppContext> {
  return observed<unknown, object>(ports).handler(async (_event, context) => {
    const { app } = context;
    await identifyStore(app);
    const since = (await progressAt(app, OF_THE_STORE))?.data.since ?? app.now();
    const settled = app.settings.local || app.now() - since >= SETTLE_MS;
    const hasTime = (): boolean => settled && context.getRemainingTimeInMillis() > LAST_BATCH_MS;
    for (const task of await tasks(app)) {
      const ended = await advance(app, task, hasTime).catch((error) => {
        logFault(app, error, { migration: task.name, of: task.place.pk });
        return false;
      });
      count(app, "PendingMigrations", ended ? 0 : 1);
    }
    return app.metrics;
  });
}
