// The partner's guide and the React example, followed in a folder of their own with the packed client.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { otherSite, press, textOf, useCasino } from "../browser/browser.js";
import { blocksIn, openTerminal, ROOT, read } from "../docs/reader.js";
import { temporaryFolder } from "../support/server.js";
import { ENV, INSTALL_MS } from "./project.js";

const casino = useCasino({ games: { games: [{ id: "mini-baccarat", bettingSeconds: 5 }] } });
const folder = join(temporaryFolder(), "my-casino");

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

let terminal, links;
beforeAll(async () => {
  const port = await freePort();
  const swaps = {
    "http://127.0.0.1:8787": casino.server.url,
    "127.0.0.1:3000": `127.0.0.1:${port}`,
    "listen(3000": `listen(${port}`,
    "../my-casino": folder,
  };
  terminal = openTerminal({ cwd: ROOT, env: ENV, swaps });
});
afterAll(() => terminal.close());

test("the guide goes from nothing to a paid round, on a wallet of the reader's own", {
  timeout: INSTALL_MS,
}, async () => {
  const closed = JSON.parse(await terminal.follow(blocksIn(read("docs/partners.md"))));
  const [{ staked, returned }] = JSON.parse(readFileSync(join(folder, "rounds.json"))).rounds;
  expect(closed.balance).toBe(100_000 - staked + returned);
});

test("the React example builds, and passes the strictest type check", { timeout: INSTALL_MS }, async () => {
  const [source, build, seat, serve] = blocksIn(read("docs/react.md"));
  expect(serve.code).toContain("--servedir=site");
  links = (await terminal.follow([source, build, seat])).match(/#.*/g);
  const { typescript } = JSON.parse(read("package.json")).devDependencies;
  await terminal.type(`npm install typescript@${typescript} @types/react @types/react-dom`);
  const strict = "--strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess";
  const flags = `${strict} --noEmit --jsx react-jsx --module preserve --target es2022`;
  expect(await terminal.type(`npx --no-install tsc ${flags} main.tsx`)).toBe("");
});

async function visit(link) {
  const site = join(folder, "site");
  const files = Object.fromEntries(readdirSync(site).map((name) => [`/${name}`, readFileSync(join(site, name))]));
  return casino.visit((await otherSite({ ...files, "/": files["/index.html"] })) + link);
}

const SETTLED = (round) => new RegExp(`^Player .*, Banker .*You get [\\d.]+ USD. Round ${round} is proved.$`);

test("it plays at a sealed table, and a reload finishes a bet that was cut off", async () => {
  const page = await visit(links[0]);
  await press(page, "25.00 USD on banker");
  await textOf(page, "[role=status]").toMatch(SETTLED(1));

  await page.route("**/opening", (route) => route.abort());
  await press(page, "25.00 USD on player");
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await textOf(page, "[role=status]").toBe("Your bet is accepted.");
  await page.unroute("**/opening");
  await page.reload();
  await textOf(page, "[role=status]").toMatch(SETTLED(2));
});

test("it counts down and plays at a shared table", async () => {
  const page = await visit(links[1]);
  await press(page, "5.00 USD on banker");
  await textOf(page, "[role=timer]").toMatch(/^[1-6] seconds left/);
  await textOf(page, "[role=status]").toMatch(SETTLED(1));
  expect(await page.getByRole("button", { name: "5.00 USD on tie" }).isEnabled()).toBe(true);
});
