import { hash } from "node:crypto";
import { present } from "../../shared/assert.ts";
import { type StoredTerms, storedTerms, termsFrom } from "../../shared/table/format.ts";
import type { Terms } from "../../shared/table/state.ts";
import { cached } from "../runtime/cache.ts";
import type { Ports } from "../runtime/ports.ts";
import { readOne } from "../runtime/store.ts";

const FOR_EVER = Number.POSITIVE_INFINITY;

export function hashOfTerms(terms: Terms): string {
  return hash("sha256", JSON.stringify(storedTerms(terms)), "base64url").slice(0, 22);
}

export async function saveTerms(ports: Ports, terms: Terms): Promise<string> {
  const id = hashOfTerms(terms);
  const item = { pk: `terms#${id}`, sk: "terms", data: storedTerms(terms) } as const;
  await cached(ports, `saved-terms#${id}`, FOR_EVER, () => ports.items.put(item, "absent"));
  return id;
}

export function loadTerms(ports: Ports, id: string): Promise<Terms> {
  return cached(ports, `terms#${id}`, FOR_EVER, async () => {
    const { data } = present(await readOne<StoredTerms>(ports, `terms#${id}`, "terms"), `the terms ${id}`);
    return termsFrom(data);
  });
}
