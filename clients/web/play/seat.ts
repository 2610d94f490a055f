// Joins the SDK's table to the state: what the player does goes out, and what the service says comes back as events.
// It touches no DOM. Read this file first to see how a frontend plays.
import { totalStake } from "../../../shared/rules/index.ts";
import {
  type Checked,
  type PastRound,
  PendingBetError,
  type Stakes,
  type Table,
  type TableOptions,
  type TableState,
} from "../../sdk/index.ts";
import { type Notes, remembered } from "./memory.ts";
import { betInPlay, isOut } from "./state/bet.ts";
import { isTurning, pauseMs, squeezedHands } from "./state/deal.ts";
import { isFinal } from "./state/errors.ts";
import { endingOf, type Phase, phaseOf, secondsToBet } from "./state/phase.ts";
import { stakesIn } from "./state/slip.ts";
import { openingState, type State } from "./state/state.ts";
import { type Event, update } from "./state/update.ts";

/** The page counts a pause down itself, so that no bet goes out later, when its host may have paused the game. */
export const TABLE_OPTIONS: TableOptions = { dealing: ["sealed", "shared", "open"], waitOutPause: false };

export const LATEST_ROUNDS = 8;
const HISTORY_PAGE = 50;
const TICK_MS = 250;
/** How often to ask for what no bet brings: a deposit, a late credit, or another tab's round. */
const CHECK_MS = { expecting: 3000, playing: 8000, idle: 30_000 };
const IDLE_AFTER_MS = 120_000;
/** Why a bet is not sent, if the table's phase has changed while it waited for its turn. */
const OBSTACLES: Partial<Record<Phase, string>> = {
  pausing: "too-soon",
  paused: "stopped",
  sending: "request-conflict",
  accepted: "request-conflict",
  waiting: "unconfirmed",
};

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((wake) => {
    setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", () => wake());
  });
}

export interface Surroundings extends Notes {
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
  /** Withdraws the bet that is waiting for its turn. */
  #waiting = new AbortController();
  #actedAt = Date.now();
  #walletAskedAt = 0;
  /** Rises whenever this seat's money may have moved, which outdates a balance that is on its way. */
  #moves = 0;
  #hasShownTable = false;

  private constructor(table: Table, state: State, around: Surroundings) {
    this.table = table;
    this.#state = state;
    this.#around = around;
  }

  static async take(table: Table, access: State["access"], around: Surroundings): Promise<Seat> {
    const { round, page } = table.view;
    const last = page?.safeguards?.noSkip && round > 1 ? await table.ended(round - 1) : undefined;
    const now = table.clock.now();
    const state = openingState(
      { table: table.state, access, now },
      { ...around.memory.read(), ...around.times.read() },
    );
    return new Seat(
      table,
      last?.status === "dealt" ? update(state, { type: "came-back", round: last }, now) : state,
      around,
    );
  }

  get state(): State {
    return this.#state;
  }

