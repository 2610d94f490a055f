// Replays every log in the catalog, a few seconds at a time.
import { createPublicKey, verify } from "node:crypto";
import type { AuditPage, OpsInput } from "../../shared/contract/ops.ts";
import type { VerifyBeacon } from "../../shared/fairness/beacon.ts";
import type { Crypto } from "../../shared/fairness/verify/check-record.ts";
import { type Entry, eventsOf, isFinished, type TableRef } from "../../shared/table/state.ts";
import { hashing } from "../keys/keyring.ts";
import { DEMO_PARTNER, existingPartner } from "../partners/partners.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { findTable } from "../table/commit.ts";
import { entries, lastEntry, positionAfter, ttlOf } from "../table/log.ts";
import { findRegistration, listed, retiredAt } from "../table/register.ts";
import { hashOfTerms } from "../table/terms.ts";
import { auditMoney } from "./money.ts";
import { auditRecords } from "./records.ts";

const PAGE_MS = 5000;
const MAX_FAULTS_A_PAGE = 100;
/** A position in the catalog, then a space and the position of the last entry that was checked, if any. */
const CATALOG_CURSOR = /^\d\d#[\w#.:@-]+( [\d#]{34})?$/;

interface Run {
  app: App;
  crypto: Crypto;
  page: AuditPage;
  isFull(): boolean;
}

function nodeCrypto(verifyBeacon: VerifyBeacon): Crypto {
  let last = { beacon: "", genuine: false };
  return {
    ...hashing,
    verifySignature(publicKey, message, signature) {
      const key = { kty: "OKP", crv: "Ed25519", x: Buffer.from(publicKey).toString("base64url") };
      return verify(null, message, createPublicKey({ key, format: "jwk" }), signature);
    },
    // Each seat's receipt repeats the round's beacon, which is slow to check.
    verifyBeacon(chain, round, signature) {
      const beacon = `${chain.publicKey} ${round} ${signature}`;
      if (last.beacon !== beacon) last = { beacon, genuine: verifyBeacon(chain, round, signature) };
      return last.genuine;
    },
  };
}

/** Returns the position of the last entry checked, if the page filled before the log ended. */
async function auditTable(
  { app, crypto, page, isFull }: Run,
  ref: TableRef,
  after?: string,
): Promise<string | undefined> {
  let before: Entry | undefined;
  const report = (error: unknown): void => {
    if (error instanceof Unavailable) throw error;
    const entry = (before?.state.seq ?? 0) + 1;
    page.faults.push({ partner: ref.partner, table: ref.id, entry, detail: (error as Error).message });
  };
  try {
    const table = await findTable(app, ref);
    if (!table) {
      await auditLength(app, ref);
      return;
    }
    // DynamoDB may already have deleted some entries of an expired demo.
    if ((ttlOf(table.entry.state) ?? Number.POSITIVE_INFINITY) * 1000 < app.now()) return;
    const terms = hashOfTerms(table.terms);
    for await (const { sk, data: entry } of entries(app, ref, { from: after })) {
      if (sk !== after) {
        try {
          if (sk !== positionAfter(before?.state)) throw new Error("An entry is missing here.");
          if (entry.state.terms !== terms) throw new Error("The stored terms are not those that the entry names.");
          await auditRecords(crypto, app.openLock, table, before, entry);
          auditMoney(table.terms, before?.state, entry);
        } catch (error) {
          report(error);
        }
        page.entries++;
        page.rounds += eventsOf(entry, "dealt").length;
        if (isFull()) return sk;
      }
      before = entry;
    }
    await auditLength(app, ref);
  } catch (error) {
    report(error);
  }
  page.tables++;
}

export async function audit(app: App, { partner, cursor }: OpsInput<"audit">): Promise<AuditPage> {
  if (partner && partner !== DEMO_PARTNER) await existingPartner(app, partner);
  const [start, after] = fromCursor(cursor, CATALOG_CURSOR)?.split(" ") ?? [];
  const page: AuditPage = { tables: 0, entries: 0, rounds: 0, faults: [] };
  const endsAt = app.now() + PAGE_MS;
  const isFull = (): boolean => app.now() >= endsAt || page.faults.length >= MAX_FAULTS_A_PAGE;
  const run = { app, page, isFull, crypto: nodeCrypto(await app.loadBeaconVerifier()) };
  for await (const { ref, position } of listed(app, "catalog", partner, start)) {
    if (position !== start && isFull()) return { ...page, cursor: toCursor(position) };
    const stoppedAt = await auditTable(run, ref, position === start ? after : undefined);
    if (stoppedAt) return { ...page, cursor: toCursor(`${position} ${stoppedAt}`) };
  }
  return page;
}

// A log that has lost its last entries is still a sound chain. Only the books can tell that it was longer.

async function auditLength(ports: Ports, ref: TableRef): Promise<void> {
  if (ref.partner === DEMO_PARTNER) return;
  // The books follow the log, so a log that is read after them is never behind.
  const registration = await findRegistration(ports, ref);
  const seen = registration?.cursor ?? (await retiredAt(ports, ref));
  const state = (await lastEntry(ports, ref))?.state;
  if (seen !== undefined && seen > positionAfter(state)) {
    throw new Error(`The log ends here, and the books have seen ${Number(seen.split("#")[2])} entries.`);
  }
  // Only a finished table leaves the register. The second look is for one that was opened just now.
  if (state && !isFinished(state) && !registration && !(await findRegistration(ports, ref))) {
    throw new Error("The log ends here with the table unfinished, and the books have seen it finish.");
  }
}
