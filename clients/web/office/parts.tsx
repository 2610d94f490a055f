// What the screens are built from.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { explain, type Loading, linkTo, useLoad, useOffice } from "./office.ts";
import { clockOf, whole } from "./words.ts";

export function Loaded<Value>(props: { from: Loading<Value>; children: (value: Value) => ComponentChildren }): VNode {
  const { value, error, retry } = props.from;
  if (error) {
    return (
      <div class="notice bad row" role="alert">
        <p>{explain(error)}</p>
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      </div>
    );
  }
  if (value !== undefined) return <>{props.children(value)}</>;
  return (
    <p class="muted" role="status">
      Loading…
    </p>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="panel stack">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export type Column<Row> = [heading: string, cell: (row: Row) => ComponentChildren, kind?: "number"];

interface TableProps<Row> {
  name: string;
  columns: Column<Row>[];
  rows: Row[];
  whenEmpty: ComponentChildren;
}

const ROWS_AT_ONCE = 200;

export function Table<Row>({ name, columns, rows, whenEmpty }: TableProps<Row>): VNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (rows.length === 0) return <p class="muted">{whenEmpty}</p>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a wide table */}
      <section class="data" aria-label={name} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(([heading, , kind]) => (
                <th key={heading} scope="col" class={kind}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, at) => (
              <tr key={at}>
                {columns.map(([heading, cell, kind]) => (
                  <td key={heading} class={kind}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {rows.length > shown && (
        <More onClick={() => setShown(shown + ROWS_AT_ONCE)}>Show more of the {whole(rows.length)}</More>
      )}
    </>
  );
}

function More({ onClick, children }: { onClick(): void; children: ComponentChildren }): VNode {
  return (
    <p>
      <button type="button" class="button" onClick={onClick}>
        {children}
      </button>
    </p>
  );
}

interface PagedProps<Page> {
  load(cursor?: string): Promise<Page>;
  /** What the list holds, for its buttons. */
  noun: string;
  children(page: Page): ComponentChildren;
}

/** One page of a list at a time. Give it a `key` that changes with the list. */
export function Paged<Page extends { cursor?: string }>({ load, noun, children }: PagedProps<Page>): VNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const page = useLoad(() => load(cursors.at(-1)), [cursors]);
  const next = page.value?.cursor;
  return (
    <>
      <Loaded from={page}>{children}</Loaded>
      {(next || cursors.length > 0) && (
        <div class="row">
          {cursors.length > 0 && <More onClick={() => setCursors(cursors.slice(0, -1))}>Previous {noun}</More>}
          {next && <More onClick={() => setCursors([...cursors, next])}>More {noun}</More>}
        </div>
      )}
    </>
  );
}

export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(of)
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Time({ at }: { at: string | undefined }): VNode {
  const { timeZone } = useOffice();
  const clock = useMemo(() => clockOf(timeZone), [timeZone]);
  return at ? <time dateTime={at}>{clock(at)}</time> : <span>–</span>;
}

/** An id that leads to what is known of it. `bdi` keeps an id's own direction from reordering its neighbours. */
export function Find({ id, children }: { id: string; children?: ComponentChildren }): VNode {
  return <a href={linkTo({ screen: "search", q: id })}>{children ?? <bdi class="id">{id}</bdi>}</a>;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** Shown for as long as the partner has no round at all. */
export function FirstSteps(): VNode | null {
  const { partner, holder } = useOffice();
  const first = useLoad(() => partner.roundPage({ limit: 1 }), []);
  if (first.value?.rounds.length !== 0) return null;
  const request = { player: "player-1", game: "punto-banco", currency: holder.currencies[0]?.code };
  return (
    <Section title="No rounds in the reports yet">
      <p>To get some, seat a player with your backend's API key. A local server prints its keys when it starts.</p>
      <pre>{`curl -X PUT ${new URL("v1/sessions/first", location.href)} -H 'authorization: Bearer API_KEY' -d '${JSON.stringify(request)}'`}</pre>
      <p>
        {holder.wallet === "transfer" && "Buy in for that session. "}
        Open the <code>launchUrl</code> in the answer, and play. The rounds show here within two minutes. Demo tables
        belong to no partner, so theirs never do.
      </p>
    </Section>
  );
}
