/** A spreadsheet would run these as formulas. An apostrophe is among them, so that adding one can be undone. */
const NEEDS_APOSTROPHE = /^('|\s*[=+\-@＝＋－＠])/;

const quoted = (text: string): string => (/[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** One cell, as RFC 4180 has it. A partner's text stays text, and a negative amount stays a number. */
export function csvCell(value: unknown): string {
  let text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  if (NEEDS_APOSTROPHE.test(text) && !/^-\d+(\.\d+)?$/.test(text)) text = `'${text}`;
  return quoted(text);
}

/** A spreadsheet would take these for a number, a date or a truth value, and so change them: 007, 1e5, 3-4 or MAR1. */
const LOOKS_LIKE_VALUE =
  /^(?=.*\p{Nd})(?:[\p{Nd}\p{Sc}\s.,:/%()+e年月日-]|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|[ap]m)+$|^(true|false)$/iu;
/** Excel shows a longer one with an exponent, and drops its digits after the fifteenth. */
const SHORT_INTEGER = /^[1-9]\d{0,10}$/;

/** For an id in a file that people open, where it must keep every character. */
export function textCell(text: string): string {
  const atRisk = NEEDS_APOSTROPHE.test(text) || (LOOKS_LIKE_VALUE.test(text) && !SHORT_INTEGER.test(text));
  return quoted(atRisk ? `'${text}` : text);
}

/** Without it, Excel reads a file in the computer's own code page, and garbles Chinese. */
export const BYTE_ORDER_MARK = "\ufeff";

export function toCsv(columns: string[], rows: Record<string, unknown>[]): string {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

/** The text that `csvCell` was given, from a cell as a CSV parser reads it. */
export function withoutApostrophe(cell: string): string {
  return cell.replace(/^'/, "");
}
