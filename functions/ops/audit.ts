// Replays every log in the catalog, a few seconds at a time.
import { createPublicKey, verify } from "node:crypto";
import type { AuditPage, OpsInput } from "../../shared/contract/ops.ts";
import type { VerifyBeacon } from "../../shared/fairness/beacon.ts";
import type { Crypto } from "../../shared/fairness/verify/check-record.ts";
import { type Entry, eventsOf, type TableRef } from "../../shared/table/state.ts";
import { Unavailable } from "../failures.ts";
import { hashing } from "../keys/hashing.ts";
import type { App } from "../ports.ts";
import { fromCursor, toCursor } from "../store/cursor.ts";
import { entries, positionAfter, ttlOf } from "../store/log.ts";
import { DEMO_PARTNER } from "../store/partners.ts";
import { listed } from "../store/register.ts";
import { hashOfTerms } from "../store/terms.ts";
import { findTable } from "../table/commit.ts";
import { auditLength } from "./audit-length.ts";
import { auditMoney } from "./audit-money.ts";
import { auditRecords } from "./audit-records.ts";
import { existingPartner } from "./partner-info.ts";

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
