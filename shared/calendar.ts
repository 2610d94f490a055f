// Times, and days in a time zone. The report and the office both cut time here, so a day's rows add up to that day's totals.

export const DAY_MS = 86_400_000;
/** Every time zone's days begin on a quarter of an hour. */
export const QUARTER_MS = 15 * 60_000;

/** The most that one answer of the daily report covers. */
export const MAX_REPORT_DAYS = 31;

export function toIso(ms: number): string {
  return new Date(ms).toISOString();
}

/** Gives the date in the zone at any time. */
export function calendarOf(timeZone: string): (time: number) => string {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  return (time) => {
    const [month, day, year] = format.format(time).split("/");
    return `${year?.padStart(4, "0")}-${month}-${day}`;
  };
}

export function addDays(day: string, days: number): string {
  return toIso(Date.parse(day) + days * DAY_MS).slice(0, 10);
}

/** Both ends are included. */
export interface Days {
  from: string;
  to: string;
}

export function countOf({ from, to }: Days): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
}

export function eachOf(days: Days): string[] {
  return Array.from({ length: countOf(days) }, (_, at) => addDays(days.from, at));
}

/** When the first day begins in the zone, and when the day after the last does. No round is dated before 1970. */
export function spanOf({ from, to }: Days, timeZone: string): { start: number; end: number } {
  const dayAt = calendarOf(timeZone);
  // No zone is a day away from UTC.
  let start = Math.max(Date.parse(from) - DAY_MS, 0);
  let end = Math.min(Date.parse(to) + 2 * DAY_MS, Date.parse("9999-12-31"));
  while (start < end && dayAt(start) < from) start += QUARTER_MS;
  while (start < end && dayAt(end - 1) > to) end -= QUARTER_MS;
  return { start, end: Math.max(start, end) };
}
