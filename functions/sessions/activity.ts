// What goes on at a partner's tables now.

import type { Activity } from "../../shared/contract/partner-answers.ts";
import { totalStake } from "../../shared/rules/settle.ts";
import { isOpen, type TableRef } from "../../shared/table/state.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { json } from "../runtime/reply.ts";
import { fromCursor, toCursor } from "../runtime/store.ts";
import { findTable, type Table } from "../table/commit.ts";
import { openRoundIdOf } from "../table/records.ts";
import { listed } from "../table/register.ts";
import { paymentReport } from "../wallet/report.ts";

const TABLES_A_PAGE = 50;

/** From the register, so that finding who is seated does not page through every session there ever was. */
export async function liveTables({
  app,
  who: { profile },
  query: { cursor, limit = TABLES_A_PAGE },
}: PartnerCall<"getActivity">): Promise<{ tables: Table[]; cursor?: string }> {
  const refs: TableRef[] = [];
  let next: string | undefined;
  // The register holds every partner's tables, so a cursor must not start the walk among another's.
  const start = fromCursor(cursor, new RegExp(`^\\d\\d#${profile.id}#[\\w.:@-]+$`));
  for await (const { ref, position } of listed(app, "register", profile.id, start)) {
    if (refs.length === limit) {
      next = position;
      break;
    }
    refs.push(ref);
  }
  const tables = await Promise.all(refs.map((ref) => findTable(app, ref)));
  return { tables: tables.filter((table) => table !== undefined), cursor: toCursor(next) };
}

function activityAt({ ref, terms, entry: { state } }: Table): Omit<Activity, "cursor"> {
  const at = { table: ref.id, currency: terms.currency };
  return {
    seated: state.seats.map(({ session, player, balance, wager }) => {
      const openStake = isOpen(wager) ? totalStake(wager.bets) : 0;
      const openRoundId = openRoundIdOf(ref, state, session);
      return { ...at, session, player, game: terms.game.id, balance, openStake, openRoundId };
    }),
    owed: state.owed.map((payment) => {
      return { ...at, session: payment.session, player: payment.player, ...paymentReport(payment, "pending") };
    }),
  };
}

export async function getActivity(call: PartnerCall<"getActivity">): PartnerReply<"getActivity"> {
  const { tables, cursor } = await liveTables(call);
  const all = tables.map(activityAt);
  return json({ seated: all.flatMap(({ seated }) => seated), owed: all.flatMap(({ owed }) => owed), cursor });
}
