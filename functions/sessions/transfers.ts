import { present } from "../../shared/assert.ts";
import { toIso } from "../../shared/calendar.ts";
import type { Transfer } from "../../shared/contract/partner-answers.ts";
import type { Command } from "../../shared/table/decide.ts";
import { seatOf, type UnsignedEntry } from "../../shared/table/state.ts";
import type { PartnerCall, PartnerReply } from "../partners/auth.ts";
import { Refused } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { json } from "../runtime/reply.ts";
import { stoppedBy } from "../stops/stops.ts";
import { finishOwed } from "../table/catch-up.ts";
import { commit, findTable, type Table, tryOut } from "../table/commit.ts";
import { entries, positionAfter } from "../table/log.ts";
import { claim, noSuchSession, sessionClaim } from "./claims.ts";

type Path = PartnerCall<"putTransfer">["path"];

/** Throws the refusal if the log declined it. */
function transferIn({ at, events }: Pick<UnsignedEntry, "at" | "events">, reference: string): Transfer | undefined {
  const event = events.find((event) => "reference" in event && event.reference === reference);
  if (event?.type === "transfer-declined") throw new Refused(event.refusal);
  if (event?.type !== "transferred") return;
  const { session, transfer: type, amount, balance } = event;
  return { reference, session, type, amount, balance, time: toIso(at) };
}

async function search(
  app: App,
  { ref, entry }: Table,
  from: string,
  { id, reference }: Path,
): Promise<Transfer | undefined> {
  if (from >= positionAfter(entry.state)) return;
  for await (const { data } of entries(app, ref, { from }, 50)) {
    const transfer = transferIn(data, reference);
    // A shared table's log goes on after the session has left.
    if (transfer || !seatOf(data.state, id)) return transfer;
  }
}

export async function putTransfer({ app, who, path, body }: PartnerCall<"putTransfer">): PartnerReply<"putTransfer"> {
  const [partner, { id: session, reference }] = [who.profile.id, path];
  const { table: id, request } = await sessionClaim(app, who, session);
  const known = await finishOwed(app, (await findTable(app, { partner, id })) ?? noSuchSession(session));
  const stopped = await stoppedBy(app, who, known.terms.game.id, request.player);
  const command: Command = { type: "transfer", session, reference, transfer: body.type, amount: body.amount, stopped };
  const { position } = await claim(
    app,
    { kind: "transfer", partner, id: reference },
    { ...body, session },
    async () => {
      tryOut(app, known, command);
      return { table: id, position: positionAfter(known.entry.state) };
    },
  );
  let earlier: Transfer | undefined;
  const { table, events } = await commit(app, known, async (table) => {
    earlier = await search(app, table, position, path);
    return earlier ? undefined : command;
  });
  return earlier
    ? json(earlier)
    : json(present(transferIn({ at: table.entry.at, events }, reference), "the transfer"), 201);
}
