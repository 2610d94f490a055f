import type { PartnerLimits } from "../../shared/contract/ops.ts";
import type { PrivateDealing } from "../../shared/contract/requests.ts";
import type { Currency } from "../../shared/rules/money.ts";
import { cached } from "../runtime/cache.ts";
import { refuse, Unavailable } from "../runtime/failures.ts";
import type { Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { readEach, replace } from "../runtime/store.ts";
import type { Switch } from "../stops/switches.ts";

/** Demo tables belong to this name, which no partner can take. */
export const DEMO_PARTNER = "demo";

/** How late a warm function may learn of a stop switch or a retired key. */
export const PARTNER_MAX_AGE_MS = 5000;

export interface StoredKey {
  id: string;
  hash: string;
  createdAt: number;
}

export interface Profile extends PartnerLimits {
  id: string;
  home: string;
  /** The item format in which it was created, which tells what it has to migrate. Absent before format 3. */
  firstFormat?: number;
  games?: string[];
  /** For private sessions that name none. */
  dealing?: PrivateDealing;
  currencies: Currency[];
  /** No longer offered, but still in its books. */
  formerCurrencies?: Currency[];
  /** The backend's, which can write. */
  keys: StoredKey[];
  readKeys?: (StoredKey & { name: string })[];
  /** Where its keys may be used from. Missing or empty, anywhere. */
  allowIps?: string[];
  /** Seamless wallets only. */
  wallet?: { url: string };
  eventsUrl?: string;
  /** Its webhook secrets, encrypted and oldest first. */
  secrets: string[];
}

/** Formats 1 and 2 have a seamless wallet's secrets inside it, and some currencies in a list apart. */
type StoredProfile = Omit<Profile, "wallet" | "secrets"> & {
  wallet?: { url: string; secrets?: string[] };
  secrets?: string[];
  laterCurrencies?: Currency[];
};

function profileFrom({ wallet, secrets, laterCurrencies = [], ...profile }: StoredProfile): Profile {
  return {
    ...profile,
    currencies: [...profile.currencies, ...laterCurrencies],
    wallet: wallet && { url: wallet.url },
    secrets: wallet?.secrets ?? secrets ?? [],
  };
}

/** All that a bet needs to know of a partner. These items share a partition, so one read gets them. */
export interface Partner {
  profile: Profile;
  stamp: number;
  /** Those on the whole partner and on its games. */
  switches: Switch[];
  /** How far its migrations have come, which `migrations/progress.ts` reads. */
  migrated?: unknown;
}

export const partnerKey = (id: string): PartitionKey => `partner#${id}`;

export function webhookSecretPlace(partner: string): string {
  return `webhook#${partner}`;
}

export function loadPartner(ports: Ports, id: string, maxAgeMs = PARTNER_MAX_AGE_MS): Promise<Partner | undefined> {
  return cached(ports, partnerKey(id), maxAgeMs, async () => {
    const items: Item[] = [];
    // The range ends before `stops`, the large item of the earlier formats.
    for await (const item of readEach(ports, { pk: partnerKey(id), from: "profile", to: "stop#~" })) items.push(item);
    const profile = items.find(({ sk }) => sk === "profile");
    return (
      profile && {
        profile: profileFrom(profile.data as StoredProfile),
        stamp: profile.stamp as number,
        switches: items.filter(({ sk }) => sk.startsWith("stop#")).map(({ data }) => data as Switch),
        migrated: items.find(({ sk }) => sk === "progress")?.data,
      }
    );
  });
}

export async function existingPartner(ports: Ports, id: string): Promise<Partner> {
  return (await loadPartner(ports, id, 0)) ?? refuse("not-found", `There is no partner ${id}.`, "partner");
}

/** Replaces the profile as it was read, or creates the partner. */
export async function saveProfile(ports: Ports, read: Partner | undefined, changed: Profile): Promise<Partner> {
  const profile = profileFrom(changed);
  if (!read) await ports.items.put({ pk: "partners#all", sk: profile.id, data: {} });
  const saved = await replace(ports, read, { pk: partnerKey(profile.id), sk: "profile", data: profile });
  if (saved) return { switches: [], ...read, profile, stamp: saved.stamp as number };
  // The write that beat ours may be our own, retried.
  const now = await loadPartner(ports, profile.id, 0);
  if (now && JSON.stringify(now.profile) === JSON.stringify(profile)) return now;
  throw new Unavailable("Someone else changed the partner at the same moment");
}

export async function* partnerIds(ports: Ports): AsyncGenerator<string> {
  for await (const { sk } of readEach(ports, { pk: "partners#all" })) yield sk;
}

export async function* allPartners(ports: Ports): AsyncGenerator<Partner> {
  for await (const id of partnerIds(ports)) {
    const partner = await loadPartner(ports, id, 0);
    if (partner) yield partner;
  }
}
