import { describe, expect, test } from "vitest";
import { translation } from "../../scripts/languages.mjs";
import { cli } from "../support/server.js";
import {
  cardsOf,
  dollars,
  eventually,
  fileSavedBy,
  markOf,
  overflowOf,
  PHONE,
  playRound,
  press,
  resultOf,
  tabOpenedBy,
  textOf,
  useCasino,
} from "./browser.js";

const casino = useCasino({
  games: {
    games: [
      { id: "unhurried", minRoundSeconds: 3600 },
      { id: "shallow", cutCard: 395 },
    ],
  },
});

const { sitDown } = casino;
const verifyOwn = () => [
  "verify",
  "-",
  "--json",
  "--own-device",
  "--keys",
  `${casino.server.url}/.well-known/jwks.json`,
];

describe("playing", () => {
  test("with no token it offers a demo of each game, and one click on the mark proves the round", async () => {
    const page = await casino.visit(`${casino.server.url}/play`);
    const { games } = (await casino.server.call("GET", "/v1/games")).body;
    await eventually(() => page.locator(".game b").allTextContents()).toEqual(games.map(({ name }) => name));
    await page.getByRole("button", { name: "Makccarat" }).click();
    await textOf(page, "#balance").toBe("100,000.00 USD");
    await textOf(page, "#game-name").toBe("Makccarat");
    await playRound(page, 1);
    await playRound(page, 2);
    expect(await resultOf(await tabOpenedBy(page, markOf(page, 2)))).toContain("Round 2 is proved.");

    const balance = await page.locator("#balance").textContent();
    await page.getByRole("link", { name: "Back to the lobby" }).click();
    await page.getByRole("link", { name: "Go back to your table" }).click();
    await textOf(page, "#balance").toBe(balance);
  });

  test("the cards, call, balance and roads are those of the service", async () => {
    const { session, page } = await sitDown();
    await page.locator("#spot-playerPair").click();
    await playRound(page, 1, "player");
    const round = await casino.ask(session, "/rounds/1");
    expect(round.bets).toMatchObject({ player: { stake: 2500 }, playerPair: { stake: 2500 } });
    expect(await cardsOf(page, "player")).toEqual(round.player.cards);
    expect(await cardsOf(page, "banker")).toEqual(round.banker.cards);
    await textOf(page, "#call").toContain(round.steps.at(-1).text);
    await textOf(page, "#balance").toBe(dollars(round.balance));
    await textOf(page, ".road.beadPlate .mark").toBe(round.winner[0].toUpperCase());
    expect(await page.locator(".road").count()).toBe(5);
  });

  test("cards come one call at a time, and nothing gives the result away before the last", async () => {
    const { session, page } = await sitDown({}, { reducedMotion: "no-preference" });
    const scenes = await page.evaluateHandle(() => {
      const seen = [];
      const text = (id) => document.getElementById(id).textContent;
      new MutationObserver(() =>
        seen.push({
          call: text("call"),
          cards: document.querySelectorAll("#hands .card").length,
          told: text("balance") + text("roads") + text("latest"),
        }),
      ).observe(document.querySelector(".felt"), { childList: true, subtree: true });
      return seen;
    });
    await playRound(page, 1);
    const [seen, { steps }] = [await scenes.jsonValue(), await casino.ask(session, "/rounds/1")];
    const spoken = steps.filter(({ card }) => !card).map(({ text }) => text);
    expect(seen.map(({ call }) => call)).toEqual(expect.arrayContaining(spoken.slice(0, -1)));
    expect(seen.map(({ cards }) => cards)).toEqual(expect.arrayContaining([1, 2, 3, 4]));
    const before = seen.filter(({ call }) => !call.startsWith(spoken.at(-1)));
    expect(new Set(before.map(({ told }) => told)).size).toBe(1);
  });

  test("with reduced motion nothing moves", async () => {
    const { page } = await sitDown();
    const moving = await page.evaluateHandle(() => {
      const counts = new Set();
      new MutationObserver(() => counts.add(document.getAnimations().length)).observe(document.body, {
        childList: true,
        subtree: true,
      });
      return counts;
    });
    await playRound(page, 1);
    expect(await moving.evaluate((counts) => [...counts])).toEqual([0]);
  });

  test("chips keep to the limits and the balance", async () => {
    const { page } = await sitDown({ buyIn: 20_000 });
    const bet = async (chip, spot) => {
      await page.getByRole("radio", { name: dollars(chip), exact: true }).check();
      await page.locator(`#spot-${spot}`).click();
    };
    await bet(100, "banker");
    await textOf(page, "#notice").toBe("The least on Banker is 25.00 USD, so your bet was raised to that.");
    await bet(50_000, "small");
    await textOf(page, "#notice").toBe("The most on Small is 100.00 USD.");
    await bet(10_000, "player");
    await textOf(page, "#notice").toBe("Your balance does not cover that bet.");
    await textOf(page, "#staked").toBe("125.00 USD");
    await press(page, "Undo");
    await press(page, "Double");
    await textOf(page, "#staked").toBe("50.00 USD");
    await press(page, "Clear");
    await textOf(page, "#staked").toBe("0.00 USD");
    await press(page, "Undo");
    await textOf(page, "#staked").toBe("50.00 USD");
  });

  test("it plays by keyboard alone", async () => {
    const { session, page } = await sitDown();
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const tabTo = async (id) => {
      for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
        expect(tabs).toBeLessThan(80);
        await type("Tab");
      }
    };
    await tabTo("spot-tie");
    await type("Enter", "Delete", "Tab", "Space");
    await tabTo("chip-3");
    await type("ArrowLeft", "b");
    await tabTo("deal");
    await type("Enter");
    await markOf(page, 1).waitFor();
    expect(await page.evaluate(() => document.activeElement.id)).toBe("deal");
    await type("r", "x", "3", "p", "t", "u", "d");
    await markOf(page, 2).waitFor();
    const stakes = async (round) =>
      Object.entries((await casino.ask(session, `/rounds/${round}`)).bets).map(([bet, { stake }]) => `${bet} ${stake}`);
    expect(await stakes(1)).toEqual(["banker 3000"]);
    expect(await stakes(2)).toEqual(["player 2500", "banker 6000"]);

    await tabTo("open-rules");
    await type("Enter", "b");
    expect(await page.locator(".pay-table li", { hasText: /^Banker25/ }).innerText()).toMatch(
      /25 – 10,000 USD · House edge 1\.06%.*5% commission/s,
    );
    await type("Escape");
    expect(await page.evaluate(() => document.activeElement.id)).toBe("open-rules");
    await textOf(page, "#staked").toBe("0.00 USD");
  });

  test.each([
    ["JPY", "100,000 JPY", ["100", "500", "2.5K", "10K", "50K", "250K"]],
    ["KWD", "100.000 KWD", ["0.100", "0.500", "2.500", "10", "50", "250"]],
    ["BTC", "0.00100000 BTC", ["0.000001", "0.000005", "0.000025", "0.0001", "0.0005", "0.0025"]],
  ])("%s has its own decimals and chips, and fits a phone", async (currency, balance, chips) => {
    const { page } = await sitDown({ currency }, PHONE);
    await textOf(page, "#balance").toBe(balance);
    expect(await page.locator("#rack .chip").allTextContents()).toEqual(chips);
    await playRound(page, 1);
    expect(await overflowOf(page)).toBe(0);
  });

  test("the cut card ends the shoe, and play goes on with a new one", async () => {
    const { session, page } = await sitDown({ game: "shallow", buyIn: 1_000_000 });
    let round = 0;
    while (!(await page.locator("#notice").textContent())) await playRound(page, ++round);
    await textOf(page, "#notice").toContain("Shoe 1 has ended");
    const { seed } = await casino.ask(session, `/rounds/${round}`);
    const proof = JSON.parse(
      (
        await cli(verifyOwn(), {
          input: (await fileSavedBy(page, () => press(page, "Save the proof"))).text,
        })
      ).stdout,
    );
    expect(proof).toMatchObject({ ok: true, level: "proved" });
    await press(page, "Fairness");
    await textOf(page, "[data-shoe='1']").toContain(seed);
    expect(await page.getByRole("button", { name: "End the shoe" }).count()).toBe(0);
    await press(page, "Close");
    await playRound(page, round + 1);
    expect(await page.locator(".road.beadPlate .mark").count()).toBe(1);
    expect(await resultOf(await tabOpenedBy(page, markOf(page, round + 1)))).toContain("Burned first");
  });

  test("a game's pause between rounds holds the Deal button", async () => {
    const { page } = await sitDown({ game: "unhurried" });
    await playRound(page, 1);
    await press(page, "Repeat");
    await textOf(page, "#prompt").toBe("The next round opens shortly");
    await textOf(page, "#countdown").toMatch(/^3[56]\d\d$/);
    expect(await page.locator("#deal").isDisabled()).toBe(true);
  });
});

