// The table against a house that lies, and signs its lies.
import { describe, expect, onTestFinished, test } from "vitest";
import { startCheatingHouse } from "../support/cheating-house.js";
import { dollars, fileSavedBy, markOf, playRound, press, resultOf, textOf, useCasino } from "./browser.js";

const casino = useCasino({ games: { games: [{ id: "quick", extends: "mini-baccarat", bettingSeconds: 4 }] } });

async function sitDown(session) {
  const house = await startCheatingHouse(casino.server.url);
  onTestFinished(house.stop);
  const page = await casino.visit(session.launchUrl.replace(casino.server.url, house.url));
  await page.locator("#room").waitFor();
  return { house, page, session };
}

async function afterAnHonestRound() {
  const seat = await sitDown(await casino.session({ dealing: "open" }));
  await playRound(seat.page, 1);
  return seat;
}

async function bet(page) {
  await page.locator("#spot-banker").click();
  await page.locator("#deal").click();
}

async function expectStopped(page, meaning) {
  await textOf(page, "#notice").toContain(`betting has stopped. ${meaning}`);
  await textOf(page, "#prompt").toBe("Betting has stopped");
  expect(await page.locator("#spot-player").isDisabled()).toBe(true);
}

async function verifierOn(page, house) {
  const { text } = await fileSavedBy(page, () => press(page, "Save the evidence"));
  await page.goto(`${house.url}/verify`);
  await page.locator("#file").setInputFiles({ name: "evidence.json", mimeType: "", buffer: Buffer.from(text) });
  return resultOf(page);
}

const UNSIGNED_COPY = "The house's record and your copy of the bet differ";

describe("at a private table", () => {
  test.each([
    ["wrong-cards", "The cards or the result are not"],
    ["wrong-payout", "A bet was not paid"],
    ["wrong-balance", "The balance does not add up"],
    ["other-seed", "The cards were picked with another seed", UNSIGNED_COPY],
    ["other-bets", "The bets are not the ones", UNSIGNED_COPY],
    ["other-key", "The house's key is not the one"],
    ["other-rules", "The rules are not the ones"],
    ["stacked-shoe", "The shoe does not hold the cards"],
    ["stacked-offer", "The shoe does not hold the cards"],
    ["unsigned-lie", "The cards or the result are not", "This is incomplete, or its text differs"],
    ["unpublished-key", "It was not signed with this house's keys"],
  ])(
    "%s stops the betting, and the verifier finds it in the saved evidence",
    async (trick, meaning, inVerifier = meaning) => {
      const { house, page } = await afterAnHonestRound();
      const balance = await page.locator("#balance").textContent();
      house.cheat(trick);
      await bet(page);
      await expectStopped(page, meaning);
      expect(await page.getByRole("link", { name: "open round 2 in" }).count()).toBe(0);
      expect(await page.locator("#balance").textContent()).toBe(balance);
      expect(await verifierOn(page, house)).toMatch(new RegExp(`does not check out.*${inVerifier}`, "s"));
    },
  );

  test.each([
    ["swapped-commitment", "The house's key is not the one"],
    ["false-scoreboard", "The scoreboard does not match"],
  ])("with %s the table does not open again", async (trick, meaning) => {
    const { house, page } = await afterAnHonestRound();
    house.cheat(trick);
    await page.reload();
    await textOf(page, "#lobby [role=alert]").toContain(meaning);
    expect(await page.locator("#room").isHidden()).toBe(true);
  });

  test.each([
    ["wrong-seed", "End the shoe and reveal its seed", "The revealed seed is not"],
    ["rewritten-bets", "Download the transcript", "The bets are not the ones"],
  ])("%s, which shows only in a sheet, stops the betting too", async (trick, action, meaning) => {
    const { house, page } = await afterAnHonestRound();
    house.cheat(trick);
    await press(page, "Fairness");
    await press(page, action);
    await textOf(page, "#sheet .refused").toContain(meaning);
    await press(page, "Close");
    await expectStopped(page, meaning);
  });

  test("refusing a bet only brings the same seed again", async () => {
    const { house, page, session } = await afterAnHonestRound();
    house.cheat("refused-bet");
    await bet(page);
    await textOf(page, "#notice").toContain("paused betting");
    const { clientSeed } = house.requests.findLast(({ method }) => method === "POST").body;
    house.honest();
    await page.reload();
    await playRound(page, 2, "player");
    const { entropy, winner } = await casino.ask(session, "/rounds/2");
    expect(entropy).toBe(clientSeed);
    await press(page, "Fairness");
    await textOf(page, "#sheet td:last-child").toBe(dollars({ banker: 4875, tie: 2500, player: 0 }[winner]));
  });
});

describe("at a shared table", () => {
  async function cheatedBy(trick) {
    const [session] = await casino.seats("quick", 3);
    const seat = await sitDown(session);
    seat.house.cheat(trick);
    await bet(seat.page);
    return seat;
  }

  test.each([
    ["known-beacon", "The public random number, or its timing"],
    ["forged-beacon", "The public random number, or its timing"],
    ["dropped-bet", "The records are damaged, or do not agree", "The records do not fit together"],
  ])("%s stops the betting, and no card is shown", async (trick, meaning, inVerifier = meaning) => {
    const { house, page } = await cheatedBy(trick);
    await expectStopped(page, meaning);
    expect(await page.locator("#hands .card").count()).toBe(0);
    expect(await verifierOn(page, house)).toMatch(new RegExp(`does not check out.*${inVerifier}`, "s"));
  });

  test("a bet accepted after its beacon is dealt, with a warning", async () => {
    const { page } = await cheatedBy("late-acceptance");
    await markOf(page, 1).waitFor();
    await textOf(page, "#notice").toContain("too late for this round to be proved fair");
  });
});