  dispatch(event: Event): void {
    this.#apply(event);
    if (this.#dealsAtOnce()) this.#apply({ type: "hurry" });
    this.#state = remembered(this.#state, this.#around);
    this.#around.show(this.#state);
    // The lock for a sealed bet is made while the player picks chips.
    if (event.type === "edit") this.table.prepare();
    if (this.#state.paused) this.#waiting.abort();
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
      const isWanted = this.#nap.signal.aborted || betInPlay(this.#state) || this.table.view.kind === "shared";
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
    const bets = stakesIn(this.#state);
    if (phaseOf(this.#state) !== "open" || totalStake(bets) === 0) return;
    const { round } = this.#state.facts.view;
    this.#actedAt = Date.now();
    // Painting now would hold up the browser's answer that it is this tab's turn. `#hear` or the next tick shows it.
    this.#apply({ type: "confirm" });
    const confirmed = this.#state.bet;
    await this.#inTurn(async () => {
      await this.#carry(() =>
        this.#place(bets, round).catch((error) => {
          const { bet } = this.#state;
          if (bet === confirmed || bet?.stage === "drafted")
            this.dispatch({ type: "bet", bet: { stage: "refused", bets, error } });
          throw error;
        }),
      );
      if (!isOut(this.#state.bet) || this.table.view.bet?.status === "accepted") await this.#showTable();
    });
    const { facts, bet } = this.#state;
    if (bet && bet.stage !== "settled") this.wake();
    else if (facts.purse.owed > 0) this.#nap.abort();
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

  #apply(event: Event): void {
    this.#state = update(this.#state, event, this.table.clock.now());
  }

  /** The SDK's state changes many times in a round. What is not about this tab's bet can wait for the next tick. */
  #hear(table: TableState): void {
    const { bet } = this.#state;
    this.#apply({ type: "heard", table });
    if (this.#state.bet !== bet) this.dispatch({ type: "tick" });
  }

  async #place(bets: Stakes, round: number): Promise<void> {
    const { table } = this;
    const isShared = table.view.kind === "shared";
    // A seat has one bet at a time, so another tab's comes first.
    if (table.pending && !isShared) await this.#catchUp();
    const phase =
      isShared && table.view.round !== round ? "waiting" : phaseOf({ ...this.#state, bet: undefined, deal: undefined });
    if (phase !== "open")
      return this.dispatch({ type: "bet", bet: { stage: "refused", bets, code: OBSTACLES[phase] ?? "wrong-round" } });
    this.#waiting = new AbortController();
    const options = { signal: this.#waiting.signal, allowUntimedBets: this.#state.untimed };
    await (isShared ? table.bet(bets, options) : table.play(bets, options));
    // If another tab has placed the very same bet, the SDK drafts none.
    if (this.#state.bet?.stage === "confirmed") this.dispatch({ type: "bet", bet: { stage: "accepted", round, bets } });
  }

  /** Runs a call that carries a bet. If the bet has ended, the state says how, and the call's error adds nothing. */
  async #carry(call: () => Promise<unknown>): Promise<void> {
    this.#moves++;
    await call().catch((error) => {
      const isCutOff = isOut(this.#state.bet) || (this.table.pending && !(error instanceof PendingBetError));
      if (isFinal(error) || isCutOff) this.dispatch({ type: "failed", error });
    });
    this.#moves++;
    // An acceptance, unlike a receipt, does not say what the wallet has left.
    if (this.table.view.kind === "shared") this.#walletAskedAt = 0;
  }

  #look(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#state.halt && this.#state.bet?.stage !== "confirmed") await this.#catchUp();
    });
  }

  async #catchUp(): Promise<void> {
    const { table } = this;
    const resume = (): Promise<void> => this.#carry(() => table.resume());
    // This waits for any bet that another tab is sending, so what is pending after it has been left by all.
    const { kind, round } = await table.refresh();
    if (table.pending && (kind === "private" || table.pending.round < round)) {
      await resume();
      if (table.pending) return;
      await table.refresh();
    }
    await this.#showTable(true);
    // At a shared table `resume()` lasts until the round's end, which the polls show as they do anyone's.
    if (table.pending && kind === "shared") this.#beside("resume", resume);
    this.#beside("wallet", () => this.#askWallet());
  }

  /** Puts the SDK's view on show, with the player's own round and the last one, if they are news. */
  async #showTable(polled = false): Promise<void> {
    const { state: table } = this.table;
    const { view } = table;
    const { bet, facts } = this.#state;
    const known = bet && "result" in bet ? bet.result : undefined;
    const last = view.round > (this.#hasShownTable ? facts.view.round : 1) ? view.round - 1 : undefined;
    const ended: Checked<PastRound>[] = [];
    for (const number of new Set([betInPlay(this.#state)?.round, last])) {
      if (number && number === known?.round) ended.push(known);
      else if (number && number < view.round) ended.push(await this.table.ended(number));
    }
    if (ended.length > 0) this.#moves++;
    if (ended.length > 0 && polled && this.#hasShownTable) this.#walletAskedAt = 0;
    this.dispatch({ type: "seen", table, ended, polled });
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
    if (!answer) this.dispatch({ type: "wallet-silent" });
    else if (moves !== this.#moves || !this.#isMoneyAtRest()) this.#walletAskedAt = 0;
    else this.dispatch({ type: "wallet", balance: answer.balance, owed: answer.owed ?? 0 });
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
    const { facts, online, table } = this.#state;
    if (!online || table.pending) return CHECK_MS.expecting;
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
