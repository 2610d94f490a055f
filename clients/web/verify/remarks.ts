// What a passed check showed and what it leaves open, in the player's language.
import { isLoopback } from "../../../shared/address.ts";
import { betEntries, type Currency } from "../../../shared/rules/index.ts";
import { type Finding, type Reading, type Remark, remarksOn } from "../../sdk/verify.ts";
import { findingText } from "../parts/findings.ts";
import { money } from "../parts/money.ts";
import { betName } from "../parts/names.ts";
import { dateAndTime, listOf, t } from "../parts/words.ts";

function undealtText(bet: Extract<Remark, { code: "bet-voided" | "bet-accepted" }>): string {
  const { round, currency } = bet;
  const stakes = betEntries(bet.bets ?? {}).map(([name, stake]) =>
    t("undealt.stake", { bet: betName(name), amount: money(stake, currency) }),
  );
  const values = { round, bets: listOf(stakes), time: dateAndTime(bet.time) };
  if (bet.code === "bet-accepted")
    return bet.dueAt
      ? t("undealt.awaiting", { ...values, due: dateAndTime(bet.dueAt) })
      : t("undealt.accepted", values);
  const told = {
    why: t(`undealt.${bet.reason}`),
    money: t(bet.reason === "refused" ? "undealt.notTaken" : "undealt.givenBack"),
  };
  return t(bet.bets ? "undealt.voided" : "undealt.roundVoided", { ...values, ...told });
}

function checkText(check: Exclude<Remark, Finding>): string {
  if (check.code === "cards-replayed") return t(`check.cards-replayed.${check.from}`);
  if (check.code === "held-matched") return check.all ? t("check.held-matched") : t("check.held-matched.some", check);
  if (check.code === "bet-voided" || check.code === "bet-accepted") return undealtText(check);
  if (check.code === "fields-unchecked")
    return t("check.fields-unchecked", { names: check.names.join(", ").slice(0, 300) });
  return t(`check.${check.code}`);
}

function worded(finding: Reading["findings"][number], currency?: Currency): Finding {
  // A service on this machine can have no other beacon, so there it is said but is no warning.
  const expected = finding.code === "stand-in-beacon" && isLoopback(location.host);
  const text = findingText(finding, currency);
  return {
    ...finding,
    status: expected ? "open" : finding.status,
    text: finding.claimed ? t("check.claimed", { text }) : text,
  };
}

export function remarksFor(verdict: Reading): Remark[] {
  const currency = verdict.records.find((record) => record.type !== "reveal")?.currency;
  const isFinding = (remark: Remark): remark is Finding => verdict.findings.includes(remark as Finding);
  return remarksOn(verdict).map((remark) =>
    isFinding(remark) ? worded(remark, currency) : { ...remark, text: checkText(remark) },
  );
}
