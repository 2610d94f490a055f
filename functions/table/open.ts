import { present } from "../../shared/assert.ts";
import { openTable } from "../../shared/table/decide.ts";
import type { Join } from "../../shared/table/seating.ts";
import type { TableRef, Terms } from "../../shared/table/state.ts";
import { loadKeyring } from "../keys/keyring.ts";
import type { Ports } from "../runtime/ports.ts";
import { contextFor, findTable, type Table } from "./commit.ts";
import { append, ttlOf } from "./log.ts";
import { signed } from "./records.ts";
import { addToCatalog, register } from "./register.ts";
import { saveTerms } from "./terms.ts";

export function newTableId(ports: Ports): string {
  return ports.random(10).toString("hex");
}

/** Writes a table's first entry, or returns the table that got there first. Only a demo has `expiresAt`. */
export async function open(
  ports: Ports,
  ref: TableRef,
  terms: Terms,
  { sitter, expiresAt }: { sitter?: Join; expiresAt?: number } = {},
): Promise<Table> {
  const [keyring, termsId] = await Promise.all([loadKeyring(ports), saveTerms(ports, terms)]);
  const table = { ref, terms, keyring };
  const nonce = terms.wallet === "seamless" ? ports.random(12).toString("hex") : undefined;
  const first = openTable(contextFor(ports, table), { terms: termsId, nonce, expiresAt }, sitter);
  const entry = signed(table, first, ports.now());
  // Listed first, so that no table can hold money unseen by the sweeper and the audit.
  await Promise.all([addToCatalog(ports, ref, ttlOf(entry.state)), expiresAt ?? register(ports, ref)]);
  if (await append(ports, table, undefined, entry)) return { ...table, entry };
  return present(await findTable(ports, ref), "the table");
}
