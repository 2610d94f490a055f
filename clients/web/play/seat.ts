// Joins the SDK's table to the state: what the player does goes out, and what the service says comes back as events.
// It touches no DOM. Read this file first to see how a frontend plays.
import { totalStake } from "../../../shared/rules/index.ts";
import {
  type Checked,
  ForfeitError,
  LateAcceptanceError,
  type PastRound,
  PendingBetError,
  type PlayOptions,
  type Table,
  type TableState,
} from "../../sdk/index.ts";
import { isTurning, pauseMs, squeezedHands } from "./state/deal.ts";
import { isFinal, isUnreadable } from "./state/errors.ts";
import { betInPlay, endingOf, phaseOf, secondsToBet } from "./state/phase.ts";
import { stakesIn } from "./state/slip.ts";
import type { Bet, Coup, State } from "./state/state.ts";
import { type Event, update } from "./state/update.ts";

export const LATEST_ROUNDS = 8;
const HISTORY_PAGE = 50;
const TICK_MS = 250;
/** How often to ask for what no bet brings: a deposit, a late credit, or another tab's round. */
const CHECK_MS = { expecting: 3000, playing: 8000, idle: 30_000 };
const IDLE_AFTER_MS = 120_000;

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((wake) => {
    setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", () => wake());
  });
}

export interface Surroundings {
  show(state: State): void;
  isHidden(): boolean;
  prefersStillness(): boolean;
}

export class Seat {
  readonly table: Table;
  #state: State;
  readonly #around: Surroundings;
  #queue: Promise<void> = Promise.resolve();
  /** The jobs that run beside the queue, each at most once at a time. */
  readonly #running = new Set<string>();
  #nap = new AbortController();
  #actedAt = Date.now();
  #walletAskedAt = 0;
  /** Rises whenever this seat's money may have moved, which outdates a balance that is on its way. */
  #moves = 0;
  #hasShownTable = false;

  constructor(table: Table, state: State, around: Surroundings) {
    this.table = table;
    this.#state = state;
    this.#around = around;
  }

  get state(): State {
    return this.#state;
  }

