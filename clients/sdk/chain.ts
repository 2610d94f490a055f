// One chain for each seat. From the first offer that a device sees, every record goes in order through the offline
// verifier's step, across shoes, and no answer is taken that does not follow from the last.

import { History } from "../../shared/contract/answers.ts";
import type { Payload, PayloadOf, Signed } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import { drawCoup } from "../../shared/fairness/draw.ts";
import { fromHex } from "../../shared/fairness/encoding.ts";
import type { Hashing } from "../../shared/fairness/hashing.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { checkRecord } from "../../shared/fairness/verify/check-record.ts";
import { firstDifference, requireFields, requireThat } from "../../shared/fairness/verify/mismatch.ts";
import { aboutTerms } from "../../shared/fairness/verify/observe.ts";
import { endsRound, follow, NO_TRAIL, type Trail, termsIn, winningsIn } from "../../shared/fairness/verify/sequence.ts";
import { type Checker, insist, shaped } from "./checker.ts";
import type { Journal } from "./journal.ts";
import { acceptanceOf, type Saved } from "./saved.ts";
import { SHOE_END, type Shoes } from "./shoes.ts";
import { afterRecord, report } from "./surprises.ts";
import type { Send } from "./transport.ts";

export interface Place {
  shoe: number;
  round: number;
}

/** Enough to reach from a receipt over a change of shoe, so that the evidence of a break has no gap. */
const HEAD_RECORDS = 8;

const hasMoney = ({ payload }: Signed): boolean => "balance" in payload;
export const texts = (records: Signed[]): string[] => records.map(({ jws }) => jws);

/** The head is stored as signed records, which are also its proof. They have passed, so they are only replayed. */
function trailOf(hashing: Hashing, { head, receipt }: Saved): Trail {
  const last = receipt && !head.includes(receipt) && (openRecord(receipt).payload as PayloadOf<"receipt">);
  return head.map(openRecord).reduce(
    (trail: Trail, { payload }, at) => {
      const drawn =
        "winner" in payload ? drawCoup(hashing, payload.game, { ...payload, key: fromHex(payload.key) }) : undefined;
      const next = follow(trail, payload, drawn);
      // A table's offer is dated when it was last signed, which may be after records of its own round.
      return at === 0 && payload.type === "offer" ? { ...next, time: undefined, bet: "none" } : next;
    },
    last ? { ...NO_TRAIL, seat: last.seat, winnings: winningsIn(last) } : NO_TRAIL,
  );
}

function headOf(records: Signed[]): string[] {
  const recent = records.slice(-HEAD_RECORDS);
  const from = recent.some(hasMoney)
    ? recent.findLastIndex(hasMoney)
    : recent.findLastIndex(({ payload }) => payload.type === "offer" || endsRound(payload));
  return texts(recent.slice(from));
}

/** Puts each acceptance that the device holds in its place, whatever the house now says of that round. */
function withAcceptances(records: Signed[], { open }: Saved, { shoe, round }: Place): Signed[] {
  const held = open.filter((bet) => !bet.ended && bet.shoe === shoe && bet.held.request.round < round);
  return held
    .flatMap((bet) => acceptanceOf(bet) ?? [])
    .map(openRecord)
    .reduce((run, accepted) => {
      const others = run.filter(({ payload }) => firstDifference("", payload, accepted.payload));
      const at = others.findIndex(({ payload }) => payload.type !== "offer" && payload.round >= accepted.payload.round);
      return others.toSpliced(at < 0 ? others.length : at, 0, accepted);
    }, records);
}

export class SeatChain {
  readonly #send: Send;
  readonly #checker: Checker;
  readonly #journal: Journal;
  readonly #shoes: Shoes;
  #replayed?: { head: unknown; trail: Trail };

  constructor(send: Send, checker: Checker, journal: Journal, shoes: Shoes) {
    this.#send = send;
    this.#checker = checker;
    this.#journal = journal;
    this.#shoes = shoes;
  }

  get #trail(): Trail {
    const { saved } = this.#journal;
    if (this.#replayed?.head !== saved.head)
      this.#replayed = { head: saved.head, trail: trailOf(this.#checker.crypto, saved) };
    return this.#replayed.trail;
  }

  /** Whether the seat's next record must be at this place. */
  isAt({ shoe, round }: Place): boolean {
    const { next } = this.#trail;
    return next.shoe === shoe && next.round === round;
  }

  isPast({ shoe, round }: Place): boolean {
    const { next } = this.#trail;
    return (next.shoe ?? 0) > shoe || (next.round ?? 0) > round;
  }

  /** Takes an offer that has passed with `earlier`, the records of its shoe. The first one starts the chain. */
  async takeOffer(offer: Signed<PayloadOf<"offer">>, earlier: Signed[]): Promise<void> {
    const { payload } = offer;
    if (this.#journal.saved.head.length === 0)
      this.#journal.update(() => ({ head: [offer.jws], receipt: earlier.findLast(hasMoney)?.jws }));
    await this.reach(payload);
    this.#insist([offer], () => {
      requireThat(!this.isPast(payload), "round", `The table has gone back from round ${this.#trail.next.round}.`);
      follow(this.#trail, payload, undefined);
    });
    this.#journal.update((saved) => report(saved, ...aboutTerms(payload)));
  }

