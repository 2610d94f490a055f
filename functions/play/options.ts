// What the partner set for a session's page. It stays in the session's claim, so that no log entry carries it.

import type { Grant } from "../../shared/contract/grant.ts";
import { type PageOptions, pageOptionsIn } from "../../shared/contract/page-options.ts";
import { cached } from "../runtime/cache.ts";
import type { App } from "../runtime/ports.ts";
import { findClaim } from "../sessions/claims.ts";

/** A claim never changes, and a token that can bet says whether there is anything to read. */
export async function pageOptions(app: App, grant: Grant): Promise<PageOptions | undefined> {
  const { partner, session } = grant;
  if (grant.scope === "play" && !grant.page) return;
  return cached(app, `page#${partner}#${session}`, Number.POSITIVE_INFINITY, async () => {
    const claim = await findClaim(app, { kind: "session", partner, id: session });
    return claim && pageOptionsIn(claim.request);
  });
}
