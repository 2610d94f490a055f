import { beforeEach, expect, test } from "vitest";
import { amount, compactAmount, gainOrLoss, money, range, shortAmount } from "../../clients/web/parts/money.ts";
import { betName, callOf, gameName, payRules } from "../../clients/web/parts/names.ts";
import { setWords } from "../../clients/web/parts/words.ts";
import { BET_NAMES, BUILT_IN_GAMES, betOf, rulesText, stepsOf } from "../../shared/rules/index.ts";
import { coupOf } from "../support/coups.js";
import { speakInTest } from "../support/words.js";

const currency = (code, decimals, label) => ({ code, decimals, label });

beforeEach(() => speakInTest("play"));

test.each([
  ["en", amount, Number.MAX_SAFE_INTEGER, currency("SOL", 9), "9,007,199.254740991"],
  ["en", amount, 2n ** 64n + 1n, currency("USD", 2), "184,467,440,737,095,516.17"],
  ["es", money, 1234550, currency("EUR", 2), "12.345,50 EUR"],
  ["es-MX", money, 1234550, currency("MXN", 2), "12,345.50 MXN"],
  ["ja", money, 1000, currency("GC", 0), "1,000 GC"],
  ["en", money, 150000, currency("MBTC", 5, "mBTC"), "1.50000 mBTC"],
  ["en", gainOrLoss, -5, currency("USD", 2), "−0.05"],
  ["en", gainOrLoss, 950, currency("USD", 2), "+9.50"],
  ["en", gainOrLoss, 0, currency("USD", 2), "0.00"],
  ["en", shortAmount, 2500, currency("KWD", 3), "2.500"],
  ["en", shortAmount, 500, currency("USD", 2), "5"],
  ["en", range, { min: 2500, max: 1_000_000 }, currency("KWD", 3), "2.500 – 1,000.000"],
  ["en", range, { min: 2500, max: 1_000_000 }, currency("USD", 2), "25 – 10,000"],
  ["en", range, { min: 2500, max: 1_000_000 }, currency("BTC", 8), "0.000025 – 0.01"],
  ["en", compactAmount, 100000, currency("BTC", 8), "0.001"],
  ["en", compactAmount, 2500000, currency("USD", 2), "25K"],
  ["en", compactAmount, 1234567, currency("JPY", 0), "1,234,567"],
  ["zh-Hans", compactAmount, 2500000, currency("CNY", 2), "2.5万"],
])("an amount in %s is exact: case %#", (locale, format, units, inCurrency, text) => {
  setWords({}, locale);
  expect(format(units, inCurrency)).toBe(text);
});

test.each(BUILT_IN_GAMES)("the page words $id's bets as the rules do", (game) => {
  expect(gameName(game)).toBe(game.name);
  for (const name of BET_NAMES) {
    const bet = betOf(name, game);
    expect([betName(name), ...payRules(name, game)]).toEqual([bet.label, ...rulesText(bet)]);
  }
});

test.each(["9H 2C KS 5D", "2H 3C 3S 4D 4C", "6H 2C KS 2D 4C"])("the croupier calls %s as the service does", (cards) => {
  const coup = coupOf(cards);
  const spoken = stepsOf("punto-banco", coup, []).filter(({ card }) => !card);
  expect(spoken.map((step) => callOf(step, coup))).toEqual(spoken.map(({ text }) => text));
});
