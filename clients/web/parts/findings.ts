// What a player should know about records that passed their checks, in the player's language.
import type { Currency } from "../../../shared/rules/index.ts";
import type { Fact } from "../../sdk/index.ts";
import { money } from "./money.ts";
import { dateAndTime, listOf, type PlainKey, t } from "./words.ts";

const TERMS: Record<string, PlainKey> = {
  rule: "term.rule",
  decks: "term.decks",
  commissionBps: "term.commission",
  bankerException: "term.bankerPays",
  tiePays: "term.tiePays",
};

export function findingText(fact: Fact, currency?: Currency): string {
  const inMoney = (units: number): string => (currency ? money(units, currency) : String(units));
  switch (fact.code) {
    case "voided":
    case "unanswered":
    case "other-seed": {
      const code = fact.code === "unanswered" && fact.informed ? "informed" : fact.code;
      const finding = t(`finding.${code}`, { round: fact.round, stake: inMoney(fact.staked) });
      if (fact.wouldHaveReturned === undefined) return finding;
      return t("finding.withWorth", { finding, returned: inMoney(fact.wouldHaveReturned) });
    }
    case "other-round":
      return t("finding.other-round", {
        round: fact.round,
        stake: inMoney(fact.staked),
        returned: inMoney(fact.returned),
      });
    case "own-words":
      return t("finding.own-words", { round: fact.round, words: fact.words });
    case "forfeited":
    case "false-lock":
      return t(`finding.${fact.code}`, { round: fact.round, stake: inMoney(fact.staked) });
    case "owed": {
      const { round, staked, returned, by } = fact;
      return t(`finding.owed.${by}`, { round, stake: inMoney(staked), returned: inMoney(returned) });
    }
    case "unsettled": {
      const { round, staked, beaconRound, dueAt } = fact;
      return t("finding.unsettled", { round, stake: inMoney(staked), beaconRound, time: dateAndTime(dueAt) });
    }
    case "late-acceptance":
    case "clocks-differ":
    case "device-away":
      return t(`finding.${fact.code}`, fact);
    case "unasked-reveal":
    case "shoe-unfinished":
    case "shoe-empty":
      return t(`finding.${fact.code}`, fact);
    case "revoked-key":
      return t("finding.revoked-key", { time: dateAndTime(fact.revokedAt) });
    case "other-terms": {
      const terms = listOf(fact.terms.map((term) => (TERMS[term] ? t(TERMS[term]) : term)));
      return t("finding.other-terms", { game: fact.game, terms });
    }
    case "funded": {
      const values = { round: fact.round, amount: inMoney(Math.abs(fact.change)) };
      return t(fact.change > 0 ? "finding.funded.in" : "finding.funded.out", values);
    }
    default:
      return t(`finding.${fact.code}`);
  }
}