  /** A table that closes must show its last seed, which gives away any bet that it dodged. */
  async takeClose(shoe: number): Promise<void> {
    if (this.#journal.saved.head.length === 0 || this.#trail.closed) return;
    const end = (await this.#shoes.before(shoe, SHOE_END)).at(-1) as Signed;
    // A backup lacks the latest rounds, so its end need not follow from them.
    const isBehind = this.isPast(end.payload) || this.#journal.saved.open.some(acceptanceOf);
    if (end.payload.type === "reveal" && end.payload.reason === "restored" && isBehind) {
      await this.#checker.check({ reveal: end.jws });
      return this.#journal.update((saved) => report(saved, { code: "restored" }));
    }
    await this.reach({ shoe, round: SHOE_END });
    this.#insist([end], () => requireThat(this.#trail.closed, "seed", "The table has closed, and no reveal says so."));
  }

  /** Steps through every record before this place that the chain has yet to take. */
  async reach(to: Place): Promise<void> {
    await this.#skipIdleShoes(to.shoe);
    for (let { shoe = SHOE_END } = this.#trail.next; shoe <= to.shoe; shoe++)
      await this.#walk({ shoe, round: shoe < to.shoe ? SHOE_END : to.round });
  }

  async #walk(to: Place): Promise<void> {
    const from = this.#trail.next.round as number;
    if (from >= to.round) return;
    const all = await this.#shoes.before(to.shoe, to.round);
    const isNewShoe = openRecord(this.#journal.saved.head.at(-1) as string).payload.type === "reveal";
    const unseen = all.filter(({ payload }, at) => (at === 0 ? isNewShoe : payload.round >= from));
    const run = withAcceptances(unseen, this.#journal.saved, to);
    const crypto = await this.#checker.ready(run);

    let { saved } = this.#journal;
    let trail = this.#trail;
    for (const [at, signed] of run.entries()) {
      this.#insist(run.slice(0, at + 1), () => {
        trail = follow(trail, signed.payload, checkRecord(crypto, signed.payload));
        this.#checker.authenticate(signed);
        saved = afterRecord(crypto, saved, signed.payload);
      });
    }
    this.#insist(run, () => {
      if (to.round !== SHOE_END) requireFields(to, { round: trail.next.round }, "the records before it give");
      else requireThat(trail.next.shoe !== to.shoe, "shoe", `Shoe ${to.shoe} was left without revealing its seed.`);
    });
    const head = headOf([...saved.head.map(openRecord), ...run]);
    this.#replayed = { head, trail };
    this.#journal.update(() => ({ ...saved, head, receipt: run.findLast(hasMoney)?.jws ?? saved.receipt }));
  }

  /**
   * A shared table goes on without the seat, and each of its coups costs a pairing to check. So shoes in which the seat
   * had no bet are passed over. Its money carries across the gap, and shows it if the house has hidden one there.
   */
  async #skipIdleShoes(toShoe: number): Promise<void> {
    const { next } = this.#trail;
    const { open, refused } = this.#journal.saved;
    const awaitsRound = open.length > 0 || refused.some(({ informed }) => informed === undefined);
    if (dealingOf(next) !== "shared" || toShoe <= (next.shoe as number) + 1 || awaitsRound) return;
    const own = shaped(History, (await this.#send("listRounds", { query: { own: true, limit: 1 } })).body);
    if ((own.rounds[0]?.round ?? Number(own.cursor ?? 0)) >= (next.round as number)) return;
    const [first] = (await this.#shoes.before(toShoe, 1)) as [Signed];
    await this.#checker.check({ offer: first.jws });
    this.#insist([first], () => {
      requireFields(first.payload, termsIn(next as Exclude<Payload, { type: "reveal" }>), "the records before it give");
      requireThat(
        first.payload.round >= (next.round as number),
        "round",
        `The table has gone back from round ${next.round}.`,
      );
    });
    this.#journal.update(() => ({ head: [first.jws] }));
  }

  #insist(run: Signed[], check: () => void): void {
    const evidence = (): object => {
      const { head, receipt, open } = this.#journal.saved;
      const records = [...new Set([...head, ...texts(run)])];
      const last = records.at(-1) as string;
      // The verifier steps through `earlier` up to the named record, and looks for a proof in all of it.
      const earlier = receipt && !records.includes(receipt) ? [...records, receipt] : records;
      const held = open.map(({ held }) => held).filter(({ accepted }) => accepted);
      return { [openRecord(last).payload.type]: last, earlier, held, keys: this.#checker.keys };
    };
    insist(`Round ${run.at(-1)?.payload.round ?? this.#trail.next.round}`, evidence, check);
  }
}
