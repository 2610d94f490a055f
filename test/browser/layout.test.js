// The table at its fullest, at each size and in each language: nothing covers a control or a label, and Deal is in sight.
// Set SCREENSHOTS to a folder to get a picture of each.
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { TRANSLATIONS } from "../../scripts/languages.mjs";
import { markOf, SIZES, textOf, useCasino, widenFont } from "./browser.js";

const casino = useCasino({ games: { games: [{ id: "slow", bettingSeconds: 300 }] } });
const OPERATOR = {
  brand: { name: "Harbour Casino" },
  lobbyUrl: "http://localhost/lobby",
  cashierUrl: "http://localhost/cashier",
};

/** Runs in the page. */
function faultsOfLayout(root) {
  const nameOf = (part) => part.id || part.textContent.trim() || part.getAttribute("class");
  const textsIn = (part) => [...part.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const areKin = (one, other) => one.contains(other) || other.contains(one);
  const holds = ({ left, right, top, bottom }, [x, y]) => x >= left && x <= right && y >= top && y <= bottom;
  const linesOf = (part) =>
    textsIn(part).flatMap((text) => {
      const range = new Range();
      range.selectNode(text);
      return [...range.getClientRects()];
    });
  function pointsOf(part, { left, top, width, height }, across, down) {
    // What has slid out of a row of side bets is a swipe away.
    const frame = part.closest(".side-bets")?.getBoundingClientRect();
    const points = across.flatMap((x) => down.map((y) => [left + x * width, top + y * height]));
    return points.filter((point) => !frame || holds(frame, point));
  }
  function paints(part, point) {
    const { opacity, backgroundColor, backgroundImage } = getComputedStyle(part);
    const isFilled = backgroundImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
    return opacity !== "0" && (isFilled || linesOf(part).some((line) => holds(line, point)));
  }

  const faults = new Set();
  const parts = [...root.querySelectorAll("*:not(svg *, option, .spoken)")].filter((part) =>
    part.checkVisibility({ visibilityProperty: true }),
  );
  for (const control of parts.filter((part) => part.matches("button, a, select, input"))) {
    for (const point of pointsOf(control, control.getBoundingClientRect(), [0.25, 0.5, 0.75], [0.2, 0.5, 0.85])) {
      const top = document.elementFromPoint(...point);
      if (!top) faults.add(`${nameOf(control)} is off the screen`);
      else if (!control.contains(top)) faults.add(`${nameOf(top)} takes a press on ${nameOf(control)}`);
    }
  }
  // What lets a press through can still hide a word.
  const solid = new CSSStyleSheet();
  solid.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(solid);
  for (const label of parts) {
    // A hand's total has its place before it has a figure.
    const lines = label.matches(".total") ? [label.getBoundingClientRect()] : linesOf(label);
    for (const point of lines.flatMap((line) => pointsOf(label, line, [0.03, 0.25, 0.5, 0.75, 0.97], [0.35, 0.65]))) {
      const stack = document.elementsFromPoint(...point);
      const cover = stack
        .slice(
          0,
          stack.findIndex((part) => areKin(part, label)),
        )
        .find((part) => paints(part, point));
      const box = label.closest(".spot, .seat, .notice, .button, .chip")?.getBoundingClientRect();
      if (stack.length === 0) faults.add(`${nameOf(label)} is off the screen`);
      if (cover) faults.add(`${nameOf(cover)} covers ${nameOf(label)}`);
      if (box && !holds(box, point)) faults.add(`${nameOf(label)} spills`);
    }
  }
  document.adoptedStyleSheets.pop();
  return [...faults];
}

async function inspect(page, name) {
  await widenFont(page);
  const faults = [];
  for (const language of [...TRANSLATIONS, "en"]) {
    await page.locator("#room select.language").selectOption(language, { force: true });
    await page.locator(`html[lang=${language}]`).waitFor();
    for (const [width, height] of SIZES) {
      await page.setViewportSize({ width, height });
      const at = `${name}-${language}-${width}`;
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${at}.png` });
      faults.push(...(await page.locator(".play").evaluate(faultsOfLayout)).map((fault) => `${at}: ${fault}`));
    }
  }
  expect.soft(faults).toEqual([]);
}

/** Shows that the check can fail. */
async function faultsWith(page, badRule) {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.evaluate((rule) => document.adoptedStyleSheets[0].insertRule(rule), badRule);
  return page.locator(".play").evaluate(faultsOfLayout);
}

test("a private table with every spot doubled to its limit, a squeeze and a result", async () => {
  const { page } = await casino.sitDown({ game: "seven-push", buyIn: 55_000_000, ...OPERATOR });
  await page.locator(".spot").evaluateAll((spots) => spots.map((spot) => spot.click()));
  await page.keyboard.type("x".repeat(10));
  await textOf(page, "#notice").toContain("bets were changed");
  await inspect(page, "full");

  await page.locator("#squeeze").click();
  await page.keyboard.type("d");
  await page.locator(".peel").nth(3).waitFor();
  await inspect(page, "squeeze");
  expect(await faultsWith(page, ".slot:empty { pointer-events: auto !important }")).toContain(
    "slot takes a press on peel",
  );
  await page.locator("#squeeze").click();
  await markOf(page, 1).waitFor();
  await inspect(page, "result");
});

test("fifteen seats that bet in a coin", async () => {
  const { id: table } = await casino.partner("PUT", `/v1/tables/${randomUUID()}`, { game: "slow", currency: "BTC" });
  const own = await casino.session({ table, ...OPERATOR });
  for (let seat = 2; seat <= 15; seat++) {
    const { token } = await casino.session({ table });
    const body = { round: 1, bets: { player: 2500 + seat, banker: 2500, tie: 2500, big: 100 } };
    await casino.server.call("POST", `/v1/tables/${table}/bets`, { token, body });
  }
  const page = await casino.visit(own.launchUrl);
  await page.locator("#spot-banker").waitFor();
  await page.keyboard.type("1b");
  await textOf(page, "#table-bets").toBe("P 0.00035119T 0.00035B 0.00035+ 0.000014");
  await inspect(page, "crowd");
  expect(await faultsWith(page, ".pile { margin-top: -20px !important }")).toContainEqual(
    expect.stringContaining("covers Banker"),
  );
});
