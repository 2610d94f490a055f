// The table in a partner's frame while things go wrong. test/play has each case again, in simulated time.
import { expect, onTestFinished, test } from "vitest";
import { cardsOf, dollars, eventually, markOf, otherSite, playRound, press, textOf, useCasino } from "./browser.js";

const casino = useCasino({
  games: {
    games: [
      { id: "quick", extends: "mini-baccarat", bettingSeconds: 3 },
      { id: "slow", bettingSeconds: 300 },
    ],
  },
});
const seamless = { partner: "sandbox" };
const SANDBOX = "allow-scripts allow-same-origin allow-popups allow-top-navigation-by-user-activation";
const EXPIRED = {
  status: 401,
  json: { title: "Expired", status: 401, code: "token-expired", detail: "Put it again." },
};

async function framed(url, prepare) {
  const page = await casino.visit();
  await prepare?.(page);
  await page.goto(
    await otherSite({ "/": `<iframe sandbox="${SANDBOX}" width="1100" height="680" src="${url}"></iframe>` }),
  );
  const frame = page.frameLocator("iframe");
  await frame.locator("#room").waitFor();
  return { page, frame };
}

async function bet(frame) {
  await frame.locator("#spot-banker").click();
  await frame.locator("#deal").click();
}

function betFor(session, round) {
  const body = { round, bets: { player: 2500 } };
  return casino.server.call("POST", `/v1/tables/${session.table}/bets`, { token: session.token, body });
}

test("the wallet's newest balance shows unasked, outlasts a refusal, and holds up no bet when it hangs", async () => {
  const session = await casino.session(seamless);
  const { page, frame } = await framed(session.launchUrl);
  await casino.server.wallet.setBalance(session.player, 10);
  await textOf(frame, "#balance").toBe("0.10 USD");
  await page.route("**/balance", () => {});
  await bet(frame);
  await textOf(frame, "#notice").toContain("Your bet was voided (25.00 USD)");
  expect(await frame.locator("#balance").textContent()).toBe("0.10 USD");

  await casino.server.wallet.setBalance(session.player, 5000);
  await frame.locator("#deal").click();
  await markOf(frame, 2).waitFor();
  await textOf(frame, "#balance").toBe(dollars((await casino.ask(session, "/balance")).balance));
  expect(await frame.locator("#notice").textContent()).toBe("");
});

test("a bet that meets an expired token is not placed by the renewed link, and the lobby is offered", async () => {
  const lobbyUrl = await otherSite({ "/": "The lobby" });
  const session = await casino.session({ lobbyUrl });
  const { page, frame } = await framed(session.launchUrl);
  await page.route("**/bets", (route) => route.fulfill(EXPIRED), { times: 1 });
  await bet(frame);
  await textOf(frame, "#notice").toMatch(/not placed.*This link has expired/);
  await page.locator("iframe").evaluate((iframe) => iframe.setAttribute("src", iframe.src.replace("#", "#renewed&")));
  await textOf(frame, "#prompt").toBe("Place your bets");
  await playRound(frame, 1, "tie");
  expect(Object.keys((await casino.ask(session, "/rounds/1")).bets)).toEqual(["tie"]);

  await casino.partner("DELETE", `/v1/sessions/${session.id}`);
  await frame.locator("#notice").getByRole("link", { name: "Back to the lobby" }).click();
  await page.waitForURL(lobbyUrl);
});

test.each([20_000, -20_000])("a clock that is %i ms off shows the service's countdown", async (skewMs) => {
  const [session] = await casino.seats("slow", 1);
  const { page, frame } = await framed(session.launchUrl, (page) =>
    page.addInitScript((ms) => {
      const { now } = Date;
      Date.now = () => now() + ms;
    }, skewMs),
  );
  await press(frame, "Bet without proof");
  await bet(frame);
  await textOf(frame, "#prompt").toBe("Your bet is in");
  const closesAt = Date.parse((await casino.ask(session)).betting.closesAt);
  await eventually(async () =>
    Math.abs((await frame.getByRole("timer").textContent()) - (closesAt - Date.now()) / 1000),
  ).toBeLessThan(2);

  await page.route("**/v1/tables/*", (route) => route.fulfill(EXPIRED));
  await textOf(frame, "#notice").toContain("This link has expired. Your bet of 25.00 USD stands");
});

test("a bet confirmed offline is said not to be placed, and the present is there at once", async () => {
  const [session, other] = await casino.seats("quick", 1, 2);
  const { page, frame } = await framed(session.launchUrl);
  await page.route("**/v1/**", (route) => route.abort());
  await bet(frame);
  await textOf(frame, "#notice").toContain("may or may not have arrived");
  for (const round of [1, 2]) {
    await betFor(other, round);
    await eventually(async () => (await casino.ask(other)).round).toBe(round + 1);
  }
  await page.unroute("**/v1/**");
  await textOf(frame, "#notice").toContain("Your bet was not placed (5.00 USD)");
  await markOf(frame, 2).waitFor();
  await betFor(other, 3);
  await markOf(frame, 3).waitFor();
  expect(await frame.locator("#notice").textContent()).toContain("Your bet was not placed");
});

