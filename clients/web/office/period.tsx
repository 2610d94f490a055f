// The days that the reports and the downloads cover.
import type { ComponentChildren, VNode } from "preact";
import { addDays, calendarOf, countOf, type Days, MAX_REPORT_DAYS, spanOf } from "../../../shared/calendar.ts";
import type { DailyReport } from "../../../shared/contract/partner-answers.ts";
import type { DailyFilter } from "../../sdk/partner.ts";
import { goTo, linkTo, type Office, type Place, useOffice } from "./office.ts";
import { Field, Time } from "./parts.tsx";

const MAX_DAYS = 366;

const monthOf = (day: string): string => `${day.slice(0, 8)}01`;

function presets(timeZone: string): Record<string, Days> {
  const today = calendarOf(timeZone)(Date.now());
  const endOfLast = addDays(monthOf(today), -1);
  return {
    "Last 30 days": { from: addDays(today, -29), to: today },
    Today: { from: today, to: today },
    "This month": { from: monthOf(today), to: today },
    "Last month": { from: monthOf(endOfLast), to: endOfLast },
  };
}

/** The form that chooses the days, and then `children` with those that are chosen. */
export function Period({ place, children }: { place: Place; children(days: Days): ComponentChildren }): VNode {
  const choices = presets(useOffice().timeZone);
  const [usual] = Object.values(choices) as [Days];
  const { from = usual.from, to = usual.to } = place;
  const length = [from, to].every((day) => /^\d{4}-\d\d-\d\d$/.test(day)) ? countOf({ from, to }) : 0;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    goTo({ ...place, from: String(form.get("from")), to: String(form.get("to")), player: String(form.get("player")) });
  };
  return (
    <>
      <form key={[from, to, place.player].join()} class="row controls" onSubmit={submit}>
        <Field label="First day">
          <input name="from" type="date" defaultValue={from} required />
        </Field>
        <Field label="Last day">
          <input name="to" type="date" defaultValue={to} required />
        </Field>
        <Field label="Only this player">
          <input name="player" defaultValue={place.player ?? ""} autocomplete="off" spellcheck={false} />
        </Field>
        <button type="submit" class="button primary">
          Apply
        </button>
      </form>
      <p class="row">
        {Object.entries(choices).map(([name, days]) => (
          <a key={name} class="choice" href={linkTo({ ...place, ...days })}>
            {name}
          </a>
        ))}
      </p>
      {length >= 1 && length <= MAX_DAYS ? (
        children({ from, to })
      ) : (
        <p class="notice bad" role="alert">
          Choose 1 to {MAX_DAYS} days, with the last day on or after the first.
        </p>
      )}
    </>
  );
}

/** The route answers for a month at a time. */
export async function reportFor(
  { partner, timeZone }: Office,
  { from, to, ...filter }: Days & Pick<DailyFilter, "by" | "player">,
): Promise<DailyReport> {
  const parts: DailyReport[] = [];
  for (let first = from; countOf({ from: first, to }) > 0; first = addDays(first, MAX_REPORT_DAYS)) {
    const last = countOf({ from: first, to }) > MAX_REPORT_DAYS ? addDays(first, MAX_REPORT_DAYS - 1) : to;
    parts.push(await partner.daily({ from: first, to: last, timeZone, ...filter }));
  }
  return {
    days: parts.flatMap(({ days }) => days),
    largestWins: parts.flatMap(({ largestWins }) => largestWins),
    completeThrough: (parts[0] as DailyReport).completeThrough,
  };
}

export function Freshness({ days, completeThrough }: { days: Days; completeThrough: string }): VNode {
  const { timeZone } = useOffice();
  if (Date.parse(completeThrough) >= spanOf(days, timeZone).end) return <p class="muted">These days are final.</p>;
  return (
    <p class="muted">
      These days are not final. Rounds since <Time at={completeThrough} /> may be missing.
    </p>
  );
}
