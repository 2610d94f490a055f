import { closeSync, openSync, readSync } from "node:fs";
import { InputError, MAX_FILE_BYTES, utf8TextOf } from "../../shared/input-error.ts";

export interface JsonOption {
  json?: boolean;
}

/** Prints `data` as one line of JSON with `--json`, and otherwise the text for people. */
export function print(options: JsonOption, data: unknown, forPeople: () => string): void {
  console.log(options.json ? JSON.stringify(data) : forPeople());
}

/** Reads a file, or standard input for `-`. A pipe has no size to check first, so it reads one byte past the limit. */
export function readText(path: string, maxBytes: number = MAX_FILE_BYTES): string {
  try {
    const file = path === "-" ? 0 : openSync(path, "r");
    const bytes = Buffer.alloc(maxBytes + 1);
    let length = 0;
    for (let read = 1; read > 0 && length <= maxBytes; length += read) read = readSync(file, bytes.subarray(length));
    if (path !== "-") closeSync(file);
    if (length > maxBytes) throw new Error(`It is over the limit of ${maxBytes / 1e6} MB.`);
    const text = utf8TextOf(bytes.subarray(0, length));
    if (text === undefined)
      throw new Error("It is not UTF-8 text, but another encoding or a picture. Save it as UTF-8.");
    return text;
  } catch (error) {
    throw new InputError(`Cannot read ${path === "-" ? "standard input" : path}: ${(error as Error).message}`);
  }
}

/** An option parser for commander. */
export function wholeNumber(flag: string, min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InputError(`${flag} must be a whole number from ${min} to ${max}, not "${text}".`);
  };
}

type Cell = string | number | undefined;

/**
 * Aligns rows of cells. The first `textColumns` go to the left, and the figures after them to the right.
 * A partner's own text cannot send controls to the terminal.
 */
export function columns(rows: Cell[][], textColumns = 1): string {
  const lines = rows.map((row) => row.map((cell) => String(cell ?? "-").replace(/[\p{Cc}\p{Cf}]/gu, " ")));
  const widths: number[] = [];
  for (const line of lines)
    for (const [at, cell] of line.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const pad = (cell: string, at: number): string => cell[at < textColumns ? "padEnd" : "padStart"](widths[at] ?? 0);
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}

/** Rows under a header, or `whenEmpty`. */
export function listing(header: string[], rows: Cell[][], whenEmpty: string): string {
  return rows.length === 0 ? whenEmpty : columns([header, ...rows], header.length);
}

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(4)}%`;
}

/** Progress goes to standard error, on one line in a terminal, so that the result can be piped. */
export function progress(text: string, finished: boolean): void {
  process.stderr.write(process.stderr.isTTY ? `\r${text}${finished ? "\n" : ""}` : `${text}\n`);
}
