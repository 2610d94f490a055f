import { parse } from "../contract/parse.ts";
import { requireKnownVersion } from "../contract/record-versions.ts";
import {
  type Jwk,
  JwsHeader,
  type Payload,
  RECORD_VERSIONS,
  type RecordVersion,
  type Signed,
} from "../contract/records.ts";
import { fromBase64Url, toBase64Url } from "./encoding.ts";
import type { Hashing } from "./hashing.ts";
import { Mismatch } from "./verify/mismatch.ts";

/** The start of the key's RFC 7638 thumbprint, so that no two keys share an id, in any deployment. */
export function keyId(hashing: Pick<Hashing, "sha256">, x: string): string {
  const canonical = JSON.stringify({ crv: "Ed25519", kty: "OKP", x });
  return toBase64Url(hashing.sha256(new TextEncoder().encode(canonical))).slice(0, 12);
}

/** Outside its strings, JSON has one colon for each member. */
const countMembers = (json: string): number => json.replace(/"(?:[^"\\]|\\.)*"/g, "").split(":").length;

/** Parsers differ on which of two members of one name counts, so such a text could show two results. */
export function repeatsMember(json: string, parsed: unknown): boolean {
  const rewritten = JSON.stringify(parsed);
  return json !== rewritten && countMembers(json) !== countMembers(rewritten);
}

function decodePart(part: string | undefined, field: string): unknown {
  let value: unknown;
  let repeats: boolean;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(fromBase64Url(part ?? ""));
    value = JSON.parse(text);
    repeats = repeatsMember(text, value);
  } catch {
    throw new Mismatch(field, `Its ${field} cannot be read.`);
  }
  if (repeats) throw new Mismatch(field, `Its ${field} has a repeated member.`);
  return value;
}

function payloadOf(value: unknown): Payload {
  const { version } = Object(value);
  requireKnownVersion(version, "A record");
  const parsed = parse(RECORD_VERSIONS[version as RecordVersion]?.schema ?? RECORD_VERSIONS[1].schema, value);
  if ("value" in parsed) return parsed.value;
  const isVersion1 = "value" in parse(RECORD_VERSIONS[1].schema, { ...Object(value), version: 1 });
  if (isVersion1)
    throw new Mismatch("version", "It is malformed. It has the members of version 1, but another version.");
  throw new Mismatch(parsed.error.field, `It is malformed. ${parsed.error.detail}`);
}

/** Reads a record and checks its form, but not its signature. Throws `NeedsUpgrade` for a later version. */
export function openRecord(jws: string): Signed {
  const [headerPart, payloadPart] = jws.split(".");
  const rawHeader = decodePart(headerPart, "header");
  // The version comes first, since a later one may have another header too.
  const payload = payloadOf(decodePart(payloadPart, "payload"));
  const header = parse(JwsHeader, rawHeader);
  if ("error" in header) throw new Mismatch("header", `Its header is malformed. ${header.error.detail}`);
  if (!/^[\w-]+\.[\w-]+\.[\w-]{85}[AQgw]$/.test(jws))
    throw new Mismatch("signature", "Its signature is cut short or damaged.");
  return { jws, kid: header.value.kid, payload };
}

/** Those of these records that can be read. It too throws `NeedsUpgrade`. */
export function readableIn(records: readonly string[]): Signed[] {
  return records.flatMap((jws) => {
    try {
      return [openRecord(jws)];
    } catch (error) {
      if (error instanceof Mismatch) return [];
      throw error;
    }
  });
}

export interface Place {
  type?: string;
  round?: number;
  shoe?: number;
}

/** What can still be made out of a damaged record, which serves only to name it. */
export function glimpse(jws: string): Place {
  const start = /^[^.]*\.((?:[\w-]{4}){0,200})/.exec(jws)?.[1] ?? "";
  const text = new TextDecoder().decode(fromBase64Url(start));
  const number = (name: string): number | undefined =>
    Number(new RegExp(`"${name}":(\\d{1,10}),`).exec(text)?.[1]) || undefined;
  const type = /"type":"(offer|accepted|receipt|deal|void|forfeit|reveal)"/.exec(text)?.[1];
  return { type, round: number("round"), shoe: number("shoe") };
}

export type VerifySignature = (publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array) => boolean;

export function checkSignature(verify: VerifySignature, keys: readonly Jwk[], { jws, kid }: Signed): Jwk {
  const key = keys.find((candidate) => candidate.kid === kid);
  if (!key) throw new Mismatch("kid", `It is signed by key ${kid}, which is not among the keys given.`);
  const dot = jws.lastIndexOf(".");
  if (!verify(fromBase64Url(key.x), new TextEncoder().encode(jws.slice(0, dot)), fromBase64Url(jws.slice(dot + 1)))) {
    throw new Mismatch("signature", "Its signature does not match, so it was changed after it was signed.");
  }
  return key;
}
