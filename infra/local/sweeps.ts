// A sweep is one run of the migrations and the sweeper, and of the workers on all that it sent.
import { QUEUE_NAMES } from "../../shared/contract/jobs.ts";
import { type FunctionName, METRICS, type Metric } from "../../shared/contract/settings.ts";
import type { LocalFunction } from "./local-function.ts";
import type { Consume, LocalQueues } from "./queues.ts";

type Line = Partial<Record<Metric, number>>;

const NAMES = Object.keys(METRICS) as Metric[];
const ALWAYS: Metric[] = ["UnsweptTables", "StuckPayments", "FrozenTables", "Coups", "Voids", "ReturnSurplus"];

/** One figure for each metric, from the log lines of each function. */
function summary(byFunction: Line[][]): Line {
  const figures = NAMES.flatMap((name) => {
    const values = byFunction.map((lines) => lines.flatMap((line) => line[name] ?? []));
    if (values.flat().length === 0 && !ALWAYS.includes(name)) return [];
    if (METRICS[name] === "Seconds") return [[name, Math.max(...values.flat())]];
    const sum = (own: number[]): number => own.reduce((total, value) => total + value, 0);
    // Both workers visit each table, and one that fails for both is still one table.
    return [[name, name === "UnsweptTables" ? Math.max(...values.map(sum)) : sum(values.flat())]];
  });
  return Object.fromEntries(figures);
}

/**
 * Sweeps with a pause of `seconds` between the sweeper's runs, or never for 0, and returns a way to sweep now.
 * Each partner's work takes turns, so a sweep that is asked for sees all that happened before the asking.
 */
export function scheduleSweeps(
  functions: Record<FunctionName, LocalFunction>,
  queues: LocalQueues,
  seconds: number,
): () => Promise<Line> {
  const busy = new Map<string, Promise<void>>();
  let dispatching: Promise<unknown> = Promise.resolve();

  /** Resolves once the jobs are handed out. The schedule drops those of a partner that is still being worked on. */
  function dispatch(asked: boolean, consume: Consume): Promise<{ own: Line; work: Promise<void>[] }> {
    const run = dispatching.then(async () => {
      const migrated = await functions.migrate.invoke({}).catch(() => ({}));
      const own: Line = { ...(migrated as Line), ...((await functions.sweeper.invoke({})) as Line) };
      const groups = [...queues.take()].filter(([partner]) => asked || !busy.has(partner));
      const work = groups.map(([partner, messages]) => {
        const turn: Promise<void> = (busy.get(partner) ?? Promise.resolve())
          .then(() => queues.deliver(messages, consume))
          .finally(() => busy.get(partner) === turn && busy.delete(partner));
        busy.set(partner, turn);
        return turn;
      });
      return { own, work };
    });
    // A failed run is already in the log and on the terminal.
    dispatching = run.catch(() => queues.take());
    return run;
  }

  function later(): void {
    const consume: Consume = async (queue, event) => void (await functions[queue].invoke(event));
    setTimeout(() => dispatch(false, consume).then(later, later), seconds * 1000).unref();
  }
  if (seconds > 0) later();

  return async () => {
    const lines = { money: [] as Line[], books: [] as Line[] };
    const { own, work } = await dispatch(true, async (queue, event) => {
      await functions[queue].invoke(event, (line) => lines[queue].push(JSON.parse(line)));
    });
    await Promise.all(work);
    return summary([[own], ...QUEUE_NAMES.map((queue) => lines[queue])]);
  };
}
