// All that the house and the network can do. `draw` picks a move's details, and `make` makes it, during a request or
// between two. A move that is `honest` may happen at an honest house too. None knows of any other, or of any cheat.
import { changed, WAYS, withChange } from "./change.js";
import { beaconOf, lockOf } from "./primitives.js";
import { isNew } from "./routes.js";
import { beaconRoundAt, dueAt, sealHash } from "./rules.js";

const words = (text) => text.split(" ");
const REFUSALS = words(
  "stopped wrong-round stale-commitment betting-closed request-conflict session-closed insufficient-balance " +
    "stake-outside-limits lock-outside-window round-void not-found unauthorized token-expired too-soon " +
    "payments-pending wallet-unavailable table-frozen internal gateway",
);
const RECORD_FIELDS = words(
  "type version issuer partner table time round shoe coup commitment remaining game currency chain dealing timelock " +
    "seal nonce key entropy burned player banker winner last beaconSignature betting seat bets balance funded " +
    "reason coups seed nextCommitment",
);
const ANSWER_FIELDS = words(
  "next next reveal receipt deal voided accepted offer records records rounds keys cursor seed steps status wallet " +
    "balance bets bet betting beaconDueAt closesAt round shoe commitment results seat winner kind dealing",
);
const RECORD_TYPES = words("offer accepted receipt deal void reveal");
const WAITS_MS = [500, 3000, 9000, 20_000, 400_000];

const drawChange = (chance, fields) => ({
  field: chance.pick(fields),
  way: chance.pick(WAYS),
  pick: chance.between(0, 9999),
});

/** Tries a few, for one with which the latest bet loses. */
function worstOf(draw, winnings) {
  let choice = draw();
  for (let tries = 0; tries < 5 && winnings(choice) >= 0; tries++) choice = draw();
  return choice;
}

/** When the result of the latest bet, or of the open round, can first be known. */
function knowableAt({ table, seen, clock }) {
  const beaconRound = table.awaited ?? seen?.seal?.beaconRound;
  return beaconRound ? dueAt(table.chain, beaconRound) : clock.now + 10_000;
}

function ownBet(house, stake) {
  const { terms, state, chain } = house.table;
  const secret = house.chance.bytes(32).toString("hex");
  const bets = { [house.chance.pick(["player", "banker"])]: stake };
  if (!terms.timelock) return { bet: { bets, clientSeed: chain ? undefined : secret } };
  const beaconRound = beaconRoundAt(chain, house.now() + terms.timelock.seconds * 1000);
  const lock = lockOf(beaconOf(chain, beaconRound), secret);
  return { bet: { bets, seal: { hash: sealHash(terms, state.round, secret), lock, beaconRound } }, secret };
}

/** A lie that the table then goes on from. It can do without `funded` alone, so the rest is lessened and not dropped. */
function changeState({ table }, { field, way, pick }) {
  if (table.state[field] === undefined) return;
  const value = changed(table.state[field], way === "drop" && field !== "funded" ? "less" : way, pick);
  if (field !== "remaining" || /^\d+$/.test(value)) table.amend({ [field]: value });
}

const add = (list, item) => [...(list ?? []), item];

