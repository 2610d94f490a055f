// Checks each answer, takes it into the chain, and keeps the checked view of the table.

import {
  type Acceptance,
  Balance,
  PastRound,
  type Reveal,
  type Round,
  TableView,
  type Transcript,
} from "../../shared/contract/answers.ts";
import type { Payload, PayloadOf, Signed } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { evidenceIn } from "../../shared/fairness/verify/evidence.ts";
import { firstDifference, requireFields, requireThat } from "../../shared/fairness/verify/mismatch.ts";
import type { Note } from "../../shared/fairness/verify/notes.ts";
import { bettingIn, endsRound, isByOps, isSeatOutcome } from "../../shared/fairness/verify/sequence.ts";
import { totalStake } from "../../shared/rules/settle.ts";
import { SeatChain, texts } from "./chain.ts";
import type { Checked } from "./checked.ts";
import { type Checker, insist, shaped } from "./checker.ts";
import { VerificationError } from "./errors.ts";
import type { Journal } from "./journal.ts";
import { acceptanceOf, type Bet, isSame, type Saved } from "./saved.ts";
import { SHOE_END, Shoes } from "./shoes.ts";
import { afterBalance } from "./surprises.ts";
import type { Send } from "./transport.ts";
import { checkView, type Hands, viewAfter } from "./view.ts";

/** After a longer absence, one transcript is cheaper than the missed rounds one by one. */
const ROUNDS_RECALLED = 4;

const coupsIn = (records: Signed[]): PayloadOf<"receipt" | "deal">[] =>
  records.flatMap(({ payload }) => ("winner" in payload && endsRound(payload) ? [payload] : []));

/** An answer's records in the order of their shoe, the seat's own first. */
function recordsIn(answer: PastRound | Reveal): string[] {
  const {
    receipt,
    forfeit,
    void: voided,
    deal,
    reveal,
    next,
  } = answer as Partial<Round & { forfeit: string; void: string }>;
  return [receipt, forfeit, voided, deal, reveal, next?.offer].filter((jws) => jws !== undefined);
}

/** What this device adds to the house's records of these rounds, when it saves them as evidence. */
function testimony({ refused, facts }: Saved, bets: Bet[], first: Payload, last?: Payload): object {
  const covers = (round = 0): boolean => round >= first.round && round <= (last ?? first).round;
  const held = bets.filter(({ untimely }) => !untimely).map(({ held }) => held);
  const notes = bets.flatMap(({ untimely: code, held }): Note[] =>
    code ? [{ code, round: held.request.round, held }] : [],
  );
  // By round alone, since a house can end the shoe and play the same round in the next.
  for (const bet of refused.filter((bet) => covers(bet.held.request.round) && !bets.some((one) => isSame(one, bet))))
    notes.push({ code: "unanswered", held: bet.held, refusal: bet.code, informed: bet.informed });
  for (const fact of facts) {
    if (fact.code === "other-round" && covers(fact.round)) notes.push({ code: fact.code, round: fact.round });
    if (fact.code === "new-key" && covers(fact.round)) notes.push({ ...fact, round: fact.round as number });
    if (fact.code !== "unasked-reveal") continue;
    // The round after an unasked reveal carries its warning too, for a frontend that looks only at rounds.
    const follows = fact.shoe === first.shoe - 1 && "coup" in first && first.coup === 1;
    if (follows || (last && fact.shoe === first.shoe)) notes.push({ code: fact.code, shoe: fact.shoe });
  }
  return { ...(held.length > 0 && { held }), ...(notes.length > 0 && { notes }) };
}

