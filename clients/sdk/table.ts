import { isLoopback } from "../../shared/address.ts";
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
import { ClientSeed, MAX_CLIENT_SEED_BYTES } from "../../shared/contract/fields.ts";
import { parseInput } from "../../shared/contract/parse.ts";
import type { Dealing, Jwks } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import type { Finding } from "../../shared/fairness/verify/findings.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";
import { InputError } from "../../shared/input-error.ts";
import type { Stakes } from "../../shared/rules/settle.ts";
import { Bets, FRESH_SEED_BYTES, type OnCards } from "./bets.ts";
import type { Checked } from "./checked.ts";
import { Checker, shaped } from "./checker.ts";
import type { ServiceClock } from "./clock.ts";
import { lockTo } from "./crypto.ts";
import {
  type ApiError,
  type ConnectionError,
  FairshoeError,
  isTransient,
  PendingBetError,
  requireDealt,
  VerificationError,
} from "./errors.ts";
import { Journal, type StorageOptions } from "./journal.ts";
import { LockMaker, type MakeLock } from "./lock-maker.ts";
import { type Bet, offerIn } from "./saved.ts";
import { stateOf, type TableState, type UnansweredBet } from "./state.ts";
import { Tracker } from "./tracker.ts";
import { type Send, sleep, type Transport, type TransportOptions } from "./transport.ts";
import type { Demands } from "./view.ts";

export interface TableOptions extends TransportOptions, StorageOptions {
  /** Places no bet unless the table's signed offer deals in this way, or one of these. Default: sealed or shared. */
  dealing?: Dealing | readonly Dealing[] | undefined;
  /** Bets at a shared table though this device's clock and the service's disagree. Such rounds are not proved. */
  allowUntimedBets?: boolean | undefined;
  /** Makes a sealed bet's lock, so that a page can do that in a worker. */
  makeLock?: MakeLock | undefined;
  /** Accept only these signing keys, in place of those that the service publishes. */
  keys?: Jwks | undefined;
  /** Allows bets at a table whose beacon is not drand quicknet. Default: only when the service is on loopback. */
  allowStandInBeacon?: boolean | undefined;
}

export interface PlayOptions extends Pick<TableOptions, "allowUntimedBets"> {
  /** Gets the round's cards and returns. At a sealed table that is one round trip before the receipt. */
  onCards?: OnCards | undefined;
  /** Withdraws a bet that is still waiting behind another call or tab. Once it is drafted, it goes on to its end. */
  signal?: AbortSignal | undefined;
}

export interface FollowOptions {
  signal?: AbortSignal | undefined;
  /** The first round to yield. Default: the open one. */
  from?: number | undefined;
}

export interface HistoryQuery {
  limit?: number | undefined;
  cursor?: string | undefined;
  /** Only the rounds on which this seat's bet was settled or voided. */
  own?: boolean | undefined;
}

export type TableEvent =
  | { type: "round"; round: Checked<PastRound> }
  | { type: "view"; view: TableView }
  | { type: "offline"; error: ApiError | ConnectionError };

export const MAX_TYPED_SEED_BYTES = MAX_CLIENT_SEED_BYTES - 2 * FRESH_SEED_BYTES - 1;
const FAILURES_KEPT = 3;

/** Gives the cards once: a sealed bet's as soon as they are known, and otherwise with the round. */
async function showing<Result extends Checked<Round> | undefined>(
  onCards: OnCards | undefined,
  play: (early: OnCards) => Promise<Result>,
): Promise<Result> {
  let show = onCards;
  const result = await play((cards) => {
    show = undefined;
    onCards?.(cards);
  });
  if (!result) return result;
  const { round, shoe, coup, burned, player, banker, winner, steps, bets } = result;
  show?.({ round, shoe, coup, burned, player, banker, winner, steps, bets });
  return result;
}

/** One seat at a private or a shared table. Get one from `openTable` or `startDemo`. */
export class Table {
  readonly id: string;
  readonly #transport: Transport;
  readonly #send: Send;
  readonly #checker: Checker;
  readonly #journal: Journal;
  readonly #tracker: Tracker;
  readonly #lockMaker: LockMaker;
  readonly #bets: Bets;
  readonly #demands: Demands;
  /** A listener that throws is reported as any other's would be, and cannot break off a bet. */
  readonly #changes = new EventTarget();
  #state?: { from: unknown[]; value: TableState };

