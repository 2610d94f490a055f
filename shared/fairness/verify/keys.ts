import { parse } from "../../contract/parse.ts";
import { Jwks } from "../../contract/records.ts";
import { InputError } from "../../input-error.ts";
import type { Hashing } from "../hashing.ts";
import { keyId } from "../jws.ts";
import { printable } from "./mismatch.ts";

/** Keys that cannot be used. It says nothing of any record. */
export class BadKeys extends InputError {}

/** All keys come in here. Records name their key by `kid`, so an id that is not the key's own could stand for two. */
export function readKeys(hashing: Pick<Hashing, "sha256">, value: unknown, what = "What was given as keys"): Jwks {
  const parsed = parse(Jwks, value);
  if ("error" in parsed) throw new BadKeys(printable(`${what} is no key set: ${parsed.error.detail}`));
  const misnamed = parsed.value.keys.find(({ kid, x }) => kid !== keyId(hashing, x));
  if (misnamed) throw new BadKeys(printable(`${what} has a key whose kid, ${misnamed.kid}, is not its thumbprint.`));
  return parsed.value;
}
