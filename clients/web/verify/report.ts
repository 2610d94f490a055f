// Records that passed their checks, laid out for a player.
import type { Payload, PayloadOf } from "../../../shared/contract/records.ts";
import { houseKnewFirst } from "../../../shared/fairness/verify/explain.ts";
import {
  betEntries,
  type Currency,
  type Settlement,
  type Step,
  stepsOf,
  totalOf,
} from "../../../shared/rules/index.ts";
import type { Owed, Reading, Remark } from "../../sdk/verify.ts";
import { handsView } from "../parts/coup.ts";
import { button, type Child, dataTable, facts, h } from "../parts/dom.ts";
import { amount, currencyName, money } from "../parts/money.ts";
import { betName, callOf } from "../parts/names.ts";
import { dateAndTime, t } from "../parts/words.ts";
import type { KeySource } from "./keys.ts";
import { remarksFor } from "./remarks.ts";
import { burnOf, type ShownCoup, shoeView } from "./shoe.ts";
import { banner, checklist, folded, panel } from "./status.ts";
import { termsView } from "./terms.ts";

export type Dealt = PayloadOf<"deal" | "receipt">;

/** A shared round has both a deal and the seat's receipt, which says more. */
export function coupsIn(records: Payload[]): Dealt[] {
  const byRound = new Map<number, Dealt>();
  for (const record of records) {
    if (record.type === "receipt" || (record.type === "deal" && !byRound.has(record.round)))
      byRound.set(record.round, record);
  }
  return [...byRound.values()];
}

function headline({ records, provedRounds }: Reading): string {
  const coups = coupsIn(records);
  const [first] = coups;
  const proved = provedRounds.length;
  if (!first) return t("headline.noRounds");
  if (proved > 0 && proved < coups.length) return t("headline.someProved", { proved, count: coups.length });
  const level = proved > 0 ? "proved" : "consistent";
  if (coups.length === 1) return t(`headline.round.${level}`, { round: first.round });
  return t(`headline.rounds.${level}`, { count: coups.length });
}

/** What the verdict opens with: a debt, every warning, and where no round is dealt, what became of the bet. */
function leadsOf(verdict: Reading, remarks: Remark[]): Remark[] {
  const undealt = coupsIn(verdict.records).length === 0 ? ["bet-voided", "bet-accepted"] : [];
  return remarks.filter(({ code, status }) => status === "warning" || ["owed", "unsettled", ...undealt].includes(code));
}

/** Green needs the house's own signature, since anyone can make up records that agree with each other. */
function summary(verdict: Reading, leads: Remark[], { from }: KeySource): HTMLElement {
  const has = (wanted: Remark["code"]): boolean => leads.some(({ code }) => code === wanted);
  // The account of a bet says all that its finding does, unless that knows of a return.
  const isSaid = (lead: Remark): boolean =>
    (lead.code === "voided" && lead.wouldHaveReturned === undefined && has("bet-voided")) ||
    (lead.code === "owed" && lead.returned === 0 && has("bet-accepted"));
  const texts = [houseKnewFirst(verdict) && t("meaning.open"), ...leads.map((lead) => !isSaid(lead) && lead.text)];
  if (from === "unreachable") {
    const advice = t("verdict.keysUnreachableAdvice", { host: location.host });
    return banner("open", t("verdict.keysUnreachable"), advice, ...texts);
  }
  if (verdict.signer !== "trusted")
    return banner("open", t("verdict.unknownSigner"), t("verdict.unknownSignerAdvice"), ...texts);
  const doubt = leads.some(({ status }) => status === "warning") ? "warning" : "open";
  const owed = verdict.owed.at(-1);
  if (owed) {
    const returned = totalOf(owed.bets, "returned");
    const debt = { round: owed.round, amount: money(returned, owed.currency) };
    return banner(doubt, t(returned > 0 ? "verdict.owes" : "verdict.lost", debt), ...texts);
  }
  if (has("unsettled")) return banner(doubt, t("verdict.unsettled"), ...texts, t("verdict.unsettledAdvice"));
  if (has("bet-accepted")) return banner(doubt, t("verdict.unsettled"), ...texts);
  if (has("bet-voided")) return banner(doubt, t("verdict.voided"), ...texts);
  // A warning can undo what "proved" promises, so it is the warning that follows the headline.
  if (doubt === "warning") return banner("warning", t("verdict.warning"), headline(verdict), ...texts);
  const explains = coupsIn(verdict.records).length > 0 && verdict.provedIfOwn.length === 0;
  return banner("passed", t("verdict.passed"), headline(verdict), explains && t(`meaning.${verdict.level}`), ...texts);
}

