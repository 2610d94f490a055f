// One table in memory: the real decisions and records, with a fixed clock, fixed seeds and no store.
import { createHash, createPrivateKey, createPublicKey, sign, verify } from "node:crypto";
import { nodeHashing } from "../../clients/cli/node-hashing.ts";
import { roundAnswer, transcriptAnswer } from "../../shared/contract/build-answers.ts";
import { beaconDueAt, QUICKNET } from "../../shared/fairness/beacon.ts";
import { keyId } from "../../shared/fairness/jws.ts";
import { decide, openTable } from "../../shared/table/decide.ts";
import { termsFrom } from "../../shared/table/format.ts";
import { offerOf, recordsOf } from "../../shared/table/payloads.ts";
import drand from "../fixtures/drand-quicknet.json";

const digest = (algorithm, text) => createHash(algorithm).update(text).digest();
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export function signerOf(name) {
  const pkcs8 = Buffer.concat([Buffer.from("302e020100300506032b657004220420", "hex"), digest("sha256", name)]);
  const key = createPrivateKey({ key: pkcs8, format: "der", type: "pkcs8" });
  const { x } = createPublicKey(key).export({ format: "jwk" });
  const kid = keyId(nodeHashing, x);
  const signText = (json, alg = "EdDSA") => {
    const input = `${encode({ alg, kid })}.${Buffer.from(json).toString("base64url")}`;
    return `${input}.${sign(null, Buffer.from(input), key).toString("base64url")}`;
  };
  return {
    jwks: { keys: [{ kty: "OKP", crv: "Ed25519", x, kid }] },
    signText,
    sign: (payload) => ({ jws: signText(JSON.stringify(payload)), kid, payload }),
  };
}
export const SIGNER = signerOf("the house");

/** A bet placed now is dealt from the one real beacon that we hold. */
export const START = (drand.genesis_time + (drand.beacon.round - 1) * drand.period - 18) * 1000;

/** Later rounds get filler, as BLS takes 50 ms a coup. test/fairness/beacon.test.js covers the real check. */
export function beaconOf(round) {
  return {
    round,
    signature: round === drand.beacon.round ? drand.beacon.signature : digest("sha384", `${round}`).toString("hex"),
  };
}

export const quickCrypto = {
  ...nodeHashing,
  verifySignature: (x, message, signature) =>
    verify(
      null,
      message,
      { format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: Buffer.from(x).toString("base64url") } },
      signature,
    ),
  verifyBeacon: (_chain, round, signature) => signature === beaconOf(round).signature,
};

/** With its cut card so near the front, a shoe lasts a few coups. */
const GAME = {
  id: "short",
  rule: "punto-banco",
  decks: 6,
  cutCard: 296,
  commissionBps: 500,
  bankerException: "none",
  tiePays: 8,
  seats: 3,
  bettingSeconds: 15,
  minRoundSeconds: 0,
  limits: { player: { min: 10, max: 1000 }, banker: { min: 10, max: 1000 }, tie: { min: 10, max: 100, lastCoup: 1 } },
};

export class House {
  now = START;
  home = "home";
  entries = [];
  nonces = 0;
  exposed = new Set();

  /** A private table opens with the session `ann`. A shared one seats `sessions` in order. */
  constructor({ game, wallet = "transfer", sessions, balance = 1000, expiresAt, signs, timelock } = {}) {
    const chain = sessions && QUICKNET;
    this.terms = termsFrom({
      name: "Short",
      game: { ...GAME, ...game },
      odds: {},
      currency: { code: "USD", decimals: 2 },
      wallet,
      chain,
      signs,
      timelock,
    });
    this.vault = {
      create: (shoe) => ({ seed: this.seedOf(shoe), encrypted: `sealed-${shoe}` }),
      open: (_shoe, sealed) => this.seedOf(sealed.slice("sealed-".length)),
      nonce: () => digest("md5", `nonce ${this.nonces++}`).toString("hex"),
      exposed: (sealed) => this.exposed.has(sealed),
    };
    const sitter = sessions ? undefined : { session: "ann", player: "ANN", balance };
    this.entries.push(openTable(this.context, { terms: "terms", nonce: "n", expiresAt }, sitter));
    for (const session of sessions ?? []) this.join(session, { balance });
  }

  get context() {
    return {
      now: this.now,
      storeId: this.home,
      table: "t",
      terms: this.terms,
      hashing: nodeHashing,
      vault: this.vault,
    };
  }

  get table() {
    return this.entries.at(-1).state;
  }

  seedOf(shoe) {
    return digest("sha256", `seed ${shoe}`);
  }

  seat(session = "ann") {
    return this.table.seats.find((seat) => seat.session === session);
  }

  /** Gives the events written, or the refusal, or undefined if the table stayed as it was. */
  do(type, command) {
    const { change, refusal } = decide(
      this.table,
      { type, session: "ann", arrivedAt: this.now, ...command },
      this.context,
    );
    if (change) this.entries.push(JSON.parse(JSON.stringify(change)));
    return refusal ?? change?.events;
  }

  join(session, more) {
    return this.do("join", { session, player: session.toUpperCase(), balance: 1000, ...more });
  }

  request(bets = { banker: 100 }) {
    const { round, shoe } = this.table;
    return { round, bets, commitment: shoe.commitment, clientSeed: this.terms.chain ? undefined : `seed ${round}` };
  }

  bet(bets, more) {
    return this.do("placeBet", { ...this.request(bets), ...more });
  }

  debit(status, more) {
    return this.do("settleDebit", { round: this.table.round, outcome: { status, balance: 900 }, ...more });
  }

  waitForBeacon(extraMs = 0) {
    this.now = beaconDueAt(QUICKNET, this.table.betting.beaconRound) + extraMs;
  }

  deal() {
    this.waitForBeacon();
    return this.do("catchUp", { beacon: beaconOf(this.table.betting.beaconRound) });
  }

  offer(entry = this.entries.at(-1)) {
    return offerOf("t", this.terms, entry);
  }

  /** The payloads that a session may see, from these entries. */
  seen(entries, session = "ann") {
    return entries
      .flatMap((entry) => recordsOf("t", this.terms, entry))
      .filter((record) => (record.session ?? session) === session)
      .map(({ payload }) => payload);
  }

  /** The payloads of a shoe's transcript. */
  shoe(number = 1, session = "ann") {
    const first = this.offer(this.entries.find(({ state }) => state.shoe.number === number));
    const records = this.seen(this.entries, session).filter(({ shoe }) => shoe === number);
    const live = records.length > 0 && records.at(-1).type !== "reveal";
    return JSON.parse(JSON.stringify([first, ...records, ...(live ? [this.offer()] : [])]));
  }

  /** The payloads of the answer to the round that the last entry dealt. */
  lastRound() {
    return [...this.seen(this.entries.slice(-1)), this.offer()];
  }
}

/** Signs the payloads, and gives the answer as a player would have saved it. */
export const savedAs = (answer, payloads) =>
  JSON.parse(JSON.stringify(answer(payloads.map(SIGNER.sign), SIGNER.jwks.keys)));
export const savedRound = (payloads) => savedAs(roundAnswer, payloads);
export const savedTranscript = (payloads) => savedAs(transcriptAnswer, payloads);
export const typesOf = (events) => events.map(({ type }) => type);
