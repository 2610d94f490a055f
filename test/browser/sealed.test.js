import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli } from "../support/server.js";
import { cardsOf, dollars, fileSavedBy, markOf, otherSite, playRound, press, textOf, useCasino } from "./browser.js";

const casino = useCasino();
const sealed = { dealing: "sealed" };
const OPENING = "**/opening";

test("the cards come before the receipt, and a closed tab loses neither the acceptance nor the round", async () => {
  const { session, page } = await casino.sitDown(sealed);
  await page.route(OPENING, (route) => route.abort());
  await page.keyboard.type("bd");
  await textOf(page, "#notice").toContain("Your bet of 25.00 USD stands");
  const cards = await cardsOf(page, "player");
  expect(await page.locator(".payout, #last-check a").count()).toBe(0);
  const { text } = await fileSavedBy(page, () => press(page, "Save the evidence"));
  const { findings } = JSON.parse(
    (await cli(["verify", "-", "--json", "--keys", `${casino.server.url}/.well-known/jwks.json`], { input: text }))
      .stdout,
  );

  const next = await page.context().newPage();
  await page.close();
  await next.goto(session.launchUrl);
  await markOf(next, 1).waitFor();
  const round = await casino.ask(session, "/rounds/1");
  expect([cards, await cardsOf(next, "player")]).toEqual([round.player.cards, round.player.cards]);
  expect(findings).toContainEqual(expect.objectContaining({ code: "owed", returned: round.bets.banker.returned }));
  await textOf(next, "#balance").toBe(dollars(round.balance));
  expect(await next.evaluate(() => JSON.stringify(localStorage))).not.toContain(session.token.split(".")[2]);
});

test("the stand-in beacon is said once, and turns no mark amber", async () => {
  const { page } = await casino.sitDown(sealed);
  for (const round of [1, 2]) await playRound(page, round);
  expect([await page.getByText("stand-in").count(), await page.locator(".warned").count()]).toEqual([1, 0]);
});

test("a frame with no origin of its own still makes its lock, in a worker", async () => {
  const { launchUrl } = await casino.session(sealed);
  const page = await casino.visit();
  const scripts = [];
  page.on("request", (request) => scripts.push(request.url()));
  await page.goto(
    await otherSite({ "/": `<iframe sandbox="allow-scripts" width="900" height="700" src="${launchUrl}"></iframe>` }),
  );
  await playRound(page.frameLocator("iframe"), 1);
  expect(scripts.filter((url) => /\/assets\/(lock-worker|timelock|bls)/.test(url))).toEqual([
    expect.stringContaining("lock-worker"),
  ]);
});

test("a lock that cannot be made places no bet, and the next try can", async () => {
  const page = await casino.visit();
  await page.route("**/lock-worker*", (route) => route.abort());
  await page.goto((await casino.session(sealed)).launchUrl);
  await page.locator("#spot-banker").click();
  await press(page, "Deal");
  await textOf(page, "#notice").toContain("Your bet was not placed");
  await page.unroute("**/lock-worker*");
  await press(page, "Deal");
  await markOf(page, 1).waitFor();
});

test("an open table's first load is within 300 KB, or 105 KB gzipped, and has no lock or beacon code", async () => {
  // Japanese has the largest messages.
  const page = await casino.visit();
  const loads = [];
  page.on("response", (response) => /\/(play|assets)\b/.test(response.url()) && loads.push(response));
  await page.goto((await casino.session({ language: "ja", dealing: "open" })).launchUrl);
  await page.locator("#spot-banker").click();
  await page.locator("#deal").click();
  await page.locator("#last-check a").waitFor();
  const files = await Promise.all(loads.map((response) => response.body()));
  const total = (sizeOf) => files.reduce((sum, file) => sum + sizeOf(file), 0);
  expect(total((file) => file.length)).toBeLessThan(300_000);
  expect(total((file) => gzipSync(file).length)).toBeLessThan(105_000);
  expect(loads.map((response) => response.url()).join()).not.toMatch(/lock|bls/);
});