function payments(title: string, bets: Settlement, currency: Currency): HTMLElement {
  const rows = betEntries(bets).map(([name, { stake, returned, commission }]) => [
    betName(name),
    ...[stake, returned, commission].map((units) => amount(units, currency)),
  ]);
  const headings = [t("column.bet"), t("column.stake"), t("column.returned"), t("column.commission")];
  return panel(title, dataTable(headings, rows));
}

function cloth(coup: ShownCoup, steps: Step[]): HTMLElement {
  const last = steps.at(-1);
  return h("section", { class: "cloth stack" }, handsView(coup), h("h2", {}, last && callOf(last, coup)), burnOf(coup));
}

function oneCoup(coup: Dealt): Child[] {
  const title = t("report.bets", { currency: currencyName(coup.currency) });
  return [
    cloth(coup, stepsOf(coup.game.rule, coup, [])),
    coup.type === "receipt" && payments(title, coup.bets, coup.currency),
  ];
}

export function owedView(owed: Owed): Child[] {
  const title = t("report.owed", { round: owed.round, currency: currencyName(owed.currency) });
  return [cloth(owed, owed.steps), payments(title, owed.bets, owed.currency)];
}

function wholeShoe(coups: Dealt[]): HTMLElement {
  const { shoe, currency } = coups[0] as Dealt;
  const total = (coup: Dealt, part: "stake" | "returned"): string =>
    coup.type === "receipt" ? amount(totalOf(coup.bets, part), currency) : "–";
  const list = shoeView(coups, [t("column.round"), t("column.stake"), t("column.returned")], (coup) => [
    String(coup.round),
    total(coup, "stake"),
    total(coup, "returned"),
  ]);
  return panel(t("report.shoe", { shoe, currency: currencyName(currency) }), ...list);
}

function particulars(records: Payload[], only: Dealt | undefined): HTMLElement {
  const first = only ?? records[0];
  const list = facts({
    [t("fact.partner")]: first?.partner,
    [t("fact.table")]: first?.table,
    [t("fact.signedAt")]: first && dateAndTime(first.time),
    [t("fact.commitment")]: first?.commitment,
    [t("fact.key")]: only?.key,
    [t(only?.betting ? "fact.beacon" : "fact.clientSeed")]: only?.entropy,
    [t("fact.seed")]: records.find((record) => record.type === "reveal")?.seed,
  });
  return folded(t("report.numbers"), list);
}

/** `vouch` is called if the player says that their own device saved the file. */
export function report(verdict: Reading, keys: KeySource, vouch: () => void): Child[] {
  const remarks = remarksFor(verdict);
  const leads = leadsOf(verdict, remarks);
  const question = remarks.find(({ code }) => code === "held-unvouched");
  const coups = coupsIn(verdict.records);
  const only = coups.length === 1 ? coups[0] : undefined;
  const shoes = only ? [] : [...new Set(coups.map(({ shoe }) => shoe))];
  const offered = verdict.records.find((record) => record.type !== "reveal");
  return [
    summary(verdict, leads, keys),
    question && panel(t("own.title"), h("p", {}, question.text), h("p", { class: "row" }, button(t("own.yes"), vouch))),
    ...verdict.owed.flatMap(owedView),
    ...(only ? oneCoup(only) : []),
    checklist(remarks.filter((remark) => remark !== question && !leads.includes(remark))),
    ...shoes.map((number) => wholeShoe(coups.filter(({ shoe }) => shoe === number))),
    offered && termsView(offered),
    particulars(verdict.records, only),
  ];
}
