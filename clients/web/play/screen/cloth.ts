// The two hands and the croupier's call, as far as the deal has come.
import { type Card, type Side, totalOf, type Winner } from "../../../../shared/rules/index.ts";
import type { Checked, Round } from "../../../sdk/index.ts";
import { money } from "../../parts/money.ts";
import { callOf } from "../../parts/names.ts";
import { t } from "../../parts/words.ts";
import { isTurning, stepsShown } from "../state/deal.ts";
import { isOwn, netOf } from "../state/rounds.ts";
import type { Deal, State } from "../state/state.ts";

export interface ShownHand {
  cards: { card: Card; faceDown: boolean }[];
  total?: number;
}

export interface Cloth extends Record<Side, ShownHand> {
  number?: number;
  call: string;
  burned: Card[];
  winner?: Winner;
  payout?: { text: string; isGain: boolean };
  /** Set once the last call is made and the receipt has passed its checks. */
  checked?: Checked<Round>;
}

/** Getting back less than was staked is told as the loss that it is. */
export function payoutOf(round: Round): string {
  const net = netOf(round);
  const amount = money(Math.abs(net), round.currency);
  const commission = totalOf(round.bets, "commission");
  const pushed = Object.values(round.bets).every(({ stake, returned }) => stake === returned);
  let outcome = t(pushed ? "payout.returned" : "payout.even");
  if (net !== 0) outcome = t(net > 0 ? "payout.win" : "payout.loss", { amount });
  return commission ? t("payout.commission", { outcome, commission: money(commission, round.currency) }) : outcome;
}

function handOf(deal: Deal, side: Side): ShownHand {
  const steps = stepsShown(deal).filter(({ hand }) => hand === side);
  const cards = steps.flatMap(({ card }) => card ?? []);
  return {
    cards: cards.map((card, place) => ({ card, faceDown: deal.faceDown.includes(`${side}${place}`) })),
    total: steps.findLast(({ code }) => code === "total")?.total,
  };
}

function callIn(deal: Deal): Pick<Cloth, "call" | "burned"> {
  const steps = stepsShown(deal);
  if (steps.at(-1)?.code === "burn")
    return { call: t("croupier.burning"), burned: deal.coup.burned.slice(0, steps.length) };
  const spoken = steps.findLast(({ card }) => !card);
  return { call: spoken ? callOf(spoken, deal.coup) : t("croupier.noMoreBets"), burned: [] };
}

function greetingOf({ access, facts: { view } }: State): string {
  if (access === "read") return t("croupier.pickARound");
  if (view.round === 1 && view.shoe === 1) return t("croupier.welcome");
  if (!view.offer) return "";
  return view.coup === 1 && view.shoe > 1 ? t("croupier.newShoe") : t("round.number", { round: view.round });
}

export function clothOf(state: State): Cloth {
  const { deal } = state;
  if (!deal) return { player: { cards: [] }, banker: { cards: [] }, call: greetingOf(state), burned: [] };
  const cloth = {
    number: deal.coup.round,
    player: handOf(deal, "player"),
    banker: handOf(deal, "banker"),
    ...callIn(deal),
  };
  if (isTurning(state)) return cloth;
  const { round } = deal;
  const told = (outcome: string): string => (deal.elsewhere ? t("payout.elsewhere", { outcome }) : outcome);
  const payout = round && isOwn(round) ? { text: told(payoutOf(round)), isGain: netOf(round) > 0 } : undefined;
  return { ...cloth, winner: deal.coup.winner, payout, checked: round };
}
