import { hash } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dataOf, rawTable } from "../support/raw-table.js";
import { cli, startServer } from "../support/server.js";
import { backend, ok, until } from "../support/sitting.js";
import { opsCli } from "./run.js";

const USD = { code: "USD", decimals: 2 };
let server, ops;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0 });
  ops = opsCli(["--url", server.url]);
});
afterAll(() => server.stop());

const create = (partner, terms) => server.ops({ command: "createPartner", partner, currencies: [USD], ...terms });
const statusWith = async (apiKey) => (await backend(server, apiKey).call("GET", "/v1/stops")).status;

test("a new partner's key and secret are shown once, work, and are stored only hashed and sealed", async () => {
  const terms = ["--currencies", "usd:2, JPY:0", "--games", "punto-banco", "--wallet-url", `${server.wallet.url}/`];
  const shown = await ops.text("partner create acme", ...terms);
  const [, apiKey, secret] = /Shown only this once:\nAPI key +(\S+)\nWebhook secret +whsec_(\S+)/.exec(shown);
  expect((await (await backend(server, apiKey).seat("first")).play()).round).toBe(1);

  const list = await ops.json("partner list");
  expect(list.partners.find(({ id }) => id === "acme")).toEqual({
    id: "acme",
    status: "active",
    wallet: "seamless",
    walletUrl: server.wallet.url,
    games: ["punto-banco"],
    currencies: [USD, { code: "JPY", decimals: 0 }],
    keys: [{ id: expect.any(String), createdAt: expect.any(String) }],
    readKeys: [],
    webhookSecrets: 1,
  });
  const kept = JSON.stringify([list, (await rawTable(server).scan()).map(dataOf), server.logs()]);
  expect(kept).toContain(hash("sha256", apiKey));
  expect(kept).not.toContain(apiKey.slice(-64));
  for (const encoding of ["base64", "base64url", "hex"]) {
    expect(kept).not.toContain(Buffer.from(secret, "base64").toString(encoding));
  }
});

test("two keys are live during a rotation, and a retired one stops working", async () => {
  const { apiKey: old, partner } = await create("rotating");
  expect(await statusWith(old)).toBe(200);
  const { apiKey: next } = await ops.json("partner rotate-key rotating");
  expect([await statusWith(old), await statusWith(next)]).toEqual([200, 200]);
  expect(await ops.refused("partner rotate-key rotating")).toContain("Two API keys are live. Retire one first.");

  await ops.text("partner retire-key rotating", partner.keys[0].id);
  await until(async () => (await statusWith(old)) === 401);
  expect(await statusWith(next)).toBe(200);
});

test("a webhook secret rotates under a playing session", async () => {
  const { apiKey, webhookSecret } = await create("secrets", { walletUrl: server.wallet.url });
  const player = await backend(server, apiKey).seat("playing");
  const rotated = await ops.json("partner rotate-secret secrets");
  expect(rotated.webhookSecret).not.toBe(webhookSecret);
  expect(rotated.partner.webhookSecrets).toBe(2);
  await player.play();
  expect((await ops.json("partner retire-secret secrets")).partner.webhookSecrets).toBe(1);
  expect((await player.play()).round).toBe(2);
  await expect(server.ops({ command: "retireSecret", partner: "secrets" })).rejects.toThrow("only one webhook secret");
});

