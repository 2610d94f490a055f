// The round function beside the bare handler.
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { rawTable } from "../test/support/raw-table.js";
import { byTurns, median, report, reportRatio, sum, summary } from "./figures.js";
import { buildLike, REAL, startRig } from "./rig.js";

const [WARM_UP, TURNS, BLOCK, COLD_STARTS] = [3000, 40, 100, 25];

const MOST = { sealed: 1.1, cold: process.version.startsWith("v20.") ? 1.5 : 1.3 };
const AWS_STORE_MS = 4;

const kilobytesBeside = (bundle) =>
  sum(
    readdirSync(dirname(bundle))
      .filter((file) => !file.endsWith(".map"))
      .map((file) => statSync(join(dirname(bundle), file)).size),
  ) / 1024;

async function contenders(rig) {
  const [seat, sizer] = [await rig.seat(), await rig.instance(REAL)];
  await sizer.play(seat, 80);
  await sizer.stop();
  const entries = await rawTable(rig.server).scan("log#");
  const itemBytes = median(entries.map(({ data }) => Buffer.byteLength(data.B, "base64")));
  return [
    { bundle: REAL, seat, start: () => rig.instance(REAL) },
    await buildLike("bare-handler.js").then((bundle) => ({
      bundle,
      seat: { ...seat },
      start: (built = bundle) => rig.instance(built, { itemBytes }),
    })),
  ];
}

/** Each contender keeps its `instance`, for the caller to stop. */
async function race(all, { warmUp = WARM_UP, turns = TURNS } = {}) {
  for (const each of all) {
    each.instance = await each.start();
    await each.instance.play(each.seat, warmUp);
  }
  const block = (each) => () => each.instance.play(each.seat, BLOCK);
  return byTurns(all.map(block), turns);
}

async function finish(rig, all) {
  for (const { instance } of all) await instance.stop();
  await rig.server.stop();
}

async function coldStarts(all) {
  const times = all.map(() => []);
  for (let start = 0; start < COLD_STARTS; start++) {
    for (const [at, each] of all.entries()) {
      const instance = await each.start();
      const { loadMs, samples } = await instance.play(each.seat, 1);
      times[at].push(loadMs + samples[0].ms);
      await instance.stop();
    }
  }
  return times.map(median);
}

/** The build's plugins shorten the bare handler's start too, so it is timed both without and with them. */
async function compareColdStarts(real, bare) {
  const bundle = await buildLike("bare-handler.js", { plugins: [] });
  const [own, plain, tuned] = await coldStarts([real, { ...bare, start: () => bare.start(bundle) }, bare]);
  reportRatio("cold start, times the bare handler", own, plain, MOST.cold);
  reportRatio("the same, with our plugins in its build", own, tuned);
}

export async function warm() {
  const rig = await startRig();
  const both = await contenders(rig);
  const [real, bare] = await race(both);
  reportRatio("warm p50, times the bare handler", real.p50, bare.p50);
  reportRatio("CPU per round, times the bare handler", real.cpu, bare.cpu);
  const [realMb, bareMb] = await Promise.all(both.map(async (each) => (await each.instance.play(each.seat, 1)).peakMb));
  report("peak memory, MB", realMb, { note: `bare ${bareMb.toFixed(0)}` });
  const [realKb, bareKb] = both.map(({ bundle }) => kilobytesBeside(bundle));
  report("bundle with all its chunks, KB", realKb, { note: `bare ${bareKb.toFixed(0)}` });
  await finish(rig, both);
}

/** An open round, the same for a caller that takes gzip, and the two requests of a sealed one. */
async function eachRequest(awayMs, lengths) {
  const rig = await startRig({ awayMs });
  const [real, bare] = await contenders(rig);
  const zipping = { ...real, seat: { ...(await rig.seat()), headers: { "accept-encoding": "gzip" } } };
  const all = [bare, real, zipping, { ...real, seat: await rig.seat("sealed") }];
  const [least, open, zipped, sealed] = await race(all, lengths);
  const [bet, opening] = [0, 1].map((turn) => summary(sealed.samples.filter((_, at) => at % 2 === turn)));
  const where = `store ${awayMs} ms away`;
  for (const [name, own] of Object.entries({ open, "open, gzipped": zipped, "sealed bet": bet, opening })) {
    const most = awayMs > 0 && [bet, opening].includes(own) ? MOST.sealed : undefined;
    reportRatio(`${where}: ${name}, p50`, own.p50, least.p50, most);
    reportRatio(`${where}: ${name}, CPU`, own.cpu, least.cpu);
  }
  const kilobytes = ({ samples }) => sum(samples.map(({ bytes }) => bytes)) / samples.length / 1000;
  report("an answer on the wire, KB", kilobytes(zipped), { note: `plain ${kilobytes(open).toFixed(2)}` });
  if (awayMs > 0) await compareColdStarts(all.at(-1), bare);
  await finish(rig, all);
}

export const requests = () => eachRequest(0, { turns: TURNS / 2 });
export const distant = () => eachRequest(AWS_STORE_MS, { warmUp: WARM_UP / 2, turns: TURNS / 4 });
