import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { TRANSLATIONS, translation } from "../../scripts/languages.mjs";
import { eventually, resultOf, textOf, useCasino } from "./browser.js";

const casino = useCasino({ sweepSeconds: 0 });
const SMALL_PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** As docs/embedding.md promises. */
const MAX_PAGE_BYTES = 300_000;

function session(options) {
  const id = randomUUID();
  const request = { player: id, game: "punto-banco", currency: "USD", ...options };
  return casino.partner("PUT", `/v1/sessions/${id}`, request, "sandbox");
}

const languageOf = (page) => eventually(() => page.locator("html").getAttribute("lang"));

/** The texts that are wider than their own box, or reach past the screen outside a part that scrolls. */
const cutOff = (page) =>
  page.evaluate(() => {
    const scrolls = (element) =>
      element && (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
    const hasText = ({ childNodes }) =>
      [...childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    return [...document.querySelectorAll("body *:not(svg *, .spoken, .mark)")]
      .filter((element) => hasText(element) && element.checkVisibility())
      .filter((element) => {
        const offScreen = element.getBoundingClientRect().right > screen.width + 1 && !scrolls(element);
        return offScreen || (element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1);
      })
      .map((element) => element.textContent);
  });

test.each(["en", ...TRANSLATIONS])(
  "a round in %s loads no other language, and fits a small phone",
  async (language) => {
    const page = await casino.visit(undefined, { ...SMALL_PHONE, locale: "fr-FR" });
    const responses = [];
    page.on("response", (response) => /\/(play|assets)\b/.test(response.url()) && responses.push(response));
    await page.goto((await session({ language })).launchUrl);
    await page.locator("#spot-banker").click();
    await page.locator("#deal").click();
    const link = page.locator("#last-check a[href]");
    await link.waitFor();
    await languageOf(page).toBe(language);
    expect(await cutOff(page)).toEqual([]);

    const catalogs = ["en", ...TRANSLATIONS].filter((tag) =>
      responses.some((one) => one.url().includes(`/assets/${tag}-`)),
    );
    expect(catalogs).toEqual([language]);
    const bodies = await Promise.all(responses.map((response) => response.body()));
    expect(Buffer.concat(bodies).length).toBeLessThanOrEqual(MAX_PAGE_BYTES);
    const large = responses.filter((_, at) => bodies[at].toString().length >= 1024);
    expect(new Set(large.map((response) => response.headers()["content-encoding"]))).toEqual(new Set(["gzip"]));

    await page.goto(await link.evaluate(({ href }) => href));
    expect(await resultOf(page)).toContain(
      language === "en" ? "It checks out" : translation(language)["verdict.passed"],
    );
    expect(await cutOff(page)).toEqual([]);
  },
);

test("the session's language comes before the browser's, and the player's choice before both", async () => {
  const page = await casino.visit((await session({ language: "es-MX" })).launchUrl, { locale: "ja-JP" });
  await textOf(page, "#balance").toBe("100,000.00 USD");
  await textOf(page, "#deal").toBe("Repartir");
  await page.getByRole("combobox").selectOption("ko");
  await textOf(page, "#deal").toBe("딜");
  await page.reload();
  await textOf(page, "#deal").toBe("딜");
});

test.each([
  ["zh-HK", undefined, "zh-Hant"],
  ["zh-SG", undefined, "zh-Hans"],
  ["es-AR", "pt", "es"],
  ["de-DE", undefined, "en"],
])("a browser in %s, with a session in %s, gets %s", async (locale, language, spoken) => {
  const page = await casino.visit((await session({ language })).launchUrl, { locale });
  await page.locator("#spot-banker").waitFor();
  await languageOf(page).toBe(spoken);
});

test("the offline verifier has every language, and words its verdict again in the one chosen", async () => {
  const page = await casino.visit(new URL("../../dist/web/verify.html#eyJhbGciOiJFZERTQS", import.meta.url).href, {
    offline: true,
  });
  for (const language of TRANSLATIONS) {
    await page.locator("#languages select").selectOption(language);
    await textOf(page, "#result h2").toBe(translation(language)["unusable.cutShortTitle"]);
    await textOf(page, "h1").toBe(translation(language)["verify.heading"]);
  }
});
