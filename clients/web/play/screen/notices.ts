// Every notice is worked out from its cause, and so goes when the cause does.

import { totalStake } from "../../../../shared/rules/index.ts";
import { type BetState, type Finding, NeedsUpgrade } from "../../../sdk/index.ts";
import { findingText } from "../../parts/findings.ts";
import { money } from "../../parts/money.ts";
import { betName } from "../../parts/names.ts";
import { listOf, t } from "../../parts/words.ts";
import { betInPlay, lacksMoney, warningAbout } from "../state/bet.ts";
import { isTurning } from "../state/deal.ts";
import { codeOf } from "../state/errors.ts";
import { awaitsClockChoice, endingOf, isBroke } from "../state/phase.ts";
import { nameOf, type State } from "../state/state.ts";
import { payoutOf } from "./cloth.ts";
import { type Action, evidenceOf, isWarning, reasonFor, refusalFor } from "./trouble.ts";

export interface Notice {
  text: string;
  actions: Action[];
  isAlarm?: boolean;
}

/** A beacon is out within a second or two of its time. */
const BEACON_LATE_MS = 5000;
const MOST_NAMED = 3;
const ENDINGS = {
  expired: "error.demoExpired",
  closed: "error.tableClosed",
  left: "error.sessionClosed",
  frozen: "error.frozen",
} as const;

/** What to say and offer to a player who cannot go on at this table. */
export function wayOn({ access, page }: Pick<State, "access" | "page">): Notice {
  if (access === "demo") return { text: "", actions: [{ kind: "new-demo" }] };
  if (page.lobbyUrl) return { text: "", actions: [{ kind: "lobby", url: page.lobbyUrl }] };
  return { text: t("notice.comeBack"), actions: [{ kind: "back" }] };
}

function moreMoney({ access, page }: State): Action[] {
  if (page.cashierUrl) return [{ kind: "cashier", url: page.cashierUrl }];
  return access === "demo" || page.lobbyUrl ? wayOn({ access, page }).actions : [{ kind: "retry" }];
}

function betNotice(state: State): string {
  const bet = betInPlay(state);
  if (!bet?.round) return "";
  const stake = money(totalStake(bet.bets), state.facts.view.currency);
  return t(bet.accepted ? "notice.betStands" : "notice.betUnknown", { stake });
}

/** A sealed bet's acceptance shows anyone what the house owes. */
function acceptanceOf({ table: { pending }, halt }: State): Action[] {
  const hasOther = evidenceOf(halt?.error).length > 0;
  return pending?.accepted && !hasOther ? [{ kind: "evidence", evidence: pending.accepted }] : [];
}

function endNotice(state: State): Notice | undefined {
  const { halt, access } = state;
  const ending = access === "read" ? undefined : endingOf(state);
  if (!halt && !ending) return;
  const error = halt?.error;
  if (error instanceof NeedsUpgrade) return { text: reasonFor(error), actions: [{ kind: "reload" }], isAlarm: true };
  const plainReason = t(ending ? ENDINGS[ending] : "notice.quit");
  const way = wayOn(state);
  const canRead = access !== "read" && codeOf(error) !== "token-expired" && codeOf(error) !== "unauthorized";
  const records: Action[] = canRead && evidenceOf(error).length === 0 ? [{ kind: "history" }] : evidenceOf(error);
  return {
    text: [error ? reasonFor(error) : plainReason, betNotice(state), way.text].filter(Boolean).join(" "),
    actions: [...records, ...acceptanceOf(state), ...way.actions],
    isAlarm: true,
  };
}

function waitingNotice(state: State): Notice | undefined {
  const { online, facts, now } = state;
  const bet = betInPlay(state);
  if (!online) {
    return {
      text: `${t("notice.offline")} ${betNotice(state)}`.trim(),
      actions: [{ kind: "retry" }, ...acceptanceOf(state)],
    };
  }
  const { betting, currency } = facts.view;
  if (!betting || now < Date.parse(betting.beaconDueAt) + BEACON_LATE_MS) return;
  const stake = bet?.accepted && money(totalStake(bet.bets), currency);
  return { text: stake ? t("notice.lateBeaconWithBet", { stake }) : t("notice.lateBeacon"), actions: [] };
}

function settledNotice({ result }: Extract<BetState, { stage: "settled" }>): Notice {
  return result.status === "forfeit"
    ? { text: t("notice.forfeited"), actions: [{ kind: "evidence", evidence: result.evidence }] }
    : { text: t("notice.settled", { round: result.round, outcome: payoutOf(result) }), actions: [] };
}

/** What became of this tab's bet, where the cloth does not show it. */
function outcomeNotice(state: State): Notice | undefined {
  const { bet, facts, halt } = state;
  if (bet?.stage !== "refused" && bet?.round === betInPlay(state)?.round) return;
  if (bet?.stage === "settled") return settledNotice(bet);
  if (bet?.stage !== "refused" && bet?.stage !== "voided") return;
  const stake = money(totalStake(bet.bets), facts.view.currency);
  const texts =
    bet.stage === "voided"
      ? [t("notice.voided", { stake }), t(`void.${bet.walletCode ?? bet.result.reason}`)]
      : [t("notice.notPlaced", { stake }), !halt && refusalFor(bet)];
  const warning = warningAbout(state);
  if (warning && isNews(state, warning)) texts.push(t("notice.informed"));
  return { text: texts.filter(Boolean).join(" "), actions: lacksMoney(bet) ? moreMoney(state) : [] };
}