  private constructor(transport: Transport, id: string, options: TableOptions) {
    const { clock, url } = transport;
    const isLocal = isLoopback(new URL(url).host);
    const { dealing, allowUntimedBets, allowStandInBeacon = isLocal, makeLock = lockTo } = options;
    this.id = id;
    this.#transport = transport;
    this.#send = (name, call) => transport.send(name, { ...call, path: { ...call?.path, id } });
    this.#journal = new Journal(this.access, options);
    this.#checker = new Checker(transport, this.#journal, options.keys);
    this.#tracker = new Tracker(id, this.#send, this.#checker, this.#journal);
    const hashing = this.#checker.crypto;
    this.#lockMaker = new LockMaker(hashing, clock, makeLock);
    this.#bets = new Bets({
      send: this.#send,
      hashing,
      clock,
      tracker: this.#tracker,
      journal: this.#journal,
      lockMaker: this.#lockMaker,
    });
    this.#demands = { dealing, allowUntimedBets, allowStandInBeacon, allowShortLock: isLocal };
    this.#journal.onChange = (): void => {
      this.#bets.watch();
      this.#changes.dispatchEvent(new Event("change"));
    };
  }

  /** @internal */
  static async open(transport: Transport, id: string, options: TableOptions, view?: TableView): Promise<Table> {
    const table = new Table(transport, id, options);
    await table.#exclusively(() => (view ? table.#tracker.adopt(view) : table.#refresh()));
    table.prepare();
    return table;
  }

  /** All that a frontend draws. It is the same object until something changes, in this tab or another. */
  get state(): TableState {
    const { saved, unsaved } = this.#journal;
    const [{ view, coups }, { latest }, clocksDiffer] = [this.#tracker, this.#bets, this.clock.differs];
    const from = [saved, unsaved, view, coups, latest, clocksDiffer];
    if (!this.#state?.from.every((part, at) => part === from[at]))
      this.#state = { from, value: stateOf(saved, latest, { view, coups, clocksDiffer, unsaved }) };
    return this.#state.value;
  }

  /** Calls the listener with the state now, and then with each new one. The function that it returns ends that. */
  readonly subscribe = (listener: (state: TableState) => void): (() => void) => {
    let told: TableState | undefined;
    const tell = (): void => {
      if (told === this.state) return;
      told = this.state;
      listener(told);
    };
    const ending = new AbortController();
    this.#changes.addEventListener("change", tell, { signal: ending.signal });
    globalThis.window?.addEventListener("storage", () => this.#journal.onChange(), { signal: ending.signal });
    tell();
    return () => ending.abort();
  };

  get view(): TableState["view"] {
    return this.#tracker.view;
  }

  get coups(): TableState["coups"] {
    return this.#tracker.coups;
  }

  get pending(): TableState["pending"] {
    return this.state.pending;
  }

  get unanswered(): UnansweredBet[] {
    return [...this.state.unanswered];
  }

  get findings(): Finding[] {
    return [...this.state.findings];
  }

  get warnings(): Finding[] {
    return [...this.state.warnings];
  }

  get typedSeed(): string {
    return this.state.typedSeed;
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

  /**
   * Puts the player's own words in each later client seed. An open table's seed starts with them. A sealed bet's is
   * their HMAC under 32 random bytes, and its evidence has both, so that a verifier can check it.
   */
  setSeed(typedSeed: string): void {
    if (new TextEncoder().encode(typedSeed).length > MAX_TYPED_SEED_BYTES)
      throw new InputError(`A typed seed can have at most ${MAX_TYPED_SEED_BYTES} bytes of UTF-8.`);
    if (typedSeed) parseInput(ClientSeed, typedSeed, "The typed seed");
    this.#journal.update(() => ({ typedSeed }));
  }

  setToken(token: string): void {
    this.#transport.token = token;
  }

  refresh(): Promise<TableView> {
    return this.#exclusively(() => this.#refresh());
  }

  /** Asks a seamless wallet, where the view has only the newest balance known. No bet waits for it. */
  askWallet(): Promise<Balance> {
    return this.#tracker.askWallet().finally(this.#journal.onChange);
  }

  async balance(): Promise<number> {
    return (await this.askWallet()).balance;
  }

  /** Makes the next sealed bet's lock ahead, unless a fresh one is at hand. Call it when the player picks a chip. */
  prepare(): void {
    // A view without an offer is unchecked, and could name a chain whose key the house holds.
    const { offer, timelock, status } = this.view;
    if (offer && timelock && status === "open") this.#lockMaker.prepare(timelock, this.typedSeed);
  }

  /** Bets, and returns the checked round. At a shared table it waits for the deal. */
  play(bets: Stakes, options: PlayOptions = {}): Promise<Checked<Round>> {
    return showing(options.onCards, async (onCards) => {
      if (this.view.kind === "shared") {
        await this.refresh();
        return this.#outcome((await this.bet(bets, options)).round);
      }
      const playing = this.#exclusively(async () =>
        this.#bets.play(await this.#hold(bets, "private", options), true, onCards),
      );
      const round = await playing.finally(() => this.prepare());
      if (!round) throw new FairshoeError("The bet's lock ran out before it could be sent, so it was not placed.");
      return round;
    });
  }

  /** Bets on the round that `view` shows at a shared table. `follow()` brings the result. */
  bet(bets: Stakes, options: Omit<PlayOptions, "onCards"> = {}): Promise<Checked<Acceptance>> {
    return this.#exclusively(
      async () =>
        (await this.#bets.repeated(bets)) ?? this.#bets.acceptShared(await this.#hold(bets, "shared", options), true),
    );
  }

  /** Finishes the round that a reload or a lost connection cut off. Gives undefined if no bet was taken. */
  resume(options: PlayOptions = {}): Promise<Checked<Round> | undefined> {
    return showing(options.onCards, async (onCards) => {
      const open = await this.#exclusively(async () => {
        const [bet] = this.#journal.saved.open;
        if (!bet) return;
        if (bet.ended) return this.#bets.conclude(bet);
        if (dealingOf(offerIn(bet.held.offer)) !== "shared") return this.#bets.play(bet, false, onCards);
        return bet.accepted ? bet.held.request.round : (await this.#bets.acceptShared(bet, false)).round;
      });
      return typeof open === "number" ? this.#outcome(open) : open;
    });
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
    return this.#exclusively(async () => {
      const { body } = await this.#send("passShoe", { body: { round: this.view.round } });
      return this.#tracker.adopt(shaped(TableView, body));
    });
  }

  recall(round: number): Promise<Checked<PastRound>> {
    return this.#exclusively(() => this.#tracker.recall(round));
  }

  /** Like `recall`, but it costs no request for a round that `refresh()` has just seen end. */
  async ended(round: number): Promise<Checked<PastRound>> {
    return this.#tracker.ended.get(round) ?? this.recall(round);
  }

  /** Newest first. Pass the answer's `cursor` for the page after. */
  history(query: HistoryQuery = {}): Promise<Omit<History, "rounds"> & { rounds: Checked<PastRound>[] }> {
    return this.#exclusively(async () => {
      const page = shaped(History, (await this.#send("listRounds", { query })).body);
      const rounds: Checked<PastRound>[] = [];
      for (const answer of page.rounds) rounds.push(await this.#tracker.checkRound(answer, answer.round));
      return { ...page, rounds, cursor: page.cursor };
    });
  }

  /** Ends a private table's shoe, and shows its seed. */
  reveal(): Promise<Checked<Reveal> & { unanswered: UnansweredBet[] }> {
    return this.#exclusively(async () => {
      const { shoe } = this.view;
      // An open bet may have been dealt already, so the shoe's end may come after it.
      this.#journal.update(({ asked = 0, open }) =>
        shoe < asked ? {} : { asked: shoe, askedAfter: open[0]?.held.request.round },
      );
      const answer = shaped(Reveal, (await this.#send("revealShoe", { path: { shoe } })).body);
      const reveal = await this.#tracker.checkReveal(answer, shoe);
      await this.#tracker.moveOn(reveal);
      return { ...reveal, unanswered: this.unanswered.filter((bet) => bet.shoe === shoe) };
    });
  }

  /** A whole shoe. Its evidence includes what the player held, for the last two shoes with bets. */
  transcript(shoe: number = this.view.shoe): Promise<Checked<Transcript>> {
    return this.#exclusively(() => this.#tracker.transcript(shoe));
  }

  /** One step at a time on the whole device, so that neither a poll nor another tab can cross a bet. */
  async #exclusively<T>(step: () => Promise<T>): Promise<T> {
    this.#bets.watch();
    return this.#journal.withSeatLock(async () => {
      try {
        return await step();
      } catch (error) {
        if (error instanceof VerificationError) this.#noteFailure(error.evidence);
        throw error;
      } finally {
        this.#journal.onChange();
      }
    });
  }

  /** The first is kept for good, so that a house cannot push it out with lesser faults. */
  #noteFailure(evidence: object): void {
    this.#tracker.shoes.clear();
    const file = JSON.parse(JSON.stringify(evidence));
    if (!("keys" in file)) return;
    this.#journal.update(({ failures }) => {
      if (failures.some((known) => !firstDifference("", known, file))) return {};
      return { failures: [...failures.slice(0, FAILURES_KEPT - 1), file] };
    });
  }

  async #refresh(): Promise<TableView> {
    await this.#tracker.refresh();
    await this.#bets.concludeShared();
    return this.view;
  }

  #hold(bets: Stakes, kind: TableView["kind"], { allowUntimedBets, signal }: PlayOptions): Promise<Bet> {
    return this.#bets.hold(bets, kind, {
      ...this.#demands,
      signal,
      allowUntimedBets: allowUntimedBets ?? this.#demands.allowUntimedBets,
    });
  }

  async #outcome(number: number): Promise<Checked<Round>> {
    for await (const event of this.follow({ from: number })) {
      if (event.type === "offline") throw event.error;
      if (event.type === "round") return requireDealt(event.round);
    }
    throw new PendingBetError(`The table is ${this.view.status}, and round ${number} has not ended.`);
  }
}
