// A real Chromium beside the real local server, for one test file.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { startServer } from "../support/server.js";
import { launchChromium } from "./launch.js";

const PATIENCE_MS = 60_000;

export const SIZES = [
  [360, 640],
  [390, 844],
  [844, 390],
  [1280, 800],
];
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Fills the object that it returns before the file's first test. */
export function useCasino(serverOptions) {
  let browser;
  const casino = {
    /** Fails the test if any page of this visitor throws or breaks its content security policy. */
    async visit(url, options) {
      const context = await browser.newContext({ reducedMotion: "reduce", ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      const page = await context.newPage();
      if (url) await page.goto(url);
      return Object.assign(page, { faults });
    },

    async partner(method, path, body, partner = "sandbox-transfer") {
      const answer = await casino.server.call(method, path, { token: casino.server.apiKeys[partner], body });
      expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
      return answer.body;
    },

    /** A private table, or with `table` a seat at a shared one. */
    async session({ buyIn = 100_000, partner, table, seat, game = "punto-banco", currency = "USD", ...terms } = {}) {
      const id = randomUUID();
      const place = table ? { table, seat } : { game, currency };
      const session = await casino.partner("PUT", `/v1/sessions/${id}`, { player: id, ...place, ...terms }, partner);
      if (!partner)
        await casino.partner("PUT", `/v1/sessions/${id}/transfers/${id}`, { type: "buy-in", amount: buyIn });
      return session;
    },

    /** Sessions at a new shared table. */
    async seats(game, ...seats) {
      const { id: table } = await casino.partner("PUT", `/v1/tables/${randomUUID()}`, { game, currency: "USD" });
      const sessions = [];
      for (const seat of seats) sessions.push(await casino.session({ table, seat }));
      return sessions;
    },

    /** A new session's page, once it takes bets. */
    async sitDown(terms, options) {
      const session = await casino.session(terms);
      const page = await casino.visit(session.launchUrl, options);
      await textOf(page, "#prompt").toMatch(/Place your bets|The first bet/);
      return { session, page };
    },

    /** What the service itself says of a session's table. */
    async ask({ table, token }, path = "") {
      return (await casino.server.call("GET", `/v1/tables/${table}${path}`, { token })).body;
    },
  };
  beforeAll(async () => {
    casino.server = await startServer(serverOptions);
    browser = await launchChromium();
  });
  afterAll(() => Promise.all([browser?.close(), casino.server?.stop()]));
  return casino;
}

/** A partner's own site. To a browser, `localhost` is another site than the service's 127.0.0.1. */
export async function otherSite(files) {
  const site = createServer(({ url }, response) => {
    response.writeHead(url in files ? 200 : 404, {
      "content-type": url.endsWith(".js") ? "text/javascript" : "text/html",
    });
    response.end(files[url]);
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  onTestFinished(() => site.close().closeAllConnections());
  return `http://localhost:${site.address().port}/`;
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });
export const textOf = (page, selector) => eventually(() => page.locator(selector).textContent());
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const dollars = (cents) => `${(cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 })} USD`;
export const markOf = (page, round) =>
  page.locator("#last-check").getByRole("link", { name: `open round ${round} in` });

export async function playRound(page, round, bet = "banker") {
  await page.locator(`#spot-${bet}`).click();
  await press(page, "Deal");
  await markOf(page, round).waitFor();
}

/** The cards that a screen reader would name, as `9H`. */
export async function cardsOf(page, side) {
  const names = await page.locator(`.hand.${side} .card`).evaluateAll((cards) => cards.map((card) => card.ariaLabel));
  return names.map((name) =>
    name
      .replace("10", "t")
      .replace(/^(.).* of (.).*/, "$1$2")
      .toUpperCase(),
  );
}

export async function tabOpenedBy(page, link) {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  return tab;
}

export async function fileSavedBy(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** The verifier's result, once it has one. */
export async function resultOf(page) {
  await page.locator("#result .verdict:not(.busy)").waitFor();
  return page.locator("#result").innerText();
}

export const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - screen.width);

/** Lays the page out in a wide font, which many Linux desktops have, and which overflows first. */
export function widenFont(page) {
  return page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(':root { --serif: "DejaVu Serif" } body { font-family: "DejaVu Sans" }');
    document.adoptedStyleSheets = [sheet];
  });
}

/** What axe, the accessibility checker, rates as serious or worse. */
export async function barriersIn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}
