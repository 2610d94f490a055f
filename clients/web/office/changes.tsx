import type { VNode } from "preact";
import type { Change } from "../../../shared/contract/partner-answers.ts";
import { useOffice } from "./office.ts";
import { type Column, Paged, Section, Table, Time } from "./parts.tsx";
import { spelled } from "./words.ts";

function Values({ of }: { of: Change["after"] }): VNode {
  const lines = Object.entries(of).filter(([, value]) => value !== null);
  return (
    <>
      {lines.map(([field, value]) => (
        <div key={field} class="value">
          <span class="muted">{field}</span> <bdi>{typeof value === "string" ? value : JSON.stringify(value)}</bdi>
        </div>
      ))}
    </>
  );
}

const COLUMNS: Column<Change>[] = [
  ["Time", ({ time }) => <Time at={time} />],
  ["By", ({ by }) => <bdi>{by}</bdi>],
  ["What", ({ what, unconfirmed }) => spelled(what) + (unconfirmed ? " (unconfirmed)" : "")],
  ["On", ({ target }) => <bdi>{target ?? "–"}</bdi>],
  ["Why", ({ reason }) => <bdi>{reason ?? "–"}</bdi>],
  ["Before", ({ before }) => <Values of={before} />],
  ["After", ({ after }) => <Values of={after} />],
];

export function Changes(): VNode {
  const { partner } = useOffice();
  return (
    <Section title="Changes to your terms, keys, stops and tables, newest first">
      <Paged noun="changes" load={(cursor) => partner.call("listChanges", { query: { limit: 50, cursor } })}>
        {({ changes }) => (
          <Table name="Changes" columns={COLUMNS} rows={changes} whenEmpty="Nothing has been changed." />
        )}
      </Paged>
    </Section>
  );
}