function errorNotice({ error }: State): Notice | undefined {
  if (error) return { text: reasonFor(error), actions: evidenceOf(error) };
}

function slipNotice(state: State): Notice | undefined {
  const { remarks, facts } = state;
  const { currency, maxReturn = 0 } = facts.view;
  const closed = remarks.flatMap((remark) => (remark.kind === "closed" ? betName(remark.bet) : []));
  const isShort = remarks.some((remark) => remark.kind === "uncovered" && remark.stake > (facts.purse.balance ?? 0));
  const limited = remarks.flatMap((remark) =>
    "to" in remark ? t(`slip.${remark.kind}`, { bet: betName(remark.bet), stake: money(remark.to, currency) }) : [],
  );
  // Many changes are only counted, since the spots show each of them, and a phone has room for little.
  const texts = limited.length > 1 ? [t("slip.fitted", { count: limited.length })] : limited;
  if (closed.length > MOST_NAMED) texts.push(t("slip.manyClosed", { count: closed.length }));
  else if (closed.length > 0) texts.push(t("slip.closed", { bets: listOf(closed) }));
  if (remarks[0]?.kind === "opposingBets") texts.push(t("slip.opposingBets"));
  if (remarks[0]?.kind === "maxReturn") texts.push(t("slip.maxReturn", { amount: money(maxReturn, currency) }));
  if (isShort) texts.push(t("error.balanceTooLow"));
  return texts.length > 0
    ? { text: texts.join(" "), actions: isShort && state.page.cashierUrl ? moreMoney(state) : [] }
    : undefined;
}

function shoeNotice({ endedShoe: shoe, facts }: State): Notice | undefined {
  const played = facts.rounds.some((round) => round.status === "dealt" && round.shoe === shoe);
  return shoe && played ? { text: t("notice.shoeEnded", { shoe }), actions: [{ kind: "proof", shoe }] } : undefined;
}

function brokeNotice(state: State): Notice | undefined {
  return isBroke(state) ? { text: t("notice.broke"), actions: moreMoney(state) } : undefined;
}

function clockNotice(state: State): Notice | undefined {
  if (awaitsClockChoice(state)) return { text: t("notice.clocksDiffer"), actions: [{ kind: "bet-untimed" }] };
}

function storageNotice({ table }: State): Notice | undefined {
  if (table.unsaved) return { text: t("notice.unsaved"), actions: [{ kind: "history" }] };
}

function walletNotice({ facts: { purse }, online }: State): Notice | undefined {
  if (online && purse.isSilent && purse.balance === undefined)
    return { text: t("notice.noBalance"), actions: [{ kind: "retry" }] };
}

function isNews({ warningsRead, facts }: State, finding: Finding): boolean {
  // A seamless wallet's balance moves all the time, and the player chose each untimed round.
  const isTakenOff = finding.code === "funded" && finding.change < 0 && facts.view.wallet === "transfer";
  const costNothing = finding.code === "unanswered" && (finding.wouldHaveReturned ?? Infinity) <= finding.staked;
  const matters = isTakenOff || (isWarning(finding) && finding.code !== "clocks-differ" && !costNothing);
  return matters && !warningsRead.includes(nameOf(finding));
}

/** The newest stays until it is put away. The Fairness sheet lists them all. */
function warningNotice(state: State): Notice | undefined {
  const { table, facts } = state;
  const told = warningAbout(state);
  const warning = table.findings.findLast((finding) => finding !== told && isNews(state, finding));
  if (!warning) return;
  const round = facts.rounds.find(({ round }) => "round" in warning && warning.round === round);
  const evidence: Action[] = round ? [{ kind: "evidence", evidence: round.evidence }] : [];
  return {
    text: findingText(warning, facts.view.currency),
    actions: [...evidence, { kind: "dismiss", event: "warnings-read" }],
    isAlarm: warning.code === "late-acceptance",
  };
}

function dismissible(notice: Notice | undefined): Notice | undefined {
  return notice && { ...notice, actions: [...notice.actions, { kind: "dismiss", event: "dismiss" }] };
}

export function noticesOf(state: State): Notice[] {
  if (isTurning(state)) return [];
  const ending = endNotice(state);
  const outcome = outcomeNotice(state) ?? errorNotice(state);
  // Only the most pressing of these, since a phone has room for little.
  const broke = brokeNotice(state);
  const told = outcome && broke && outcome.actions.length === 0 ? { ...outcome, actions: broke.actions } : outcome;
  const news = dismissible(told) ?? broke ?? slipNotice(state) ?? dismissible(shoeNotice(state)) ?? walletNotice(state);
  const notices = ending
    ? [outcome, ending]
    : [waitingNotice(state) ?? clockNotice(state), news, warningNotice(state) ?? storageNotice(state)];
  return notices.filter((notice) => notice !== undefined);
}
