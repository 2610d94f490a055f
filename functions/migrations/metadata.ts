// Format 2 has a session's metadata in the clear. A session that never got its seat is in no list, so this scans.
import type { Item, Key, Ports } from "../runtime/ports.ts";
import { claimItem, type StoredClaim } from "../sessions/claims.ts";
import type { Steps } from "./progress.ts";

const BATCH = 50;

export async function* encryptMetadata(ports: Ports, position?: string): Steps {
  for (let after: Key | undefined = position && JSON.parse(position); ; ) {
    const { items, next } = await ports.items.scan("claim#", after);
    const clear = (items as Item<StoredClaim>[]).filter(({ data }) => "metadata" in data.request);
    while (clear.length > 0) {
      // A claim never changes, so there is no other write to lose.
      const writes = clear
        .splice(0, BATCH)
        .map(async ({ pk, data }) => ports.items.put(await claimItem(ports, pk, data)));
      await Promise.all(writes);
    }
    if (!next) return;
    after = next;
    yield JSON.stringify(after);
  }
}
