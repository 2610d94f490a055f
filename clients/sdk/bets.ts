// A bet's life: drafted, sent, accepted, and then settled, voided or refused. It is stored before it is sent, and stays
// open until the chain has gone past it or the service has said for certain that it was not taken.

import { toIso } from "../../shared/calendar.ts";
import {
  Acceptance,
  PastRound,
  Round,
  SealedAcceptance,
  type TableView,
  VoidRound,
} from "../../shared/contract/answers.ts";
import { acceptanceAnswer } from "../../shared/contract/build-answers.ts";
import { Seal, SentStakes } from "../../shared/contract/fields.ts";
import { parseInput } from "../../shared/contract/parse.ts";
import type { Jwks, PayloadOf } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import type { Hashing } from "../../shared/fairness/hashing.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { sealHash, type Timelock } from "../../shared/fairness/seal.ts";
import type { SealedAccepted } from "../../shared/fairness/verify/check-seal.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";
import { type Cards, dealSealed } from "../../shared/fairness/verify/values.ts";
import { InputError } from "../../shared/input-error.ts";
import type { Stakes } from "../../shared/rules/settle.ts";
import type { Checked } from "./checked.ts";
import { shaped } from "./checker.ts";
import type { ServiceClock } from "./clock.ts";
import {
  ApiError,
  ClockError,
  FairshoeError,
  isRefusal,
  LateAcceptanceError,
  PendingBetError,
  requireDealt,
  VoidError,
} from "./errors.ts";
import type { Journal } from "./journal.ts";
import { type LockMaker, lastSendAt } from "./lock-maker.ts";
import { type Bet, isSame, offerIn, type Saved } from "./saved.ts";
import type { BetState } from "./state.ts";
import { afterRefusal, reportTiming, tooLate, withOpen } from "./surprises.ts";
import type { Tracker } from "./tracker.ts";
import { type Send, sleep } from "./transport.ts";
import { type Demands, requireTerms } from "./view.ts";

export type OnCards = (cards: Cards) => void;

export interface Parts {
  send: Send;
  hashing: Hashing;
  clock: ServiceClock;
  tracker: Tracker;
  journal: Journal;
  lockMaker: LockMaker;
}

export const FRESH_SEED_BYTES = 16;
/** A browser can hand over the lock before another tab's last write has reached this one. */
const STORAGE_LAG_MS = 250;
/** The alarm rings a little early, so that it is ahead of an answer that comes just as the lock is due. */
const ALARM_LEAD_MS = 500;
/** A device whose alarm rings this late was asleep. */
const OVERSLEPT_MS = 10_000;

/** One seed for each coup of a shoe, so that refusing a winning bet only brings the same cards again. */
function seedFor({ seed, typedSeed }: Saved, { shoe, commitment }: PayloadOf<"offer">): NonNullable<Saved["seed"]> {
  if (seed?.shoe === shoe && seed.commitment === commitment) return seed;
  const fresh = toHex(crypto.getRandomValues(new Uint8Array(FRESH_SEED_BYTES)));
  return { shoe, commitment, clientSeed: typedSeed ? `${typedSeed}:${fresh}` : fresh };
}

/** Every method but `watch` runs in the device's turn. */
export class Bets {
  /** What this page knows of its latest bet, beyond the journal. */
  latest?: BetState;
  readonly #parts: Parts;
  readonly #watched = new Set<string | undefined>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Makes the request for the open round, and stores it with the offer. Nothing has been sent yet. */
  async hold(stakes: Stakes, kind: TableView["kind"], demands: Demands): Promise<Bet> {
    const { tracker, journal, clock, lockMaker, hashing } = this.#parts;
    const placed = Object.entries(stakes ?? {}).filter(([, stake]) => stake !== undefined);
    const bets = parseInput(SentStakes, Object.fromEntries(placed), "bets");
    const seen = tracker.view.round;
    if (journal.saved.open.length > 0) await sleep(STORAGE_LAG_MS);
    // Another tab may have played since this one last looked.
    if (!tracker.chain.isAt(tracker.view)) await tracker.refresh();
    await this.concludeShared();
    demands.signal?.throwIfAborted();
    const [open] = journal.saved.open;
    if (open)
      throw new PendingBetError(`The bet on round ${open.held.request.round} has no result yet. Call resume() first.`);
    const { offer, status } = tracker.view;
    if (!offer) throw new InputError(`The table is ${status}, and offers no round.`);
    requireTerms(offer, demands);
    const terms = offerIn(offer);
    const { round, shoe, commitment, timelock } = terms;
    const dealing = dealingOf(terms);
    const isShared = dealing === "shared";
    if (kind !== (isShared ? "shared" : "private"))
      throw new InputError(
        isShared ? "The table is a shared one, so call again." : "At a private table, bet with play().",
      );
    if (isShared && round !== seen) throw new FairshoeError(`Round ${seen} has ended, so the bet was not sent.`);
    // The house could otherwise pass off a beacon that is already out as one that is still to come.
    if (isShared && clock.differs && !demands.allowUntimedBets) throw new ClockError(clock.offsetMs);

    const bet: Bet = { shoe, held: { offer, request: { round, bets, commitment } } };
    const seed = dealing === "open" ? seedFor(journal.saved, terms) : undefined;
    this.#tell({ stage: "drafted", round, bets });
    try {
      if (seed) bet.held.request.clientSeed = seed.clientSeed;
      if (isShared && clock.differs) bet.untimely = "clocks-differ";
      if (timelock) {
        const { lock, beaconRound, dueAt, opening, seedFrom } = await lockMaker.take(timelock, journal.saved.typedSeed);
        bet.held.request.seal = parseInput(
          Seal,
          { hash: sealHash(hashing, terms, opening), lock, beaconRound },
          "makeLock",
        );
        Object.assign(bet, { dueAt, held: { ...bet.held, opening, ...(seedFrom && { seedFrom }) } });
      }
      journal.commit({ open: [bet], seed });
    } finally {
      this.#tell(undefined);
    }
    return bet;
  }

