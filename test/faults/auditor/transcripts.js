import { openLock, verifyBeacon } from "../outside.js";
import { verifySignature } from "../signatures.js";

/** Each session's view of each shoe verifies, ends with its seed, and holds a receipt for each of its bets. */
export async function auditTranscripts({ api, product, sessions }, { all, bets }, expect) {
  const crypto = { ...product.hashing, verifySignature, verifyBeacon };
  const { body: keys } = await api.call("getKeys");
  const reveals = all("revealed");
  for (const { partner, id, table, historyToken: token } of sessions) {
    let receipts = 0;
    for (const { spot } of reveals.filter((event) => event.partner === partner && event.table === table)) {
      const { body } = await api.call("getTranscript", { token, path: { id: table, shoe: spot.shoe } });
      const { failure, records = [] } = await product.verifyOpeningLocks(crypto, openLock, product.evidenceIn(body), {
        keys,
      });
      expect(!failure && body.seed, () => `shoe ${spot.shoe} of ${partner} ${id}: ${JSON.stringify(failure)}`);
      receipts += records.filter(({ type }) => type === "receipt").length;
    }
    const dealt = bets.filter((bet) => bet.partner === partner && bet.session === id && bet.status === "dealt").length;
    expect(receipts === dealt, () => `${partner} ${id} has ${receipts} receipts for ${dealt} settled bets`);
  }
}
