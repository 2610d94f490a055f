// One box for any id. The same text may be a player's id and a session's, so everything that it names is shown.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { spanOf, toIso } from "../../../shared/calendar.ts";
import { PlayerId, Reference } from "../../../shared/contract/fields.ts";
import type { RoundReport, RoundRow, Session } from "../../../shared/contract/partner-answers.ts";
import { betEntries } from "../../../shared/rules/settle.ts";
import { ApiError } from "../../sdk/errors.ts";
import type { Partner, RecordsFilter } from "../../sdk/partner.ts";
import { goTo, type Place, useLoad, useOffice } from "./office.ts";
import { type Column, Facts, Field, Find, Loaded, Paged, Section, Table, Time } from "./parts.tsx";
import { Round } from "./round.tsx";
import { CLOSERS, currencyOf, money, spelled } from "./words.ts";

interface Found {
  round?: RoundReport;
  session?: Session;
  player?: string;
}

/** Only these say that there is no such thing. Any other failure must not pass for that. */
function orNothing(error: unknown): undefined {
  if (!(error instanceof ApiError && ["not-found", "invalid-request"].includes(error.code))) throw error;
}

async function hasBeenHere(partner: Partner, player: string): Promise<boolean> {
  if ((await partner.roundPage({ player, limit: 1 })).rounds.length > 0) return true;
  return (await partner.sessionPage({ player, limit: 1 })).sessions.length > 0;
}

async function find(partner: Partner, id: string): Promise<Found> {
  const fitsPath = Reference.safeParse(id).success;
  const [round, session, isPlayer] = await Promise.all([
    fitsPath ? partner.findRound(id).catch(orNothing) : undefined,
    fitsPath ? partner.getSession(id).catch(orNothing) : undefined,
    PlayerId.safeParse(id).success && hasBeenHere(partner, id),
  ]);
  return { round, session, player: isPlayer ? id : undefined };
}

const isEmpty = ({ round, session, player }: Found): boolean => !round && !session && !player;

/** A pasted id often brings a space with it, but a player's own id may have one too. */
async function search(partner: Partner, text: string): Promise<Found> {
  const found = await find(partner, text);
  return isEmpty(found) && text.trim() !== text ? find(partner, text.trim()) : found;
}

export function Search({ place: { q = "" } }: { place: Place }): VNode {
  const { partner } = useOffice();
  const found = useLoad(async () => (q ? search(partner, q) : {}), [q]);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get("q"));
    if (typed === q) found.retry();
    else goTo({ screen: "search", q: typed });
  };
  return (
    <>
      <form class="row controls" onSubmit={submit}>
        <Field label="Player, session, round or transaction id">
          <input key={q} name="q" type="search" defaultValue={q} autocomplete="off" spellcheck={false} required />
        </Field>
        <button type="submit" class="button primary">
          Search
        </button>
      </form>
      {q && <Loaded from={found}>{(value) => <Results {...value} q={q} />}</Loaded>}
    </>
  );
}

function Results({ q, ...found }: Found & { q: string }): VNode {
  if (isEmpty(found)) {
    return (
      <p class="notice" role="status">
        No player, session, round or transaction has the id <bdi class="id">{q}</bdi>. An id must be whole, and capital
        letters count.
      </p>
    );
  }
  const { round, session, player } = found;
  return (
    <>
      {round && <Round round={round} />}
      {player && <Player id={player} />}
      {session && <Visit session={session} />}
    </>
  );
}

const statusOf = ({ status, closedBy }: Session): string => `${spelled(status)} ${closedBy ? CLOSERS[closedBy] : ""}`;

const openBetOf = ({ openRoundId }: Session): VNode | string =>
  openRoundId ? <Find id={openRoundId}>Not yet decided</Find> : "None";

const SESSION_COLUMNS: Column<Session>[] = [
  ["Session", ({ id }) => <Find id={id} />],
  ["Open bet", openBetOf],
  ["Game", ({ game }) => game],
  ["Opened", ({ openedAt }) => <Time at={openedAt} />],
  ["Last played", ({ lastPlayedAt }) => <Time at={lastPlayedAt} />],
  ["Closed", ({ closedAt }) => <Time at={closedAt} />],
  ["Status", statusOf],
  ["Still owed", ({ owed, currency }) => money(owed, currency), "number"],
];

