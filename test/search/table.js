// One seat's table, as a log of entries. It does what it is told: routes.js keeps the rules, and moves.js breaks them.
import { beaconOf, secretIn } from "./primitives.js";
import { beaconRoundAt, drawCoup, dueAt, fullShoe, hashOfHex, returned, sealHash, settle, staked } from "./rules.js";

export const iso = (ms) => new Date(ms).toISOString();
const newShoe = (game, shoe, keys) => ({ shoe, keys, coup: 1, remaining: fullShoe(game), results: "" });

export class Table {
  /** Each has the `state` after it, the `records` that it added, and the `offer` that then stood. */
  entries = [];
  /** Every coup that was dealt, on any fork. */
  deals = [];
  #written = 0;

  /** `house` gives the time, and each new chain and nonce. */
  constructor(house, { game, ...terms }, wallet, balance) {
    this.house = house;
    this.terms = terms;
    this.chain = terms.chain ?? terms.timelock?.chain;
    const funded = wallet === "transfer" ? balance : undefined;
    const state = { game, wallet, balance, funded, status: "open", round: 1, time: house.now(), signer: 0 };
    this.#append({ ...state, ...newShoe(game, 1, house.newChain()) }, []);
  }

  get state() {
    return this.entries.at(-1).state;
  }

  get records() {
    return this.entries.flatMap(({ records }) => records);
  }

  /** The beacon round that the open bet or the open betting waits for. */
  get awaited() {
    const { betting, bet } = this.state;
    return betting?.beaconRound ?? bet?.seal?.beaconRound;
  }

  /** Changes the latest state, and leaves no record of that. */
  amend(changes) {
    const { state, records } = this.entries.pop();
    this.#append({ ...state, ...changes }, records);
  }

  transfer(amount) {
    this.#write((state) => {
      state.balance += amount;
      if (state.funded !== undefined) state.funded += amount;
    });
  }

  changeSigner() {
    this.#write((state) => {
      state.signer = 1;
    });
  }

  /** Another seat's bet starts the round. */
  openBetting() {
    this.#write((state) => this.#startBetting(state));
  }

  take(bet) {
    this.#write((state, sign) => {
      const { bets, seal, clientSeed } = bet;
      state.bet = bet;
      state.balance -= staked(bets);
      if (!this.chain) return this.#deal(state, sign, clientSeed);
      this.#startBetting(state);
      state.nonce = seal && this.house.newNonce(bet);
      const sealed = seal && { seal, key: state.keys[state.coup], nonce: state.nonce };
      sign("accepted", { seat: 1, bets, betting: state.betting, ...sealed });
    });
  }

  deal(secret) {
    this.#write((state, sign) => this.#deal(state, sign, `${secret}:${state.nonce}`));
  }

  /** Ends the open round by its beacon. */
  useBeacon() {
    const beaconSignature = beaconOf(this.chain, this.awaited);
    const { bet, round } = this.state;
    if (this.terms.chain)
      return this.#write((state, sign) => this.#deal(state, sign, hashOfHex(beaconSignature), beaconSignature));
    const secret = secretIn(beaconSignature, bet.seal.lock);
    return sealHash(this.terms, round, secret) === bet.seal.hash ? this.deal(secret) : this.forfeit();
  }

  forfeit() {
    this.#write((state, sign) => {
      const { bet, balance, funded, game } = state;
      const beaconSignature = beaconOf(this.chain, bet.seal.beaconRound);
      sign("forfeit", { seat: 1, bets: settle(game, bet.bets), balance, funded, seal: bet.seal, beaconSignature });
      this.#nextRound(state);
      state.ending = "forfeit";
    });
  }

  /** Voids the open bet, or else the one given. Ops' void takes the round and the shoe with it. */
  void(reason, unaccepted) {
    this.#write((state, sign) => {
      const bet = state.bet ?? unaccepted;
      const byOps = reason === "ops" || reason === "restored";
      this.#startBetting(state);
      const { betting } = state;
      if (state.bet) state.balance += staked(bet.bets);
      if (bet) sign("void", { reason, betting, seat: 1, bets: bet.bets, entropy: bet.clientSeed, seal: bet.seal });
      if (betting && byOps) sign("void", { reason, betting });
      state.bet = undefined;
      if (byOps || !betting) this.#nextRound(state);
      if (byOps) state.ending = reason;
    });
  }

  /** The shoe ends as soon as no bet is open. */
  endShoe(reason) {
    this.#write((state) => {
      state.ending = reason;
    });
  }

  /** Starts a shoe, and does not reveal the last. */
  skipShoe(by) {
    this.#write((state) => Object.assign(state, newShoe(state.game, state.shoe + by, this.house.newChain(state))));
  }

  #startBetting(state) {
    if (!this.terms.chain || state.betting) return;
    const closesAt = this.house.now() + state.game.bettingSeconds * 1000;
    const beaconRound = beaconRoundAt(this.chain, closesAt + 2000);
    state.betting = { closesAt: iso(closesAt), beaconRound, beaconDueAt: iso(dueAt(this.chain, beaconRound)) };
  }

  #deal(state, sign, entropy, beaconSignature) {
    const { game, coup, remaining, keys, bet, betting, funded } = state;
    const { after, ...cards } = drawCoup(game, { coup, remaining, key: keys[coup], entropy });
    const dealt = { key: keys[coup], entropy, ...cards, betting, beaconSignature };
    this.deals.push({ coup, remaining, commitment: keys[coup - 1], entropy });
    if (betting) state.time = Math.max(state.time, Date.parse(betting.beaconDueAt));
    if (bet) {
      const bets = settle(game, bet.bets, cards.winner);
      state.balance += returned(bets);
      sign("receipt", { ...dealt, seat: 1, bets, balance: state.balance, funded, seal: bet.seal });
    }
    if (betting) sign("deal", dealt);
    Object.assign(state, { coup: coup + 1, remaining: after, results: state.results + cards.winner[0].toUpperCase() });
    if (cards.last) state.ending = "cut-card";
    this.#nextRound(state);
  }

  #nextRound(state) {
    Object.assign(state, { round: state.round + 1, bet: undefined, betting: undefined });
  }

  #reveal(state) {
    const { version, issuer, partner, table } = this.terms;
    const { round, shoe, coup, keys, ending: reason, time } = state;
    const closes = reason === "closed" || reason === "restored";
    const next = closes ? { status: "closed" } : newShoe(state.game, shoe + 1, this.house.newChain(state));
    Object.assign(state, next, { ending: undefined });
    const shown = { coups: coup - 1, commitment: keys[coup - 1], seed: keys[128], nextCommitment: next.keys?.[0] };
    return { type: "reveal", version, issuer, partner, table, time: iso(time), round, shoe, reason, ...shown };
  }

  #offer({ time, round, shoe, coup, keys, remaining, game }) {
    const commitment = keys[coup - 1];
    return { type: "offer", ...this.terms, time: iso(time), round, shoe, coup, commitment, remaining, game };
  }

  #write(change) {
    if (this.state.status === "closed") return;
    const state = { ...this.state, time: Math.max(this.state.time, this.house.now()) };
    const records = [];
    change(state, (type, fields) => records.push({ ...this.#offer(state), type, ...fields }));
    if (state.ending && !state.bet && !state.betting) records.push(this.#reveal(state));
    this.#append(state, records);
  }

  #append(state, records) {
    const offer = state.status === "open" ? this.#offer(state) : undefined;
    this.entries.push({ id: ++this.#written, state, records, offer });
  }
}
