// The report of some days, in any time zone.
import { calendarOf, DAY_MS, type Days, eachOf, spanOf, toIso } from "../../shared/calendar.ts";
import { Refused } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { progressOf } from "./progress.ts";
import { coupsIn, partitionsOf } from "./stored-rows.ts";
import { Sums } from "./sums.ts";
import { quarterOf, quarterSums } from "./totals.ts";

/** How long a report may spend on rows: a player's, or those that no tally has added up yet. */
const ROWS_MS = 8000;

export interface ReportQuery extends Days {
  partner: string;
  player?: string;
  timeZone: string;
}

export interface Report {
  byDay: Map<string, Sums>;
  completeThrough: string;
}

export async function reportOf(ports: Ports, query: ReportQuery): Promise<Report> {
  const { partner, player, timeZone } = query;
  const { through, totalled } = await progressOf(ports, partner);
  const byDay = new Map(eachOf(query).map((day) => [day, new Sums()]));
  const dayAt = calendarOf(timeZone);
  const { start, end: asked } = spanOf(query, timeZone);
  // No round is dated a day from now.
  const end = Math.min(asked, quarterOf(ports.now()) + DAY_MS);

  // The tallies are behind while they work through rows that were posted before there were any totals.
  const behind = totalled === 0 || totalled < Math.min(through, end);
  const rowsFrom = player ? start : behind ? Math.max(start, quarterOf(totalled)) : end;
  if (start < rowsFrom) {
    for await (const { time, sums } of quarterSums(ports, partner, start, rowsFrom)) {
      for (const each of sums) byDay.get(dayAt(time))?.addStored(each);
    }
  }
  const giveUpAt = ports.now() + ROWS_MS;
  for (const pk of rowsFrom < end ? partitionsOf(partner, "rounds", player) : []) {
    for await (const coup of coupsIn(ports, partner, { pk, from: toIso(rowsFrom), to: toIso(end) })) {
      if (ports.now() > giveUpAt) throw tooMany(player);
      byDay.get(dayAt(Date.parse(coup.time)))?.addCoup(coup);
    }
  }
  return { byDay, completeThrough: toIso(through) };
}

function tooMany(player: string | undefined): Refused {
  if (player) {
    const detail = "The player has more rounds in these days than one report can add up. Ask for fewer days.";
    return new Refused({ code: "limit-reached", detail, field: "to" });
  }
  const detail = "These days are still being added up. Ask for fewer, or try again soon.";
  return new Refused({ code: "unavailable", detail, retryAfterSeconds: 60 });
}
