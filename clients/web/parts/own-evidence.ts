// A file cannot show who wrote its copy of a bet. So /play keeps a hash of each file it saves, by which /verify knows it.
import { sha256 } from "@noble/hashes/sha2.js";
import { toBase64Url } from "../../../shared/fairness/encoding.ts";

const ITEM = "fairshoe:own-evidence";
const HASHES_KEPT = 100;

const hashOf = (evidence: unknown): string =>
  toBase64Url(sha256(new TextEncoder().encode(JSON.stringify(evidence))).subarray(0, 16));
const kept = (): string[] => localStorage.getItem(ITEM)?.split(" ") ?? [];

export function rememberAsOwn(evidence: object): void {
  try {
    const hash = hashOf(evidence);
    localStorage.setItem(ITEM, [...kept().filter((one) => one !== hash), hash].slice(-HASHES_KEPT).join(" "));
  } catch {
    // Without storage, /verify asks the player.
  }
}

export function isRememberedAsOwn(text: string): boolean {
  try {
    return kept().includes(hashOf(JSON.parse(text)));
  } catch {
    return false;
  }
}
