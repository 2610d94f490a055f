import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Command } from "commander";
import { betEntries } from "../../../shared/rules/settle.ts";
import { chooseGame, type GameOptions, withGameOptions } from "../choose-game.ts";
import { columns, percent, print, progress, wholeNumber } from "../output.ts";
import { addTally, type Batch, emptyTally, type Tally } from "../simulate/batch.ts";
import { type CoupFile, createCoupFile } from "../simulate/coups.ts";
import { type Report, reportOf } from "../simulate/report.ts";
import type { Dealt, Job } from "../simulate/worker.ts";

interface Options extends GameOptions {
  coups: number;
  seed?: string;
  cores: number;
  counter?: boolean;
  out?: string;
}

const BATCH_COUPS = 50_000;

async function runOnAllCores(run: Omit<Batch, "index">, cores: number, file?: CoupFile): Promise<Tally> {
  const batches = Math.ceil(run.coups / BATCH_COUPS);
  const total = emptyTally();
  // Floating-point sums depend on their order, so batches wait here for their turn.
  const waiting = new Map<number, Dealt>();
  let [started, added, shown] = [0, 0, 0];
  const work = async (worker: Worker): Promise<void> => {
    while (started < batches) {
      const index = started++;
      worker.postMessage({
        ...run,
        index,
        coups: Math.min(BATCH_COUPS, run.coups - index * BATCH_COUPS),
        withCoups: file !== undefined,
      } satisfies Job);
      waiting.set(index, (await once(worker, "message"))[0]);
      for (; waiting.has(added); waiting.delete(added++)) {
        const { tally, coups } = waiting.get(added) as Dealt;
        addTally(total, tally);
        file?.write(coups);
      }
      const done = Math.floor((100 * added) / batches);
      if (done > shown) progress(`${done}% dealt`, done === 100);
      shown = done;
    }
  };
  const script = new URL("./simulate-worker.js", import.meta.url);
  const workers = Array.from({ length: Math.min(cores, batches) }, () => new Worker(script));
  await Promise.all(workers.map(work)).finally(() => Promise.all(workers.map((worker) => worker.terminate())));
  file?.close();
  return total;
}

function describe({ bets, pairRate, tests, counter, ok }: Report): string {
  const sections = [
    columns([
      ["Return", "Exact", "Measured", "95% interval", "p"],
      ...betEntries(bets).map(([name, bet]) => [
        name,
        percent(bet.exact),
        percent(bet.measured),
        `${percent(bet.low)} to ${percent(bet.high)}`,
        bet.pValue.toFixed(4),
      ]),
    ]),
    `Pair rate: exact ${percent(pairRate.exact)}, measured ${percent(pairRate.measured)}`,
    columns([
      ["Test", "Statistic", "p"],
      ...tests.map(({ name, statistic, pValue }) => [name, statistic.toFixed(2), pValue.toFixed(4)]),
    ]),
    counter &&
      columns([
        [`Perfect counter, ${counter.shoes} shoes`, "Table maximum won per shoe"],
        ...betEntries(counter.bets).map(([name, won]) => [name, percent(won)]),
        ["all bets", `${percent(counter.total)} ± ${percent(counter.margin)}`],
      ]),
    ok ? "The run is consistent with a fair draw." : "FAILED: a fair draw would very rarely give this run.",
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function simulate(program: Command): void {
  withGameOptions(program.command("simulate"))
    .description("deal through the production draw, and test the returns and the cards")
    .option("--coups <n>", "how many coups", wholeNumber("--coups", 1000, 1e12), 1_000_000)
    .option("--seed <text>", "repeat an earlier run (default: random)")
    .option("--cores <n>", "how many cores to use", wholeNumber("--cores", 1, 1024), availableParallelism())
    .option("--counter", "also work out what a perfect card counter wins (slower)")
    .option("--out <file>", "also write every coup to this new file, as CSV")
    .action(async (options: Options) => {
      const { coups, cores, seed = randomBytes(8).toString("hex"), counter = false } = options;
      const game = chooseGame(options);
      const file = options.out === undefined ? undefined : createCoupFile(options.out);
      const started = performance.now();
      const report = reportOf(game, await runOnAllCores({ game, seed, coups, counter }, cores, file), counter);
      const rate = Math.round((1000 * coups) / (performance.now() - started));
      console.error(`${rate} coups a second on ${cores} ${cores === 1 ? "core" : "cores"}`);
      print(
        options,
        { game: game.id, seed, ...report },
        () => `${game.name}: ${coups} coups from seed ${seed}\n\n${describe(report)}`,
      );
      if (!report.ok) process.exitCode = 1;
    });
}
