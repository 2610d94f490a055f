// A failed check in the player's words, with the verifier's own for whoever they send it to.
import { sidesOf } from "../../../shared/fairness/verify/explain.ts";
import type { Failure } from "../../../shared/fairness/verify/verdict.ts";
import { BET_NAMES, DECK } from "../../../shared/rules/index.ts";
import { describeFailure, type Failed } from "../../sdk/verify.ts";
import { SIDES } from "../parts/coup.ts";
import { type Child, facts, h } from "../parts/dom.ts";
import { faultIn } from "../parts/faults.ts";
import { money } from "../parts/money.ts";
import { betName, cardName, winnerName } from "../parts/names.ts";
import { dateAndTime, type PlainKey, t } from "../parts/words.ts";
import type { KeySource } from "./keys.ts";
import { owedView } from "./report.ts";
import { banner, folded, panel } from "./status.ts";

const THINGS: Record<string, PlainKey> = {
  winner: "column.winner",
  round: "column.round",
  coup: "column.coup",
  balance: "differs.balance",
  burned: "differs.burned",
  table: "fact.table",
  commitment: "fact.commitment",
  key: "fact.key",
  entropy: "fact.clientSeed",
  seed: "fact.seed",
};
const OF_A_ROUND = ["offer", "accepted", "receipt", "deal", "void", "forfeit"] as const;
const LONGEST_VALUE = 140;

/** The thing that differs, as a player saw it at the table. Any other goes by its name in the file. */
function thingAt(field: string): string {
  const [first = "", second, third] = field.split(".");
  const side = SIDES.find((name) => name === first);
  const bet = first === "bets" && BET_NAMES.find((name) => name === second);
  if (side && second === "total") return t("differs.total", { hand: winnerName(side) });
  if (side && third) return t("differs.card", { hand: winnerName(side), number: Number(third) + 1 });
  if (first === "steps" && second) return t("differs.call", { number: Number(second) + 1 });
  if (bet) {
    const part = third === "returned" || third === "commission" ? third : "stake";
    return t(`differs.${part}`, { bet: betName(bet) });
  }
  const known = Object.hasOwn(THINGS, first) && THINGS[first];
  return known ? t(known) : field.slice(0, LONGEST_VALUE);
}

function valueIn({ currency }: Failure, value: unknown): string {
  if (currency && Number.isSafeInteger(value)) return money(value as number, currency);
  if (value === "player" || value === "banker" || value === "tie") return winnerName(value);
  const card = DECK.find((card) => card === value);
  if (card) return cardName(card);
  return (typeof value === "string" ? value : (JSON.stringify(value) ?? "")).slice(0, LONGEST_VALUE) || "–";
}

function difference(failure: Failure): Child {
  if (!("actual" in failure)) return;
  const sides = sidesOf(failure);
  const values = facts({
    [t("differs.what")]: thingAt(failure.field),
    [t(`differs.${sides.actual}`)]: valueIn(failure, failure.actual),
    [t(`differs.${sides.expected}`)]: valueIn(failure, failure.expected),
  });
  return panel(t("differs.title"), values);
}

/** An offer's round may never have been played, so an offer goes by its shoe here, as a reveal does. */
function titleOf({ type, round, shoe }: Failure): string {
  if (round && type !== "offer") return t("failed.round", { round });
  return shoe ? t("failed.shoe", { shoe }) : t("failed.title");
}

function placeOf({ type, round, shoe }: Failure): Child {
  if (type === "reveal") return shoe !== undefined && t("place.reveal", { shoe });
  const name = OF_A_ROUND.find((one) => one === type);
  return name && round !== undefined && t(`place.${name}`, { round });
}

/** Only a proof lets the page say that the house did anything. */
function meaningOf({ signer, failure: { code, field, proof } }: Failed): Child[] {
  if (proof) {
    const revoked = proof.revokedAt && t("finding.revoked-key", { time: dateAndTime(proof.revokedAt) });
    return [faultIn(proof.field, code), t(proof.records.length > 1 ? "failed.signedBoth" : "failed.signed"), revoked];
  }
  if (field === "kid") return [t("fault.signer"), t("failed.otherHouse")];
  if (code === "signature" || field === "signature") return [t("fault.signature"), t("failed.advice")];
  if (code === "malformed") return [t("fault.other"), t("failed.advice")];
  if (code === "copy") return [t("failed.edited"), t("failed.advice")];
  if (signer !== "trusted") return [t("fault.other"), t("verdict.unknownSignerAdvice")];
  return code === "held" ? [t("failed.held")] : [t("failed.unfit"), t("failed.advice")];
}

export function failure(verdict: Failed, keys: KeySource): Child[] {
  const { failure } = verdict;
  // The house changes its keys now and then, so only those that it has just sent show that a key is not its own.
  const keysMayBeOld = failure.field === "kid" && !failure.proof && keys.from !== "published";
  return [
    keysMayBeOld
      ? banner("open", t("verdict.oldKeys"), t("verdict.oldKeysAdvice"))
      : banner("failed", titleOf(failure), placeOf(failure), ...meaningOf(verdict)),
    difference(failure),
    ...(verdict.owed ?? []).flatMap(owedView),
    folded(t("failed.details"), h("p", { class: "difference", lang: "en" }, describeFailure(verdict))),
  ];
}