describe("fairness", () => {
  test("the player's words start the seed, and the revealed shoe's transcript passes the command line", async () => {
    const { session, page } = await sitDown({ dealing: "open" });
    await press(page, "Fairness");
    await page.getByLabel("Your words").fill("x".repeat(200));
    await page.getByText("That is too long").waitFor();
    await page.getByLabel("Your words").fill("<b>lucky</b> 八");
    await press(page, "Close");
    await playRound(page, 1);
    expect((await casino.ask(session, "/rounds/1")).entropy).toMatch(/^<b>lucky<\/b> 八:[0-9a-f]{32}$/);

    await press(page, "Fairness");
    await page.getByRole("button", { name: "End the shoe and reveal its seed" }).dblclick({ delay: 150 });
    await textOf(page, "#shoe-state").toContain("Shoe 2");
    await textOf(page, "[data-shoe='1']").toContain((await casino.ask(session, "/shoes/1")).seed);
    expect((await casino.ask(session)).shoe).toBe(2);
    const { name, text } = await fileSavedBy(page, () => press(page, "Download the transcript"));
    expect(name).toBe("fairshoe-shoe-1.json");
    const { stdout } = await cli(verifyOwn(), { input: text });
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, level: "proved" });
  });

  test("a mark from two shoes back is still proved", async () => {
    const { page } = await sitDown();
    for (const round of [1, 2, 3]) {
      await playRound(page, round);
      await press(page, "Fairness");
      await press(page, "End the shoe and reveal its seed");
      await textOf(page, "#shoe-state").toContain(`Shoe ${round + 1}`);
      await press(page, "Close");
    }
    await press(page, "History");
    const mark = page.locator(".history").getByRole("link", { name: "open round 1 in" });
    expect(await resultOf(await tabOpenedBy(page, mark))).toContain("Round 1 is proved.");
  });

  test("a history link shows every round after the session has closed, and takes no bet", async () => {
    const { session, page } = await sitDown({ buyIn: 1_000_000 });
    for (let round = 1; round <= 22; round++) await playRound(page, round);
    const { historyUrl, seed } = await casino.partner("DELETE", `/v1/sessions/${session.id}`);
    await page.reload();
    await textOf(page, "#prompt").toBe("This table has closed");

    const archive = await casino.visit(historyUrl);
    await press(archive, "Earlier rounds");
    await eventually(() => archive.locator(".history .check").count()).toBe(22);
    await press(archive, "Replay round 2");
    await markOf(archive, 2).waitFor();
    expect(await cardsOf(archive, "banker")).toEqual((await casino.ask(session, "/rounds/2")).banker.cards);
    expect(await archive.getByRole("button", { name: "Deal" }).count()).toBe(0);
    await press(archive, "Fairness");
    expect(await archive.getByLabel("Your words").count()).toBe(0);
    expect(JSON.parse((await fileSavedBy(archive, () => press(archive, "Download the transcript"))).text).seed).toBe(
      seed,
    );
  });
});

