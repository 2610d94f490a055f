// A busy partner's month in the back office.

import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { MONTH, seedMonth } from "../support/month.js";
import { barriersIn, dollars, press, textOf, useCasino } from "./browser.js";

const SLOW_MS = 600_000;
const casino = useCasino({ sweepSeconds: 0 });
const total = (rows, part) => rows.reduce((sum, row) => sum + row[part], 0);

test("of 50,000 rounds, the download holds each one of the reader's month, and adds up to the report", {
  timeout: SLOW_MS,
}, async () => {
  const { server } = casino;
  const all = await seedMonth(server, { partner: "sandbox", apiKey: "sandbox", rounds: 51_700 });
  const rows = all.filter(({ time }) => time >= "2026-02-28T16:00" && time < "2026-03-31T16:00");
  expect(rows.length).toBeGreaterThan(50_000);
  await server.sweep();

  const link = `${server.offices.sandbox}&screen=reports&${new URLSearchParams(MONTH)}`;
  const page = await casino.visit(link, { timezoneId: "Asia/Manila" });
  const [staked, returned] = [total(rows, "staked"), total(rows, "returned")];
  await textOf(page, "#totals").toContain(`Staked${dollars(staked)}Revenue${dollars(staked - returned)}`);
  const days = await page.getByRole("region", { name: "By day" }).locator("tbody tr").allInnerTexts();
  expect(days).toHaveLength(31);
  expect(days.filter((day) => !day.includes("Within luck"))).toEqual([]);
  expect(await barriersIn(page)).toEqual([]);
  await page.getByRole("link", { name: "bet", exact: true }).click();
  await textOf(page, '[aria-label="By bet"]').toMatch(/Banker.*98\.94%.*Tie.*85\.64%/);

  await page.getByRole("link", { name: "Downloads" }).click();
  const [file] = await Promise.all([
    page.waitForEvent("download", { timeout: SLOW_MS }),
    press(page, "Download rounds"),
  ]);
  const sheet = parse(readFileSync(await file.path()), { columns: true, bom: true });
  expect(file.suggestedFilename()).toBe("sandbox-rounds-2026-03-01-to-2026-03-31.csv");
  expect(new Set(sheet.map((row) => row["Round id"])).size).toBe(rows.length);
  expect([sheet.length, sheet[0].Day, sheet.at(-1).Day]).toEqual([rows.length, MONTH.from, MONTH.to]);
  const cents = (column) => sheet.reduce((sum, row) => sum + Math.round(100 * row[column]), 0);
  expect([cents("Staked"), cents("Returned")]).toEqual([staked, returned]);
});
