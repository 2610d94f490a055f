// What one browser keeps for all of its tabs, and what the page says where it cannot prove a round.
import { expect, test } from "vitest";
import {
  barriersIn,
  dollars,
  fileSavedBy,
  markOf,
  PHONE,
  playRound,
  press,
  resultOf,
  tabOpenedBy,
  textOf,
  useCasino,
} from "./browser.js";

const casino = useCasino({ games: { games: [{ id: "quick", extends: "mini-baccarat", bettingSeconds: 4 }] } });

const shoot = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

async function secondTab(page, { launchUrl }) {
  const tab = await page.context().newPage();
  await tab.goto(launchUrl);
  await textOf(tab, "#prompt").toBe("Place your bets");
  return tab;
}

test("a closed tab loses neither its proofs nor its seed words, and the verifier checks those", async () => {
  const { session, page } = await casino.sitDown({}, PHONE);
  await press(page, "Fairness");
  await page.getByLabel("Your words").fill("lucky eight");
  await textOf(page, "#sheet [role=status] >> nth=0").toContain("made from these words");
  await shoot(page, "sealed-words");
  await press(page, "Close");
  await playRound(page, 1);

  const tab = await secondTab(page, session);
  await page.close();
  expect(await resultOf(await tabOpenedBy(tab, markOf(tab, 1)))).toMatch(/proved.*lucky eight/is);
  await press(tab, "Fairness");
  expect(await tab.getByLabel("Your words").inputValue()).toBe("lucky eight");
});

test.each(["sealed", "open"])("two tabs that deal at once each get a round, and no warning: %s", async (dealing) => {
  const { session, page } = await casino.sitDown({ dealing });
  const tabs = [page, await secondTab(page, session)];
  for (const tab of tabs) await tab.locator("#spot-banker").click();
  await Promise.all(tabs.map((tab) => tab.locator("#deal").dispatchEvent("click")));
  for (const tab of tabs) await tab.locator(".payout").waitFor();
  expect((await casino.ask(session)).round).toBe(3);
  for (const tab of tabs) {
    await press(tab, "Fairness");
    expect([await tab.locator(".warned").count(), await tab.getByText("Warnings").count()]).toEqual([0, 0]);
  }
});

test("the proof of a debt can be saved after a reload in an outage", async () => {
  const { page } = await casino.sitDown({}, PHONE);
  await page.route("**/opening", (route) => route.abort());
  await page.locator("#spot-banker").click();
  await press(page, "Deal");
  await textOf(page, "#notice").toContain("Your bet of 25.00 USD stands");
  await page.route("**/v1/**", (route) => route.abort());
  await page.reload();
  const { text } = await fileSavedBy(page, () => press(page, "Save the evidence"));
  await shoot(page, "outage");
  expect(JSON.parse(text).held).toMatchObject([{ request: { round: 1 }, accepted: expect.any(String) }]);
});

test("an open table is played, and named", async () => {
  const { page } = await casino.sitDown({ dealing: "open" }, PHONE);
  await textOf(page, "#limits").toContain("Open dealing");
  await playRound(page, 1);
  await shoot(page, "open");
  await textOf(page, "#open-dealing").toContain("the house knows each result");
});

test("where the clocks disagree, the player chooses whether to bet, and each such round is marked", async () => {
  const [session] = await casino.seats("quick", 1);
  const page = await casino.visit(undefined, PHONE);
  await page.addInitScript(() => {
    const { now } = Date;
    Date.now = () => now() + 120_000;
  });
  await page.goto(session.launchUrl);
  await textOf(page, "#notice").toContain("clock and the house's disagree");
  expect([await page.locator("#spot-banker").isDisabled(), await barriersIn(page)]).toEqual([true, []]);
  await shoot(page, "clocks");
  await press(page, "Bet without proof");
  await page.locator("#spot-banker").click();
  await press(page, "Confirm");
  await textOf(page, "#last-check a").toBe("Not proved");
  await shoot(page, "untimed");
});

/** Fills the real storage to its last character. */
function fillStorage() {
  let filler = "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try {
      localStorage.setItem("filler", filler + "x".repeat(size));
      filler += "x".repeat(size);
    } catch {}
  }
}

test("a full storage is told before the stake, and one that fills in mid-round still shows the round", async () => {
  const { session, page } = await casino.sitDown({}, PHONE);
  await page.evaluate(fillStorage);
  await page.keyboard.type("bd");
  await textOf(page, "#notice").toMatch(/not placed.*storage is full/);
  await shoot(page, "storage-full");
  expect(await casino.ask(session)).toMatchObject({ round: 1, balance: 100_000 });

  await page.evaluate(() => localStorage.removeItem("filler"));
  await page.route("**/bets", (route) => page.evaluate(fillStorage).then(() => route.continue()));
  await press(page, "Deal");
  await markOf(page, 1).waitFor();
  await textOf(page, "#balance").toBe(dollars((await casino.ask(session)).balance));
  await textOf(page, "#notice").toContain("a reload would lose the proof");
  await shoot(page, "storage-filled");
});