test("a suspension stops bets, lets money out, cannot be lifted by the partner, and is recorded", async () => {
  const partner = backend(server, (await create("paused")).apiKey);
  const player = await partner.seat("paused", { buyIn: 1_000_000 });
  await ops.text("partner suspend paused --reason", "Unpaid\u001b[2J invoice");
  await until(async () => (await player.bet()).body.code === "stopped");
  expect(await ops.text("partner list")).toMatch(/^paused +suspended +transfer +USD +all/m);
  await ok(partner.transfer("paused", "out", "cash-out", 100));
  const [{ id }] = (await ok(partner.call("GET", "/v1/stops"))).stops;
  const lift = { id, scope: "partner", stopped: false, reason: "Mine" };
  expect((await partner.call("PUT", "/v1/stops", lift)).body.code).toBe("forbidden");

  await ops.text("partner resume paused --reason Paid");
  await until(async () => (await player.bet()).status === 200);
  expect(await ops.text("stops paused")).toMatch(
    /^In force\nNone\.\n\nHistory\n.*\n.* resumed +partner +paused +ops +- +Paid\n.* stopped .* Unpaid \[2J invoice\n$/,
  );
});

test("a stop on one player or game leaves the others playing", async () => {
  const partner = backend(server, (await create("picky")).apiKey);
  const [barred, free] = [await partner.seat("barred", { buyIn: 1e6 }), await partner.seat("free", { buyIn: 1e6 })];
  expect(await ops.text("stop picky --player barred --reason Excluded")).toContain("Stopped player barred of picky.");
  await ops.text("stop picky --game makccarat --reason Review");
  await until(async () => (await barred.bet()).body.code === "stopped");
  await free.play();
  for (const wrong of ["resume picky", "resume picky --player bared"]) {
    expect(await ops.refused(`${wrong} --reason Lapsed`)).toMatch(
      /^No stop is on .* nothing changed.* player +barred/s,
    );
  }
  await ops.text("resume picky --player barred --reason Lapsed");
  expect((await ops.json("stops picky")).stops).toMatchObject([{ scope: "game", target: "makccarat", by: "ops" }]);
});

test("an update replaces only what it names, and a currency keeps its decimals even after a time away", async () => {
  await create("growing", { games: ["makccarat"] });
  const { partner } = await ops.json("partner update growing --currencies KWD:3 --remove-currencies USD");
  expect(partner).toMatchObject({ games: ["makccarat"], currencies: [{ code: "KWD", decimals: 3 }] });
  expect(await ops.refused("partner update growing --currencies USD:0")).toContain("USD has 2 decimals, for good.");
});

test("decimals that are unusual for a currency get a warning", async () => {
  const { code, stderr } = await cli([
    "partner",
    "create",
    "odd",
    "--currencies",
    "JPY:2,USD:2,BTC:8",
    "--url",
    server.url,
  ]);
  expect(code).toBe(0);
  expect(stderr.match(/^Warning.*/gm)).toEqual([
    "Warning: ISO 4217 gives JPY 0 decimals, and this partner has 2 for good.",
  ]);
});

test.each([
  ["partner create x --currencies USD", "give each with its decimals"],
  ["partner create Big --currencies USD:2", "partner: Expected 1 to 32 lower-case letters"],
  ["stop sandbox --game makccarat --player p --reason r", "cannot be used with option '--player <id>'"],
  ["stop nobody --reason r", "There is no partner nobody. (not-found)"],
  ["partner list --region eu-west-1", "--region needs --stack."],
])("%s is refused", async (command, message) => {
  expect(await ops.refused(command)).toContain(message);
});

test.each([
  [{ partner: "sandbox" }, "The name sandbox is taken."],
  [{ partner: "demo" }, "The name demo is taken."],
  [{ games: ["poker"] }, "The games are punto-banco"],
  [{ currencies: [USD, USD] }, "USD is listed twice."],
  [{ walletUrl: "wallet" }, "The wallet URL is no URL."],
])("creating a partner with %j is refused, and stores nothing", async (terms, message) => {
  const before = await rawTable(server).scan("partner");
  await expect(create("refused", terms)).rejects.toThrow(message);
  expect(await rawTable(server).scan("partner")).toEqual(before);
});

test("even in local mode, a wallet on plain HTTP must name loopback, and takes no password or query", async () => {
  const { url } = server.wallet;
  await expect(create("x", { walletUrl: url.replace("127.0.0.1", "[::ffff:127.0.0.1]") })).rejects.toThrow("HTTPS");
  for (const walletUrl of [url.replace("//", "//me:secret@"), `${url}?key=secret`]) {
    await expect(create("x", { walletUrl })).rejects.toThrow("takes no user, query or fragment");
  }
});

test("--url is for a local server, and says so when none answers", async () => {
  const list = (url) => cli(["partner", "list", "--url", url]);
  const secure = await list(server.url.replace("http", "https"));
  expect(secure).toMatchObject({ code: 2, stderr: expect.stringContaining("For a deployment, use --stack.") });
  await server.stop();
  expect(await list(server.url)).toMatchObject({ code: 2, stderr: expect.stringContaining("No server answers at") });
});