describe("when things go wrong", () => {
  test.each([
    ["the bet never arrived", (route) => route.abort()],
    ["its answer was lost", (route) => route.fetch().then(() => route.abort())],
  ])("a reload in mid-round finishes it once, with the same seed, when %s", async (_, lose) => {
    const { session, page } = await sitDown({ dealing: "open" });
    const lost = new Promise((resolve) =>
      page.route("**/rounds", (route) =>
        lose(route).then(
          () => resolve(route.request().postDataJSON()),
          () => {},
        ),
      ),
    );
    await page.locator("#spot-banker").click();
    await press(page, "Deal");
    const { clientSeed } = await lost;
    await page.goto("about:blank");
    await page.unroute("**/rounds");
    await page.goto(session.launchUrl);
    await markOf(page, 1).waitFor();
    const { rounds } = await casino.ask(session, "/rounds");
    expect(rounds).toMatchObject([{ round: 1, entropy: clientSeed }]);
    await textOf(page, "#balance").toBe(dollars(97_500 + rounds[0].bets.banker.returned));
    await page.reload();
    expect(await resultOf(await tabOpenedBy(page, markOf(page, 1)))).toContain("Round 1 is proved.");
  });

  test("with no connection the bet is held, until the player tries again", async () => {
    const { page } = await sitDown({ dealing: "open" });
    await page.route("**/rounds", (route) => route.abort());
    await page.locator("#spot-banker").click();
    await press(page, "Deal");
    await textOf(page, "#prompt").toBe("Your bet has had no answer yet");
    expect(await page.locator("#spot-player").isDisabled()).toBe(true);
    await press(page, "Try again");
    await page.unroute("**/rounds");
    await markOf(page, 1).waitFor();
  });

  test("a bet that the wallet refuses is void, and the next round shows what it would have returned", async () => {
    const { session, page } = await sitDown({ partner: "sandbox", dealing: "open" });
    await casino.server.wallet.fault("refuse", { call: "debit", player: session.player, times: 1 });
    await page.locator("#spot-banker").click();
    await press(page, "Deal");
    await textOf(page, "#notice").toContain("voided");
    await textOf(page, "#latest .tag").toBe("Void");
    await press(page, "Deal");
    await markOf(page, 2).waitFor();
    const { bets } = await casino.ask(session, "/rounds/2");
    await textOf(page, "#balance").toBe(dollars((await casino.ask(session, "/balance")).balance));
    await press(page, "Fairness");
    expect(await page.locator("#sheet td").last().textContent()).toBe(dollars(bets.banker.returned));
  });

  test("a second window that is behind takes no bet, and catches up", async () => {
    const { session, page } = await sitDown();
    await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
    await playRound(await casino.visit(session.launchUrl), 1);
    await page.locator("#spot-tie").click();
    await press(page, "Deal");
    await textOf(page, "#notice").toContain(
      "Your bet was not placed (25.00 USD). That round was played in another window.",
    );
    await markOf(page, 1).waitFor();
    await press(page, "Deal");
    await markOf(page, 2).waitFor();
  });

  test("a messenger's fragment opens the lobby, which Back returns to in the language chosen since", async () => {
    const page = await casino.visit(`${casino.server.url}/play#tgWebAppData=query_id%3D1&tgWebAppVersion=7.0`);
    await page.locator(".game").first().click();
    await textOf(page, "#prompt").toBe("Place your bets");
    await page.locator("#room select.language").selectOption("es", { force: true });
    await textOf(page, "#squeeze").toBe("Destapar");
    await page.goBack();
    await page.locator("#lobby a.primary").waitFor();
    expect(await page.title()).toBe(translation("es")["lobby.title"]);

    await page.evaluate(() => {
      const key = "fairshoe-page:demo";
      localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), expiresAt: "2020-01-01T00:00:00Z" });
    });
    await page.reload();
    await page.locator(".game").first().waitFor();
    expect(await page.locator("#lobby a.primary").count()).toBe(0);
  });

  test("the B and D keys work on a Russian layout", async () => {
    const { page } = await sitDown();
    for (const init of [
      { key: "и", code: "KeyB" },
      { key: "в", code: "KeyD" },
    ])
      await page.locator("body").dispatchEvent("keydown", init);
    await markOf(page, 1).waitFor();
  });

  test("a damaged link says so", async () => {
    const { launchUrl } = await casino.session();
    await textOf(await casino.visit(launchUrl.slice(0, -3)), "#lobby [role=alert]").toContain("not valid");
    await textOf(await casino.visit(launchUrl.split("&")[0]), "#lobby [role=alert]").toContain("cut short");
  });
});
