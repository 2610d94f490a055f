import { present } from "../../shared/assert.ts";
import type { PricedGame } from "../../shared/contract/game-file.ts";
import { LATEST_RECORD_VERSION } from "../../shared/contract/record-versions.ts";
import type { Dealing, RecordVersion } from "../../shared/contract/records.ts";
import { DEFAULT_LOCK_SECONDS } from "../../shared/fairness/seal.ts";
import { gameIn } from "../../shared/rules/games.ts";
import type { Currency } from "../../shared/rules/money.ts";
import { openTable } from "../../shared/table/decide.ts";
import { termsFrom } from "../../shared/table/format.ts";
import type { Join } from "../../shared/table/seating.ts";
import type { Offering, TableRef, Terms } from "../../shared/table/state.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { refuse } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { contextFor, findTable, type Table } from "./commit.ts";
import { append, ttlOf } from "./log.ts";
import { signed } from "./records.ts";
import { addToCatalog, register } from "./register.ts";
import { saveTerms } from "./terms.ts";

export function newTableId(ports: Ports): string {
  return ports.random(10).toString("hex");
}

export function chooseGame({ settings }: Ports, id: string, allowed?: string[]): PricedGame {
  const games = settings.games.filter(({ definition }) => allowed?.includes(definition.id) ?? true);
  return (
    games.find(({ definition }) => definition.id === id) ??
    refuse("not-offered", `The games are ${games.map(({ definition }) => definition.id).join(", ")}.`, "game")
  );
}

export function termsFor({ definition, odds }: PricedGame, currency: Currency, wallet: Terms["wallet"]): Offering {
  return { name: definition.name, game: gameIn(definition, currency.code), odds, currency, wallet };
}

/** Adds the way of dealing and the version of the records, which hold for the table's life. */
export async function withFairness(
  ports: Ports,
  partner: string,
  offering: Offering,
  { dealing = "sealed", recordVersion = LATEST_RECORD_VERSION }: { dealing?: Dealing; recordVersion?: RecordVersion },
): Promise<Terms> {
  if (recordVersion !== LATEST_RECORD_VERSION) {
    const detail = `recordVersion: New tables sign only version ${LATEST_RECORD_VERSION}. Leave the field out`;
    refuse("invalid-request", detail, "recordVersion");
  }
  const { beacon, lockSeconds: seconds = DEFAULT_LOCK_SECONDS } = ports.settings;
  const { chain } = beacon;
  const entropy = { open: {}, sealed: { timelock: { chain, seconds } }, shared: { chain } }[dealing];
  const issuer = present((await loadKeyring(ports))[0], "the first key").jwk.kid;
  return termsFrom({ ...offering, ...entropy, signs: { version: recordVersion, issuer, partner } });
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
  const entry = signed(table, openTable(contextFor(ports, table), { terms: termsId, nonce, expiresAt }, sitter));
  // Listed first, so that no table can hold money unseen by the sweeper and the audit.
  await Promise.all([addToCatalog(ports, ref, ttlOf(entry.state)), expiresAt ?? register(ports, ref)]);
  if (await append(ports, table, undefined, entry)) return { ...table, entry };
  return present(await findTable(ports, ref), "the table");
}
