// npm run faults -- [--rounds N] [--seed S] [--bug NAME] [--jobs N]
// Runs seed after seed from S until N rounds are dealt, or a run fails its audit. Ctrl-C ends it early, with its totals.
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { BUGS } from "./bugs.js";
import { loadProduct } from "./product.js";
import { simulate } from "./simulate.js";

async function work() {
  const product = await loadProduct(BUGS[workerData.bug]);
  parentPort.on("message", async (seed) => {
    const crashed = ({ stack }) => ({ seed, counts: {}, violations: [{ check: "run", detail: stack }] });
    parentPort.postMessage(await simulate(product, seed).catch(crashed));
  });
}

function direct() {
  const text = (value) => ({ type: "string", default: String(value) });
  const options = { rounds: text(1), seed: text(1), jobs: text(availableParallelism()), bug: { type: "string" } };
  const { bug, ...numbers } = parseArgs({ options }).values;
  const [rounds, firstSeed, jobs] = ["rounds", "seed", "jobs"].map((name) => Number(numbers[name]));
  if (![rounds, firstSeed, jobs].every((number) => Number.isInteger(number) && number > 0) || (bug && !BUGS[bug])) {
    console.error(`--rounds, --seed and --jobs take whole numbers. --bug is one of ${Object.keys(BUGS).join(", ")}.`);
    process.exit(2);
  }

  const totals = { rounds: 0 };
  let nextSeed = firstSeed;
  let interrupted = false;
  process.once("SIGINT", () => {
    interrupted = true;
  });
  for (let job = 0; job < Math.min(jobs, rounds); job++) {
    const worker = new Worker(new URL(import.meta.url), { workerData: { bug } });
    worker.postMessage(nextSeed++);
    worker.on("message", ({ seed, counts, violations }) => {
      for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
      for (const { check, detail } of violations.slice(0, 5)) console.error(`seed ${seed}: ${check}: ${detail}`);
      if (violations.length > 0) {
        console.error(`Replay it: npm run faults -- --seed ${seed}${bug ? ` --bug ${bug}` : ""}`);
        process.exitCode = 1;
      }
      if (seed % 50 === 0) console.error(`${totals.rounds} rounds`);
      if (totals.rounds < rounds && !process.exitCode && !interrupted) worker.postMessage(nextSeed++);
      else worker.terminate();
    });
  }
  process.on("exit", (code) => {
    const seconds = Math.round(process.uptime());
    console.log(JSON.stringify({ ok: code === 0, seeds: [firstSeed, nextSeed - 1], seconds, ...totals }, null, 2));
  });
}

await (isMainThread ? direct() : work());
