// The main path in Debian's Firefox. Every other browser test uses Chromium.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { dollars, eventually } from "./browser.js";
import { launchFirefox } from "./launch.js";

let server;
let browser;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES });
  browser = await launchFirefox();
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

async function visit(url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.setDefaultTimeout(90_000);
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const textOf = (page, selector) => eventually(() => page.$eval(selector, (element) => element.textContent));

/** Gives the address of the round's mark. */
async function playRound(page) {
  await page.locator("#spot-banker").click();
  await page.locator("#deal").click();
  return (await page.waitForSelector("#last-check a[href]")).evaluate((mark) => mark.href);
}

test("the lobby's sealed demo deals a round that the verifier proves", async () => {
  const page = await visit(`${server.url}/play`);
  await page.locator(".game").click();
  await textOf(page, "#balance").toBe("100,000.00 USD");
  const mark = await playRound(page);
  await page.locator("#open-history").click();
  await textOf(page, ".history li").toContain("Round 1");
  // The verifier knows the table's own link by its referrer.
  await page.$eval(`a[href$="${new URL(mark).hash}"]`, (link) => Object.assign(link, { target: "_self" }).click());
  await page.waitForSelector("#result .verdict.passed");
  await textOf(page, "#result").toContain("Round 1 is proved.");
});

test("a shared table deals the service's cards, and pays", async () => {
  const { session, open } = await seatPlayer(server, { table: await sharedTable(server, { game: "leisurely" }) });
  const page = await visit(session.launchUrl);
  await playRound(page);
  const round = await (await open()).recall(1);
  await textOf(page, ".banker .total").toBe(String(round.banker.total));
  await textOf(page, "#balance").toBe(dollars(round.balance));
});
