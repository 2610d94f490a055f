// Reads the evidence that a link carries. As with other evidence, it ends where its own format ends.
import { fromBase64Url } from "../../../shared/fairness/encoding.ts";
import { cutShort, MAX_EVIDENCE_CHARS, unquotedLines } from "../../../shared/fairness/verify/pasted.ts";

/** Text that runs on from a link can look like a few more ends. */
const ENDS_TRIED = 32;

async function unzip(bytes: Uint8Array): Promise<string> {
  const reader = new Blob([bytes as BlobPart])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  // A short link can unpack to gigabytes. Reading stops just past the size that the verifier refuses.
  while (text.length <= MAX_EVIDENCE_CHARS) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  return text;
}

/** Gzip ends with the top byte of the unpacked size, which is 0 or 1 for any evidence, and has a checksum before it. */
async function unzipStartOf(packed: string): Promise<string> {
  const bytes = fromBase64Url(packed.padEnd(Math.ceil(packed.length / 4) * 4, "A"));
  const ends = [...bytes.keys()].filter((at) => (bytes[at] as number) <= 1);
  for (const end of ends.slice(-ENDS_TRIED).reverse()) {
    const text = await unzip(bytes.subarray(0, end + 1)).catch(() => undefined);
    if (text !== undefined) return text;
  }
  throw cutShort();
}

/** The evidence behind a `#gzip=` link in this text, or else the text itself. */
export async function followLinkIn(text: string): Promise<string> {
  if (text.length > MAX_EVIDENCE_CHARS) return text;
  const lines = unquotedLines(text).map((line) => line.trimEnd());
  // Whichever starts first counts, since inside JSON the same letters could be a client seed.
  const packed = /#gzip=([\w-]*)|\{\s*"/.exec(lines.join(""))?.[1];
  return packed === undefined ? text : unzipStartOf(packed);
}

/**
 * Whether the table's own mark opened this page. The browser says so, which no link can. An embedded table has storage
 * of its own, so this is all that the two pages share. After a reload the fragment may be another.
 */
export function cameFromTable(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "navigate" && document.referrer.split("?")[0] === new URL("play", location.href).href;
}
