import {
  type Acceptance,
  type Balance,
  History,
  type PastRound,
  Reveal,
  type Round,
  TableView,
  type Transcript,
} from "../../shared/contract/answers.ts";
import type { Dealing, Jwks } from "../../shared/contract/records.ts";
import type { Finding } from "../../shared/fairness/verify/findings.ts";
import { InputError } from "../../shared/input-error.ts";
import type { Stakes } from "../../shared/rules/settle.ts";
import { Bettor } from "./bettor.ts";
import type { Checked } from "./checked.ts";
import { Checker, shaped } from "./checker.ts";
import type { ServiceClock } from "./clock.ts";
import { type ApiError, type ConnectionError, isTransient, PendingBetError, requireDealt } from "./errors.ts";
import { Journal, journalKey, type UnansweredBet } from "./journal.ts";
import { Locksmith, lockTo, type MakeLock } from "./locksmith.ts";
import { proofOf } from "./open-bets.ts";
import { type OnCards, SealedBettor } from "./sealed-bettor.ts";
import type { SeedStorage } from "./storage.ts";
import { type Hands, Tracker } from "./tracker.ts";
import { isLoopback, type Send, sleep, type Transport, type TransportOptions } from "./transport.ts";
import { Witness } from "./witness.ts";

export interface TableOptions extends TransportOptions {
  /** Keeps seeds and open bets across a reload. Pass `sessionStorage` in a browser. */
  storage?: SeedStorage;
  /** Keeps a sealed bet until it is settled, also if the tab closes. Pass `localStorage`. Default: `storage`. */
  lastingStorage?: SeedStorage;
  /** Places no bet unless the table's signed offer deals in this way, or one of these. Default: sealed or shared. */
  dealing?: Dealing | readonly Dealing[];
  /** Makes a sealed bet's lock, so that a page can do that in a worker. */
  makeLock?: MakeLock;
  /** Accept only these signing keys, in place of those that the service publishes. */
  keys?: Jwks;
  /** Allows bets at a table whose beacon is not drand quicknet. Default: only when the service is on loopback. */
  allowStandInBeacon?: boolean;
}

export interface PlayOptions {
  /** Gets the round's cards and returns. At a sealed table that is one round trip before the receipt. */
  onCards?: OnCards;
}

export interface PendingBet {
  round: number;
  bets: Stakes;
  /** Set once a sealed bet is accepted. As JSON, it is a file from which a verifier says what the house owes. */
  accepted?: object;
}

export interface FollowOptions {
  signal?: AbortSignal;
  /** The first round to yield. Default: the open one. */
  from?: number;
}

export interface HistoryQuery {
  limit?: number;
  cursor?: string;
  /** Only the rounds on which this seat's bet was settled or voided. */
  own?: boolean;
}

export type TableEvent =
  | { type: "round"; round: Checked<PastRound> }
  | { type: "view"; view: TableView }
  | { type: "offline"; error: ApiError | ConnectionError };

/** Where the cards come with the receipt, a frontend still gets them through the one callback. */
function shown(checked: Checked<Round>, onCards?: OnCards): Checked<Round> {
  const { round, shoe, coup, burned, player, banker, winner, steps, bets } = checked;
  onCards?.({ round, shoe, coup, burned, player, banker, winner, steps, bets });
  return checked;
}

