import type { VNode } from "preact";
import type { Change } from "../../../shared/contract/partner-answers.ts";
import { useOffice } from "./office.ts";
import { type Column, Paged, Section, Table, Time } from "./parts.tsx";
import { spelled } from "./words.ts";

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** Of a list, such as twenty keys, only the members that the other side lacks. */
function linesOf(value: unknown, other: unknown): string[] {
  if (!Array.isArray(value)) return value === null ? [] : [textOf(value)];
  const shared = Array.isArray(other) ? other.map(textOf) : [];
  return value.map(textOf).filter((line) => !shared.includes(line));
}

function Values({ of, against }: Record<"of" | "against", Change["after"]>): VNode {
  return (
    <>
      {Object.entries(of).flatMap(([field, value]) =>
        linesOf(value, against[field]).map((line) => (
          <div key={field + line} class="value">
            <span class="muted">{field}</span> <bdi>{line}</bdi>
          </div>
        )),
      )}
    </>
  );
}

const COLUMNS: Column<Change>[] = [
  ["Time", ({ time }) => <Time at={time} />],
  ["By", ({ by }) => <bdi>{by}</bdi>],
  ["What", ({ what, unconfirmed }) => spelled(what) + (unconfirmed ? " (unconfirmed)" : "")],
  ["On", ({ target }) => <bdi>{target ?? "–"}</bdi>],
  ["Why", ({ reason }) => <bdi>{reason ?? "–"}</bdi>],
  ["Before", ({ before, after }) => <Values of={before} against={after} />],
  ["After", ({ before, after }) => <Values of={after} against={before} />],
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
