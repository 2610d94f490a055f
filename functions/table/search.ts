// Finds things in a log of any length in a few reads.
import { present } from "../../shared/assert.ts";
import { type Entry, type TableRef, type TableState, transactionId } from "../../shared/table/state.ts";
import type { Ports } from "../runtime/ports.ts";
import { during, entries, entriesFrom, lastEntries, lastEntry, pad, positionAfter, roundAt } from "./log.ts";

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

/**
 * The first round from `low` on whose last entry passes a test that, once passed, stays passed. `high` if none before it
 * does. `guess` may say where to look next, from the entries seen so far.
 */
export async function firstRound(
  ports: Ports,
  ref: TableRef,
  [low, high]: [number, number],
  passes: (ending: Entry) => boolean,
  guess?: (low: number, high: number) => number,
): Promise<number> {
  for (let tries = 0; low < high; tries++) {
    const near = guess && tries < GUESSES ? guess(low, high) : (low + high) / 2;
    const round = Math.min(Math.max(Math.floor(near), low), high - 1);
    if (passes(await roundEnding(ports, ref, round))) high = round;
    else low = round + 1;
  }
  return low;
}

/** The round that was open when entry number `seq` was written. Rounds take about as many entries each. */
export function roundOfEntry(ports: Ports, ref: TableRef, now: TableState, seq: number): Promise<number> {
  const seen = { before: 1, after: now.seq };
  const passes = ({ state }: Entry): boolean => {
    seen[state.seq < seq ? "before" : "after"] = state.seq;
    return state.seq >= seq;
  };
  const byProportion = (low: number, high: number): number =>
    low - 1 + Math.ceil(((seq - seen.before) / (seen.after - seen.before)) * (high - low + 1));
  return firstRound(ports, ref, [1, now.round], passes, byProportion);
}

/** The state after the last round that ended before `time`, or `early`'s if no round did between the two entries. */
export async function stateBefore(
  ports: Ports,
  ref: TableRef,
  time: number,
  { early, late }: { early: Entry; late: Entry },
): Promise<TableState> {
  const round = await firstRound(ports, ref, [early.state.round, late.state.round], ({ at }) => at >= time);
  return round === early.state.round ? early.state : (await roundEnding(ports, ref, round - 1)).state;
}

/** The entry that committed a shoe. Rounds and shoes rise together. */
export async function shoeOpening(ports: Ports, ref: TableRef, now: TableState, number: number): Promise<Entry> {
  const { shoe } = now;
  const reaches = ({ state }: Entry): boolean => state.shoe.number >= number;
  const round = shoe.number === number ? shoe.firstRound : await firstRound(ports, ref, [1, shoe.firstRound], reaches);
  // A position has the shoe before its entry, so this is the last entry that was written in an earlier shoe.
  return present(await lastEntry(ports, ref, `${pad(round)}#${pad(number)}`), `the opening of shoe ${number}`);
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
  const round = await firstRound(ports, ref, [owing.round, now.round], ({ state }) => isPaid(state));
  return search(round === owing.round ? owing : (await roundEnding(ports, ref, round - 1)).state, ENTRIES.inOneRound);
}
