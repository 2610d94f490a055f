// The background work: one partner beside another that fails, and how many tables the sweeper can hand out.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { rawTable, withData } from "../test/support/raw-table.js";
import { startServer } from "../test/support/server.js";
import { backend, ok } from "../test/support/sitting.js";
import { median, report, reportRatio } from "./figures.js";

const FAILING_TABLES = 700;
const REGISTER_SHARDS = 16;
const SAMPLES = 12;
const SWEEP_SECONDS = 15;
const ROUNDS_A_TABLE_MINUTE = 6;

const linesOf = (server, name) =>
  server
    .logs()
    .trim()
    .split("\n")
    .map(JSON.parse)
    .filter(({ functionName, ms }) => functionName === `local-${name}` && ms !== undefined);

async function inLanes(count, lanes, work) {
  const numbers = Array(count).keys();
  const lane = async () => {
    for (const at of numbers) await work(at);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

/** A partner whose wallet takes every debit, and answers a credit as `credit` does. */
async function partnerWith(server, partner, credit) {
  const wallet = createServer(async (request, response) => {
    const call = JSON.parse(await text(request));
    const status = request.url.endsWith("/credit") ? await credit(call) : 200;
    response.writeHead(status).end(status === 200 ? '{"status":"ok","balance":1000000}' : "");
  });
  await once(wallet.listen(0, "127.0.0.1").unref(), "listening");
  const walletUrl = `http://127.0.0.1:${wallet.address().port}`;
  const currencies = [{ code: "USD", decimals: 2 }];
  return backend(server, (await server.ops({ command: "createPartner", partner, currencies, walletUrl })).apiKey);
}

/**
 * The healthy wallet fails each credit once, so that a worker must send it. Rounds are spread evenly over the
 * sweeps, and so each delay includes half a sweep's pause.
 */
async function delaysOf(healthy, credits, prefix) {
  const sample = async (at) => {
    await sleep((at * 5 * SWEEP_SECONDS * 1000) / SAMPLES);
    const session = `${prefix}-${at}`;
    await (await healthy.seat(session)).play();
    const playedAt = Date.now();
    const since = async (look) => {
      while (!(await look())) await sleep(250);
      return Date.now() - playedAt;
    };
    const through = async () => (await ok(healthy.call("GET", "/v1/records/rounds?limit=1"))).completeThrough;
    const [payment, record] = await Promise.all([
      since(() => credits.get(session) > 1),
      since(async () => Date.parse(await through()) > playedAt),
    ]);
    return { payment, record };
  };
  const samples = await Promise.all(Array.from({ length: SAMPLES }, (_, at) => sample(at)));
  const mean = (key) => samples.reduce((total, each) => total + each[key], 0) / SAMPLES;
  return { payment: mean("payment"), record: mean("record") };
}

export async function neighbour() {
  const server = await startServer({ sweepSeconds: SWEEP_SECONDS });
  const credits = new Map();
  const healthy = await partnerWith(server, "healthy", ({ session }) => {
    credits.set(session, (credits.get(session) ?? 0) + 1);
    return credits.get(session) > 1 ? 200 : 500;
  });
  const alone = await delaysOf(healthy, credits, "alone");

  const calls = { delayMs: 0, open: 0, most: 0, made: 0 };
  const failing = await partnerWith(server, "failing", async () => {
    calls.made++;
    calls.most = Math.max(calls.most, ++calls.open);
    await sleep(calls.delayMs);
    calls.open--;
    return 504;
  });
  await inLanes(FAILING_TABLES, 8, async (at) => (await failing.seat(`owed-${at}`)).play());
  await server.sweep();
  Object.assign(calls, { delayMs: 2500, most: 0, made: 0 });
  const beside = await delaysOf(healthy, credits, "beside");

  reportRatio("payment delay, times that without the failing partner", beside.payment, alone.payment, 1.2);
  reportRatio("record lag, times that without the failing partner", beside.record, alone.record, 1.2);
  report("most calls at once to the failing wallet", calls.most, { note: `of ${calls.made}` });
  await server.stop();
}

/** The register is written directly, and the jobs are dropped, so that only the sweeper works. */
export async function sweeper() {
  const server = await startServer({ sweepSeconds: 0 });
  await ok(server.call("POST", "/_local/queues/faults", { body: { fault: "lose" } }));
  await backend(server, "sandbox").seat("model");
  const raw = rawTable(server);
  const [model] = await raw.scan("register#");
  const registration = (at) => {
    const ref = { partner: `partner-${at % 21}`, id: at.toString(16).padStart(20, "0") };
    const pk = { S: `register#${String(at % REGISTER_SHARDS).padStart(2, "0")}` };
    const data = { ...ref, cursor: "0000000100#0000000002#000000000102", through: Date.now() };
    return withData({ ...model, pk, sk: { S: `${ref.partner}#${ref.id}` } }, data);
  };

  let written = 0;
  for (const tables of [10_000, 100_000]) {
    const from = written;
    await inLanes((tables - from) / 25, 4, (at) =>
      raw.putMany(Array.from({ length: 25 }, (_, each) => registration(from + at * 25 + each))),
    );
    written = tables;
    for (let run = 0; run < 3; run++) await server.sweep();
    const runs = linesOf(server, "sweeper").slice(-3);
    const seconds = median(runs.map(({ ms }) => ms)) / 1000;
    report(`sweeper: seconds for ${tables} open tables`, seconds, { most: 60 });
    // A run may take the whole minute, in which each table plays its rounds.
    report("sweeper: rounds a second that it can follow", Math.round((tables * ROUNDS_A_TABLE_MINUTE) / seconds));
  }
  await server.stop();
}
