// Gathers the facts that a player should know about evidence that passed every check.

import { toIso } from "../../calendar.ts";
import type { Jwk, Payload, PayloadOf, RoundPayload } from "../../contract/records.ts";
import { dealingOf } from "../../contract/records.ts";
import { BUILT_IN_GAMES } from "../../rules/built-in-games.ts";
import { stakesOf, totalOf, totalStake } from "../../rules/settle.ts";
import { QUICKNET, sameChain } from "../beacon.ts";
import type { Hashing } from "../hashing.ts";
import { lockDueAt, type SealedAccepted } from "./check-seal.ts";
import type { Fact } from "./findings.ts";
import type { Held } from "./notes.ts";
import { type SeatOutcome, stakesIn } from "./sequence.ts";
import { type Owed, valueUndealt } from "./values.ts";

/** Limits and pace are the operator's to set, under any name. */
const ODDS_TERMS = ["rule", "decks", "commissionBps", "bankerException", "tiePays"] as const;

export function beaconOf({ chain, timelock }: RoundPayload): "public" | "stand-in" | undefined {
  const used = chain ?? timelock?.chain;
  return used && (sameChain(used, QUICKNET) ? "public" : "stand-in");
}

export function aboutTerms(payload: RoundPayload): Fact[] {
  const { game } = payload;
  const standard = BUILT_IN_GAMES.find(({ id }) => id === game.id) ?? game;
  const terms = ODDS_TERMS.filter((name) => game[name] !== standard[name]);
  const facts: Fact[] = terms.length > 0 ? [{ code: "other-terms", game: game.id, terms }] : [];
  return beaconOf(payload) === "stand-in" ? [{ code: "stand-in-beacon" }, ...facts] : facts;
}

export function aboutKeys(signers: Iterable<Jwk>): Fact[] {
  return [...signers].flatMap(({ kid, revokedAt }) => (revokedAt ? [{ code: "revoked-key", kid, revokedAt }] : []));
}

export function aboutRecords(earlier: readonly Payload[], records: readonly Payload[]): Fact[] {
  const facts: Fact[] = [];
  const seeds = records.flatMap((payload) => {
    if (payload.type !== "receipt") return [];
    return [dealingOf(payload) === "sealed" ? payload.entropy.split(":")[0] : payload.entropy];
  });
  if (new Set(seeds).size < seeds.length) facts.push({ code: "repeated-seed" });

  let funded = earlier.findLast((payload) => "balance" in payload)?.funded;
  for (const payload of records) {
    const { round } = payload;
    if (payload.type === "reveal" && payload.reason === "restored") facts.push({ code: "restored" });
    if (payload.type === "forfeit")
      facts.push({ code: "forfeited", round, staked: totalStake(stakesOf(payload.bets)) });
    if (!("balance" in payload)) continue;
    const change = funded === undefined ? 0 : (payload.funded ?? funded) - funded;
    if (change !== 0) facts.push({ code: "funded", round, change });
    funded = payload.funded;
  }
  return facts;
}

export function aboutTranscript(records: readonly Payload[]): Fact[] {
  const { shoe, type } = records.at(-1) as Payload;
  const facts: Fact[] = type === "reveal" ? [] : [{ code: "shoe-unfinished", shoe }];
  return records.some((payload) => "winner" in payload) ? facts : [...facts, { code: "shoe-empty", shoe }];
}

export function aboutUnsettled(accepted: SealedAccepted, value: Owed | "false-lock" | undefined): Fact {
  const bet = { round: accepted.round, staked: totalStake(accepted.bets) };
  if (value === "false-lock") return { code: value, ...bet };
  if (value) return { code: "owed", ...bet, returned: totalOf(value.bets, "returned"), by: value.by };
  return { code: "unsettled", ...bet, beaconRound: accepted.seal.beaconRound, dueAt: toIso(lockDueAt(accepted)) };
}

export function aboutOtherRound(payload: SeatOutcome): Fact {
  const staked = totalStake(stakesIn(payload) ?? {});
  const returned = payload.type === "void" ? staked : totalOf(payload.bets, "returned");
  return { code: "other-round", round: payload.round, staked, returned };
}

export interface Refused {
  offer: PayloadOf<"offer">;
  request: Held["request"];
  refusal: string;
  /** The device's word that the house could know the result. At an open table it always could. */
  informed?: boolean | undefined;
  /** The device went on to place another bet on that round, which was taken. */
  playedOn: boolean;
}

export function aboutRefused(hashing: Hashing, records: readonly Payload[], refused: Refused): Fact[] {
  const { offer, request, refusal, playedOn } = refused;
  const { round, bets, clientSeed, seal } = request;
  const answer = records.findLast((payload) => payload.round === round && "seat" in payload);
  const informed = clientSeed !== undefined || refused.informed === true;
  // The void is signed, and has its own finding.
  if (answer?.type === "void" && refusal === "round-void" && !informed) return [];
  const bet = valueUndealt(hashing, records, offer, bets, clientSeed);
  const unanswered: Fact = { code: "unanswered", ...bet, refusal, informed, playedOn };
  if (playedOn || !answer || answer.type === "void") return [unanswered];

  const sealed = "seal" in answer ? answer.seal?.hash : undefined;
  if (seal) return [sealed === seal.hash ? { code: "late-acceptance", round } : { code: "other-seed", ...bet }];
  if (dealingOf(offer) === "shared") return [{ code: "late-acceptance", round }];
  return [answer.type === "receipt" && answer.entropy !== clientSeed ? { code: "other-seed", ...bet } : unanswered];
}
