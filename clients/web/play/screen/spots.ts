import { BET_NAMES, type BetName, betOf, type PayTerms, type Stakes } from "../../../../shared/rules/index.ts";
import { gainOrLoss, money } from "../../parts/money.ts";
import { locale, t } from "../../parts/words.ts";
import { isTurning, shownFacts } from "../state/deal.ts";
import { takesChips } from "../state/phase.ts";
import { netOf } from "../state/rounds.ts";
import type { State } from "../state/state.ts";

export const MAIN_BETS: BetName[] = ["player", "tie", "banker"];

export interface BettingSpot {
  bet: BetName;
  /** What a screen reader hears in place of the chips. */
  spoken: string;
  stake: number;
  /** What the last round did to a bet here, in the place of the odds. */
  result: string;
  /** Each that is true is a class of the spot. */
  looks: { closed: boolean; staked: boolean; draft: boolean; won: boolean };
  enabled: boolean;
}

/** The odds as they are printed on the cloth. The rules give every case. */
export function printedOdds(bet: BetName, terms: PayTerms): string {
  const pays = betOf(bet, terms).lines.map((line) => line.pays);
  const best = Math.max(...pays);
  if (bet !== "banker")
    return t(pays.some((less) => less > 0 && less < best) ? "odds.upTo" : "odds.none", {
      odds: best.toLocaleString(locale()),
    });
  const odds = ((10_000 - terms.commissionBps) / 10_000).toLocaleString(locale(), { maximumFractionDigits: 4 });
  return t(`odds.${terms.bankerException}`, { odds });
}

export function spotsOf(state: State, stakes: Stakes, isDraft: boolean): BettingSpot[] {
  const { limits, openBets, currency } = shownFacts(state).view;
  const round = isTurning(state) || state.deal?.swept ? undefined : state.deal?.round;
  return BET_NAMES.filter((bet) => limits[bet]).map((bet) => {
    const stake = stakes[bet] ?? 0;
    const settled = stake ? undefined : round?.bets[bet];
    const net = settled ? settled.returned - settled.stake : 0;
    const closed = !openBets.includes(bet);
    let spoken = closed ? t("spot.closed") : "";
    if (stake) spoken = t(isDraft ? "spot.unconfirmed" : "spot.staked", { stake: money(stake, currency) });
    return {
      bet,
      spoken,
      stake,
      result: settled ? gainOrLoss(net, currency) : "",
      // A winning bet in a round that lost overall is told, and not celebrated.
      looks: {
        closed: closed && !stake && !settled,
        staked: stake > 0,
        draft: isDraft,
        won: net > 0 && round !== undefined && netOf(round) > 0,
      },
      enabled: takesChips(state) && !closed,
    };
  });
}