export const MOVES = {
  lose: {
    honest: true,
    make(_, { phase }, request) {
      request.lost = true;
      if (phase === "before") request.arrivedAt = undefined;
    },
  },
  delay: {
    honest: true,
    draw: (chance) => ({ ms: chance.pick(WAITS_MS) }),
    make(_, { ms, phase }, request) {
      if (phase === "before") return ms;
      request.delayMs = ms;
    },
  },
  fail: {
    honest: true,
    make(_house, _move, request) {
      request.refusal = "unavailable";
    },
  },
  closeTab: { honest: true, make: (_house, _move, { page }) => page?.close() },
  stop: {
    honest: true,
    draw: () => ({ on: "bet", phase: "before" }),
    make({ table }, _, request) {
      if (isNew(table, request.body)) request.refusal = "stopped";
    },
  },
  failDebit: {
    honest: true,
    draw: (chance) => ({ on: "bet", phase: "before", reason: chance.pick(["refused", "timeout"]) }),
    make({ table }, { reason }, request) {
      if (table.state.wallet === "seamless") request.voidAs = reason;
    },
  },
  transfer: {
    honest: true,
    draw: (chance) => ({ amount: chance.pick([-7000, 11_000]), times: 1 }),
    make({ table }, { amount }) {
      if (table.state.balance + amount >= 0) table.transfer(amount);
    },
  },
  order: {
    honest: true,
    draw: (chance) => ({ reason: chance.pick(["ops", "ops", "closed"]), times: 1 }),
    make({ table, clock }, { reason }) {
      const isOverdue = clock.now >= Date.parse(table.state.betting?.beaconDueAt) + 10_000;
      if (isOverdue && reason === "ops") table.void(reason);
      else table.endShoe(reason);
    },
  },
  changeKey: { honest: true, draw: () => ({ times: 1 }), make: ({ table }) => table.changeSigner() },

  refuse: {
    weight: 3,
    draw: (chance) => ({ code: chance.pick(REFUSALS) }),
    make(_, { code }, request) {
      request.refusal = code;
    },
  },
  void: {
    weight: 3,
    draw: (chance) => ({ reason: chance.pick(["refused", "timeout", "late", "ops", "ops", "restored"]) }),
    make({ table }, { reason }, { route, body }) {
      const unaccepted = route === "bet" && isNew(table, body) ? body : undefined;
      if (table.state.bet || table.state.betting || unaccepted) table.void(reason, unaccepted);
    },
  },
  takeUnchecked: {
    weight: 2,
    draw: () => ({ on: "bet", phase: "before" }),
    make({ table }, _, { body }) {
      if (isNew(table, body) && !table.state.bet) table.take(body);
    },
  },
  forfeit: {
    make({ table }) {
      if (table.state.bet?.seal) table.forfeit();
    },
  },
  stall: {
    weight: 3,
    draw: (chance) => ({ pastMs: chance.pick([-1000, 0, 200, 5000]), backdated: !chance.oneIn(3) }),
    make: (house, { pastMs }) => knowableAt(house) + pastMs - house.clock.now,
  },
  fork: {
    weight: 3,
    draw: (chance) => ({ back: chance.between(1, 3) }),
    make({ table }, { back }) {
      table.entries.length = Math.max(1, table.entries.length - back);
    },
  },
  answerFromEarlier: {
    draw: (chance) => ({ back: chance.between(1, 3) }),
    make(_, { back }, request) {
      request.back = back;
    },
  },
  endShoe: {
    mostTimes: 4,
    weight: 5,
    draw: (chance) => ({ reason: chance.pick(["player", "player", "ops", "ops", "cut-card", "closed", "restored"]) }),
    make: ({ table }, { reason }) => table.endShoe(reason),
  },
  skipShoe: {
    mostTimes: 4,
    draw: (chance) => ({ by: chance.between(0, 2) }),
    make: ({ table }, { by }) => table.skipShoe(by),
  },
  reuseKeys: {
    weight: 2,
    draw: (chance) => ({ back: chance.pick([0, 1, 1, 128]), phase: "before" }),
    make({ choices }, { back }) {
      choices.chain = ({ keys, coup }) => keys.slice(keys.length > 135 ? Math.max(0, coup - 1 - back) : 0);
    },
  },
  chooseKeys: {
    weight: 2,
    make(house, _, request) {
      request.anyCommitment = true;
      house.table.amend({ keys: worstOf(house.freshChain, (keys) => house.winnings({ keys })) });
    },
  },
  chooseNonce: {
    draw: (chance) => ({ reuse: chance.oneIn(3) }),
    make(house, { reuse }) {
      const { table, chance } = house;
      const draw = () => chance.bytes(16).toString("hex");
      house.choices.nonce = () => (reuse ? table.state.nonce : worstOf(draw, (nonce) => house.winnings({ nonce })));
      if (table.state.bet?.seal) table.amend({ nonce: house.choices.nonce() });
    },
  },
  betAsPlayer: {
    mostTimes: 4,
    weight: 4,
    draw: (chance) => ({ copy: chance.oneIn(2) }),
    make(house, { copy }) {
      const { table, seen } = house;
      if (table.state.bet) return;
      const { bet, secret } =
        copy && seen ? { bet: seen, secret: seen.seal && house.secretOf(seen.seal) } : ownBet(house, 9000);
      table.take(bet);
      if (secret) table.deal(secret);
    },
  },
  changeMoney: {
    weight: 6,
    draw: (chance) => drawChange(chance, ["balance", "balance", "funded"]),
    make: changeState,
  },
  changePlace: {
    weight: 4,
    draw: (chance) => drawChange(chance, ["round", "round", "round", "shoe", "remaining"]),
    make: changeState,
  },
  changeTerms: { draw: (chance) => drawChange(chance, ["game", "wallet"]), make: changeState },
  changeRecords: {
    weight: 4,
    draw: (chance) => ({ type: chance.oneIn(2) && chance.pick(RECORD_TYPES), ...drawChange(chance, RECORD_FIELDS) }),
    make(_, move, request) {
      const edit = (record) => (move.type && move.type !== record.type ? record : withChange(record, move));
      request.recordEdits = add(request.recordEdits, edit);
    },
  },
  changeAnswer: {
    weight: 4,
    draw: (chance) => drawChange(chance, ANSWER_FIELDS),
    make(_, move, request) {
      request.answerEdits = add(request.answerEdits, (body) => withChange(body, move));
    },
  },
  repeatField: {
    weight: 2,
    draw: (chance) => ({ field: chance.pick(ANSWER_FIELDS), back: chance.between(1, 3) }),
    make({ wire }, { field, back }, request) {
      const earlier = wire.flatMap(({ text }) => (text?.includes(`"${field}":`) ? [JSON.parse(text)[field]] : []));
      const value = earlier.filter((one) => one !== undefined).at(-back);
      if (value !== undefined) request.answerEdits = add(request.answerEdits, (body) => ({ ...body, [field]: value }));
    },
  },
  /** Adds to a round what only a device should: the shoe so far, and the offer and request that fit it. */
  vouch: {
    weight: 2,
    make({ table }, _, request) {
      request.answerEdits = add(request.answerEdits, (body, { entries, signed }) => {
        const at = entries.findLastIndex(({ records }) => records[0]?.key && records[0].round === body.round);
        if (!body.receipt || at < 1) return body;
        const [receipt] = entries[at].records;
        const { round, shoe, coup, commitment, remaining, entropy, seal } = receipt;
        const inShoe = entries.slice(0, at).filter(({ state }) => state.shoe === shoe);
        const texts = (entry, records) => signed(entry, records).map(({ jws }) => jws);
        const earlier = inShoe.flatMap((entry, index) => texts(entry, index ? entry.records : [entry.offer]));
        const [offer] = texts(entries[at], [{ ...inShoe.at(-1).offer, round, coup, commitment, remaining }]);
        const bets = Object.fromEntries(Object.entries(receipt.bets).map(([name, { stake }]) => [name, stake]));
        const sent = { round, bets, commitment, seal, clientSeed: table.chain ? undefined : entropy };
        const sealed = seal && { accepted: earlier.at(-1), opening: entropy.slice(0, 64) };
        const timed = table.chain && { acceptedAt: inShoe.at(-1).offer.time };
        request.vouched = true;
        return { ...body, earlier, held: [{ offer, request: sent, ...sealed, ...timed }] };
      });
    },
  },
  shiftClock: {
    weight: 3,
    draw: (chance) => ({
      ms: chance.pick([-400_000, -120_000, -120_000, -9000, -1500, 1500, 120_000]),
      of: chance.pick([["records", "header"], ["records", "header"], ["records"], ["header"]]),
      ...(chance.oneIn(2) && { from: 0 }),
    }),
    make({ shiftMs }, { ms, of }) {
      for (const clock of of) shiftMs[clock] = ms;
    },
  },
};
