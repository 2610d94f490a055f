// Hands out the evidence that this device wrote. A link carries it in the fragment, which a browser sends to no server.
import { toBase64Url } from "../../../shared/fairness/encoding.ts";
import { download } from "./download.ts";
import { rememberAsOwn } from "./own-evidence.ts";

/** A multiple of three, so that the pieces join into one base64 text. */
const PIECE_BYTES = 30_000;

export async function evidenceFragment(evidence: object): Promise<string> {
  const zipped = new Blob([JSON.stringify(evidence)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  let fragment = "#gzip=";
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) fragment += toBase64Url(bytes.subarray(at, at + PIECE_BYTES));
  return fragment;
}

export function saveEvidence(name: string, evidence: object): void {
  rememberAsOwn(evidence);
  download(name, evidence);
}
