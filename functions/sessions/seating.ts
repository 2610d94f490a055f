// Gets a session into its seat exactly once, however often the request is sent or dies halfway.

import type { SessionRequest } from "../../shared/contract/requests.ts";
import type { Command } from "../../shared/table/decide.ts";
import type { Join } from "../../shared/table/seating.ts";
import { seatOf, type TableRef, type Terms } from "../../shared/table/state.ts";
import type { Partner } from "../partners/partners.ts";
import { Refused, refuse } from "../runtime/failures.ts";
import type { App } from "../runtime/ports.ts";
import { finishOwed } from "../table/catch-up.ts";
import { commit, findTable, loadTable, type Table, tryOut } from "../table/commit.ts";
import { positionAfter } from "../table/log.ts";
import { newTableId, open } from "../table/open.ts";
import { walletBalance } from "../wallet/calls.ts";
import { type Claim, claim } from "./claims.ts";
import { findDeparture } from "./stay.ts";
import { offeredTerms, otherwiseAt, requireOpenForBusiness } from "./terms.ts";

interface Seating {
  app: App;
  partner: Partner;
  session: string;
  request: SessionRequest;
}

export interface Seated {
  table: Table;
  claim: Claim<"session">;
  created: boolean;
}

async function admit(
  { app, partner, session, request: { player, metadata } }: Seating,
  ref: TableRef,
  terms: Terms,
): Promise<number> {
  await requireOpenForBusiness(app, partner, terms.game.id, player);
  return terms.wallet === "seamless" ? walletBalance(app, { ref, terms }, { session, player, metadata }) : 0;
}

function sitterFor({ partner, session, request }: Seating, balance: number): Join {
  const { player, seat, replace, metadata } = request;
  const announced = partner.profile.eventsUrl ? true : undefined;
  return { session, player, seat, balance, replace, hasMetadata: metadata && true, announced };
}

function claimSession(
  { app, partner, session, request }: Seating,
  prepare: () => Promise<Omit<Claim<"session">, "request">>,
): Promise<Claim<"session">> {
  // It says how to get the seat and not which, so a retry or a renewal may differ in it.
  const { replace: _, ...claimed } = request;
  return claim(app, { kind: "session", partner: partner.profile.id, id: session }, claimed, prepare);
}

async function seatPrivately(seating: Seating): Promise<Seated> {
  const { app, partner, session, request } = seating;
  const { game, currency, seat } = request;
  if (seat) refuse("invalid-request", "seat: Only a shared table has seats to choose from", "seat");
  if (!game || !currency) {
    const field = game ? "currency" : "game";
    refuse("invalid-request", `${field}: Give game and currency, or a shared table`, field);
  }
  const at = (id: string): TableRef => ({ partner: partner.profile.id, id });
  const offered = (): Promise<Terms> => offeredTerms(app, partner, { ...request, game, currency }, request.dealing);
  let balance: number | undefined;
  const held = await claimSession(seating, async () => {
    const table = newTableId(app);
    balance = await admit(seating, at(table), await offered());
    return { table, position: positionAfter(undefined) };
  });
  const existing = await findTable(app, at(held.table));
  if (existing) {
    const { table } = await commit(app, existing, { type: "renew", session });
    return { table, claim: held, created: false };
  }
  const terms = await offered();
  balance ??= await admit(seating, at(held.table), terms);
  const table = await open(app, at(held.table), terms, { sitter: sitterFor(seating, balance) });
  return { table, claim: held, created: true };
}

async function seatAtShared(seating: Seating, id: string): Promise<Seated> {
  const { app, partner, session, request } = seating;
  const known = await finishOwed(app, await loadTable(app, { partner: partner.profile.id, id }, "table"));
  const { ref, terms } = known;
  if (terms.dealing !== "shared") refuse("wrong-table-kind", "That is a private table.", "table");
  if (request.dealing) refuse("invalid-request", "dealing: A shared table is dealt by the beacon", "dealing");
  const other = otherwiseAt(terms, request);
  if (other) refuse("invalid-request", `${other.field}: The table's is ${other.has}`, other.field);
  let balance: number | undefined;
  const join = async (formerSeat?: number): Promise<Command> => {
    balance ??= await admit(seating, ref, terms);
    return { type: "join", ...sitterFor(seating, balance), formerSeat };
  };
  const held = await claimSession(seating, async () => {
    // A full table then leaves the id free for another.
    tryOut(app, known, await join());
    const { state } = known.entry;
    const formerSeat = state.seats.find(({ player }) => player === request.player)?.seat;
    return { table: id, position: positionAfter(state), formerSeat };
  });
  let hasLeft = false;
  const { table, events } = await commit(app, known, async ({ entry }) => {
    if (seatOf(entry.state, session)) return { type: "renew", session };
    hasLeft = (await findDeparture(app, ref, { session, from: held.position, shared: true })) !== undefined;
    return hasLeft ? undefined : join(held.formerSeat);
  });
  const sitter = table.entry.state.seats.find(({ player }) => player === request.player);
  if (!hasLeft && sitter && sitter.session !== session) {
    const detail = `Session ${sitter.session} closes once its bet is decided. Send this again until then.`;
    throw new Refused({ code: "bet-undecided", detail, session: sitter.session, retryAfterSeconds: 1 });
  }
  return { table, claim: held, created: events.some(({ type }) => type === "joined") };
}

export function takeSeat(seating: Seating): Promise<Seated> {
  const { table } = seating.request;
  return table === undefined ? seatPrivately(seating) : seatAtShared(seating, table);
}
