// One function instance in a process of its own. It plays rounds when told to, and reports what they took.
import { sealedBet } from "./sealed-bet.js";

const startedAt = performance.now();
const { handler } = await import(process.argv[2]);
const context = () => ({ awsRequestId: "bench", functionName: "bench", getRemainingTimeInMillis: () => 15_000 });

async function post({ table, token, headers }, path, request, pathParameters) {
  const event = {
    version: "2.0",
    routeKey: `POST /v1/tables/{id}/${path}`,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    pathParameters: { id: table, ...pathParameters },
    requestContext: { requestId: "bench", timeEpoch: Date.now(), http: { method: "POST" } },
    body: JSON.stringify(request),
  };
  const [since, cpuSince] = [performance.now(), process.cpuUsage()];
  const { statusCode, body, isBase64Encoded } = await handler(event, context());
  const [ms, { user, system }] = [performance.now() - since, process.cpuUsage(cpuSince)];
  if (statusCode !== 200) throw new Error(body);
  const sent = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  // Node's modules are fetched late, since loading them above would shorten the function's cold start.
  const answer = JSON.parse(isBase64Encoded ? process.getBuiltinModule("zlib").gunzipSync(sent) : sent);
  return { sample: { path, ms, cpuMs: (user + system) / 1000, bytes: sent.length }, answer };
}

async function playOpen(seat) {
  const { round, commitment } = seat.next;
  return [
    await post(seat, "rounds", { round, commitment, bets: { banker: 2500 }, clientSeed: Math.random().toFixed(30) }),
  ];
}

async function playSealed(seat) {
  const { bet, opening } = sealedBet(seat.next.offer);
  return [
    await post(seat, "bets", bet),
    await post(seat, "rounds/{round}/opening", opening, { round: `${bet.round}` }),
  ];
}

const loadMs = performance.now() - startedAt;
process.on("message", async ({ seat, rounds }) => {
  const samples = [];
  for (let played = 0; played < rounds; played++) {
    const posts = await (seat.dealing === "sealed" ? playSealed(seat) : playOpen(seat));
    seat.next = posts.at(-1).answer.next;
    samples.push(...posts.map(({ sample }) => sample));
  }
  process.send({ next: seat.next, samples, loadMs, peakMb: process.resourceUsage().maxRSS / 1024 });
});
process.send("ready");
process.on("disconnect", () => process.exit());
