// A claim ties a partner's own id to one request and one table. Whether the request took effect is in that
// table's log, at or after the claim's position.
import { present } from "../../shared/assert.ts";
import type { SessionRequest, TransferRequest } from "../../shared/contract/requests.ts";
import { decrypt, encrypt, encryptedBy } from "../keys/encryption.ts";
import { loadKeyring } from "../keys/keyring.ts";
import type { Partner } from "../partners/partners.ts";
import { refuse, requireSameRequest } from "../runtime/failures.ts";
import type { App, Item, PartitionKey, Ports } from "../runtime/ports.ts";
import { readOne } from "../runtime/store.ts";

interface Requests {
  session: SessionRequest;
  transfer: TransferRequest & { session: string };
}

export interface ClaimId<Kind extends keyof Requests = keyof Requests> {
  kind: Kind;
  partner: string;
  id: string;
}

export interface Claim<Kind extends keyof Requests> {
  request: Requests[Kind];
  table: string;
  position: string;
  /** The seat of the session that this one replaces, which may be gone by the time of a retry. */
  formerSeat?: number;
}

/** A session's metadata may hold a login token, so it is stored encrypted. Earlier formats have it in the request. */
export type StoredClaim = Claim<keyof Requests> & { metadata?: string };

const keyOf = ({ kind, partner, id }: ClaimId): PartitionKey => `claim#${partner}#${kind}#${id}`;

export async function claimItem(ports: Ports, pk: PartitionKey, claim: StoredClaim): Promise<Item<StoredClaim>> {
  const { metadata, ...request } = claim.request as SessionRequest;
  if (!metadata) return { pk, sk: "claim", data: claim };
  const encrypted = encrypt(ports, await loadKeyring(ports), pk, Buffer.from(JSON.stringify(metadata)));
  return { pk, sk: "claim", data: { ...claim, request, metadata: encrypted } };
}

export async function findClaim<Kind extends keyof Requests>(
  ports: Ports,
  id: ClaimId<Kind>,
): Promise<Claim<Kind> | undefined> {
  const stored = (await readOne<StoredClaim & Claim<Kind>>(ports, keyOf(id), "claim"))?.data;
  if (!stored?.metadata) return stored;
  const { metadata: encrypted, ...claim } = stored;
  const metadata = JSON.parse(
    decrypt(await loadKeyring(ports, encryptedBy(encrypted)), keyOf(id), encrypted).toString(),
  );
  return { ...claim, request: { ...claim.request, metadata } };
}

/** `prepare` runs only for a new id, and may refuse, which leaves the id unused. */
export async function claim<Kind extends keyof Requests>(
  ports: Ports,
  id: ClaimId<Kind>,
  request: Requests[Kind],
  prepare: () => Promise<Omit<Claim<Kind>, "request">>,
): Promise<Claim<Kind>> {
  let held = await findClaim(ports, id);
  if (!held) {
    const data = { request, ...(await prepare()) };
    if (await ports.items.put(await claimItem(ports, keyOf(id), data), "absent")) return data;
    held = present(await findClaim(ports, id), "the claim that won");
  }
  requireSameRequest(held.request, request, `The ${id.kind} id ${id.id}`);
  return held;
}

export function noSuchSession(id: string, field = "id"): never {
  refuse("not-found", `There is no session ${id}.`, field);
}

export async function sessionClaim(app: App, who: Partner, id: string, field?: string): Promise<Claim<"session">> {
  app.noted.session = id;
  return (await findClaim(app, { kind: "session", partner: who.profile.id, id })) ?? noSuchSession(id, field);
}
