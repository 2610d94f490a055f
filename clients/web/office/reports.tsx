import type { VNode } from "preact";
import type { Days } from "../../../shared/calendar.ts";
import type { DailyReport, DailyRow, LargeWin } from "../../../shared/contract/partner-answers.ts";
import type { Currency } from "../../../shared/rules/money.ts";
import { MoneyChart, ReturnChart } from "./charts.tsx";
import { type Figures, figuresBy, figuresOf, luckOf, percent } from "./figures.ts";
import { linkTo, type Place, useLoad, useOffice } from "./office.ts";
import { type Column, Facts, Find, Loaded, Section, Table, Time } from "./parts.tsx";
import { Freshness, Period, reportFor } from "./period.tsx";
import { amount, money, spelled, whole } from "./words.ts";

const GROUPS = {
  day: ({ day }: DailyRow) => day,
  game: ({ game }: DailyRow) => game,
  bet: ({ bet = "player" }: DailyRow) => spelled(bet),
};
type Group = keyof typeof GROUPS;

const LUCK = {
  within: "Within luck",
  few: "Too few rounds to judge",
  above: "Above the band",
  below: "Below the band",
};

function Luck({ of }: { of: Figures }): VNode {
  return <span class={`luck-${luckOf(of)}`}>{LUCK[luckOf(of)]}</span>;
}

function Choices({
  place,
  name,
  among,
  chosen,
}: {
  place: Place;
  name: string;
  among: string[];
  chosen: string;
}): VNode {
  return (
    <p class="row">
      <span class="muted">{spelled(name)}</span>
      {among.map((each) => (
        <a key={each} class="choice" href={linkTo({ ...place, [name]: each })} aria-current={each === chosen}>
          {each}
        </a>
      ))}
    </p>
  );
}

function columnsOf(group: Group, currency: Currency): Column<Figures>[] {
  return [
    [spelled(group), ({ name }) => <span class="unbroken">{name}</span>],
    ["Rounds", ({ rounds }) => whole(rounds), "number"],
    ["Staked", ({ staked }) => amount(staked, currency), "number"],
    ["Returned", ({ returned }) => amount(returned, currency), "number"],
    ["Revenue", ({ revenue }) => amount(revenue, currency), "number"],
    ["Return", ({ actual }) => percent(actual), "number"],
    ["Expected", ({ expected }) => percent(expected), "number"],
    ["Luck allows", ({ low, high }) => `${percent(low)} to ${percent(high)}`, "number"],
    ["Verdict", (figures) => <Luck of={figures} />],
  ];
}

function winColumns(currency: Currency): Column<LargeWin>[] {
  return [
    ["Time", ({ time }) => <Time at={time} />],
    ["Player", ({ player }) => <Find id={player} />],
    ["Game", ({ game }) => game],
    ["Staked", ({ staked }) => amount(staked, currency), "number"],
    ["Won", ({ staked, returned }) => amount(returned - staked, currency), "number"],
    ["Round", ({ roundId }) => <Find id={roundId}>See the round</Find>],
  ];
}

function Figured({ place, days, report }: { place: Place; days: Days; report: DailyReport }): VNode {
  const office = useOffice();
  const group = (Object.keys(GROUPS).find((each) => each === place.by) ?? "day") as Group;
  const { player } = place;
  const ofBets = useLoad(
    async () => (group === "bet" ? reportFor(office, { ...days, player, by: "bet" }) : report),
    [group === "bet"],
  );
  const first = report.days.find(({ currency }) => currency === place.currency) ?? report.days[0];
  if (!first) return <p class="notice">No round was played in these days.</p>;

  const { currency: code, decimals } = first;
  const currency = { ...office.holder.currencies.find((each) => each.code === code), code, decimals };
  const inCurrency = <Row extends { currency: string }>(rows: Row[]): Row[] =>
    rows.filter((row) => row.currency === code);
  const total = figuresOf("All", inCurrency(report.days));
  const wins = inCurrency(report.largestWins).sort((one, other) => other.day.localeCompare(one.day));
  return (
    <>
      <div class="panel stack large" id="totals">
        <Choices
          place={place}
          name="currency"
          among={[...new Set(report.days.map((row) => row.currency))].sort()}
          chosen={code}
        />
        <Facts
          of={{
            Rounds: whole(total.rounds),
            Staked: money(total.staked, currency),
            Revenue: money(total.revenue, currency),
            "Expected revenue": money(total.expectedRevenue, currency),
            [`Return, against ${percent(total.expected)}`]: (
              <>
                {percent(total.actual)} <Luck of={total} />
              </>
            ),
          }}
        />
      </div>
      <Section title="Return and revenue">
        <Choices place={place} name="by" among={Object.keys(GROUPS)} chosen={group} />
        <Loaded from={ofBets}>
          {({ days: rows }) => {
            const figures = figuresBy(inCurrency(rows), GROUPS[group]);
            return (
              <>
                <div class="charts">
                  <ReturnChart of={figures} />
                  <MoneyChart of={figures} currency={currency} />
                </div>
                <p class="muted">
                  A return inside its band is ordinary luck. A fair game leaves the band about once in 370 times, and
                  more often when one large win makes up much of the return, so look at the largest wins first.
                </p>
                <Table name={`By ${group}`} columns={columnsOf(group, currency)} rows={figures} whenEmpty="None." />
              </>
            );
          }}
        </Loaded>
      </Section>
      <Section title="Each day's largest wins">
        <Table name="Largest wins" columns={winColumns(currency)} rows={wins} whenEmpty="No player won a round." />
      </Section>
    </>
  );
}

function Report({ place, days }: { place: Place; days: Days }): VNode {
  const office = useOffice();
  const { player } = place;
  const report = useLoad(() => reportFor(office, { ...days, player }), [days, player, office.timeZone]);
  return (
    <Loaded from={report}>
      {(value) => (
        <>
          <Freshness days={days} completeThrough={value.completeThrough} />
          <Figured place={place} days={days} report={value} />
        </>
      )}
    </Loaded>
  );
}

export function Reports({ place }: { place: Place }): VNode {
  return <Period place={place}>{(days) => <Report place={place} days={days} />}</Period>;
}
