// Every notice is worked out from its cause, and so goes when the cause does.

import { totalStake } from "../../../../shared/rules/index.ts";
import { NeedsUpgrade } from "../../../sdk/index.ts";
import { findingText } from "../../parts/findings.ts";
import { money } from "../../parts/money.ts";
import { betName } from "../../parts/names.ts";
import { listOf, t } from "../../parts/words.ts";
import { isTurning } from "../state/deal.ts";
import { codeOf, isFinal } from "../state/errors.ts";
import { awaitsClockChoice, betInPlay, endingOf, isBroke } from "../state/phase.ts";
import { stakesOn } from "../state/rounds.ts";
import { nameOf, type State, type Upshot } from "../state/state.ts";
import { payoutOf } from "./cloth.ts";
import { type Action, evidenceOf, isWarning, reasonFor } from "./trouble.ts";

export interface Notice {
  text: string;
  actions: Action[];
  isAlarm?: boolean;
}

/** A beacon is out within a second or two of its time. */
const BEACON_LATE_MS = 5000;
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
  if (!bet) return "";
  const stake = money(totalStake(bet.bets), state.facts.view.currency);
  return t(bet.accepted ? "notice.betStands" : "notice.betUnknown", { stake });
}

/** A sealed bet's acceptance shows anyone what the house owes. */
function acceptanceOf({ pending, halt }: State): Action[] {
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
  const { online, pending, sending, facts, now } = state;
  const bet = betInPlay(state);
  if (!online || (pending && !pending.accepted && !sending)) {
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

function voidNotice(state: State, { round, walletCode }: Extract<Upshot, { kind: "voided" }>): Notice {
  const stake = money(totalStake(stakesOn(round)), state.facts.view.currency);
  const reason = t(`void.${walletCode ?? round.reason}`);
  return {
    text: `${t("notice.voided", { stake })} ${reason}`,
    actions: walletCode === "insufficient-funds" ? moreMoney(state) : [],
  };
}

/** Whether what stood in a refused bet's way has gone. */
function isCured({ facts: { purse } }: State, { bet, error }: Extract<Upshot, { kind: "refused" }>): boolean {
  if (codeOf(error) === "payments-pending") return purse.owed === 0;
  return codeOf(error) === "insufficient-balance" && (purse.balance ?? 0) >= totalStake(bet.bets);
}

function upshotNotice(state: State): Notice | undefined {
  const { upshot, facts } = state;
  if (!upshot) return;
  if (upshot.kind === "error") return { text: reasonFor(upshot.error), actions: evidenceOf(upshot.error) };
  if (upshot.kind === "voided") return voidNotice(state, upshot);
  if (upshot.kind === "forfeited") {
    return { text: t("notice.forfeited"), actions: [{ kind: "evidence", evidence: upshot.round.evidence }] };
  }
  if (upshot.kind === "settled-unseen") {
    return { text: t("notice.settled", { round: upshot.round.round, outcome: payoutOf(upshot.round) }), actions: [] };
  }
  const notPlaced = t("notice.notPlaced", { stake: money(totalStake(upshot.bet.bets), facts.view.currency) });
  if (upshot.kind !== "refused") {
    const reason = t(upshot.kind === "missed" ? "notice.unconfirmed" : "notice.neverArrived");
    return { text: `${notPlaced} ${reason}`, actions: [] };
  }
  if (isFinal(upshot.error) || isCured(state, upshot)) return { text: notPlaced, actions: [] };
  const actions = codeOf(upshot.error) === "insufficient-balance" ? moreMoney(state) : [];
  return { text: `${notPlaced} ${reasonFor(upshot.error)}`, actions };
}

function slipNotice(state: State): Notice | undefined {
  const { remarks, facts } = state;
  const { currency, maxReturn = 0 } = facts.view;
  const closed = remarks.flatMap((remark) => (remark.kind === "closed" ? betName(remark.bet) : []));
  const isShort = remarks.some((remark) => remark.kind === "uncovered" && remark.stake > (facts.purse.balance ?? 0));
  const texts = remarks.flatMap((remark) =>
    "to" in remark ? t(`slip.${remark.kind}`, { bet: betName(remark.bet), stake: money(remark.to, currency) }) : [],
  );
  if (closed.length > 0) texts.push(t("slip.closed", { bets: listOf(closed) }));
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

function storageNotice({ reported }: State): Notice | undefined {
  if (reported.unsaved) return { text: t("notice.unsaved"), actions: [{ kind: "history" }] };
}

/** The newest stays until it is put away. The Fairness sheet lists them all. */
function warningNotice({ reported, warningsRead, facts }: State): Notice | undefined {
  const warning = reported.findings.findLast((finding) => {
    // A seamless wallet's balance moves all the time, and the player chose each untimed round.
    const isTakenOff = finding.code === "funded" && finding.change < 0 && facts.view.wallet === "transfer";
    const costNothing = finding.code === "unanswered" && (finding.wouldHaveReturned ?? Infinity) <= finding.staked;
    const isNews = isTakenOff || (isWarning(finding) && finding.code !== "clocks-differ" && !costNothing);
    return isNews && !warningsRead.includes(nameOf(finding));
  });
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
  const upshot = upshotNotice(state);
  // Only the most pressing of these, since a phone has room for little.
  const news = dismissible(upshot) ?? brokeNotice(state) ?? slipNotice(state) ?? dismissible(shoeNotice(state));
  const notices = ending
    ? [upshot, ending]
    : [waitingNotice(state) ?? clockNotice(state), news, warningNotice(state) ?? storageNotice(state)];
  return notices.filter((notice) => notice !== undefined);
}
