// One rule for surprises. A device expects its own bets, its own reveal, the cut card and the close. It reports any
// other round or end of a shoe, any bet that was not dealt when the house could know its result, and any money that
// moves other than by a round. Each function here gives the journal after one piece of news.

import type { Payload, PayloadOf } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import type { Hashing } from "../../shared/fairness/hashing.ts";
import type { Fact } from "../../shared/fairness/verify/findings.ts";
import { checkHeld } from "../../shared/fairness/verify/held.ts";
import { firstDifference, requireThat } from "../../shared/fairness/verify/mismatch.ts";
import { aboutOtherRound, aboutRecords, aboutRefused } from "../../shared/fairness/verify/observe.ts";
import {
  bettingIn,
  endsRound,
  isSeatOutcome,
  type SeatOutcome,
  stakesIn,
} from "../../shared/fairness/verify/sequence.ts";
import { valueUndealt } from "../../shared/fairness/verify/values.ts";
import { faultInSet } from "../../shared/rules/bet-sets.ts";
import { faultInStakes } from "../../shared/rules/games.ts";
import { totalOf } from "../../shared/rules/settle.ts";
import { acceptanceOf, type Bet, isSame, offerIn, type Refused, type Saved } from "./saved.ts";

/** These bounds keep a journal under 1 MB. */
const SHOES_KEPT = 2;
const REFUSALS_KEPT = 50;
const FACTS_OF_A_KIND = 200;

type Funded = Extract<Fact, { code: "funded" }>;

/** Money that came and money that went are counted apart, so that neither can cancel the other. */
const kindOf = (fact: Fact): string => (fact.code === "funded" ? `funded ${Math.sign(fact.change)}` : fact.code);

/** A house must not be able to push a report out with lesser ones. So the first stay, and amounts are added up. */
function withFact(facts: Fact[], fact: Fact): Fact[] {
  const alike = facts.filter((known) => kindOf(known) === kindOf(fact));
  if (fact.code !== "funded" && alike.some((known) => !firstDifference("", known, fact))) return facts;
  if (alike.length < FACTS_OF_A_KIND) return [...facts, fact];
  const last = alike.at(-1);
  const sum = fact.code === "funded" ? { ...fact, change: fact.change + (last as Funded).change } : fact;
  return [...facts.filter((known) => known !== last), sum];
}

export function report(saved: Saved, ...news: Fact[]): Saved {
  return { ...saved, facts: news.reduce(withFact, saved.facts) };
}

/** The house says that the seat had `before` ahead of this round, and has `after` now. */
export function afterBalance(saved: Saved, round: number, before: number, after: number = before): Saved {
  const change = before - (saved.balance ?? before);
  return { ...(change === 0 ? saved : report(saved, { code: "funded", round, change })), balance: after };
}

export function withOpen(saved: Saved, bet: Bet): Saved {
  return { ...saved, open: saved.open.map((other) => (isSame(other, bet) ? bet : other)) };
}

/** The acceptance came only once its beacon was due. A device that was away cannot tell whose delay that was. */
export function tooLate(bet: Bet): Bet {
  return { ...bet, untimely: bet.held.opening && !bet.waited ? "device-away" : "late-acceptance" };
}

export function reportTiming(saved: Saved, { untimely: code, held }: Bet): Saved {
  return code ? report(saved, { code, round: held.request.round }) : saved;
}

/** An open table always knows the result, and a sealed one once the lock is due. A shared round's end will tell. */
export function afterRefusal(saved: Saved, bet: Bet, code: string): Saved {
  const { clientSeed, seal, bets } = bet.held.request;
  const offer = offerIn(bet.held.offer);
  // No house could have taken a bet that the signed offer rules out, so that refusal is not held against it.
  if (faultInStakes(offer.game, offer.coup, bets) || faultInSet(offer, bets))
    return withOpen(saved, { ...bet, ended: true });
  const informed = seal ? bet.waited === true : clientSeed ? true : undefined;
  const others = saved.refused.filter((other) => !isSame(other, bet));
  // The oldest blind refusal makes room. If all are warnings, the first ones stay.
  if (others.length >= REFUSALS_KEPT)
    others.splice(
      others.findIndex((other) => !other.informed),
      1,
    );
  return {
    ...withOpen(saved, { ...bet, ended: true }),
    refused: [...others, { ...bet, code, at: Date.now(), informed }],
  };
}

/** Whether a record is about this bet. If so, it must then agree with it in every way. */
function isAbout(payload: SeatOutcome, bet: Bet): boolean {
  const { round, clientSeed, seal, bets } = bet.held.request;
  if (round !== payload.round) return false;
  if (acceptanceOf(bet)) return true;
  if (seal) return seal.hash === payload.seal?.hash;
  return clientSeed
    ? "entropy" in payload && payload.entropy === clientSeed
    : !firstDifference("", bets, stakesIn(payload));
}

