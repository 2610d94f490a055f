// Puts an entry through the players' own verifier, as each seat and as the whole table would see it.
import { assert, present } from "../../shared/assert.ts";
import { checkSignature } from "../../shared/fairness/jws.ts";
import { type Crypto, checkRecord } from "../../shared/fairness/verify/check-record.ts";
import { type OpenLock, openLocks } from "../../shared/fairness/verify/locks.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";
import { follow, NO_TRAIL, offeredIn, type Trail } from "../../shared/fairness/verify/sequence.ts";
import { acceptedSeal } from "../../shared/table/opening.ts";
import { offerOf, recordsOf } from "../../shared/table/payloads.ts";
import type { Entry } from "../../shared/table/state.ts";
import { publicKeys } from "../keys/keyring.ts";
import { withSignature } from "../keys/signing.ts";
import type { Table } from "../table/commit.ts";

/** The acceptance is in an earlier entry, and the state carries what it fixed. */
function auditSealedBet(before: Entry | undefined, { events, state }: Entry): void {
  const accepted = before && acceptedSeal(before.state);
  const ending = events.find((event) => "seats" in event);
  if (!accepted) {
    assert(!ending?.seal, "It settles a sealed bet that was never accepted.");
    return;
  }
  const nonce = ending?.type === "dealt" ? ending.entropy.split(":")[1] : accepted.nonce;
  const kept = ending ? { seal: ending.seal, nonce } : acceptedSeal(state);
  assert(!firstDifference("", kept, accepted), "It drops or changes an accepted sealed bet.");
}

export async function auditRecords(
  crypto: Crypto,
  openLock: OpenLock,
  table: Table,
  before: Entry | undefined,
  entry: Entry,
): Promise<void> {
  const { ref, terms, keyring } = table;
  auditSealedBet(before, entry);
  const unsigned = recordsOf(ref.id, terms, entry);
  const unlocking = await openLocks(
    crypto,
    openLock,
    unsigned.map(({ payload }) => payload),
  );
  const records = unsigned.map(({ session, payload }, at) => {
    const drawn = checkRecord(unlocking, payload);
    const signed = withSignature(entry.kid, payload, present(entry.signatures[at], "A signature"));
    checkSignature(crypto.verifySignature, publicKeys(keyring), signed);
    return { session, payload, drawn };
  });
  const offer = offerOf(ref.id, terms, entry);
  checkRecord(crypto, offer);

  const start: Trail = before ? { time: before.at, next: offeredIn(offerOf(ref.id, terms, before)) } : NO_TRAIL;
  const sessions = records.flatMap(({ session }) => session ?? []);
  for (const viewer of new Set(sessions.length > 0 ? sessions : [undefined])) {
    const trail = records
      .filter(({ session = viewer }) => session === viewer)
      .reduce((trail, { payload, drawn }) => follow(trail, payload, drawn), start);
    if (entry.state.status !== "closed") follow(trail, offer, undefined);
  }
}
