// Deals a shoe again from typed seeds. Wrong seeds give cards too, so only a match with checked records is green.

import { MAX_CLIENT_SEED_BYTES } from "../../../shared/contract/fields.ts";
import { verifyBeacon } from "../../../shared/fairness/bls.ts";
import { type Drawn, drawCoup } from "../../../shared/fairness/draw.ts";
import { fromHex, toHex } from "../../../shared/fairness/encoding.ts";
import { allKeys } from "../../../shared/fairness/key-chain.ts";
import { cardsLeft, fullShoe, type Rule } from "../../../shared/rules/index.ts";
import { portableCrypto } from "../../sdk/crypto.ts";
import type { Reading } from "../../sdk/verify.ts";
import { type Child, facts, h } from "../parts/dom.ts";
import { t } from "../parts/words.ts";
import { coupsIn, type Dealt } from "./report.ts";
import { type ShownCoup, shoeView } from "./shoe.ts";
import { banner, panel } from "./status.ts";
import { Unusable } from "./unusable.ts";

/** The form's fields, by their ids. */
export type TypedShoe = Record<"seed" | "client-seeds" | "commitment" | "rule" | "decks", string>;

export interface CheckedShoe {
  typed: TypedShoe;
  coups: Dealt[];
}

const hashing = portableCrypto(verifyBeacon);

/** The cut card changes no card, only where a shoe ends, so the replay goes as far as any game may. */
const DEEPEST_CUT = 12;

/** The shoe in these records, if they hold its every coup and its seed. */
export function wholeShoeIn({ records }: Reading): CheckedShoe | undefined {
  const reveal = records.find((record) => record.type === "reveal");
  const coups = coupsIn(records).filter(({ shoe }) => shoe === reveal?.shoe);
  const [first] = coups;
  if (!first || coups.length !== reveal?.coups) return;
  const typed = {
    seed: reveal.seed,
    "client-seeds": coups.map(({ entropy }) => entropy).join("\n"),
    commitment: first.commitment,
    rule: first.game.rule,
    decks: String(first.game.decks),
  };
  return { typed, coups };
}

function readHex(typed: string, what: string): string {
  const hex = typed
    .normalize("NFKC")
    .replace(/[\s"'“”]/g, "")
    .toLowerCase();
  const stray = /[^0-9a-f]/u.exec(hex);
  if (stray) throw new Unusable(t("replay.stray", { what, character: stray[0] }));
  if (hex.length !== 64) throw new Unusable(t("replay.length", { what, length: hex.length }));
  return hex;
}

/** A client seed counts exactly as it was sent, so only empty lines at either end are dropped. */
function readClientSeeds(typed: string): string[] {
  const lines = typed.split("\n");
  const seeds = lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1);
  for (const [at, seed] of seeds.entries()) {
    if (!seed) throw new Unusable(t("replay.emptyLine", { line: at + 1 }));
    const tooLong = new TextEncoder().encode(seed).length > MAX_CLIENT_SEED_BYTES;
    if (tooLong) throw new Unusable(t("replay.longLine", { line: at + 1 }));
  }
  return seeds;
}

function deal(keys: Uint8Array[], entropies: string[], { rule, decks }: TypedShoe): Drawn[] {
  const coups: Drawn[] = [];
  for (const entropy of entropies) {
    const before = coups.at(-1);
    if (before?.last) throw new Unusable(t("replay.tooMany", { seeds: entropies.length, coups: coups.length }));
    const coup = coups.length + 1;
    const input = { coup, remaining: before?.after ?? fullShoe(Number(decks)), key: keys[coup] as Uint8Array, entropy };
    coups.push(drawCoup(hashing, { rule: rule as Rule, cutCard: DEEPEST_CUT }, input));
  }
  return coups;
}

const cardsOf = (coup?: ShownCoup): string => JSON.stringify([coup?.burned, coup?.player.cards, coup?.banker.cards]);

function comparison(coups: Drawn[], checked: Dealt[], ...notes: Child[]): HTMLElement {
  const differs = coups.findIndex((coup, at) => cardsOf(coup) !== cardsOf(checked[at]));
  if (differs >= 0) {
    const cause = t(differs < checked.length ? "replay.differsAt" : "replay.beyond", { coup: differs + 1 });
    return banner("warning", t("replay.differs"), cause, ...notes);
  }
  return banner(
    "passed",
    t("replay.same"),
    t("replay.sameCoups", { coups: coups.length, of: checked.length }),
    ...notes,
  );
}

/** `checked` are the shoes that this page has checked, by their seeds. */
export function replay(typed: TypedShoe, checked: Map<string, Dealt[]>): Child[] {
  const seed = readHex(typed.seed, t("fact.seed"));
  const promised = typed.commitment.trim() && readHex(typed.commitment, t("fact.commitment"));
  if (promised === seed) throw new Unusable(t("replay.seedTwice"));
  const entropies = readClientSeeds(typed["client-seeds"]);
  const keys = allKeys(hashing, fromHex(seed));
  // The commitment moves along the chain with each coup, so the player may have copied any of its keys.
  const chain = keys.map(toHex);
  if (promised && !chain.includes(promised))
    return [banner("failed", t("replay.mismatch"), t("replay.mismatchAdvice"))];
  const match = promised && t("replay.matchesAt", { coup: chain.indexOf(promised) + 1 });
  if (entropies.length === 0 && !match) throw new Unusable(t("replay.noSeeds"));
  if (entropies.length === 0) return [banner("passed", t("replay.match"), match)];

  const coups = deal(keys, entropies, typed);
  const padded = entropies.findIndex((entropy) => entropy !== entropy.trim());
  const notes = [match, padded >= 0 && t("replay.padded", { line: padded + 1 })];
  const records = checked.get(seed);
  const list = shoeView(coups, [t("column.coup"), t("column.cardsLeft"), t("fact.clientSeed")], ({ after }, at) => [
    String(at + 1),
    String(cardsLeft(after)),
    h("span", { class: "seed-text" }, entropies[at]),
  ]);
  return [
    records
      ? comparison(coups, records, ...notes)
      : banner("open", t(match ? "replay.match" : "replay.cards"), t("replay.notCompared"), ...notes),
    panel(t("replay.shoe"), facts({ [t("replay.firstCommitment")]: chain[0] }), ...list),
  ];
}