  /** Takes a private table's bet from wherever it stands to its end. Gives undefined if the house never took it. */
  async play(start: Bet, isFirstSend: boolean, onCards?: OnCards): Promise<Checked<Round> | undefined> {
    const { send, tracker, hashing } = this.#parts;
    const { round, bets, seal } = start.held.request;
    const bet = seal && !start.ended && !start.held.accepted ? await this.#acceptSealed(start, isFirstSend) : start;
    if (bet.ended) return this.conclude(bet);

    let answer: PastRound;
    if (bet.held.accepted) {
      const clientSeed = bet.held.opening as string;
      const cards = dealSealed(hashing, openRecord(bet.held.accepted).payload as SealedAccepted, clientSeed);
      this.#tell({ stage: "accepted", round, bets, cards });
      onCards?.(cards);
      answer = shaped(PastRound, (await send("openBet", { path: { round }, body: { clientSeed } })).body);
    } else answer = shaped(Round, await this.#send("playRound", bet, isFirstSend));
    const checked = await tracker.checkRound(answer, round, bet);
    await (checked.status === "dealt" ? tracker.moveOn(checked) : tracker.refreshIfReachable());
    return requireDealt(this.#finish(bet, checked));
  }

  async acceptShared(bet: Bet, isFirstSend: boolean): Promise<Checked<Acceptance>> {
    const answer = shaped(Acceptance, await this.#send("placeBets", bet, isFirstSend));
    // The service's time can only spare the house an accusation over an untimed bet. It never proves a round.
    const arrivedAt = bet.untimely ? this.#parts.clock.now() : Date.now();
    const held = bet.untimely ? bet.held : { ...bet.held, acceptedAt: toIso(arrivedAt) };
    return this.#accept(
      { ...bet, held, accepted: answer.accepted },
      answer,
      arrivedAt - Date.parse(answer.beaconDueAt),
    );
  }

  /** The same shared bets again get the acceptance that they already have. */
  async repeated(stakes: Stakes): Promise<Checked<Acceptance> | undefined> {
    const { journal, tracker } = this.#parts;
    const [bet] = journal.saved.open;
    if (!bet?.accepted || bet.ended || firstDifference("", stakes, bet.held.request.bets)) return;
    return tracker.checkAcceptance(
      acceptanceAnswer([openRecord(bet.accepted)], bet.keys?.keys ?? []) as Acceptance,
      bet,
    );
  }

  /** Tells the outcome of a bet that the chain has gone past. */
  async conclude(bet: Bet): Promise<Checked<Round> | undefined> {
    const round = await this.#outcomeOf(bet);
    return round && requireDealt(round);
  }

  /** An accepted shared bet needs no `resume()`, so its end is noted by whichever call comes by. */
  async concludeShared(): Promise<void> {
    for (const bet of this.#parts.journal.saved.open) if (bet.ended && bet.accepted) await this.#outcomeOf(bet);
  }

  /**
   * Notes it if this page is running when a lock comes due with no acceptance. That must not depend on any answer,
   * or the house could pass off its own stalling as the player's absence.
   */
  watch(): void {
    const { journal } = this.#parts;
    for (const { held, dueAt = 0 } of journal.saved.open) {
      if (held.accepted || Date.now() >= dueAt || this.#watched.has(held.opening)) continue;
      this.#watched.add(held.opening);
      // Unlike a timer, the signal keeps no process alive.
      AbortSignal.timeout(Math.max(0, Math.floor(dueAt - ALARM_LEAD_MS - Date.now()))).addEventListener("abort", () => {
        const bet = journal.saved.open.find((one) => one.held.opening === held.opening && !one.held.accepted);
        if (bet && Date.now() < dueAt + OVERSLEPT_MS)
          journal.update((saved) => withOpen(saved, { ...bet, waited: true }));
      });
    }
  }

  /** Gives the bet with its acceptance checked and stored, or as ended. Only after that may its seed leave. */
  async #acceptSealed(sent: Bet, isFirstSend: boolean): Promise<Bet> {
    const dueAt = sent.dueAt as number;
    const retryUntil = lastSendAt(dueAt, offerIn(sent.held.offer).timelock as Timelock);
    const body = await (Date.now() < retryUntil
      ? this.#send("placeBets", sent, isFirstSend, retryUntil)
      : this.#lookFor(sent));
    const bet = this.#stored(sent);
    if (bet.ended) return bet;
    const answer = shaped(SealedAcceptance, body);
    await this.#accept({ ...bet, held: { ...bet.held, accepted: answer.accepted } }, answer, Date.now() - dueAt);
    return this.#stored(sent);
  }

  /** Finds a sealed bet's acceptance without showing its lock again, or else ends the bet. */
  async #lookFor(bet: Bet): Promise<object | undefined> {
    const { tracker, journal } = this.#parts;
    const { round, seal } = bet.held.request;
    const view = await tracker.refresh();
    if (this.#stored(bet).ended) return;
    const { records, keys } = await tracker.transcript(bet.shoe);
    const found = records
      .map(openRecord)
      .find(({ payload }) => payload.type === "accepted" && payload.seal?.hash === seal?.hash);
    if (this.#stored(bet).ended) return;
    if (found) return acceptanceAnswer([found], keys.keys);
    if (view.bet?.status === "debiting")
      throw new PendingBetError(`The wallet has yet to answer for the bet on round ${round}. Call resume() again.`);
    journal.update((saved) => afterRefusal(saved, this.#stored(bet), "lock-expired"));
  }

  async #accept<Answer extends Acceptance | SealedAcceptance>(
    taken: Bet,
    answer: Answer,
    lateByMs: number,
  ): Promise<Checked<Answer>> {
    const { tracker, journal } = this.#parts;
    const bet = lateByMs >= 0 ? tooLate(taken) : taken;
    const acceptance = await tracker.checkAcceptance(answer, bet);
    const { keys } = acceptance.evidence as { keys: Jwks };
    tracker.noteAccepted(acceptance);
    journal.update((saved) => reportTiming(withOpen(saved, { ...bet, keys }), bet));
    if (bet.untimely === "late-acceptance") throw new LateAcceptanceError(acceptance, lateByMs);
    return acceptance;
  }

  async #send(name: "playRound" | "placeBets", bet: Bet, isFirstSend: boolean, retryUntil?: number): Promise<unknown> {
    const { send, tracker, journal } = this.#parts;
    const { round, bets } = bet.held.request;
    try {
      return (await send(name, { body: bet.held.request, retryUntil, wasSent: !isFirstSend })).body;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const { voided, requestId, walletCode, code = "forbidden" } = error instanceof ApiError ? error.problem : {};
      const result = voided && (await tracker.checkRound(shaped(VoidRound, voided), round, bet));
      if (!this.#stored(bet).ended) journal.update((saved) => afterRefusal(saved, this.#stored(bet), code));
      const thrown = result ? new VoidError(result, requestId, walletCode) : error;
      this.#close(
        bet,
        result ? { stage: "voided", round, bets, result, walletCode } : { stage: "refused", round, bets, code, error },
      );
      await tracker.refreshIfReachable();
      throw thrown;
    }
  }

  async #outcomeOf(bet: Bet): Promise<Checked<PastRound> | undefined> {
    const { tracker, journal } = this.#parts;
    const { round, bets } = bet.held.request;
    const isSettled = journal.saved.settled.some((one) => isSame(one, bet));
    const { code = "request-conflict" } = journal.saved.refused.find((one) => isSame(one, bet)) ?? {};
    if (isSettled || code === "round-void") {
      const result = tracker.ended.get(round) ?? (await tracker.recall(round));
      if (isSettled || result.status === "void") return this.#finish(bet, result);
    }
    this.#close(bet, { stage: "refused", round, bets, code });
  }

  #finish(bet: Bet, result: Checked<PastRound>): Checked<PastRound> {
    const { round, bets } = bet.held.request;
    this.#close(
      bet,
      result.status === "void" ? { stage: "voided", round, bets, result } : { stage: "settled", round, bets, result },
    );
    return result;
  }

  #close(bet: Bet, outcome: BetState): void {
    this.latest = outcome;
    this.#parts.journal.update(({ open }) => ({ open: open.filter((other) => !isSame(other, bet)) }));
  }

  /** The alarm or the chain may have changed it while an answer was awaited. */
  #stored(bet: Bet): Bet {
    return this.#parts.journal.saved.open.find((one) => isSame(one, bet)) ?? bet;
  }

  #tell(latest: BetState | undefined): void {
    this.latest = latest;
    this.#parts.journal.onChange();
  }
}
