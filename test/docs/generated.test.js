import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PAGES, withTables } from "../../scripts/docs.mjs";
import { ERRORS } from "../../shared/contract/errors.ts";
import { loadGames } from "../../shared/contract/game-file.ts";

const [games, api] = PAGES.map((page) => readFileSync(page, "utf8"));

test("the generated tables are current (else run `npm run docs`)", () => {
  expect(withTables(games.replace(/^\| `makccarat` .*\n/m, ""))).toBe(games);
  expect(withTables(api.replace(/^\| `GET \/health` .*\n/m, ""))).toBe(api);
});

test("every error code is listed", () => {
  expect(Object.keys(ERRORS).filter((code) => !api.includes(`\n| \`${code}\` |`))).toEqual([]);
});

test("the game file of the games page loads", () => {
  const loaded = loadGames(JSON.parse(/```json\n(.*?)```/s.exec(games)[1]));
  expect(loaded.at(-1).definition).toMatchObject({ id: "salon", decks: 6, tiePays: 9 });
});