test("while credits fail, a win is on its way from the first, and the ninth bet is told why at once", async () => {
  const session = await casino.session(seamless);
  await casino.server.wallet.fault("error", { call: "credit", player: session.player });
  const { frame } = await framed(session.launchUrl);
  for (let round = 1; round <= 8; round++) {
    // With both sides backed, every round returns something.
    await frame.locator("#spot-player").click();
    await playRound(frame, round);
    await textOf(frame, "#room").toContain(`On its way: ${dollars((await casino.ask(session)).owed)}`);
  }
  await bet(frame);
  await textOf(frame, "#notice").toContain("Betting resumes once your casino's wallet has received");
});

test("a late beacon says what becomes of the stake", async () => {
  const [session] = await casino.seats("quick", 1);
  await casino.server.beacon.fault("down");
  onTestFinished(() => casino.server.beacon.clear());
  const { frame } = await framed(session.launchUrl);
  await bet(frame);
  await textOf(frame, "#notice").toContain("The beacon is late. Your stake of 5.00 USD is safe");
  await casino.server.beacon.clear();
  await markOf(frame, 1).waitFor();
  expect(await frame.locator("#notice").textContent()).not.toContain("late");
});

test("an expired demo says so, and offers a new one", async () => {
  const { body: demo } = await casino.server.call("POST", "/v1/demo-sessions", { body: {} });
  const page = await casino.visit(demo.launchUrl);
  const json = { title: "Expired", status: 410, code: "table-expired", detail: "Start a new demo session." };
  await page.route("**/bets", (route) => route.fulfill({ status: 410, json }));
  await bet(page);
  await textOf(page, "#notice").toMatch(/This demo table has expired.*Start a new demo/);
});

test("a second device catches up by itself", async () => {
  const session = await casino.session();
  const { frame } = await framed(session.launchUrl);
  const other = await casino.visit(session.launchUrl);
  for (const round of [1, 2]) await playRound(other, round);
  await markOf(frame, 2).waitFor();
  expect(await cardsOf(frame, "player")).toEqual(await cardsOf(other, "player"));
  await eventually(() => frame.locator("#latest li").count()).toBe(2);
  await textOf(frame, "#net").toBe(await other.locator("#net").textContent());
});

test("a shared table's history link has the player's own voided bet, with its date and id", async () => {
  const { id: table } = await casino.partner("PUT", "/v1/tables/hall", { game: "quick", currency: "USD" }, "sandbox");
  const [session, other] = [await casino.session({ ...seamless, table }), await casino.session({ ...seamless, table })];
  await casino.server.wallet.fault("refuse", { call: "debit", player: session.player });
  await Promise.all([betFor(session, 1), betFor(other, 1)]);
  await eventually(async () => (await casino.ask(other)).round).toBe(2);
  const { frame } = await framed(session.historyUrl);
  await textOf(frame, ".history li").toMatch(
    new RegExp(`Round 1Void.*${new Date().getFullYear()}.*Staked 25.00 USD.*Round id: hall-1-`),
  );
});

test("a card is peeled by mouse, by touch and by key, and it is the card that was dealt", async () => {
  const { session, page } = await casino.sitDown({}, { hasTouch: true });
  await press(page, "Squeeze");
  await bet(page);
  const backs = page.locator(".peel");
  await backs.nth(3).waitFor();
  expect(await page.getByRole("img", { name: " of " }).count()).toBe(0);

  const { x, y, width, height } = await backs.first().boundingBox();
  await page.mouse.move(x + width / 2, y + height - 5);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height * 0.7, { steps: 3 });
  await page.mouse.up();
  expect(await backs.count()).toBe(4);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y, { steps: 3 });
  await page.mouse.up();
  await eventually(() => page.locator(".player .peel").count()).toBe(1);
  for (let taps = 0; taps < 3; taps++) await backs.first().tap();
  await eventually(() => page.locator(".player .total").textContent()).not.toBe("");
  expect(await page.locator("#balance").textContent()).toBe("1,000.00 USD");
  await eventually(() => page.keyboard.press("s").then(() => markOf(page, 1).count())).toBe(1);
  expect(await cardsOf(page, "banker")).toEqual((await casino.ask(session, "/rounds/1")).banker.cards);
});

test("a partner's brand stays text", async () => {
  const { page } = await casino.sitDown({ brand: { name: "<b>Ace</b> & Co", color: "#123456" } });
  expect([await page.locator("#brand").textContent(), await page.title()]).toEqual([
    "<b>Ace</b> & Co",
    "Punto banco · <b>Ace</b> & Co",
  ]);
  expect(await page.locator(".bar").evaluate((bar) => getComputedStyle(bar).borderBottomColor)).toBe("rgb(18, 52, 86)");
});
