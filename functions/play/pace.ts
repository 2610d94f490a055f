// The least time between one player's rounds. They may sit at several tables, so it is kept beside the logs.

import { refusal } from "../../shared/contract/errors.ts";
import type { Grant } from "../../shared/contract/grant.ts";
import type { Command } from "../../shared/table/decide.ts";
import { seatOf } from "../../shared/table/state.ts";
import { Refused } from "../runtime/failures.ts";
import type { App, Item } from "../runtime/ports.ts";
import { readOne } from "../runtime/store.ts";
import { type Table, tryOut } from "../table/commit.ts";
import { pageOptions } from "./options.ts";

/** The player's latest bet. Its item's stamp is the time from which they may bet on another round. */
interface LatestBet {
  session: string;
  round: number;
}

const SK = "pace";
const KEPT_SECONDS = 86_400;

/** Undefined unless the session is seated and has this safeguard, so no other session pays for it. */
async function paceAt(app: App, table: Table, who: Grant): Promise<{ pk: Item["pk"]; seconds: number } | undefined> {
  const seconds = (await pageOptions(app, who))?.safeguards?.minRoundSeconds;
  const seat = seatOf(table.entry.state, who.session);
  return seconds && seat ? { pk: `pace#${who.partner}#${seat.player}`, seconds } : undefined;
}

/** 0 where nothing holds the player back. */
export async function nextBetAt(app: App, table: Table, who: Grant): Promise<number> {
  const pace = await paceAt(app, table, who);
  return (pace && (await readOne<LatestBet>(app, pace.pk, SK))?.stamp) ?? 0;
}

/** Call this just before a bet is written. If that write is lost, the same round may be tried again at once. */
export async function keepLeastTime(app: App, table: Table, who: Grant, bet: Command & LatestBet): Promise<void> {
  const pace = await paceAt(app, table, who);
  // A bet that the table refuses, or already has, starts no wait.
  if (!pace || !tryOut(app, table, bet)) return;
  const { pk, seconds } = pace;
  const data: LatestBet = { session: bet.session, round: bet.round };
  for (;;) {
    const last = await readOne<LatestBet>(app, pk, SK);
    const now = app.now();
    const waitMs = (last?.stamp ?? now) - now;
    const again = last?.data.session === data.session && last.data.round === data.round;
    if (waitMs > 0 && !again) {
      const tooSoon = refusal("too-soon", `This player's next round can start in ${waitMs} ms, at any table.`);
      throw new Refused({ ...tooSoon, retryAfterSeconds: Math.ceil(waitMs / 1000) });
    }
    const item = { pk, sk: SK, data, stamp: now + seconds * 1000, ttl: Math.floor(now / 1000) + KEPT_SECONDS };
    if (await app.items.put(item, last?.stamp ?? "absent")) return;
  }
}
