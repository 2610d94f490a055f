// The daily report, in any time zone.
import type { DailyRow } from "../../shared/contract/partner-answers.ts";
import { toIso } from "../../shared/fairness/encoding.ts";
import { Refused } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import type { Progress } from "./progress.ts";
import { roundsByShard } from "./rows.ts";
import { type Addend, QUARTER_MS, quarterOf, quarterTotals, Totals } from "./totals.ts";

export const DAY_MS = 86_400_000;
/** How long a report may spend on rows that no tally has added up yet. */
const BACKLOG_MS = 8000;

export interface ReportQuery {
  partner: string;
  /** Dates in order, without a gap. */
  days: string[];
  timeZone: string;
}

/** Gives the date in the zone at any time. */
function calendarOf(timeZone: string): (time: number) => string {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  return (time) => {
    const [month, day, year] = format.format(time).split("/");
    return `${year?.padStart(4, "0")}-${month}-${day}`;
  };
}

export async function dailyReport(ports: Ports, query: ReportQuery, progress: Progress): Promise<DailyRow[]> {
  const { partner, days, timeZone } = query;
  const byDay = new Map(days.map((day) => [day, new Totals()]));
  const dayAt = calendarOf(timeZone);
  const addAt = (time: number, addends: Addend[]): void => {
    const totals = byDay.get(dayAt(time));
    for (const addend of addends) totals?.add(addend);
  };

  // No zone is a day away from UTC, and no round is dated before 1970 or a day from now.
  let from = Math.max(Date.parse(days[0] as string) - DAY_MS, 0);
  let to = Math.min(Date.parse(days.at(-1) as string) + 2 * DAY_MS, quarterOf(ports.now()) + DAY_MS);
  while (from < to && !byDay.has(dayAt(from))) from += QUARTER_MS;
  while (from < to && !byDay.has(dayAt(to - 1))) to -= QUARTER_MS;

  if (from < to) {
    // The tallies are behind while they work through rows that were posted before there were any.
    const behind = progress.totalled === 0 || progress.totalled < Math.min(progress.through, to);
    const backlog = behind ? Math.max(from, quarterOf(progress.totalled)) : to;
    for await (const { start, totals } of quarterTotals(ports, partner, from, backlog)) addAt(start, totals);
    if (backlog < to) await addBacklog(ports, partner, { from: toIso(backlog), to: toIso(to) }, addAt);
  }
  return [...byDay].flatMap(([day, totals]) => totals.list().map((total) => ({ day, ...total })));
}

async function addBacklog(
  ports: Ports,
  partner: string,
  range: { from: string; to: string },
  addAt: (time: number, addends: Addend[]) => void,
): Promise<void> {
  const giveUpAt = ports.now() + BACKLOG_MS;
  for (const rows of roundsByShard(ports, partner, () => range)) {
    for await (const { data: row } of rows) {
      if (ports.now() > giveUpAt) {
        const detail = "These days are still being added up. Ask for fewer, or try again soon.";
        throw new Refused({ code: "unavailable", detail, retryAfterSeconds: 60 });
      }
      if (row.status !== "void") addAt(Date.parse(row.time), [row]);
    }
  }
}
