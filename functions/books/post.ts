// Follows one table's log into the partner's books.

import { present } from "../../shared/assert.ts";
import { betEntries } from "../../shared/rules/settle.ts";
import { type Dealt, type Entry, type Event, eventsOf, type Terms } from "../../shared/table/state.ts";
import type { App } from "../runtime/ports.ts";
import { count, gauge } from "../runtime/telemetry.ts";
import { indexEntry } from "../sessions/lookups.ts";
import { saveDeparture } from "../sessions/stay.ts";
import type { Table } from "../table/commit.ts";
import type { Logged } from "../table/log.ts";
import { rowsOf } from "./rows.ts";
import { saveRow } from "./stored-rows.ts";

/** Scaled by the sum of the bets' deviations, which no correlation between them can exceed. */
function returnSurplus({ odds }: Terms, { seats }: Dealt): number {
  let [surplus, spread] = [0, 0];
  for (const [name, { stake, returned }] of seats.flatMap(({ bets }) => betEntries(bets))) {
    const { houseEdge, standardDeviation } = present(odds[name], "a bet's odds");
    surplus += returned - stake * (1 - houseEdge);
    spread += stake * standardDeviation;
  }
  return surplus / spread;
}

/** The share of a partner's bets that may end void before that counts towards an alarm. */
const TOLERATED_VOID_SHARE = 0.1;

/** Leaves out a refusal with a known reason, which is about the player and says that the wallet works. */
function voidSurplus(events: Event[]): number {
  const voids = events.filter((event) => event.type === "voided" && event.wager && !event.walletCode).length;
  const settled = events.flatMap((event) => (event.type === "dealt" ? event.seats : [])).length;
  return voids - TOLERATED_VOID_SHARE * (voids + settled);
}

function measure(app: App, terms: Terms, entry: Entry): void {
  count(app, "Voids", eventsOf(entry, "voided").filter(({ wager }) => wager).length);
  for (const dealt of eventsOf(entry, "dealt").filter(({ seats }) => seats.length > 0)) {
    count(app, "Coups");
    count(app, "ReturnSurplus", returnSurplus(terms, dealt));
  }
}

export async function post(app: App, { ref, terms }: Pick<Table, "ref" | "terms">, batch: Logged[]): Promise<void> {
  // One entry at a time, since a player's rows share a partition and many tables are swept at once.
  for (const logged of batch) {
    await Promise.all([
      indexEntry(app, { ref, terms, entry: logged.data }),
      ...rowsOf("rounds", ref, terms, logged).map((row) => saveRow(app, ref, "rounds", row, logged.data.state.terms)),
      ...rowsOf("movements", ref, terms, logged).map((row) => saveRow(app, ref, "movements", row)),
      ...(terms.dealing === "shared" ? eventsOf(logged.data, "left") : []).map((left) =>
        saveDeparture(app, ref.partner, { ...left, at: logged.data.at }),
      ),
    ]);
  }
  for (const { data } of batch) measure(app, terms, data);
  const surplus = terms.wallet === "seamless" ? voidSurplus(batch.flatMap(({ data }) => data.events)) : 0;
  if (surplus !== 0) gauge(app, "VoidSurplus", surplus, { Partner: ref.partner });
}
