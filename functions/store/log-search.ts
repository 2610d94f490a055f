// Finds things in a log of any length in a few reads.
import { present } from "../../shared/assert.ts";
import { type Entry, type TableRef, type TableState, transactionId } from "../../shared/table/state.ts";
import type { Ports } from "../ports.ts";
import { during, entries, entriesFrom, lastEntries, lastEntry, positionAfter, roundAt } from "./log.ts";

/** After this many guesses by proportion a search halves its range, which takes at most 34 more reads. */
const GUESSES = 4;
/** A payment is nearly always confirmed within `soon` entries. An idle shared round can have any number. */
const ENTRIES = { soon: 20, inOneRound: 500, ofBetting: 16 };
/** Up to three seats, reading a run of rounds whole costs about what a query for each round's last entry does. */
const RUNS = { mostSeats: 3, entriesARound: 6, most: 3 };

/** The last entry that was written while the round was open. */
export async function roundEnding(ports: Ports, ref: TableRef, round: number): Promise<Entry> {
  return present(await lastEntry(ports, ref, during(round).to), `round ${round}`);
}

async function stateAfter(ports: Ports, ref: TableRef, round: number): Promise<TableState> {
  return (await roundEnding(ports, ref, round)).state;
}

/** The round that was open when entry number `seq` was written. Rounds take about as many entries each. */
export async function roundOfEntry(ports: Ports, ref: TableRef, now: TableState, seq: number): Promise<number> {
  let low = { round: 0, seq: 1 };
  let high = { round: now.round, seq: now.seq };
  for (let tries = 0; high.round - low.round > 1; tries++) {
    const share = tries < GUESSES ? (seq - low.seq) / (high.seq - low.seq) : 0.5;
    const guess = low.round + Math.ceil(share * (high.round - low.round));
    const round = Math.min(Math.max(guess, low.round + 1), high.round - 1);
    const ended = { round, seq: (await stateAfter(ports, ref, round)).seq };
    if (ended.seq < seq) low = ended;
    else high = ended;
  }
  return high.round;
}

/** The state after the last round that ended before `time`, or `early`'s if no round did between the two entries. */
export async function stateBefore(
  ports: Ports,
  ref: TableRef,
  time: number,
  { early, late }: { early: Entry; late: Entry },
): Promise<TableState> {
  let { state } = early;
  for (let high = late.state.round; state.round < high; ) {
    const middle = Math.floor((state.round + high) / 2);
    const ending = await roundEnding(ports, ref, middle);
    if (ending.at < time && ending.state.round > middle) state = ending.state;
    else high = middle;
  }
  return state;
}

/** A round's entries from its first bet on, oldest first. Any number may have come before that. */
export async function bettingEntries(ports: Ports, ref: TableRef, round: number): Promise<Entry[]> {
  const found: Entry[] = [];
  for await (const { data } of entries(ports, ref, { ...during(round), descending: true }, ENTRIES.ofBetting)) {
    const { state } = data;
    if (state.round === round && !state.betting && state.seats.every(({ wager }) => !wager)) break;
    found.unshift(data);
  }
  return found;
}

/** The entry that ended each of these rounds, newest first. */
export async function roundEndings(
  ports: Ports,
  ref: TableRef,
  now: TableState,
  { oldest, newest }: { oldest: number; newest: number },
): Promise<Entry[]> {
  const endings: Entry[] = [];
  const next = (): number => newest - endings.length;
  for (let run = 0; run < RUNS.most && next() > oldest && now.seats.length <= RUNS.mostSeats; run++) {
    const range = { from: during(oldest).from, to: during(next()).to };
    for (const { sk, data } of await lastEntries(ports, ref, range, (next() - oldest + 1) * RUNS.entriesARound)) {
      if (roundAt(sk) === next()) endings.push(data);
    }
  }
  const rest = Array.from({ length: next() - oldest + 1 }, (_, back) => roundEnding(ports, ref, next() - back));
  return [...endings, ...(await Promise.all(rest))];
}

/** The entry that took a payment off what is owed, given a state that has it and a later one that does not. */
export async function entryThatPaid(
  ports: Ports,
  ref: TableRef,
  id: string,
  { owing, now }: { owing: TableState; now: TableState },
): Promise<Entry | undefined> {
  const isPaid = ({ owed }: TableState): boolean => owed.every((payment) => transactionId(payment) !== id);
  const search = async (from: TableState, limit: number): Promise<Entry | undefined> =>
    (await entriesFrom(ports, ref, positionAfter(from), limit)).find(({ data }) => isPaid(data.state))?.data;
  const soon = await search(owing, ENTRIES.soon);
  if (soon) return soon;
  let low = owing;
  let high = now.round;
  while (low.round < high) {
    const middle = Math.floor((low.round + high) / 2);
    const state = await stateAfter(ports, ref, middle);
    if (isPaid(state)) high = middle;
    else low = state;
  }
  return search(low, ENTRIES.inOneRound);
}
