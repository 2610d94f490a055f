// Finds evidence in pasted text by one rule. With line breaks and quoting taken out, evidence starts with `{"` or with
// a record's header, and ends where its own format ends. The text around it is ignored.
import { InputError } from "../../input-error.ts";

export const MAX_EVIDENCE_CHARS = 20_000_000;

/** Text that holds nothing to check. It says nothing against the house. `code` is stable, for translation. */
export class NoEvidence extends InputError {
  readonly code:
    | "absent"
    | "address"
    | "picture"
    | "keys"
    | "cut-short"
    | "damaged"
    | "too-long"
    | "several"
    | "one-page"
    | "service-error";

  constructor(code: NoEvidence["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** The base64url of `{"alg":"EdDSA"` or `{"alg":"Ed25519"`. */
const HEADER = "eyJhbGciOiJFZ(?:ERTQS|DI1NTE5)";
/** A whole record, or as much of one as there is. */
const RECORD = new RegExp(`${HEADER}[\\w-]*(?:\\.[\\w-]*(?:\\.[\\w-]{0,86})?)?`, "g");
const SIGNATURE = /\.[\w-]{86}/;
const JSON_START = /\{\s*"/;
const JSON_END = /["\]}]\s*\}/;

export const cutShort = (): NoEvidence =>
  new NoEvidence("cut-short", "This is cut short. Copy all of it again, or use the saved file.");

/** The lines of a text, without the marks and indents that quote them. */
export function unquotedLines(text: string): string[] {
  return text.split(/[\r\n]/).map((line) => line.replace(/^[> \t]+/, ""));
}

/** The length of the JSON object that the text starts with. */
function objectLength(text: string): number {
  let depth = 0;
  let quoted = false;
  for (const { 0: token, index } of text.matchAll(/\\.|["{}]/g)) {
    if (token === '"') quoted = !quoted;
    else if (!quoted && token === "{") depth++;
    else if (!quoted && token === "}" && --depth === 0) return index + 1;
  }
  throw cutShort();
}

function jsonObjectsIn(text: string): string[] {
  const objects: string[] = [];
  let around = "";
  let rest = text;
  for (let start = rest.search(JSON_START); start >= 0; start = rest.search(JSON_START)) {
    const end = start + objectLength(rest.slice(start));
    objects.push(rest.slice(start, end));
    around += `${rest.slice(0, start)}""`;
    rest = rest.slice(end);
  }
  // An object that ends without having started is the second half of a file.
  if (JSON_END.test(around + rest)) throw cutShort();
  return objects;
}

/** An empty signature is how JWS writes an unsigned record, which is whole, and fails its check. */
function isCutShort(record: string): boolean {
  const signature = record.split(".")[2];
  return signature !== "" && signature?.length !== 86;
}

/** Whatever starts as a record does, wherever it stands in the text. */
export function recordsAnywhereIn(text: string): string[] {
  const pieces = text.replace(/\s/g, "").split(new RegExp(`(?=${HEADER})`));
  return pieces.flatMap((piece) => piece.match(RECORD) ?? []);
}

const NEEDED = "Give the file that the table saved, or a receipt, which is one long line that starts with eyJ.";

function recordsIn(text: string): string[] {
  const records = recordsAnywhereIn(text);
  if (records.length === 0 && /^\W*(data:image\/|<img\b)/.test(text))
    throw new NoEvidence("picture", `This is a picture, which cannot be checked. ${NEEDED}`);
  if (records.length === 0 && /^\W*(https?:\/\/|www\.)/i.test(text))
    throw new NoEvidence("address", `This is a web address, with no receipt in it. ${NEEDED}`);
  if (records.length === 0 && !SIGNATURE.test(text.replace(/\s/g, ""))) {
    const advice = "A receipt is one long line that starts with eyJ.";
    throw new NoEvidence("absent", `There is no receipt, round or transcript here. ${advice}`);
  }
  if (records.length === 0 || records.some(isCutShort)) throw cutShort();
  return records;
}

/** `records` are all that the text has, inside the JSON or around it. */
export function findInText(text: string): { records: string[]; json?: string } {
  if (text.length > MAX_EVIDENCE_CHARS)
    throw new NoEvidence("too-long", `This is over ${MAX_EVIDENCE_CHARS} characters, more than any transcript.`);
  const joined = unquotedLines(text).join("");
  const objects = jsonObjectsIn(joined);
  const [signed, another] = objects.filter((json) => json.search(RECORD) >= 0);
  if (another) throw new NoEvidence("several", "There are several files here. Give one round or shoe at a time.");
  const json = signed ?? (joined.search(RECORD) < 0 ? objects[0] : undefined);
  return json ? { json, records: recordsAnywhereIn(joined) } : { records: recordsIn(joined) };
}
