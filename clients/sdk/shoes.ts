// The records of the last few shoes, so that a round needs no transcript. Whoever uses them checks them.

import { Transcript } from "../../shared/contract/answers.ts";
import type { Payload, Signed } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { requireFields } from "../../shared/fairness/verify/mismatch.ts";
import { endsRound } from "../../shared/fairness/verify/sequence.ts";
import { insist, shaped } from "./checker.ts";
import type { Send } from "./transport.ts";

/** A round comes after the reveal that has its number, so a shoe's end is given as this round. */
export const SHOE_END = Number.POSITIVE_INFINITY;

const SHOES_KEPT = 3;
/** Far more than any shoe needs, so that a cursor that never ends is noticed. */
const MAX_PAGES = 1000;

const isReveal = ({ payload }: Signed): boolean => payload.type === "reveal";

/** A shoe's first offer and its rounds before this one. */
function before(records: Signed[], round: number): Signed[] {
  const isIn = ({ type, round: its }: Payload): boolean => (type === "reveal" ? round === SHOE_END : its < round);
  return records.filter(({ payload }, at) => at === 0 || (payload.type !== "offer" && isIn(payload)));
}

export class Shoes {
  readonly #send: Send;
  /** Each has whole rounds only, up to the round that is `next`. */
  readonly #known = new Map<number, { records: Signed[]; next: number }>();

  constructor(send: Send) {
    this.#send = send;
  }

  async before(shoe: number, round: number): Promise<Signed[]> {
    if ((this.#known.get(shoe)?.next ?? 0) < round) await this.fetch(shoe);
    return before(this.#known.get(shoe)?.records ?? [], round);
  }

  /** Adds an answer's records, if they are the whole of what comes next. */
  add(records: Signed[]): void {
    const payloads = records.map(({ payload }) => payload);
    const [{ shoe, round }] = payloads as [Payload];
    const known = this.#known.get(shoe);
    const lacksAcceptance = payloads[0] && "balance" in payloads[0] && dealingOf(payloads[0]) !== "open";
    const isRevealed = records.some(isReveal);
    if (known?.next !== round || lacksAcceptance || !(isRevealed || payloads.some(endsRound))) return;
    this.#keep(shoe, [...known.records, ...records], isRevealed ? SHOE_END : round + 1);
    const offer = records.find(({ payload }) => payload.type === "offer" && payload.shoe === shoe + 1);
    if (offer && !this.#known.has(shoe + 1)) this.#keep(shoe + 1, [offer], offer.payload.round);
  }

  async fetch(shoe: number): Promise<Transcript> {
    const pages: Transcript[] = [];
    do {
      const call = { path: { shoe }, query: { cursor: pages.at(-1)?.cursor } };
      pages.push(shaped(Transcript, (await this.#send("getTranscript", call)).body));
    } while (pages.at(-1)?.cursor && pages.length < MAX_PAGES);
    const keys = new Map(pages.flatMap(({ keys }) => keys.keys).map((key) => [key.kid, key]));
    const records = pages.flatMap((page) => page.records);
    const transcript = { ...(pages.at(-1) as Transcript), records, keys: { keys: [...keys.values()] } };
    insist("The transcript", transcript, () => {
      const signed = records.map(openRecord);
      requireFields(signed[0]?.payload ?? {}, { type: "offer", shoe, coup: 1 }, "the shoe's first offer has");
      const last = signed.at(-1) as Signed;
      this.#keep(shoe, signed, isReveal(last) ? SHOE_END : last.payload.round);
    });
    return transcript;
  }

  /** After a failed check, nothing here can be relied on. */
  clear(): void {
    this.#known.clear();
  }

  #keep(shoe: number, records: Signed[], next: number): void {
    this.#known.delete(shoe);
    this.#known.set(shoe, { records: before(records, next), next });
    for (const stale of [...this.#known.keys()].slice(0, -SHOES_KEPT)) this.#known.delete(stale);
  }
}