export class Tracker {
  /** Set by the first `adopt`. */
  view!: TableView;
  /** The hands of the shoe so far, one pair for each letter of `view.results`. */
  coups: readonly Hands[] = [];
  pollSeconds = 1;
  /** The latest rounds to end, kept for followers. */
  readonly ended = new Map<number, Checked<PastRound>>();
  readonly chain: SeatChain;
  readonly shoes: Shoes;
  readonly #table: string;
  readonly #send: Send;
  readonly #checker: Checker;
  readonly #journal: Journal;
  #etag?: string;
  /** The balance in the table's log. It is a new object whenever the seat's money has moved. */
  #logged: { balance?: number } = {};

  constructor(table: string, send: Send, checker: Checker, journal: Journal) {
    this.#table = table;
    this.#send = send;
    this.#checker = checker;
    this.#journal = journal;
    this.shoes = new Shoes(send);
    this.chain = new SeatChain(send, checker, journal, this.shoes);
  }

  async refresh(): Promise<TableView> {
    const etag = this.#etag && this.chain.isAt(this.view) ? this.#etag : undefined;
    const { body, headers, retryAfterSeconds } = await this.#send("getTable", { etag });
    this.pollSeconds = retryAfterSeconds ?? 1;
    if (etag && (body === undefined || headers.get("etag") === etag)) return this.view;
    await this.adopt(shaped(TableView, body));
    this.#etag = headers.get("etag") ?? undefined;
    return this.view;
  }

  /** The answer in hand matters more to the caller than a failed refresh. The next bet would cause another. */
  async refreshIfReachable(): Promise<void> {
    await this.refresh().catch((error) => {
      if (error instanceof VerificationError) throw error;
    });
  }

