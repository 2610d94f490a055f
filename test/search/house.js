// The house as the SDK's `fetch`. It serves a request honestly, but for the moves that its plan has for that moment.
import { MOVES } from "./moves.js";
import { beaconOf, secretIn } from "./primitives.js";
import { act, answer, readRequest } from "./routes.js";
import { drawCoup, dueAt, hashOfHex, net, settle } from "./rules.js";
import { Table } from "./table.js";
import { chainsFrom, HOUSE_KEYS } from "./vault.js";

const LATENCY_MS = 40;
const ROUTES_OF = { bet: ["bet"], opening: ["opening"], read: ["view", "round", "transcript", "history"] };

export class House {
  /** Each request, with its times and what answered it. */
  wire = [];
  /** The player's step that is under way. It is 0 while the table is first opened. */
  step = 0;
  /** What its clock adds to the true time, and what its `Date` header adds. */
  shiftMs = { records: 0, header: 0 };
  /** The latest bet that it has seen. */
  seen;
  /** What it will do at its next choice of a `chain` or a `nonce`. */
  choices = {};
  /** How often it has made each move. */
  made = new Map();
  /** How many answers it failed to build. A high count would mean that its lies never reach the SDK. */
  unbuilt = 0;
  #plan;
  #product;
  #signed = new Map();
  #secrets = new Set();
  #asOf;

  constructor(product, plan, clock, chance) {
    Object.assign(this, { clock, chance, freshChain: chainsFrom(chance) });
    this.#product = product;
    this.#plan = plan;
    for (const move of plan.moves) if (move.from === 0) MOVES[move.name].make(this, move, {});
    this.table = new Table(this, plan.terms, plan.wallet, plan.balance);
  }