function Player({ id }: { id: string }): VNode {
  const { partner, timeZone } = useOffice();
  const [day, setDay] = useState("");
  const span = /^\d{4}-/.test(day) ? spanOf({ from: day, to: day }, timeZone) : undefined;
  const range = span && { from: toIso(span.start), to: toIso(span.end) };
  return (
    <>
      <Section title="The player's rounds, newest first">
        <div class="row controls">
          <Field label="Only this day">
            <input type="date" max="9999-12-31" onChange={({ currentTarget }) => setDay(currentTarget.value)} />
          </Field>
        </div>
        <Rounds name="The player's rounds" filter={{ player: id, order: "newest", ...range }} />
      </Section>
      <Section title="The player's sessions, newest first">
        <Paged noun="sessions" load={(cursor) => partner.sessionPage({ player: id, limit: 10, cursor })}>
          {({ sessions }) => <Table name="Sessions" columns={SESSION_COLUMNS} rows={sessions} whenEmpty="None." />}
        </Paged>
      </Section>
    </>
  );
}

function Visit({ session }: { session: Session }): VNode {
  const { holder } = useOffice();
  const { id, player, game, table, seat, currency, balance, owed } = session;
  return (
    <Section title="Session">
      <Facts
        of={{
          Session: <bdi class="id">{id}</bdi>,
          Player: <Find id={player} />,
          Status: statusOf(session),
          Game: game,
          Table: `${table}, seat ${seat}`,
          Opened: <Time at={session.openedAt} />,
          "Last played": <Time at={session.lastPlayedAt} />,
          Closed: <Time at={session.closedAt} />,
          [holder.wallet === "seamless" ? "Last known balance" : "Balance"]: money(balance, currency),
          "Still owed": money(owed, currency),
          "Open bet": openBetOf(session),
        }}
      />
      <h3>Its rounds, oldest first</h3>
      <Rounds name="The session's rounds" filter={{ session: id }} />
      {holder.wallet === "transfer" && <Transfers session={session} />}
    </Section>
  );
}

function Transfers({ session: { id, currency } }: { session: Session }): VNode {
  const { partner } = useOffice();
  return (
    <>
      <h3>Its transfers</h3>
      <Paged noun="transfers" load={(cursor) => partner.movementPage({ session: id, cursor })}>
        {({ movements }) => (
          <Table
            name="Transfers"
            rows={movements}
            whenEmpty="None on this page."
            columns={[
              ["Time", ({ time }) => <Time at={time} />],
              ["Type", ({ type }) => type],
              ["Reference", ({ reference }) => <bdi class="id">{reference}</bdi>],
              ["Amount", ({ amount }) => money(amount, currency), "number"],
            ]}
          />
        )}
      </Paged>
    </>
  );
}

function outcomeOf({ status, winner }: RoundRow): VNode {
  return <span class={`tag ${winner ?? status}`}>{spelled(winner ?? status)}</span>;
}

function Rounds({ name, filter }: { name: string; filter: RecordsFilter }): VNode {
  const office = useOffice();
  const inMoney = (part: "staked" | "returned") => (row: RoundRow) =>
    money(row[part], currencyOf(office, row.currency)) + (row.status === "void" ? " (voided)" : "");
  const columns: Column<RoundRow>[] = [
    ["Time", ({ time }) => <Time at={time} />],
    ["Round", ({ roundId, round }) => <Find id={roundId}>Round {round}</Find>],
    ["Game", ({ game }) => game],
    [
      "Bets",
      ({ bets }) =>
        betEntries(bets)
          .map(([bet]) => spelled(bet))
          .join(", "),
    ],
    ["Winning hand", outcomeOf],
    ["Staked", inMoney("staked"), "number"],
    ["Returned", inMoney("returned"), "number"],
  ];
  return (
    <Paged
      key={JSON.stringify(filter)}
      noun="rounds"
      load={(cursor) => office.partner.roundPage({ ...filter, limit: 50, cursor })}
    >
      {({ rounds, completeThrough }) => (
        <>
          <Table name={name} columns={columns} rows={rounds} whenEmpty="No rounds." />
          {filter.player && (
            <p class="muted">
              Rounds since <Time at={completeThrough} /> may be missing here. A session shows its rounds at once.
            </p>
          )}
        </>
      )}
    </Paged>
  );
}
