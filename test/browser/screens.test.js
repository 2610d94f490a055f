// Each state of the table, at each size and in a wide font: nothing is cut off or covered, and axe finds no barrier.
// Set SCREENSHOTS to a folder to get a picture of each.
import { expect, test } from "vitest";
import { barriersIn, markOf, press, SIZES, textOf, useCasino, widenFont } from "./browser.js";

const casino = useCasino({ games: { games: [{ id: "slow", bettingSeconds: 300 }] } });
const OPERATOR = {
  brand: { name: "Harbour Casino", color: "#1a7fc0" },
  lobbyUrl: "http://localhost/lobby",
  cashierUrl: "http://localhost/cashier",
};
const RICH = { buyIn: 55_000_000 };
const ALWAYS = "#balance, #staked, #net, #elapsed, #deal, #prompt, .main-bets b, .main-bets .result, .notice p";

/** The texts of the parts that run off the screen, overflow their boxes or lie under something else. */
function hiddenAmong(parts) {
  return parts
    .filter((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      if (right === left) return false;
      const isOnTop = (x, y) => part.contains(document.elementFromPoint(x, y));
      const middle = (top + bottom) / 2;
      const spills = part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 1;
      return spills || !isOnTop(left + 3, middle) || !isOnTop(right - 3, middle) || bottom > innerHeight;
    })
    .map((part) => part.textContent || part.className);
}

async function inspect(page, name, parts = ALWAYS) {
  await widenFont(page);
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    const at = `${name} at ${width}×${height}`;
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png` });
    expect.soft(await page.locator(parts).evaluateAll(hiddenAmong), at).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), at).toBe(width);
    if (width === 360 || width === 1280) expect.soft(await barriersIn(page), at).toEqual([]);
  }
}

test("the lobby, and a link that is cut short", async () => {
  const page = await casino.visit(`${casino.server.url}/play`);
  await page.locator(".game").first().waitFor();
  await inspect(page, "lobby", "#lobby h1, #lobby select");
  await page.goto(`${casino.server.url}/play#table=cut`);
  await textOf(page, "#lobby [role=alert]").toContain("cut short");
  await inspect(page, "cut-link", "#lobby h1, #lobby [role=alert]");
});

test("a private table with large amounts, and its sheets", async () => {
  const { page } = await casino.sitDown({ ...RICH, ...OPERATOR });
  await page.keyboard.type("6bbbbbpt");
  await page.locator("#spot-bankerMargin").click();
  await inspect(page, "chips-down", `${ALWAYS}, #side-stake`);
  await press(page, "Deal");
  await markOf(page, 1).waitFor();
  await inspect(page, "result", `${ALWAYS}, .payout, .hand-name, #last-check a`);
  expect(await page.locator("#latest .check, #latest .net").evaluateAll(hiddenAmong)).toEqual([]);
  for (const sheet of ["Rules", "History", "Fairness"]) {
    await press(page, sheet);
    await page.locator("#sheet li").first().waitFor();
    await inspect(page, sheet.toLowerCase(), "#close-sheet, .history .check");
    await press(page, "Close");
  }
});

test("side bets are all in sight on a tall phone", async () => {
  const { page } = await casino.sitDown(RICH, { viewport: { width: 390, height: 844 } });
  await widenFont(page);
  expect(await page.locator(".spot b, #deal").evaluateAll(hiddenAmong)).toEqual([]);
});

test("a shared table, with chips down and then offline with a bet accepted", async () => {
  const [session, other] = await casino.seats("slow", 1, 2);
  const body = { round: 1, bets: { player: 5000, tie: 2500 } };
  await casino.server.call("POST", `/v1/tables/${other.table}/bets`, { token: other.token, body });
  const page = await casino.visit(session.launchUrl);
  await page.locator("#spot-banker").waitFor();
  await page.keyboard.type("1b");
  await inspect(page, "shared", `${ALWAYS}, #seats, .seat-bets .tag, #countdown`);
  await press(page, "Confirm");
  await textOf(page, "#prompt").toBe("Your bet is in");
  await page.context().setOffline(true);
  await textOf(page, "#notice").toContain("stands");
  await inspect(page, "offline", ".notice p, .main-bets b");
});

test("a coin's amounts, a squeeze, a closed session and its history", async () => {
  const { page, session } = await casino.sitDown({ currency: "BTC", ...OPERATOR });
  await press(page, "Squeeze");
  await page.keyboard.type("bd");
  await page.locator(".peel").nth(3).waitFor();
  await page.keyboard.type("ss");
  await inspect(page, "squeeze", `${ALWAYS}, .peel`);
  await press(page, "Squeeze");
  await markOf(page, 1).waitFor();
  const { historyUrl } = await casino.partner("DELETE", `/v1/sessions/${session.id}`);
  await textOf(page, "#notice").toContain("closed");
  await inspect(page, "closed", ".notice p, .notice .button");
  await page.goto(historyUrl);
  await press(page, "Replay round 1");
  await inspect(page, "archive", ".hand-name, #call");
});

test("a win on its way, an empty wallet and a reality check", async () => {
  const { page, session } = await casino.sitDown({
    partner: "sandbox",
    ...OPERATOR,
    safeguards: { realityCheckMinutes: 30 },
  });
  await casino.server.wallet.fault("error", { call: "credit", player: session.player });
  await page.keyboard.type("pbd");
  await textOf(page, "#owed").toContain("On its way");
  await inspect(page, "on-its-way", `${ALWAYS}, #owed`);
  await casino.server.wallet.clear();
  await textOf(page, "#owed").toBe("");
  await casino.server.wallet.setBalance(session.player, 10);
  await textOf(page, "#prompt").toBe("Your balance is too low");
  await inspect(page, "broke");

  await page.evaluate(() => {
    const key = "fairshoe-page:times";
    localStorage[key] = localStorage[key].replace(/(?<="startedAt":)\d+/, Date.now() - 31 * 60_000);
    location.reload();
  });
  await textOf(page, "#reality-text").toMatch(/You have played for 3\d minutes. You are (down|neither)/);
  await inspect(page, "reality-check", "#reality-text, #reality-check button");
  const newTab = await page.context().newPage();
  await newTab.goto(session.launchUrl);
  await newTab.getByRole("button", { name: "Keep playing" }).waitFor();
  await newTab.close();
  await page.keyboard.press("Escape");
  await press(page, "See your rounds");
  await page.locator(".history li").waitFor();
  await press(page, "Close");
  await press(page, "Keep playing");
  await textOf(page, "#prompt").toBe("Your balance is too low");
});