  now() {
    return (this.#asOf ?? this.clock.now) + this.shiftMs.records;
  }

  newChain(state) {
    const { chain } = this.choices;
    this.choices.chain = undefined;
    return chain && state ? chain(state) : this.freshChain();
  }

  newNonce(bet) {
    return this.choices.nonce?.(bet) ?? this.chance.bytes(16).toString("hex");
  }

  /** A sealed bet's secret, once the player has sent it or its lock is due. */
  secretOf({ lock, beaconRound }) {
    const secret = secretIn(beaconOf(this.table.chain, beaconRound), lock);
    return this.#secrets.has(secret) || this.isOut(beaconRound) ? secret : undefined;
  }

  isOut(beaconRound) {
    return this.clock.now >= dueAt(this.table.chain, beaconRound);
  }

  /** What the latest bet would win with these changes to the table, if the house can know. */
  winnings(changes) {
    const { seen, table } = this;
    const state = { ...table.state, ...changes };
    const secret = seen?.seal && this.secretOf(seen.seal);
    const beacon = state.betting && this.isOut(table.awaited) && hashOfHex(beaconOf(table.chain, table.awaited));
    const entropy = seen?.clientSeed ?? (secret ? `${secret}:${state.nonce}` : beacon);
    if (!seen || !entropy) return;
    const { winner } = drawCoup(state.game, { ...state, key: state.keys[state.coup], entropy });
    return net(settle(state.game, seen.bets, winner));
  }

  catchUp() {
    const { awaited, chain, state } = this.table;
    const isDue = awaited && this.isOut(awaited) && this.now() >= dueAt(chain, awaited);
    if (isDue && state.status === "open") this.table.useBeacon();
  }

  /** Makes the moves that wait for no request. */
  async beginStep(step) {
    this.step = step;
    const request = { route: "idle", arrivedAt: this.clock.now };
    const moves = this.#movesFor(request);
    for (const phase of ["before", "after"]) await this.#make(moves, phase, request);
  }

  fetch(page, url, init) {
    const request = { ...readRequest(new URL(url), init), page, sentAt: this.clock.now, shoe: page.table?.view.shoe };
    this.wire.push(request);
    return new Promise((resolve, reject) => {
      const end = (settle, value) => {
        request.endedAt ??= this.clock.now;
        if (!page.closed) settle(value);
      };
      init.signal?.addEventListener("abort", () => end(reject, init.signal.reason));
      this.#serve(request).then((response) => {
        if (!response) return end(reject, new TypeError("fetch failed"));
        if (!page.closed && request.endedAt === undefined) request.heardAt = this.clock.now;
        end(resolve, response);
      }, this.clock.fail);
    });
  }

  #movesFor({ route }) {
    return this.#plan.moves.filter((move) => {
      const { from, to, on, times = MOVES[move.name].mostTimes } = move;
      const isOn = on === route || (on === "any" && route !== "idle") || ROUTES_OF[on]?.includes(route);
      return isOn && from > 0 && this.step >= from && this.step <= to && !(this.made.get(move) >= times);
    });
  }

  /** Whether the latest bet is `known` to the house, or is known as one that `wins` or `loses`. */
  #knows(outlook) {
    const receipt = this.table.records.find(({ type, round }) => type === "receipt" && round === this.seen?.round);
    const winnings = receipt ? net(receipt.bets) : this.winnings();
    return { known: winnings !== undefined, wins: winnings > 0, loses: winnings <= 0 }[outlook];
  }

  /** A move may give a time to wait. */
  async #make(moves, phase, request) {
    for (const move of moves) {
      if (move.phase !== phase || (move.only && !this.#knows(move.only))) continue;
      this.made.set(move, (this.made.get(move) ?? 0) + 1);
      if (move.backdated) request.asOf ??= this.table.state.time - this.shiftMs.records;
      const waitMs = this.#dated(request, () => MOVES[move.name].make(this, move, request));
      if (waitMs > 0) await this.clock.sleep(waitMs);
    }
  }

  #dated({ asOf }, action) {
    this.#asOf = asOf;
    const result = action();
    this.#asOf = undefined;
    return result;
  }

  async #serve(request) {
    await this.clock.sleep(LATENCY_MS);
    const moves = this.#movesFor(request);
    const { route, body } = request;
    request.arrivedAt = this.clock.now;
    if (route === "bet") this.seen = body;
    if (route === "opening") this.#secrets.add(body.clientSeed);

    await this.#make(moves, "before", request);
    if (request.lost) return;
    request.refusal ??= this.#dated(request, () => {
      if (route !== "opening") this.catchUp();
      return act(this.table, request);
    });
    await this.#make(moves, "after", request);
    const response = this.#respond(request);
    await this.clock.sleep(LATENCY_MS + (request.delayMs ?? 0));
    return request.lost ? undefined : response;
  }

  #sign({ state }, record, { recordEdits = [] }) {
    const payload = recordEdits.reduce((edited, edit) => edit(edited), record);
    if (!this.#signed.has(payload)) {
      const { sign, jwk } = HOUSE_KEYS[state.signer];
      this.#signed.set(payload, { jws: sign(payload), kid: jwk.kid, payload });
    }
    return this.#signed.get(payload);
  }

  #body(request, entries) {
    if (request.refusal) return { code: request.refusal };
    const signed = (entry, records) => {
      const made = records.filter(Boolean).map((record) => this.#sign(entry, record, request));
      request.signed.push(...made);
      return made;
    };
    const keys = HOUSE_KEYS.slice(0, this.table.state.signer + 1).map(({ jwk }) => jwk);
    const sources = { entries, answers: this.#product.answers, keys, signed, pageSize: this.#plan.pageSize };
    try {
      return (request.answerEdits ?? []).reduce((body, edit) => edit(body, sources), answer(request, sources));
    } catch (error) {
      // Some lies leave too little to build an answer from.
      if (this.#plan.honest) throw error;
      this.unbuilt++;
      return { code: "internal" };
    }
  }

  #respond(request) {
    const entries = this.table.entries.slice(0, Math.max(1, this.table.entries.length - (request.back ?? 0)));
    const headers = new Map([
      ["content-type", "application/json"],
      ["date", new Date(this.clock.now + this.shiftMs.header).toUTCString()],
    ]);
    request.signed = [];
    if (request.route === "view" && !request.refusal) {
      const { awaited, chain } = this.table;
      const waitMs = awaited ? dueAt(chain, awaited) - Math.min(this.now(), this.clock.now) : 0;
      headers.set("retry-after", String(Math.max(1, Math.ceil(waitMs / 1000))));
      headers.set("etag", `"${entries.at(-1).id}${request.recordEdits || request.answerEdits ? "-edited" : ""}"`);
      if (request.etag === headers.get("etag")) return { status: 304, ok: false, headers, text: async () => "" };
    }
    if (request.refusal === "gateway") {
      Object.assign(request, { status: 403, text: "" });
      return { status: 403, ok: false, headers: new Map(), text: async () => "Forbidden" };
    }
    const body = this.#body(request, entries);
    const [status, title] = this.#product.ERRORS[body.code] ?? [200];
    const problem = body.code && { type: "about:blank", title, status, detail: title, requestId: "request" };
    const text = JSON.stringify({ ...problem, ...body });
    Object.assign(request, { status, text, code: body.code });
    return { status, ok: status === 200, headers, text: async () => text, json: async () => JSON.parse(text) };
  }
}