function afterOwnBet(saved: Saved, bet: Bet, payload: SeatOutcome): Saved {
  checkHeld(payload, offerIn(bet.held.offer), bet.held.request);
  if (payload.type === "void") return afterRefusal(saved, bet, "round-void");
  const wasWithheld = dealingOf(payload) !== "open" && !acceptanceOf(bet);
  const { keys: _, ...done } = wasWithheld ? tooLate(bet) : bet;
  const { type, balance } = payload;
  const outcome = { type, entropy: type === "receipt" ? payload.entropy : undefined, balance };
  const kept = saved.settled.filter((other) => other.shoe > bet.shoe - SHOES_KEPT && !isSame(other, bet));
  const asked = payload.round > (saved.askedAfter ?? 0) ? undefined : saved.asked;
  const ended = reportTiming(withOpen(saved, { ...bet, ended: true }), done);
  return { ...ended, asked, settled: [...kept, { ...done, outcome }] };
}

/** Ends each open bet that the table has gone past without a word of it. */
function afterPassing(saved: Saved, payload: Payload): Saved {
  const lostRound =
    payload.type !== "reveal" && dealingOf(payload) === "shared" ? "betting-closed" : "request-conflict";
  return saved.open
    .filter(({ ended, shoe, held }) => !ended && shoe <= payload.shoe && held.request.round <= payload.round)
    .reduce((next, bet) => afterRefusal(next, bet, payload.type === "reveal" ? "stale-commitment" : lostRound), saved);
}

function afterOtherRound(hashing: Hashing, before: Saved, payload: SeatOutcome): Saved {
  const saved = afterPassing(before, payload);
  const displaced = saved.refused
    .filter(({ held }) => held.request.round === payload.round)
    .flatMap(({ held: { offer, request }, code }) =>
      aboutRefused(hashing, [payload], { offer: offerIn(offer), request, refusal: code, playedOn: false }),
    );
  return report(saved, ...displaced.filter(({ code }) => code !== "unanswered"), aboutOtherRound(payload));
}

function afterSeatOutcome(hashing: Hashing, before: Saved, payload: SeatOutcome): Saved {
  let saved = before;
  if (payload.type !== "void") {
    const { round, bets, balance, funded } = payload;
    requireThat(funded !== undefined || saved.wallet !== "transfer", "funded", "It leaves out the money put in.");
    saved = afterBalance(saved, round, balance - totalOf(bets, "returned") + totalOf(bets, "stake"), balance);
  }
  const own = saved.open.find((bet) => !bet.ended && isAbout(payload, bet));
  if (own) return afterOwnBet(saved, own, payload);
  const known = payload.type === "void" ? saved.refused.filter(({ code }) => code === "round-void") : saved.settled;
  return known.some((bet) => isAbout(payload, bet)) ? saved : afterOtherRound(hashing, saved, payload);
}

function afterReveal(saved: Saved, { shoe, reason }: PayloadOf<"reveal">, isShared: boolean): Saved {
  const isUnasked = reason === "player" ? shoe !== saved.asked : reason === "ops" && !isShared;
  return isUnasked ? report(saved, { code: "unasked-reveal", shoe }) : saved;
}

/** What a round's end or a reveal shows of a refused bet: what it would have returned, and what the house could know. */
function valued(hashing: Hashing, bet: Refused, payload: Payload): Refused {
  const { round, bets, clientSeed, seal } = bet.held.request;
  if (seal || bet.returned !== undefined || payload.round < round) return bet;
  const betting = payload.type !== "reveal" && payload.round === round ? bettingIn(payload) : undefined;
  if (!betting && !(clientSeed && bet.shoe === payload.shoe)) return bet;
  return {
    ...bet,
    informed: betting ? bet.untimely !== undefined || bet.at >= Date.parse(betting.beaconDueAt) : bet.informed,
    returned: valueUndealt(hashing, [payload], offerIn(bet.held.offer), bets, clientSeed).wouldHaveReturned,
  };
}

/** Takes the chain's next record, which has passed its step. */
export function afterRecord(hashing: Hashing, before: Saved, payload: Payload): Saved {
  let saved = report(before, ...aboutRecords([], [payload]));
  if (isSeatOutcome(payload)) saved = afterSeatOutcome(hashing, saved, payload);
  if (payload.type === "reveal")
    saved = afterReveal(saved, payload, dealingOf(offerIn(saved.head[0] as string)) === "shared");
  else if (!endsRound(payload)) return saved;
  saved = afterPassing(saved, payload);
  return { ...saved, refused: saved.refused.map((bet) => valued(hashing, bet, payload)) };
}
