// How far each migration has come, and what a route does until it has ended.
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { loadPartner, type Partner } from "../partners/partners.ts";
import { Refused } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";

export type MigrationName = "stops" | "lookups" | "metadata";

export interface Progress {
  /** A backup is not of one instant, so progress that was made in another store counts for nothing. */
  home: string;
  since: number;
  /** Each migration's position, or true once it has ended. */
  at: Partial<Record<MigrationName, string | true>>;
}

/** It yields a position after each batch, from which a later run goes on. Doing a batch again changes nothing. */
export type Steps = AsyncGenerator<string, void>;

export function isMigrated({ storeId }: Ports, { profile, migrated }: Partner, name: MigrationName): boolean {
  const progress = migrated as Progress | undefined;
  return profile.firstFormat === ITEM_FORMAT || (progress?.home === storeId && progress.at[name] === true);
}

/** For an answer that would lack the items which are still to be migrated. */
export async function requireMigrated(ports: Ports, partner: Partner, name: MigrationName): Promise<void> {
  if (isMigrated(ports, partner, name)) return;
  // The cached copy may be from just before the migration ended.
  if (isMigrated(ports, (await loadPartner(ports, partner.profile.id, 0)) ?? partner, name)) return;
  const detail = `The partner's ${name} are being migrated after an upgrade or a restore. Play goes on meanwhile.`;
  throw new Refused({ code: "unavailable", detail, retryAfterSeconds: 60 });
}
