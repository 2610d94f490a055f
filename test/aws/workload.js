// Uses every route, both queues and every ops command, meets each kind of trouble, and expects the right result.
import { hash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { OPS_COMMANDS } from "../../shared/contract/ops.ts";
import { READ_ONLY_OPS } from "../../shared/contract/read-only-ops.ts";
import { beaconRoundFor } from "../../shared/fairness/beacon.ts";
import { scratchFolder } from "../infra/template.js";
import { cli, call as fetchJson } from "../support/server.js";

export const GAMES = { games: [{ id: "quick", extends: "mini-baccarat", bettingSeconds: 3 }] };

const PRIVATE = { game: "punto-banco", currency: "USD", dealing: "open" };
const BETS = { banker: 2500 };
const PATIENTLY = { timeout: 60_000, interval: 500 };
const MINUTE_MS = 60_000;

/** Calls that must succeed. */
export function clientOf(stack) {
  async function call(token, method, path, body) {
    const answer = await stack.call(method, path, { token, body });
    expect(answer.status, `${method} ${path}: ${JSON.stringify(answer.body)}`).toBeLessThan(300);
    return answer.body;
  }
  async function ops(command, ...more) {
    const { code, stdout, stderr } = await stack.fairshoe([...command.split(" "), ...more]);
    expect(code, `${command}: ${stdout}${stderr}`).toBe(0);
    return JSON.parse(stdout);
  }
  const asPlayer = ({ token, table }, method, path, body) => call(token, method, `/v1/tables/${table}${path}`, body);
  async function nextBet(session) {
    const { round, commitment } = await asPlayer(session, "GET", "");
    return { round, commitment, clientSeed: `seed ${round}`, bets: BETS };
  }
  async function seat(apiKey, id, request, amount) {
    const session = await call(apiKey, "PUT", `/v1/sessions/${id}`, { player: id, ...request });
    if (amount) await call(apiKey, "PUT", `/v1/sessions/${id}/transfers/${id}-in`, { type: "buy-in", amount });
    return session;
  }
  const play = async (session) => asPlayer(session, "POST", "/rounds", await nextBet(session));
  return { ...stack, tryCall: stack.call, call, ops, asPlayer, nextBet, seat, play };
}

export async function asGuest({ url, call, play, asPlayer }, { recorder }) {
  const script = /assets\/[\w-]+\.js/.exec(await (await fetch(`${url}/play`)).text());
  for (const path of ["/", "/health", "/openapi.json", "/verify", "/verify/", "/office", `/${script}`])
    await call(undefined, "GET", path);
  const smoke = await cli(["smoke", url], { env: { FAIRSHOE_API_KEY: undefined } });
  expect(smoke.code, smoke.stdout + smoke.stderr).toBe(0);

  // Each write lands, and the AWS SDK's retry of it then fails its own condition.
  recorder.fault("lose-reply", "demo dynamodb:PutItem log#");
  const { token, table } = await call(undefined, "POST", "/v1/demo-sessions", { dealing: "open" });
  const session = { token, table: table.id };
  recorder.fault("lose-reply", "player dynamodb:PutItem log#");
  const round = await play(session);
  expect(round.balance).toBe(table.balance - BETS.banker + round.bets.banker.returned);
  expect((await asPlayer(session, "GET", "/rounds")).rounds).toEqual([round]);
  expect(await asPlayer(session, "GET", "/rounds/1")).toEqual(round);
}

export async function withTransferWallet({ call, tryCall, ops, seat, play, nextBet, asPlayer, sweep }, { recorder }) {
  const { apiKey } = await ops("partner create chips --currencies USD:2");
  const session = await seat(apiKey, "ann", PRIVATE, 100_000);
  const first = await play(session);

  const [path, body] = [`/v1/tables/${session.table}/rounds`, await nextBet(session)];
  recorder.fault("throttle", "player dynamodb:PutItem log#", 3);
  const throttled = await tryCall("POST", path, { token: session.token, body });
  expect([throttled.status, throttled.headers["retry-after"]]).toEqual([503, "1"]);
  const second = await call(session.token, "POST", path, body);
  expect((await asPlayer(session, "GET", "/balance")).balance).toBe(second.balance);

  recorder.fault("throttle", "books dynamodb:Query log#", 3);
  expect(await sweep()).toMatchObject({ UnsweptTables: 1 });
  expect((await call(apiKey, "DELETE", "/v1/sessions/ann")).balance).toBe(second.balance);
  expect(await sweep()).toMatchObject({ UnsweptTables: 0, Coups: 2 });

  const { rounds } = await call(apiKey, "GET", "/v1/records/rounds?player=ann");
  expect(rounds.map(({ bets }) => bets)).toEqual([first.bets, second.bets]);
  expect(await call(apiKey, "GET", `/v1/rounds/${rounds[0].roundId}`)).toMatchObject({ bets: first.bets });
  expect((await call(apiKey, "GET", "/v1/sessions?player=ann")).sessions).toMatchObject([{ status: "closed" }]);
  const { movements } = await call(apiKey, "GET", "/v1/records/movements");
  expect(movements.map(({ amount }) => amount)).toEqual([100_000, -second.balance]);
  // With the delays shortened, a tally may run beside the posting that it usually follows.
  await sweep();
  const [from, to] = rounds.map(({ time }) => time.slice(0, 10));
  const { days } = await call(apiKey, "GET", `/v1/records/daily?from=${from}&to=${to}`);
  expect(days.reduce((sum, day) => sum + Number(day.grossRevenue), 0)).toBe(100_000 - second.balance);

  await call(apiKey, "PUT", "/v1/stops", { scope: "player", target: "ann", stopped: true, reason: "her own wish" });
  expect((await call(apiKey, "GET", "/v1/stops")).stops).toHaveLength(1);

  const { apiKey: readKey } = await ops("partner add-key chips --name support --role read");
  expect(await call(readKey, "GET", "/v1/key")).toMatchObject({ role: "read" });
  expect(await call(readKey, "GET", "/v1/activity")).toEqual({ seated: [], owed: [] });
  const { changes } = await call(readKey, "GET", "/v1/changes");
  expect(changes.map(({ what }) => what)).toEqual(["addKey", "setStop", "createPartner"]);
  expect((await ops(`revenue --from ${from} --to ${to}`)).revenue).toMatchObject([{ partner: "chips", rounds: 2 }]);
  return apiKey;
}

export async function withSeamlessWallet({ ops, seat, play, sweep, tryCall, nextBet }, { wallet, recorder }) {
  const created = await ops("partner create seamless --currencies USD:2 --wallet-url", wallet.url);
  wallet.webhookSecrets.push(created.webhookSecret);
  // Whoever sends one of its payments must read the metadata from its claim.
  const session = await seat(created.apiKey, "bob", { ...PRIVATE, metadata: { brand: "north" } });
  const fault = (body) => fetchJson(`${wallet.url}/faults`, "POST", { body: { fault: "error", ...body } });

  await fault({ call: "debit", times: 1 });
  const body = await nextBet(session);
  const voided = await tryCall("POST", `/v1/tables/${session.table}/rounds`, { token: session.token, body });
  expect(voided.body.code).toBe("round-void");

  await fault({ call: "credit" });
  const { bets } = await play(session);
  // The books read only a table that has something new, so they must fail before they have posted it.
  recorder.fault("throttle", "books dynamodb:Query log#seamless", 3);
  expect((await sweep(6 * MINUTE_MS)).BooksLag).toBeGreaterThan(300);
  expect(await sweep(12 * MINUTE_MS)).toMatchObject({ StuckPayments: 1, Voids: 1 });
  await fetchJson(`${wallet.url}/faults`, "DELETE");
  expect((await ops("payments list --partner seamless")).payments).toMatchObject([{ type: "credit" }]);
  expect(await ops("payments retry seamless", session.table)).toEqual({ payments: [] });
  expect(wallet.ledger.entries.reduce((sum, { moved }) => sum + moved, 0)).toBe(bets.banker.returned - BETS.banker);

  wallet.webhookSecrets.splice(0, 1, (await ops("partner rotate-secret seamless")).webhookSecret);
  await ops("partner retire-secret seamless");
  await ops("table end-shoe seamless", session.table);
  expect(await ops("table close seamless", session.table)).toMatchObject({ status: "closed" });
}

export async function atSharedTable({ call, ops, seat, asPlayer, sweep }, { beacon }, apiKey) {
  await call(apiKey, "PUT", "/v1/tables/salon", { game: "quick", currency: "USD" });
  expect((await call(apiKey, "GET", "/v1/tables")).tables).toMatchObject([{ id: "salon" }]);
  const cat = await seat(apiKey, "cat", { table: "salon" }, 10_000);
  await asPlayer(cat, "POST", "/pass", { round: 1 });
  async function betAndSweep(round, overdueMs) {
    const { beaconDueAt } = await asPlayer(cat, "POST", "/bets", { round, bets: BETS });
    await vi.waitUntil(() => Date.now() > Date.parse(beaconDueAt) + overdueMs, PATIENTLY);
    return sweep();
  }
  expect(await betAndSweep(1, 0)).toMatchObject({ Coups: 1 });
  const { balance } = await asPlayer(cat, "GET", "");

  await fetchJson(`${beacon.url}/faults`, "POST", { body: { fault: "down" } });
  expect((await betAndSweep(2, 10_000)).BeaconDelay).toBeGreaterThan(10);
  expect(await ops("table void-round chips salon 2")).toMatchObject({ round: 3, seats: [{ balance }] });

  await call(apiKey, "DELETE", "/v1/tables/salon");
  await sweep();
  expect(await call(apiKey, "GET", "/v1/sessions/cat")).toMatchObject({ status: "closed", balance });
}

/** The player opens the bet, so no one tries its lock. */
export async function withSealedBet({ call, seat, asPlayer, sweep }, { beacon }, apiKey) {
  const sue = await seat(apiKey, "sue", { ...PRIVATE, dealing: "sealed", safeguards: { minRoundSeconds: 60 } }, 10_000);
  const { offer } = await asPlayer(sue, "GET", "");
  const { issuer, table, round, commitment, timelock } = JSON.parse(Buffer.from(offer.split(".")[1], "base64url"));
  const clientSeed = randomBytes(32).toString("hex");
  const placedAt = Date.now();
  const seal = {
    hash: hash("sha256", `fairshoe/v2:seal:${issuer}:chips:${table}:${round}:${clientSeed}`),
    lock: "ab".repeat(160),
    beaconRound: beaconRoundFor(beacon.chain, placedAt + timelock.seconds * 1000),
  };
  const { nonce } = await asPlayer(sue, "POST", "/bets", { round, commitment, bets: BETS, seal });
  const dealt = await asPlayer(sue, "POST", `/rounds/${round}/opening`, { clientSeed });
  expect(dealt).toMatchObject({ status: "dealt", entropy: `${clientSeed}:${nonce}` });
  expect(Date.parse((await asPlayer(sue, "GET", "")).nextRoundAt)).toBeGreaterThanOrEqual(placedAt + MINUTE_MS);

  expect(await sweep()).toMatchObject({ Coups: 1 });
  // The table is now idle, which the money worker notes for the books.
  expect(await sweep()).not.toHaveProperty("Coups");
  expect((await call(apiKey, "DELETE", "/v1/sessions/sue")).balance).toBe(dealt.balance);
  await sweep();
}

/** Makes a partner as an earlier format has it: stops in a list, metadata in the clear, and no lookups. */
export async function afterUpgrade(
  { call, tryCall, ops, seat, nextBet, migrate, sweep, fairshoe },
  { items, recorder },
) {
  const { apiKey } = await ops("partner create older --currencies USD:2");
  const tom = await seat(apiKey, "tom", PRIVATE, 10_000);
  const body = await nextBet(tom);
  const itemsOf = async (pk) => (await items.query({ pk }, 10)).items;
  const [[profile], [claim]] = [await itemsOf("partner#older"), await itemsOf("claim#older#session#tom")];
  const time = new Date().toISOString();
  const stop = { scope: "player", target: "tom", stopped: true, by: "partner", reason: "dri…", time, cut: true };
  await items.put({ ...profile, data: { ...profile.data, firstFormat: undefined } });
  await items.put({ pk: "partner#older", sk: "stops", data: [{ ...stop, historyKey: `${time}#00000000` }], stamp: 1 });
  await items.put({ ...claim, data: { ...claim.data, request: { ...claim.data.request, metadata: { a: "clear" } } } });
  for (const pk of ["home#all", "lookup#older#sessions"])
    for (const item of await itemsOf(pk)) await items.remove(item);

  const bet = () =>
    tryCall("POST", `/v1/tables/${tom.table}/rounds`, { token: tom.token, body: { ...body, bets: { tie: 1 } } });
  await vi.waitUntil(async () => (await bet()).body.code === "stopped", PATIENTLY);
  await vi.waitUntil(async () => (await tryCall("GET", "/v1/sessions", { token: apiKey })).status === 503, PATIENTLY);
  const again = await tryCall("PUT", "/v1/sessions/tom-2", { token: apiKey, body: { player: "tom", ...PRIVATE } });
  expect(again.body.code).toBe("stopped");
  await call(apiKey, "PUT", "/v1/stops", { scope: "game", target: "makccarat", stopped: true, reason: "drill" });
  await ops("stop older --player una --reason drill");
  await ops("resume older --player una --reason drill");
  const lifting = await fairshoe("resume older --player tom --reason drill --read-only".split(" "));
  expect(lifting.stderr).toContain("Read-only ops cannot change anything");

  recorder.fault("throttle", "migrate dynamodb:PutItem switch#", 3);
  expect(await migrate()).toMatchObject({ PendingMigrations: 1 });
  expect(await migrate()).toMatchObject({ PendingMigrations: 0 });
  expect((await call(apiKey, "GET", "/v1/sessions")).sessions).toMatchObject([{ id: "tom" }]);
  expect((await call(apiKey, "GET", "/v1/stops")).stops.map(({ target }) => target)).toEqual(["makccarat", "tom"]);
  expect(JSON.stringify((await itemsOf(claim.pk))[0].data)).not.toContain("clear");
  await call(apiKey, "DELETE", "/v1/sessions/tom");
  await sweep();
  expect(await itemsOf("home#all")).toHaveLength(1);
}

/** A job that no worker can read goes to the dead letters, and takes no other job of its batch with it. */
export async function withPoisonedJob({ drain }, { sqs, refs }) {
  const urlOf = (name) => refs[Object.keys(refs).find((id) => id.includes(`Queues${name}`))];
  for (const MessageBody of ['{"type":"newer"}', '{"type":"tally","partner":"chips"}']) {
    await sqs.sendMessage({ QueueUrl: urlOf("books"), MessageBody });
  }
  await drain();
  const { Messages } = await sqs.receiveMessage({ QueueUrl: urlOf("DeadLetters"), MaxNumberOfMessages: 10 });
  expect(Messages.map(({ Body }) => Body)).toEqual(['{"type":"newer"}']);
}

export async function asOps({ call, ops }) {
  await ops("partner update seamless --games punto-banco");
  const [old, fresh] = (await ops("partner rotate-key seamless")).partner.keys;
  await ops("partner retire-key seamless", old.id);
  await ops("partner suspend seamless --reason drill");
  expect((await ops("stops seamless")).stops).toHaveLength(1);
  expect((await ops("partner list")).partners.at(-1)).toMatchObject({ status: "suspended", keys: [fresh] });

  await ops("stop --all --reason drill");
  await ops("resume --all --reason drill");

  const reads = ["partner list", "stops seamless", "stops --all", "tables", "table log chips salon"];
  // The books of a partner that was never tallied are read from its rows.
  await ops("partner create newest --currencies USD:2");
  const today = new Date().toISOString().slice(0, 10);
  for (const read of [...reads, "keys list", "audit", "changes", `revenue --from ${today} --to ${today}`]) {
    expect(await ops(read, "--read-only")).toEqual(await ops(read));
  }

  await ops("keys rotate");
  await ops("keys revoke 1");
  const { keys } = await ops("keys list");
  expect(keys[0].status).toBe("revoked");
  const published = async () => (await call(undefined, "GET", "/.well-known/jwks.json")).keys.map(({ kid }) => kid);
  await vi.waitFor(async () => expect(await published()).toEqual(keys.map(({ kid }) => kid)), PATIENTLY);
  expect(await ops("audit")).toMatchObject({ ok: true, tables: 7, rounds: 7 });
}

/** The runbook's steps, once the stack uses a backup in which session `dan` is open. */
export async function afterRestore({ call, tryCall, ops, seat, play, sweep, nextBet }, apiKey, dan) {
  const body = await nextBet(dan);
  const refused = await tryCall("POST", `/v1/tables/${dan.table}/rounds`, { token: dan.token, body });
  expect(refused.body.code).toBe("table-frozen");
  expect(await sweep()).toMatchObject({ FrozenTables: 1 });

  const worksheet = join(scratchFolder(), "worksheet.csv");
  await ops("restore list --partner chips --worksheet", worksheet);
  writeFileSync(worksheet, readFileSync(worksheet, "utf8").replace(/,,n\/a$/m, ",1234,n/a"));
  expect(await ops("restore reconcile", worksheet)).toMatchObject({ stillFrozen: 0 });
  expect(await call(apiKey, "GET", "/v1/sessions/dan")).toMatchObject({ status: "closed", balance: 1234 });
  const released = await ops("restore release chips --stops-confirmed");
  await vi.waitFor(() => seat(released.apiKey, "eve", PRIVATE, 10_000), PATIENTLY).then(play);
  expect(released.partner.readKeys).toEqual([]);
  const { changes } = await ops("changes");
  expect(changes.slice(0, 2)).toMatchObject([
    { what: "releasePartner", before: { frozen: true, readKeys: [{ name: "support" }] }, after: { frozen: null } },
    { what: "reconcile", before: { seats: [{ balance: 5000 }] }, after: { agreements: [{ balance: 1234 }] } },
  ]);
  const changing = Object.keys(OPS_COMMANDS).filter((name) => !READ_ONLY_OPS.includes(name));
  expect(new Set(changes.map(({ what }) => what))).toEqual(new Set(changing));
  expect(await ops("audit")).toMatchObject({ ok: true });
}
