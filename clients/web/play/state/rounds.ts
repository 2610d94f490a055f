// What the page reads from a checked round.
import { type Stakes, stakesOf, totalOf } from "../../../../shared/rules/index.ts";
import type { Checked, PastRound } from "../../../sdk/index.ts";
import type { Facts } from "./state.ts";

/** Enough for the marks of a long sitting to stay proved, after the SDK's journal has let their bets go. */
const ROUNDS_KEPT = 300;

/** Empty for a round that the player sat out. */
export function stakesOn(round: Checked<PastRound>): Stakes {
  if (round.status !== "void") return stakesOf(round.bets);
  return round.verdict.records.find((record) => record.type === "void")?.bets ?? {};
}

export const isOwn = (round: Checked<PastRound>): boolean => Object.keys(stakesOn(round)).length > 0;

export function netOf(round: PastRound): number {
  return round.status === "void" ? 0 : totalOf(round.bets, "returned") - totalOf(round.bets, "stake");
}

export function timeOf({ verdict }: Checked<PastRound>): number {
  return Date.parse(verdict.records[0]?.time ?? "");
}

/** A round that is already known keeps its first verdict, which may rest on a bet that the journal has since dropped. */
export function withRounds(facts: Facts, ended: Checked<PastRound>[]): Facts {
  const added = ended.filter((round) => isOwn(round) && !facts.rounds.some((known) => known.round === round.round));
  const seeds = ended.flatMap((round) => (round.status !== "void" && round.seed ? [[round.shoe, round.seed]] : []));
  let { countedThrough } = facts;
  while (ended.some(({ round }) => round === countedThrough + 1)) countedThrough++;
  return {
    ...facts,
    rounds: [...added, ...facts.rounds].sort((one, other) => other.round - one.round).slice(0, ROUNDS_KEPT),
    nets: { ...facts.nets, ...Object.fromEntries(added.map((round) => [round.round, netOf(round)])) },
    seeds: { ...facts.seeds, ...Object.fromEntries(seeds) },
    countedThrough,
  };
}

/** Undefined while rounds of this session are still being fetched. */
export function sessionNet({ nets, countedThrough, view }: Facts): number | undefined {
  if (countedThrough < view.round - 1) return;
  return Object.entries(nets).reduce((sum, [round, net]) => (Number(round) < view.round ? sum + net : sum), 0);
}
