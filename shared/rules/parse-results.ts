// Reads the results of a shoe as people write them, and refuses what can be read in two ways.
import { InputError } from "../input-error.ts";
import type { Winner } from "./drawing.ts";

const SPELLINGS: Record<Winner, string[]> = {
  banker: ["b", "banker", "庄", "莊"],
  player: ["p", "player", "闲", "閒", "閑"],
  tie: ["t", "tie", "和"],
};

const WINNERS = Object.keys(SPELLINGS) as Winner[];
const winnerNamed = (word: string): Winner | undefined =>
  WINNERS.find((winner) => SPELLINGS[winner].includes(word.toLowerCase()));

const wordsIn = (text: string): string[] => text.match(/[a-z]+|[^\s,;、"]/giu) ?? [];

/** A sheet may have a column for each winner, under its name. That header is no coup. */
function withoutHeader(text: string): string {
  const [first = [], ...rows] = text
    .split(/[\r\n]+/)
    .filter((line) => wordsIn(line).length > 0)
    .map((line) => line.split(/[,;\t]/).map((cell) => cell.replaceAll('"', "").trim()));
  const names = first.flatMap((cell) => cell.match(/\S+/g) ?? []);
  const headed = new Set(names.map(winnerNamed));
  if (rows.length === 0 || names.length < 2 || headed.has(undefined) || headed.size < names.length) return text;
  const inOwnColumn = (row: string[]): boolean =>
    row.every((cell, at) => !cell || winnerNamed(cell) === winnerNamed(first[at] ?? ""));
  const isByColumn = rows.every((row) => row.length > 1 && row.filter(Boolean).length === 1);
  if (isByColumn && rows.every(inOwnColumn)) return rows.flat().join(" ");
  // Full rows under two names, or under letters, are results, as on a bead plate.
  if (!isByColumn && (names.length < 3 || names.every((name) => /^[bpt]$/i.test(name)))) return text;
  throw new InputError(
    `The first line, ${JSON.stringify(names.join(","))}, may be a header or ${names.length} results. Give only the results, in order, on one line or one to a line.`,
  );
}

/** Scorecards write PP or BP after a result for a pair, and the same letters can be two coups. */
function refusePairMarks(text: string): void {
  const words = wordsIn(text);
  const isMark = (word = ""): boolean => /^[PB]P$/i.test(word);
  if (!words.every((word) => winnerNamed(word) || isMark(word))) return;
  const groups = text
    .split(/[\r\n,;、]/)
    .map(wordsIn)
    .filter((group) => group.length > 0);
  const at = words.findIndex((word, nth) => isMark(word) && winnerNamed(words[nth - 1] ?? ""));
  // Streaks with one kind of separator, as in `B PP B`, never have BP, nor PP after a P.
  const areStreaks =
    (groups.length === 1 || groups.length === words.length) &&
    words.every((word, nth) => !isMark(word) || (/^P/i.test(word) && winnerNamed(words[nth - 1] ?? "") !== "player"));
  if (at < 0 || areStreaks) return;
  throw new InputError(
    `${JSON.stringify(words.slice(at - 1, at + 1).join(" "))} may be one coup with a pair, or three coups. Leave out the marks for pairs, or write each coup apart.`,
  );
}

/** Reads results such as `BBPT`, `banker tie` or `庄闲和`, in either case, with or without spaces, commas and quotes. */
export function parseResults(given: string): Winner[] {
  // A Chinese keyboard types full-width letters and commas, which NFKC makes plain.
  const text = withoutHeader(given.normalize("NFKC"));
  refusePairMarks(text);
  // Letters with a vowel among them are one word.
  return wordsIn(text)
    .flatMap((word) => (/[aeiou]/i.test(word) ? [word] : [...word]))
    .map((result, at) => {
      const winner = winnerNamed(result);
      if (winner) return winner;
      const expected = "B, P or T, or banker, player or tie, or 庄, 闲 or 和";
      throw new InputError(`Result ${at + 1} is ${JSON.stringify(result.slice(0, 20))}: expected ${expected}.`);
    });
}