  /** This runs beside bets and polls, so the view takes its answer only if no money moved in the meantime. */
  async askWallet(): Promise<Balance> {
    const [logged, before] = [this.#logged, this.view];
    const answer = shaped(Balance, (await this.#send("getBalance")).body);
    // A poll that came meanwhile may know of a later payment.
    const { owed } = before === this.view ? answer : this.view;
    if (logged === this.#logged) this.view = { ...this.view, balance: answer.balance, owed };
    return answer;
  }

  noteAccepted({ round, bets, accepted }: Pick<Acceptance, "round" | "bets" | "accepted">): void {
    if (round !== this.view.round) return;
    const { betting } = openRecord(accepted).payload as PayloadOf<"accepted">;
    this.#logged = {};
    this.#show({ ...this.view, bet: { status: "accepted", bets }, betting });
  }

  async adopt(view: TableView): Promise<TableView> {
    const { wallet = view.wallet } = this.#journal.saved;
    insist("The table's view", view, () => requireFields(view, { id: this.#table, wallet }, "this seat has"));
    this.#journal.update(() => ({ wallet }));
    const seen = this.view?.kind === "shared" ? this.view.round : view.round;
    if (view.round - seen <= ROUNDS_RECALLED)
      for (let round = seen; round < view.round; round++) await this.recall(round);

    let coups = this.coups;
    if (view.offer) {
      const offer = this.#open(view.offer, view, { type: "offer" }) as Signed<PayloadOf<"offer">>;
      const earlier = await this.shoes.before(offer.payload.shoe, offer.payload.round);
      await this.#checker.check({ offer: view.offer, earlier: texts(earlier) });
      await this.chain.takeOffer(offer, earlier);
      checkView(view, offer.payload, coupsIn(earlier));
      coups = coupsIn(earlier);
    } else if (view.status === "closed") await this.chain.takeClose(view.shoe);
    const { balance, round, bet } = view;
    if (wallet === "transfer" && balance !== undefined)
      this.#journal.update((saved) => {
        // Only this device's own stake may be missing from the balance. The view's bet is the house's word.
        const own = bet && saved.open.find(({ ended }) => !ended);
        return afterBalance(saved, round, balance + totalStake(own ? own.held.request.bets : {}));
      });

    // The log hears from a seamless wallet only at this seat's bets. Until the next, `askWallet` knows better.
    const moved = balance !== this.#logged.balance;
    if (moved) this.#logged = { balance };
    this.#show(moved || wallet === "transfer" || !view.seat ? view : { ...view, balance: this.view?.balance }, coups);
    return this.view;
  }

  /** Takes the next offer from a private table's answer where it can, which saves a request a round. */
  async moveOn(answer: Checked<Round | Reveal>): Promise<void> {
    const { next } = answer;
    // The answer may be an old one, or this tab's view may be, if another tab has played.
    const isNext = next?.round === this.view.round + ("winner" in answer ? 1 : 0) && !this.chain.isPast(next);
    // A view that came with no offer is unchecked, and must not gain one.
    if (!next || !isNext || !this.view.offer) return this.refreshIfReachable();
    const earlier = await this.shoes.before(next.shoe, next.round);
    await this.chain.takeOffer(openRecord(next.offer) as Signed<PayloadOf<"offer">>, earlier);
    if ("winner" in answer) this.#logged = { balance: answer.balance };
    this.#show(viewAfter(this.view, answer, next, coupsIn(earlier)), coupsIn(earlier));
  }

  async recall(number: number): Promise<Checked<PastRound>> {
    const answer = shaped(PastRound, (await this.#send("getRound", { path: { round: number } })).body);
    const round = await this.checkRound(answer, number);
    this.ended.set(number, round);
    for (const stale of [...this.ended.keys()].slice(0, -ROUNDS_RECALLED)) this.ended.delete(stale);
    return round;
  }

  /** The held offer has passed against the shoe so far, so the acceptance needs checking only against that. */
  async checkAcceptance<Answer extends { accepted: string }>(answer: Answer, bet: Bet): Promise<Checked<Answer>> {
    const { payload } = this.#open(answer.accepted, answer, { type: "accepted" });
    return {
      ...answer,
      ...(await this.#checker.check({ ...answer, ...testimony(this.#journal.saved, [bet], payload) })),
    };
  }

  /** `sent` is the bet that this answers, if it has no acceptance. */
  async checkRound<Answer extends PastRound>(answer: Answer, round: number, sent?: Bet): Promise<Checked<Answer>> {
    const records = recordsIn(answer).map((jws) => this.#open(jws, answer, {}));
    const { payload } = this.#open(records[0]?.jws, answer, { round });
    const bets = (): Bet[] => this.#taken(sent).filter(({ held }) => held.request.round === round);
    const accepted = bets().flatMap((bet) => acceptanceOf(bet) ?? []);
    // At a shared table a wallet can void a bet that is not yet accepted. Its round stays open, and the chain waits.
    const isWhole =
      accepted.length > 0 || !(payload.type === "void" && dealingOf(payload) === "shared" && !isByOps(payload));
    await this.shoes.before(payload.shoe, round);
    this.shoes.add([...accepted.map(openRecord), ...records]);
    const shoe = await this.shoes.before(payload.shoe, isWhole ? round + 1 : round);
    const earlier = shoe.filter(({ payload: one }, at) => at === 0 || one.round < round || one.type === "accepted");

    return this.#check(answer, { earlier, bets, first: payload }, async (evidence) => {
      if (!isWhole) return;
      this.#requireAmong(shoe, payload, evidence);
      await this.chain.reach({ shoe: payload.shoe, round: round + 1 });
    });
  }

  async checkReveal(answer: Reveal, shoe: number): Promise<Checked<Reveal>> {
    const { payload } = this.#open(answer.reveal, answer, { type: "reveal", shoe });
    await this.shoes.before(shoe, payload.round);
    this.shoes.add(recordsIn(answer).map((jws) => this.#open(jws, answer, {})));
    const records = await this.shoes.before(shoe, SHOE_END);
    return this.#check(answer, { earlier: records.slice(0, -1), bets: () => [], first: payload }, async (evidence) => {
      this.#requireAmong(records, payload, evidence);
      await this.chain.reach({ shoe, round: SHOE_END });
    });
  }

  /** Fetches a whole shoe, and checks it against every bet that the player holds, and the table's offer. */
  async transcript(shoe: number): Promise<Checked<Transcript>> {
    const answer = await this.shoes.fetch(shoe);
    const { payload: first } = this.#open(answer.records[0], answer, {});
    const { payload: last } = this.#open(answer.records.at(-1), answer, {});
    const bets = (): Bet[] => this.#taken().filter((bet) => bet.shoe === shoe);
    return this.#check(answer, { bets, first, last }, async () => {
      const { offer, shoe: current, round } = this.view;
      if (offer && shoe === current)
        await this.#checker.check({ offer, earlier: texts(await this.shoes.before(shoe, round)) });
      if (offer) await this.chain.reach({ shoe, round: last.type === "reveal" ? SHOE_END : last.round });
    });
  }

  /** Checks an answer as the offline verifier would, then takes it in. If that gives news, the evidence carries it. */
  async #check<Answer extends object>(
    answer: Answer,
    { earlier, bets, first, last }: { earlier?: Signed[]; bets: () => Bet[]; first: Payload; last?: Payload },
    takeIn: (evidence: object) => Promise<void>,
  ): Promise<Checked<Answer>> {
    const file = { ...answer, ...(earlier && { earlier: texts(earlier) }) };
    const told = (): object => testimony(this.#journal.saved, bets(), first, last);
    const before = told();
    const checked = await this.#checker.check({ ...file, ...before });
    await takeIn(checked.evidence);
    for (const bet of bets()) this.#requireAsKept(bet, checked.verdict.records, file);
    const after = told();
    const isNews = firstDifference("", before, after) !== undefined;
    return { ...answer, ...(isNews ? await this.#checker.check({ ...file, ...after }) : checked) };
  }

  /** The bets that the house has accepted or settled. */
  #taken(sent?: Bet): Bet[] {
    const { open, settled } = this.#journal.saved;
    return [...settled, ...open.filter((bet) => !bet.ended && (acceptanceOf(bet) || (sent && isSame(bet, sent))))];
  }

  /** The chain steps through a round once, so every other telling of a bet is held to what the device kept of it. */
  #requireAsKept(bet: Bet, records: readonly Payload[], file: object): void {
    const { round } = bet.held.request;
    const told = records.findLast((payload) => payload.round === round && isSeatOutcome(payload));
    if (!told) return;
    const accepted = acceptanceOf(bet);
    const betting = accepted && bettingIn(openRecord(accepted).payload as PayloadOf<"accepted">);
    insist(
      `Round ${round}`,
      () => {
        const jws = evidenceIn(file).records[records.indexOf(told)];
        return { [told.type]: jws, earlier: [accepted ?? bet.held.offer], keys: this.#checker.keys };
      },
      () => requireFields(told, { ...(betting && { betting }), ...bet.outcome }, "this device was told"),
    );
  }

  #requireAmong(records: Signed[], payload: Payload, evidence: object): void {
    const other = records.find((one) => one.payload.round === payload.round && one.payload.type === payload.type);
    insist("The answer", { ...evidence, transcript: other?.jws }, () => {
      requireThat(other, "type", "The shoe's transcript has no such record.");
      if (payload.type !== "void" || dealingOf(payload) !== "shared")
        requireFields(payload, other.payload, "the shoe's transcript has");
    });
  }

  /** Opens an answer's record, which must be the one that was asked for. */
  #open(jws: string | undefined, answer: object, asked: object): Signed {
    return insist("The answer", answer, () => {
      const signed = openRecord(jws ?? "");
      requireFields(signed.payload, { table: this.#table, ...asked }, "the request was for");
      return signed;
    });
  }

  #show(view: TableView, coups: readonly Hands[] = this.coups): void {
    if (coups !== this.coups) this.coups = coups.map(({ player, banker }) => ({ player, banker }));
    this.view = view;
    this.#etag = undefined;
  }
}