  dispatch(event: Event): void {
    this.#state = update(this.#state, event, this.table.clock.now());
    if (this.#dealsAtOnce()) this.#state = update(this.#state, { type: "hurry" }, this.#state.now);
    this.#around.show(this.#state);
    // The lock for a sealed bet is made while the player picks chips.
    if (event.type === "edit") this.table.prepare();
    if (pauseMs(this.#state) !== undefined) this.#beside("croupier", () => this.#callSteps());
  }

  /** Keeps the state up to date until the signal comes. */
  async watch(signal?: AbortSignal): Promise<void> {
    const unsubscribe = this.table.subscribe((known) => this.#hear(known));
    signal?.addEventListener("abort", unsubscribe);
    void this.#keepTime(signal);
    await this.#look();
    while (!signal?.aborted) {
      const actedAt = this.#actedAt;
      await sleep(this.#napMs(), this.#nap.signal);
      const { facts, pending } = this.#state;
      const isWanted = this.#nap.signal.aborted || pending || facts.view.kind === "shared";
      this.#nap = new AbortController();
      // At a private table, a bet's own answer has just said all that a poll would.
      if (isWanted || (actedAt === this.#actedAt && !this.#around.isHidden())) await this.#look();
    }
  }

  /** Asks for the table and the balance now. */
  wake(): void {
    this.#actedAt = Date.now();
    this.#walletAskedAt = 0;
    this.#nap.abort();
  }

  /** Sends the chips that are down, or hurries the cards that are being turned. */
  async deal(): Promise<void> {
    if (isTurning(this.#state)) return this.dispatch({ type: "hurry" });
    const bet = { round: this.#state.facts.view.round, bets: stakesIn(this.#state) };
    if (phaseOf(this.#state) !== "open" || totalStake(bet.bets) === 0) return;
    const { table } = this;
    this.#actedAt = Date.now();
    // Painting now would hold up the browser's answer that it is this tab's turn. `#hear` or the next tick shows it.
    this.#state = update(this.#state, { type: "sending", bet }, table.clock.now());
    await this.#inTurn(async () => {
      if (table.view.kind === "private") return this.#send((options) => table.play(bet.bets, options));
      // A poll that was under way may have found a later round than the one that the player chose.
      if (table.view.round !== bet.round) return this.dispatch({ type: "missed", bet });
      return this.#send(async () => void (await table.bet(bet.bets, { allowUntimedBets: this.#state.untimed })));
    });
    const { facts, online, pending } = this.#state;
    if (table.view.kind === "shared" || facts.purse.owed > 0 || pending || !online) this.#nap.abort();
  }

  pass(): void {
    void this.#inTurn(async () => {
      await this.table.pass();
      await this.#showTable();
    });
  }

  /** Takes the shoe's number, so that a second press cannot end the shoe after it. */
  endShoe(shoe: number): Promise<void> {
    const ending = this.#queue.then(async () => {
      if (this.table.view.shoe !== shoe) return;
      const { seed } = await this.table.reveal();
      this.dispatch({ type: "revealed", shoe, seed });
      await this.#showTable();
    });
    // A failure is the caller's to show, since the player is looking at a sheet.
    this.#queue = ending.catch(() => {});
    return ending;
  }

  renew(token: string): void {
    this.table.setToken(token);
    this.dispatch({ type: "renewed" });
    this.wake();
  }

  #hear({ bet, findings, clocksDiffer, unsaved }: TableState): void {
    const { reported, sending } = this.#state;
    const news = { findings, clocksDiffer, unsaved };
    if (JSON.stringify(news) !== JSON.stringify(reported)) this.dispatch({ type: "reported", reported: news });
    // If another tab has played since this one last looked, the bet is on a later round.
    if (bet?.stage === "drafted" && sending) this.dispatch({ type: "sending", bet });
  }

  /** Runs the call that carries the bet in `sending`. What became of that bet is the SDK's to say. */
  async #send(call: (options: PlayOptions) => Promise<Checked<PastRound> | undefined>): Promise<void> {
    const { table } = this;
    const fail = (error: unknown): void => this.dispatch({ type: "failed", error });
    let refusal: unknown;
    this.#moves++;
    try {
      const onCards = (coup: Coup): void => this.dispatch({ type: "cards", coup, pending: table.pending });
      const round = await call({ onCards }).catch((error) => {
        if (error instanceof ForfeitError) return error.round;
        if (!(error instanceof LateAcceptanceError)) throw error;
        return void fail(error);
      });
      const { bet } = table.state;
      if (bet?.stage === "refused") this.dispatch({ type: "never-arrived", bet });
      // The bet is taken by now, so a failure to show the table is no refusal.
      await this.#showTable(round).catch(fail);
    } catch (error) {
      // An answer that cannot be trusted or read says nothing of the bet.
      if ((!table.pending || error instanceof PendingBetError) && !isUnreadable(error)) refusal = error;
      if (isFinal(error) || !refusal) fail(error);
    }
    this.#moves++;
    // An acceptance, unlike a receipt, does not say what the wallet has left.
    if (table.view.kind === "shared") this.#walletAskedAt = 0;
    if (refusal) this.dispatch({ type: "refused", bet: this.#state.sending as Bet, error: refusal });
    this.dispatch({ type: "answered", pending: table.pending });
    if (refusal) this.wake();
  }

  #look(): Promise<void> {
    return this.#inTurn(async () => {
      const { table } = this;
      if (this.#state.halt || this.#state.sending) return;
      // This waits for any bet that another tab is sending, so what is pending after it has been left by all.
      await table.refresh();
      const { pending, view } = table;
      if (pending && (view.kind === "private" || pending.round < view.round)) {
        this.dispatch({ type: "sending", bet: pending });
        return this.#send((options) => table.resume(options));
      }
      await this.#showTable(undefined, true);
      if (pending) this.#beside("resend", () => this.#resendShared(pending));
      this.#beside("wallet", () => this.#askWallet());
    });
  }

  /** `resume()` lasts until the round's end, which the polls show as they do anyone's. */
  async #resendShared(bet: Bet): Promise<void> {
    await this.table.resume().catch((error) => {
      const { stage } = this.table.state.bet ?? {};
      if ((stage !== "refused" && stage !== "voided") || isFinal(error)) throw error;
      this.dispatch({ type: "refused", bet, error });
    });
  }

  /** Tells the state of the SDK's view, with the player's own round and the last one, if they are news. */
  async #showTable(known?: Checked<PastRound>, polled = false): Promise<void> {
    const { table } = this;
    const { view, coups, pending } = table;
    const shown = this.#hasShownTable ? this.#state.facts.view.round : 1;
    const own = known?.round ?? betInPlay(this.#state)?.round;
    const last = view.round > shown ? view.round - 1 : undefined;
    const ended: Checked<PastRound>[] = [];
    for (const number of new Set([own, last])) {
      if (number && number === known?.round) ended.push(known);
      else if (number && number < view.round) ended.push(await table.ended(number));
    }
    if (ended.length > 0) this.#moves++;
    if (ended.some((round) => round !== known) && this.#hasShownTable) this.#walletAskedAt = 0;
    this.dispatch({ type: "seen", view, coups, ended, pending, polled });
    const hasGap = this.#state.facts.countedThrough < view.round - 1;
    if (hasGap || !this.#hasShownTable) this.#beside("history", () => this.#recallOwnRounds(view.round - 1));
    this.#hasShownTable = true;
  }

  /** Fills the list of last rounds, and the session's net result. */
  async #recallOwnRounds(through: number): Promise<void> {
    if (through === 0) return;
    const { countedThrough } = this.#state.facts;
    const rounds: Checked<PastRound>[] = [];
    let query = { own: true, limit: LATEST_ROUNDS, cursor: String(through) };
    for (;;) {
      const page = await this.table.history(query);
      rounds.push(...page.rounds);
      if (!page.cursor || (rounds.at(-1)?.round ?? through + 1) <= countedThrough + 1) break;
      query = { ...query, limit: HISTORY_PAGE, cursor: page.cursor };
    }
    this.dispatch({ type: "recalled", rounds, through });
  }

  async #askWallet(): Promise<void> {
    const { facts } = this.#state;
    const isDue = Date.now() - this.#walletAskedAt >= this.#checkMs();
    if (facts.view.wallet !== "seamless" || !facts.view.seat) return;
    if (!isDue || !this.#isMoneyAtRest()) return;
    const moves = this.#moves;
    this.#walletAskedAt = Date.now();
    // A wallet that does not answer is no fault of the table's, and the last figure stands.
    const answer = await this.table.askWallet().catch(() => undefined);
    if (answer && moves === this.#moves && this.#isMoneyAtRest()) {
      this.dispatch({ type: "wallet", balance: answer.balance, owed: answer.owed ?? 0 });
    } else if (answer) this.#walletAskedAt = 0;
  }

  /** While a stake or a result is under way, a balance may or may not hold it. */
  #isMoneyAtRest(): boolean {
    const bet = betInPlay(this.#state);
    return !bet || (bet.accepted && Boolean(secondsToBet(this.#state)));
  }

  #checkMs(): number {
    if (this.#around.isHidden() || Date.now() - this.#actedAt > IDLE_AFTER_MS) return CHECK_MS.idle;
    const { purse } = this.#state.facts;
    return purse.owed > 0 || (purse.balance ?? 0) < this.#state.chip ? CHECK_MS.expecting : CHECK_MS.playing;
  }

  #napMs(): number {
    const { facts, online, pending } = this.#state;
    if (!online || pending) return CHECK_MS.expecting;
    if (endingOf(this.#state) && !betInPlay(this.#state)) return CHECK_MS.idle;
    // The jitter keeps a table's seats from all asking in the same instant.
    return facts.view.kind === "shared" ? this.table.pollSeconds * 1000 + Math.random() * 250 : this.#checkMs();
  }

  async #keepTime(signal?: AbortSignal): Promise<void> {
    while (!signal?.aborted) {
      this.dispatch({ type: "tick" });
      await sleep(TICK_MS);
    }
  }

  #dealsAtOnce(): boolean {
    const { deal } = this.#state;
    if (!deal || !isTurning(this.#state) || squeezedHands(this.#state, deal.before).length > 0) return false;
    return this.#around.prefersStillness() || this.#around.isHidden();
  }

  async #callSteps(): Promise<void> {
    for (let ms = pauseMs(this.#state); ms !== undefined; ms = pauseMs(this.#state)) {
      await sleep(ms);
      this.dispatch({ type: "step" });
    }
  }

  /** One step at a time, so that the state hears of the table in the order that things happened. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(step).catch((error) => this.dispatch({ type: "failed", error }));
    return this.#queue;
  }

  #beside(name: string, job: () => Promise<void>): void {
    if (this.#running.has(name)) return;
    this.#running.add(name);
    job()
      .catch((error) => this.dispatch({ type: "failed", error }))
      .finally(() => this.#running.delete(name));
  }
}
