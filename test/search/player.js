// Plays a plan's steps through the SDK's public names, and writes down all that the SDK says.
import { dueAt } from "./rules.js";
import { HOUSE_KEYS } from "./vault.js";

const claims = Buffer.from(JSON.stringify({ partner: "casino", table: "t1", session: "s1", exp: 4e9 }));
const ACCESS = { url: "https://house.invalid", table: "t1", token: `e30.${claims.toString("base64url")}.x` };
export const KEYS = { keys: HOUSE_KEYS.map(({ jwk }) => jwk) };
/** Longer than any lock, stall or delay. */
const LONG_MS = 450_000;
/** After one of these a player stops. */
const ALARMS = ["VerificationError", "NeedsUpgrade"];

/** A view with no offer is only the house's word, unless the table has closed and shown its last seed. */
const isChecked = ({ offer, status }) => offer !== undefined || status === "closed";

function openBetAt({ table }) {
  const { bet } = table.state;
  return bet?.stage === "sent" || bet?.stage === "accepted" ? bet : undefined;
}

export class Player {
  said = {
    /** Each round that `play` or `resume` gave, and the cards that they showed on the way. */
    rounds: [],
    cards: [],
    /** Rounds, shoes and acceptances that the player could have saved. */
    files: [],
    errors: [],
    /** After each call: the view, the pending bet and the findings. */
    moments: [],
    alarm: undefined,
    finished: false,
  };
  #tabs = [];

  constructor(product, plan, { clock, house, device }) {
    Object.assign(this, { product, plan, clock, house, device });
  }

  async run() {
    const { plan, house, said } = this;
    await this.#tab(0);
    for (const [at, step] of plan.steps.entries()) {
      await house.beginStep(at + 1);
      await this.#take(step);
      if (said.alarm) return;
    }
    house.step++;
    await this.#finish();
  }

  /** The player lets all that is open come due, and looks once more. */
  async #finish() {
    for (let tries = 0; tries < 2 && !this.said.finished; tries++) {
      await this.#resume(await this.#tab(0));
      await this.clock.sleep(LONG_MS);
      await this.#resume(await this.#tab(0));
      const page = await this.#tab(0);
      const view = await this.#call(page, (table) => table.refresh());
      this.said.finished = Boolean(view && isChecked(view) && !openBetAt(page) && !this.house.table.awaited);
    }
  }

  async #take(step) {
    const { act, tab, bets, rounds, ifCutOff } = step;
    if (act === "reload") this.#tabs[tab]?.close();
    if (act === "leave") await this.#leave();
    if (act === "leave" || act === "watch") await this.#othersPlay(rounds);
    const page = await this.#tab(tab);
    if (this.plan.crowded && this.plan.terms.chain) this.#othersBet();

    if (act === "play" || act === "reload" || act === "leave") await this.#play(page, bets);
    if (act === "bet") await this.#call(page, (table) => table.bet(bets));
    if (act === "reveal") await this.#save(page, (table) => table.reveal());
    if (act === "refresh" || act === "watch") await this.#call(page, (table) => table.refresh());
    if (act === "recall") {
      await this.#save(page, (table) => table.transcript());
      if (page.table?.view.round > 1) await this.#save(page, (table) => table.recall(table.view.round - 1));
      await this.#call(page, (table) => table.history({ limit: 3 }));
    }
    if (act === "race") {
      const other = await this.#tab(1 - tab);
      await Promise.all([this.#play(page, bets), this.#play(other, { player: Object.values(bets)[0] + 10 })]);
    }

    if (ifCutOff === "nothing" || !(page.closed || page.table?.pending)) return;
    if (ifCutOff === "wait") await this.clock.sleep(LONG_MS);
    if (ifCutOff === "leave") await this.#leave();
    await this.#resume(await this.#tab(tab));
  }

  async #leave() {
    for (const page of this.#tabs) page?.close();
    await this.clock.sleep(LONG_MS);
  }

  #othersBet() {
    this.house.catchUp();
    if (!this.house.table.awaited) this.house.table.openBetting();
  }

  async #othersPlay(rounds) {
    const { table } = this.house;
    for (let left = rounds; left > 0 && table.terms.chain && table.state.status === "open"; left--) {
      this.#othersBet();
      await this.clock.sleep(Math.max(0, dueAt(table.chain, table.awaited) - this.house.now()));
      this.house.catchUp();
    }
  }

  async #play(page, bets) {
    await this.#resume(page);
    await this.#outcome(page, (table, options) => table.play(bets, options));
  }

  async #resume(page) {
    if (page.table?.pending) await this.#outcome(page, (table, options) => table.resume(options));
  }

  async #outcome(page, action) {
    const onCards = (cards) => {
      if (page.closed) return;
      this.said.cards.push(cards);
      const accepted = page.table.pending?.accepted;
      if (accepted) this.said.files.push(accepted);
    };
    const round = await this.#save(page, (table) => action(table, { onCards }));
    if (round) this.#note(round);
  }

  #note(round) {
    if (!this.said.rounds.includes(round)) this.said.rounds.push(round);
  }

  async #save(page, action) {
    const checked = await this.#call(page, action);
    if (checked) this.said.files.push(checked.evidence);
    return checked;
  }

  async #tab(number) {
    const open = this.#tabs[number];
    if (open?.table && !open.closed) return open;
    open?.close();
    const page = this.device.newPage();
    this.#tabs[number] = page;
    const { terms, pinned, allowUntimedBets } = this.plan;
    const options = { ...page.options, dealing: terms.dealing, keys: pinned ? KEYS : undefined, allowUntimedBets };
    await this.#attempt(page, async () => {
      page.table = await this.product.openTable(ACCESS, { ...options, retries: 2 });
      // A shared round can end while no call waits for it, and a frontend then has it from the state.
      if (terms.chain)
        page.table.subscribe(({ bet }) => !page.closed && bet?.stage === "settled" && this.#note(bet.result));
    });
    return page;
  }

  #call(page, action) {
    return page.table && !page.closed ? this.#attempt(page, () => action(page.table)) : undefined;
  }

  async #attempt(page, action) {
    const { said, clock } = this;
    if (said.alarm) return;
    const call = { from: clock.now, requests: 0 };
    page.calls.push(call);
    const result = await Promise.race([page.gone, action()]).catch((error) => {
      said.errors.push(error);
      if (ALARMS.includes(error.name) && !said.alarm) Object.assign(said, { alarm: error, alarmAt: clock.now });
    });
    if (page.closed) return;
    call.to = clock.now;
    if (page.table) {
      const { view, findings } = page.table.state;
      said.moments.push({ at: clock.now, view, checked: isChecked(view), pending: openBetAt(page), findings });
    }
    return result;
  }
}
