import type { VNode } from "preact";
import type { Health } from "../../../shared/contract/answers.ts";
import type { Activity, OwedPayment, Seated, Stop } from "../../../shared/contract/partner-answers.ts";
import type { Currency } from "../../../shared/rules/money.ts";
import { Transport } from "../../sdk/transport.ts";
import { allPages, useLoad, useOffice } from "./office.ts";
import { type Column, Facts, Find, Loaded, Section, Table, Time } from "./parts.tsx";
import { money, spelled, whole } from "./words.ts";

const SEATED: Column<Seated>[] = [
  ["Player", ({ player }) => <Find id={player} />],
  ["Session", ({ session }) => <Find id={session} />],
  ["Game", ({ game }) => game],
  ["Table", ({ table }) => <span class="id">{table}</span>],
  ["Last known balance", ({ balance, currency }) => money(balance, currency), "number"],
  [
    "Open stake",
    ({ openStake, openRoundId, currency }) =>
      openRoundId ? <Find id={openRoundId}>{money(openStake, currency)}</Find> : "–",
    "number",
  ],
];

const OWED: Column<OwedPayment>[] = [
  ["Owed since", ({ owedAt }) => <Time at={owedAt} />],
  ["Player", ({ player }) => <Find id={player} />],
  ["Call", ({ type, debit }) => spelled(type) + (debit === "refused" ? " (nothing was taken)" : "")],
  ["Amount", ({ amount, currency }) => money(amount, currency), "number"],
  ["Last failure", ({ lastFailure }) => lastFailure?.cause ?? "–"],
  ["Transaction id", ({ transactionId }) => <Find id={transactionId} />],
];

const STOPS: Column<Stop>[] = [
  ["On", ({ scope }) => spelled(scope)],
  ["Which", ({ scope, target }) => (scope === "player" ? <Find id={target} /> : target)],
  ["Set by", ({ by }) => (by === "ops" ? "Ops" : "Your backend")],
  ["Since", ({ time }) => <Time at={time} />],
  ["Until", ({ until }) => (until ? <Time at={until} /> : "No end")],
  ["Reason", ({ reason }) => <bdi>{reason}</bdi>],
];

function sumByCurrency(amounts: [number, Currency][]): string {
  const sums = new Map<string, [bigint, Currency]>();
  for (const [units, currency] of amounts.filter(([units]) => units > 0))
    sums.set(currency.code, [(sums.get(currency.code)?.[0] ?? 0n) + BigInt(units), currency]);
  return [...sums.values()].map(([units, currency]) => money(units, currency)).join(", ") || "None";
}

function Tables({ pages }: { pages: Activity[] }): VNode {
  const seated = pages.flatMap((page) => page.seated).sort((one, other) => other.openStake - one.openStake);
  const owed = pages.flatMap((page) => page.owed).sort((one, other) => one.owedAt.localeCompare(other.owedAt));
  return (
    <>
      <div class="panel large">
        <Facts
          of={{
            Seated: whole(seated.length),
            "Open stakes": sumByCurrency(seated.map(({ openStake, currency }) => [openStake, currency])),
            "Payments owed": whole(owed.length),
            "Money owed": sumByCurrency(
              owed.map(({ amount, debit, currency }) => [debit === "refused" ? 0 : amount, currency]),
            ),
          }}
        />
      </div>
      <Section title="Payments that are owed">
        <Table name="Owed" columns={OWED} rows={owed} whenEmpty="Nothing is owed." />
      </Section>
      <Section title="Who is seated">
        <Table name="Seated" columns={SEATED} rows={seated} whenEmpty="No one is seated." />
      </Section>
    </>
  );
}

async function isServiceStopped(): Promise<boolean> {
  const { body } = await new Transport(new URL(".", location.href).href, undefined, { retries: 2 }).send("getHealth");
  return (body as Health).status === "stopped";
}

export function Now(): VNode {
  const { partner } = useOffice();
  const activity = useLoad(() => allPages((cursor) => partner.activity({ limit: 100, cursor })), []);
  const stops = useLoad(() => Promise.all([isServiceStopped(), allPages((cursor) => partner.stops({ cursor }))]), []);
  const refresh = (): void => {
    activity.retry();
    stops.retry();
  };
  return (
    <>
      <p>
        <button type="button" class="button" onClick={refresh}>
          Refresh
        </button>
      </p>
      <Loaded from={activity}>{(pages) => <Tables pages={pages} />}</Loaded>
      <Section title="Stops in force">
        <Loaded from={stops}>
          {([stopped, pages]) => (
            <>
              {stopped && <p class="notice bad">Ops have stopped the whole service, so no one can bet.</p>}
              <Table
                name="Stops"
                columns={STOPS}
                rows={pages.flatMap((page) => page.stops)}
                whenEmpty="No stop is on you, your games or your players."
              />
            </>
          )}
        </Loaded>
      </Section>
    </>
  );
}
