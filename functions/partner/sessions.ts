import { pageOptionsIn } from "../../shared/contract/page-options.ts";
import type { LaunchedSession, Session } from "../../shared/contract/partner-answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { seatOf } from "../../shared/table/state.ts";
import { refuse } from "../failures.ts";
import { originOf } from "../http/input.ts";
import { json } from "../http/reply.ts";
import { type Grant, issueToken, pageUrl } from "../keys/tokens.ts";
import { type Departure, findDeparture } from "../store/departures.ts";
import { indexEntry } from "../store/lookup.ts";
import { finishOwed } from "../table/catch-up.ts";
import { commit, findTable, isFrozen, type Table } from "../table/commit.ts";
import { noSuchSession, type PartnerCall, type PartnerReply, sessionClaim } from "./call.ts";
import { takeSeat } from "./seating.ts";
import { limitsOf } from "./table-terms.ts";

type SessionCall = PartnerCall<"getSession" | "putSession" | "closeSession">;

/** `from` is the position in the session's claim, which saves a read where the caller has it. */
export async function describeSession(
  { app, who, event }: SessionCall | PartnerCall<"listSessions">,
  table: Table,
  id: string,
  from?: string,
): Promise<Session> {
  const { ref, terms, keyring, entry } = table;
  const seat = seatOf(entry.state, id);
  let departure: Departure | undefined;
  if (!seat) {
    from ??= (await sessionClaim(app, who, id)).position;
    departure = await findDeparture(app, ref, { session: id, from, shared: terms.dealing === "shared" });
  }
  const stay = seat ?? departure ?? noSuchSession(id);
  const seated = seat?.leaving ? "closing" : "open";
  const grant: Grant = { partner: ref.partner, table: ref.id, session: id, scope: "read" };
  const historyToken = issueToken(keyring, app.now(), grant);
  return {
    id,
    player: stay.player,
    table: ref.id,
    seat: stay.seat,
    game: terms.game.id,
    currency: terms.currency,
    ...limitsOf(terms),
    status: departure ? "closed" : isFrozen(app, table) ? "frozen" : seated,
    balance: stay.balance,
    owed: owedTo(entry.state, id),
    recordVersion: terms.recordVersion,
    dealing: terms.dealing,
    closedBy: departure?.reason,
    seed: departure?.seed,
    historyUrl: pageUrl(originOf(event), grant, historyToken),
    historyToken,
  };
}

async function findSession({ app, who, path: { id } }: SessionCall): Promise<{ table: Table; position: string }> {
  const { table, position } = await sessionClaim(app, who, id);
  const found = (await findTable(app, { partner: who.profile.id, id: table })) ?? noSuchSession(id);
  return { table: await finishOwed(app, found, id), position };
}

export async function putSession(call: PartnerCall<"putSession">): PartnerReply<"putSession"> {
  const { app, who, event, path, body } = call;
  app.noted.session = path.id;
  const { table, claim, created } = await takeSeat({ app, partner: who, session: path.id, request: body });
  await indexEntry(app, table);
  const session = await describeSession(call, table, call.path.id, claim.position);
  if (session.status !== "open") refuse("session-closed", "Get the session for its final balance, and put a new id.");
  const expiresAt = app.now() + app.settings.tokenSeconds * 1000;
  const grant: Grant = { partner: who.profile.id, table: session.table, session: path.id, scope: "play", expiresAt };
  if (pageOptionsIn(body)) grant.page = true;
  const token = issueToken(table.keyring, app.now(), grant);
  const launchUrl = pageUrl(originOf(event), grant, token, body.language);
  const answer: LaunchedSession = { ...session, token, expiresAt: toIso(expiresAt), launchUrl };
  return json(answer, created ? 201 : 200);
}

export async function getSession(call: PartnerCall<"getSession">): PartnerReply<"getSession"> {
  const { table, position } = await findSession(call);
  return json(await describeSession(call, table, call.path.id, position));
}

/** Answers 202 while a bet is undecided, since the balance is not final until then. */
export async function closeSession(call: PartnerCall<"closeSession">): PartnerReply<"closeSession"> {
  const { table, position } = await findSession(call);
  const session = call.path.id;
  const left = await commit(
    call.app,
    table,
    async ({ entry }) => seatOf(entry.state, session) && { type: "leave", session },
  );
  const answer = await describeSession(call, left.table, call.path.id, position);
  return answer.status === "closed" ? json(answer) : json(answer, 202, { "retry-after": "1" });
}
