import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { download } from "../parts/download.ts";
import { explain, isKeyRefused, type Place, useOffice } from "./office.ts";
import { Freshness, Period } from "./period.tsx";
import { type Scope, SHEETS } from "./sheets.ts";
import { spelled, whole } from "./words.ts";

type Progress =
  | { step: "reading"; rows: number }
  | { step: "saved"; rows: number; files: number; completeThrough: string }
  | { step: "failed"; why: string };

function Download({ name, about, gather, scope }: (typeof SHEETS)[number] & { scope: Scope }): VNode {
  const office = useOffice();
  const [progress, setProgress] = useState<Progress>();
  const running = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  async function start(): Promise<void> {
    running.current = new AbortController();
    const { signal } = running.current;
    const onRows = (rows: number): void => {
      signal.throwIfAborted();
      setProgress({ step: "reading", rows });
    };
    onRows(0);
    try {
      const { files, rows, completeThrough } = await gather(office, scope, onRows);
      const stem = [office.holder.partner, name, scope.from, "to", scope.to].join(" ").replaceAll(" ", "-");
      for (const [at, file] of files.entries())
        download(`${stem}${files.length > 1 ? `-part-${at + 1}` : ""}.csv`, file);
      setProgress({ step: "saved", rows, files: files.length, completeThrough });
    } catch (error) {
      if (isKeyRefused(error)) office.signOut(explain(error));
      else if (!signal.aborted) setProgress({ step: "failed", why: explain(error) });
    }
  }

  function cancel(): void {
    running.current?.abort();
    setProgress(undefined);
  }

  const reading = progress?.step === "reading";
  return (
    <section class="panel stack">
      <h2>{spelled(name)}</h2>
      <p>{about}</p>
      <p>
        <button type="button" class="button" onClick={reading ? cancel : start}>
          {reading ? "Cancel" : `Download ${name}`}
        </button>
      </p>
      <div role="status">
        {reading && <p>Read {whole(progress.rows)} rows so far. Stay on this screen.</p>}
        {progress?.step === "failed" && <p class="notice bad">No file was saved. {progress.why}</p>}
        {progress?.step === "saved" && (
          <>
            <p>
              Saved {whole(progress.rows)} {progress.rows === 1 ? "row" : "rows"}
              {progress.files > 1 && `, in ${progress.files} files that each fit Excel`}.
            </p>
            <Freshness days={scope} completeThrough={progress.completeThrough} />
          </>
        )}
      </div>
    </section>
  );
}

export function Downloads({ place }: { place: Place }): VNode {
  const { timeZone } = useOffice();
  const { player } = place;
  return (
    <Period place={place}>
      {(days) => (
        <>
          <p>
            Each file covers {days.from} to {days.to} in {timeZone}, with both days included
            {player && ", for this one player"}.
          </p>
          <div class="sheets" key={[days.from, days.to, player, timeZone].join()}>
            {SHEETS.map((sheet) => (
              <Download key={sheet.name} {...sheet} scope={{ ...days, player }} />
            ))}
          </div>
        </>
      )}
    </Period>
  );
}