/** One seat at a private or a shared table. Get one from `openTable` or `startDemo`. */
export class Table {
  readonly id: string;
  readonly #transport: Transport;
  readonly #send: Send;
  readonly #checker: Checker;
  readonly #journal: Journal;
  readonly #witness: Witness;
  readonly #tracker: Tracker;
  readonly #bettor: Bettor;
  readonly #locksmith: Locksmith;
  readonly #sealed: SealedBettor;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(transport: Transport, id: string, view: TableView, options: TableOptions) {
    this.id = id;
    this.#transport = transport;
    this.#send = (name, call) => transport.send(name, { ...call, path: { ...call?.path, id } });
    this.#checker = new Checker(transport, options.keys);
    this.#journal = new Journal(journalKey(this.access), options.storage, options.lastingStorage);
    this.#witness = new Witness(id, this.#send, this.#checker, this.#journal);
    this.#tracker = new Tracker(view, this.#send, this.#witness, this.#journal);
    const isLocal = isLoopback(transport.url);
    const { dealing, allowStandInBeacon = isLocal, makeLock = lockTo } = options;
    const demands = { dealing, allowStandInBeacon, allowShortLock: isLocal };
    this.#bettor = new Bettor(this.#send, this.#tracker, this.#witness, this.#journal, demands);
    this.#locksmith = new Locksmith(this.#checker.crypto, transport.clock, makeLock);
    this.#sealed = new SealedBettor({
      send: this.#send,
      hashing: this.#checker.crypto,
      tracker: this.#tracker,
      witness: this.#witness,
      journal: this.#journal,
      bettor: this.#bettor,
      locksmith: this.#locksmith,
    });
  }

  /** @internal */
  static async open(transport: Transport, id: string, view: TableView, options: TableOptions): Promise<Table> {
    const table = new Table(transport, id, view, options);
    await table.#tracker.adopt(view);
    table.prepare();
    return table;
  }

  /** The table as last checked. Each change makes a new object. */
  get view(): TableView {
    return this.#tracker.view;
  }

  /** The hands of the shoe so far, one pair for each letter of `view.results`. */
  get coups(): readonly Hands[] {
    return this.#tracker.coups;
  }

  /** Every warning so far, once each. Some are about no round that this device played. */
  get warnings(): Finding[] {
    return [...this.#witness.warnings.values()];
  }

  /** Times in the view are the service's, so compare them with `clock.now()`. */
  get clock(): ServiceClock {
    return this.#transport.clock;
  }

  /** How long the service asks a client to wait before the next `refresh()`. */
  get pollSeconds(): number {
    return this.#tracker.pollSeconds;
  }

  /** What `openTable` needs to come back to this seat. */
  get access(): { url: string; table: string; token: string } {
    return { url: this.#transport.url, table: this.id, token: this.#transport.token as string };
  }

  /** The keys that the records so far were checked against. */
  get keys(): Jwks {
    return this.#checker.keys;
  }

  /** A bet that was sent and has had no answer, or if it is sealed, no receipt. `resume()` gets it one. */
  get pending(): PendingBet | undefined {
    const held = this.#journal.pending;
    if (!held) return undefined;
    const { round, bets } = held.request;
    const [accepted] = this.#journal.openBets.all.map(proofOf);
    return accepted ? { round, bets, accepted } : { round, bets };
  }

  /** The latest bets that the house refused or voided, with what each would have returned once that is known. */
  get unanswered(): UnansweredBet[] {
    return this.#journal.unanswered;
  }

  get typedSeed(): string {
    return this.#journal.saved.typedSeed;
  }

  /** The player's own words start each client seed, from the next commitment that has none yet. A sealed bet's seed has them hashed in. */
  setSeed(text: string): void {
    this.#journal.setTypedSeed(text);
  }

  setToken(token: string): void {
    this.#transport.token = token;
  }

  refresh(): Promise<TableView> {
    return this.#inTurn(() => this.#tracker.refresh());
  }

  /** Asks a seamless wallet, where the view has only the newest balance known. No bet waits for it. */
  askWallet(): Promise<Balance> {
    return this.#tracker.askWallet();
  }

  async balance(): Promise<number> {
    return (await this.askWallet()).balance;
  }

  /** Makes the next sealed bet's lock ahead, unless a fresh one is at hand. Call it when the player picks a chip. */
  prepare(): void {
    // A view without an offer is unchecked, and could name a chain whose key the house holds.
    const timelock = this.#witness.known?.timelock;
    if (timelock && this.view.status === "open") this.#locksmith.prepare(timelock, this.typedSeed);
  }

  /** Bets, and returns the checked round. At a shared table it waits for the deal. */
  async play(bets: Stakes, { onCards }: PlayOptions = {}): Promise<Checked<Round>> {
    // The signed offer decides, so that no view can draw a seed out in the clear.
    if (this.#witness.known?.timelock)
      return this.#inTurn(() => this.#sealed.play(bets, onCards)).finally(() => this.prepare());
    if (this.view.kind === "private")
      return shown(await this.#inTurn(() => this.#bettor.playPrivate(this.#bettor.hold(bets))), onCards);
    await this.refresh();
    return shown(await this.#outcome((await this.bet(bets)).round), onCards);
  }

  /** Bets on the round that `view` shows at a shared table. `follow()` brings the result. */
  bet(bets: Stakes): Promise<Checked<Acceptance>> {
    return this.#inTurn(async () => {
      if (this.view.kind === "private") throw new InputError("At a private table, bet with play().");
      return this.#bettor.betShared(this.#bettor.hold(bets), this.clock);
    });
  }

  /** Finishes the round that a reload or a lost connection cut off, if there is one. */
  async resume({ onCards }: PlayOptions = {}): Promise<Checked<Round> | undefined> {
    const open = await this.#inTurn(async () => {
      const [sealed] = this.#journal.openBets.all;
      if (sealed) return this.#sealed.resume(sealed, onCards);
      const { pending, taken } = this.#journal.saved;
      if (!pending) return taken.find(({ settled }) => !settled)?.held.request.round;
      if (this.view.kind === "private") return shown(await this.#bettor.playPrivate(pending), onCards);
      return (await this.#bettor.betShared(pending, this.clock)).round;
    });
    return typeof open === "number" ? shown(await this.#outcome(open), onCards) : open;
  }

  /** Yields the view now and at each change, after every round that ended since. It stops when the table closes. */
  async *follow({ signal, from = this.view.round }: FollowOptions = {}): AsyncGenerator<TableEvent, void> {
    let shown: TableView | undefined;
    while (!signal?.aborted) {
      try {
        const view = await this.refresh();
        for (; from < view.round; from++) yield { type: "round", round: await this.ended(from) };
        // A bet may have changed the view while the caller was busy with a round.
        const latest = this.view.round === view.round ? this.view : view;
        if (latest !== shown) yield { type: "view", view: latest };
        shown = latest;
        if (view.status === "closed" || view.status === "frozen") return;
      } catch (error) {
        if (!isTransient(error)) throw error;
        shown = undefined;
        yield { type: "offline", error };
      }
      // The jitter keeps a table's seats from all asking in the same instant.
      await sleep(this.#tracker.pollSeconds * 1000 + Math.random() * 250, signal);
    }
  }

  /** Declines the shoe, if this seat is the honorary banker. */
  pass(): Promise<TableView> {
    return this.#inTurn(async () => {
      const { body } = await this.#send("passShoe", { body: { round: this.view.round } });
      return this.#tracker.adopt(shaped(TableView, body));
    });
  }

  recall(round: number): Promise<Checked<PastRound>> {
    return this.#inTurn(() => this.#tracker.recall(round));
  }

  /** Like `recall`, but it costs no request for a round that `refresh()` has just seen end. */
  async ended(round: number): Promise<Checked<PastRound>> {
    return this.#tracker.ended.get(round) ?? this.recall(round);
  }

  /** Newest first. Pass the answer's `cursor` for the page after. */
  history(query: HistoryQuery = {}): Promise<Omit<History, "rounds"> & { rounds: Checked<PastRound>[] }> {
    return this.#inTurn(async () => {
      const page = shaped(History, (await this.#send("listRounds", { query })).body);
      const rounds: Checked<PastRound>[] = [];
      for (const answer of page.rounds) rounds.push(await this.#tracker.checkPast(answer, answer.round));
      return { ...page, rounds, cursor: page.cursor };
    });
  }

  /** Ends a private table's shoe, and shows its seed. */
  reveal(): Promise<Checked<Reveal> & { unanswered: UnansweredBet[] }> {
    return this.#inTurn(async () => {
      const { shoe } = this.view;
      this.#journal.save({ asked: shoe });
      const answer = shaped(Reveal, (await this.#send("revealShoe", { path: { shoe } })).body);
      const reveal = await this.#witness.checkReveal(answer, shoe);
      await this.#tracker.moveOn(reveal);
      return { ...reveal, unanswered: this.unanswered.filter((bet) => bet.shoe === shoe) };
    });
  }

  /** A whole shoe. Its evidence includes what the player held, for the last two shoes with bets. */
  transcript(shoe: number = this.view.shoe): Promise<Checked<Transcript>> {
    return this.#inTurn(() => this.#witness.transcript(shoe));
  }

  /** One step at a time, so that a poll cannot cross a bet. */
  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #outcome(number: number): Promise<Checked<Round>> {
    for await (const event of this.follow({ from: number })) {
      if (event.type === "offline") throw event.error;
      if (event.type === "round") return requireDealt(event.round);
    }
    throw new PendingBetError(`The table is ${this.view.status}, and round ${number} has not ended.`);
  }
}
