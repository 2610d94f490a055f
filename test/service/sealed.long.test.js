// Sealed bets over plain HTTP, with real locks. test/sdk has what the SDK adds.
import { hash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import { beaconRoundFor } from "../../shared/fairness/beacon.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { opsCli } from "../ops-cli/run.js";
import { rawTable } from "../support/raw-table.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { backend, holding, ok, until } from "../support/sitting.js";

const options = { data: temporaryFolder(), sweepSeconds: 0, lockSeconds: 5 };
let server;
beforeAll(async () => {
  server = await startServer(options);
});
afterAll(() => server.stop());

const payloadOf = (jws) => JSON.parse(Buffer.from(jws.split(".")[1], "base64url"));
const PRIVATE = { game: "punto-banco", currency: "USD" };

async function sit(id, partner = "sandbox") {
  const owner = backend(server, partner);
  const session = await ok(owner.call("PUT", `/v1/sessions/${id}`, { player: id, ...PRIVATE, dealing: "sealed" }));
  if (partner !== "sandbox") await ok(owner.transfer(id, id, "buy-in", 10_000));
  return holding(server, session);
}

/** On a busy machine a lock can come too near while it is made, and then it is made again. */
function place(player, locked) {
  return until(async () => {
    const { issuer, partner, table, round, commitment, timelock } = payloadOf((await player.view()).offer);
    const secret = randomBytes(32);
    const clientSeed = secret.toString("hex");
    const beaconRound = beaconRoundFor(timelock.chain, Date.now() + 2000);
    const seal = {
      hash: hash("sha256", `fairshoe/v2:seal:${issuer}:${partner}:${table}:${round}:${clientSeed}`),
      lock: locked ?? (await lockTo(timelock.chain, beaconRound, secret)),
      beaconRound,
    };
    const request = { round, commitment, bets: { banker: 2500 }, seal };
    const answer = await player.call("POST", "/bets", request);
    if (["lock-outside-window", "round-void"].includes(answer.body.code)) return;
    const acceptance = await ok(answer);
    const open = (seed = clientSeed) => player.call("POST", `/rounds/${round}/opening`, { clientSeed: seed });
    return { request, acceptance, open, entropy: `${clientSeed}:${acceptance.nonce}` };
  });
}

test("a sealed table takes only sealed bets, and ops can make open dealing a partner's default", async () => {
  const player = await sit("plain");
  const { round, commitment, dealing, recordVersion } = await player.view();
  expect({ dealing, recordVersion }).toEqual({ dealing: "sealed", recordVersion: 2 });
  expect((await player.bet()).body.code).toBe("wrong-table-kind");
  const unsealed = await player.call("POST", "/bets", { round, commitment, bets: { banker: 2500 } });
  expect(unsealed.body).toMatchObject({ code: "invalid-request", field: "seal" });

  const ops = opsCli(["--url", server.url]);
  const { apiKey } = await ops.json("partner create trusting --currencies USD:2 --dealing open");
  const put = async (id, more) =>
    (await backend(server, apiKey).call("PUT", `/v1/sessions/${id}`, { player: id, ...PRIVATE, ...more })).body;
  expect(await put("a")).toMatchObject({ dealing: "open" });
  expect(await put("b", { dealing: "sealed" })).toMatchObject({ dealing: "sealed" });
  expect(await put("c", { recordVersion: 1 })).toMatchObject({ code: "invalid-request", field: "recordVersion" });
});

test("a bet is accepted once, and opened whatever is stopped or down", async () => {
  const player = await sit("stopped");
  await server.beacon.fault("down");
  const { request, acceptance, open, entropy } = await place(player);
  await ok(
    backend(server, "sandbox").call("PUT", "/v1/stops", {
      scope: "player",
      target: "stopped",
      stopped: true,
      reason: "Test",
    }),
  );
  expect((await open("0".repeat(64))).body.code).toBe("wrong-opening");
  const round = await ok(open());
  await server.beacon.clear();
  expect(round).toMatchObject({ status: "dealt", entropy, key: acceptance.key });
  expect(await ok(open())).toEqual(round);
  expect(await ok(player.call("POST", "/bets", request))).toEqual(acceptance);
  const changed = await player.call("POST", "/bets", { ...request, seal: { ...request.seal, hash: "0".repeat(64) } });
  expect(changed.body).toMatchObject({ code: "request-conflict", field: "seal.hash" });
});

test("the background work pays an abandoned bet and forfeits a false lock, but never on a wrong beacon", async () => {
  const partner = backend(server, "sandbox");
  await server.beacon.fault("wrong-round");
  const [gone, cheat] = await Promise.all([sit("gone"), sit("cheat")]);
  const abandoned = await place(gone);
  const falselyLocked = await place(cheat, "ab".repeat(160));
  await until(() => Date.now() > Date.parse(falselyLocked.acceptance.beaconDueAt));
  await server.sweep();
  const paid = async (player) => (await server.wallet.ledger(player)).filter(({ type }) => type === "credit");
  expect([...(await paid("gone")), ...(await paid("cheat"))]).toEqual([]);

  await server.beacon.clear();
  await server.sweep();
  const [credit] = await paid("gone");
  const round = await ok(abandoned.open());
  expect(round).toMatchObject({ entropy: abandoned.entropy, bets: { banker: { returned: credit.amount } } });
  expect(await paid("cheat")).toMatchObject([{ amount: 0 }]);
  expect(await ok(falselyLocked.open())).toMatchObject({ status: "forfeit", next: { shoe: 2 } });
  const keys = await ok(server.call("GET", "/.well-known/jwks.json"));
  expect((await verifyAsync(await cheat.transcript(), { keys })).ok).toBe(true);

  await server.sweep();
  const { rounds } = await ok(partner.call("GET", "/v1/records/rounds?player=cheat"));
  expect(rounds.at(-1)).toMatchObject({ status: "forfeit", staked: 2500, returned: 0 });
  expect(await ok(partner.call("GET", `/v1/rounds/${credit.transactionId}`))).toMatchObject({ status: "dealt" });
  expect((await server.ops({ command: "audit" })).faults).toEqual([]);
});

test("a restore shows what an accepted bet returns, and settles it to the cards that the player saw", async () => {
  await server.beacon.fault("down");
  const bet = await place(await sit("restored", "sandbox-transfer"));
  const backup = await rawTable(server).scan();
  const lost = await ok(bet.open());
  await rawTable({ ...server, table: "restored" }).createWith(backup);
  await server.kill();
  server = await startServer({ ...options, table: "restored" });
  await until(() => Date.now() > Date.parse(bet.acceptance.beaconDueAt));

  const ops = opsCli(["--url", server.url]);
  const worksheet = join(temporaryFolder(), "worksheet.csv");
  await ops.text("restore list --partner sandbox-transfer --worksheet", worksheet);
  const sheet = readFileSync(worksheet, "utf8");
  expect(sheet).toContain(`,7500,2500,${lost.bets.banker.returned},`);
  writeFileSync(worksheet, sheet.replace(/,(,n\/a\r?\n)/, `,${lost.balance}$1`));
  await ops.text("restore reconcile", worksheet);

  const session = await ok(backend(server, "sandbox-transfer").call("GET", "/v1/sessions/restored"));
  expect(session).toMatchObject({ status: "closed", balance: lost.balance });
  const settled = await ok(
    holding(server, { ...session, token: session.historyToken }).call("GET", `/rounds/${lost.round}`),
  );
  expect(settled).toMatchObject({ entropy: lost.entropy, player: lost.player, banker: lost.banker, bets: lost.bets });
  expect((await server.ops({ command: "audit" })).faults).toEqual([]);
});
