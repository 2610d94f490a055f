// Turns a seed into a plan: a table, what the player does at it, and the house's moves.
import { chanceFrom } from "../faults/chance.js";
import { MOVES } from "./moves.js";
import { HOUSE_KEYS } from "./vault.js";

const DEALINGS = ["sealed", "open", "shared"];
const VOUCHING = { name: "vouch", from: 1, to: 9, on: "any", phase: "after" };
const LIMIT = { min: 100, max: 50_000 };

/** The cut card is so far forward that a shoe has one to four coups. */
function termsOf(chance, dealing, chain) {
  const odds = { rule: "punto-banco", decks: 6, commissionBps: 500, bankerException: "none", tiePays: 8 };
  const pace = { seats: 7, bettingSeconds: 4, minRoundSeconds: 0 };
  const limits = { player: LIMIT, banker: LIMIT, tie: LIMIT };
  return {
    ...{ version: 2, issuer: HOUSE_KEYS[0].jwk.kid, partner: "casino", table: "t1", dealing },
    game: { id: "short", ...odds, cutCard: chance.pick([312, 308, 308, 296]), ...pace, limits },
    currency: { code: "USD", decimals: 2 },
    ...(dealing === "shared" && { chain }),
    ...(dealing === "sealed" && { timelock: { chain, seconds: 300 } }),
  };
}

const ACTS = {
  private: ["reveal", "reveal", "reload", "leave", "race", "refresh", "recall"],
  shared: ["bet", "watch", "watch", "reload", "leave", "race", "refresh", "recall"],
};

function stepOf(chance, dealing, tabs, number) {
  const act = chance.below(0.7) ? "play" : chance.pick(ACTS[dealing === "shared" ? "shared" : "private"]);
  return {
    act,
    tab: chance.between(0, tabs - 1),
    // No two bets have the same stake, so a report's amount names its bet.
    bets: { [chance.pick(["player", "banker", "banker", "tie"])]: (chance.oneIn(40) ? 60_000 : 2500) + 20 * number },
    rounds: chance.pick([1, 2, 7]),
    /** What the player does about a bet that is left without an answer. */
    ifCutOff: chance.pick(["resume", "resume", "wait", "leave", "nothing"]),
  };
}

/** The request during which a move is made. `idle` is between two of the player's steps. */
const MOMENTS = {
  sealed: ["bet", "bet", "bet", "opening", "opening", "idle", "idle", "idle", "any", "any", "read"],
  open: ["bet", "bet", "bet", "bet", "idle", "idle", "any", "any", "read"],
  shared: ["bet", "bet", "bet", "read", "read", "read", "idle", "any"],
};

/** A network that fails mends in the end. A house that lies may never stop. */
function momentOf(chance, dealing, steps, honest) {
  const lasts = chance.oneIn(3);
  const from = chance.oneIn(lasts ? 2 : 8) ? 1 : chance.between(1, steps);
  const to = lasts ? steps + (honest ? 0 : chance.between(0, 1)) : from;
  return { from, to, times: !lasts && chance.oneIn(2) ? 1 : undefined, on: chance.pick(MOMENTS[dealing]) };
}

/** A house can make any move only when it knows the result, or likes it or not, and date it as early as its log allows. */
function mannerOf(chance) {
  const only = chance.oneIn(3) ? chance.pick(["known", "known", "wins", "loses"]) : undefined;
  return { only, backdated: chance.oneIn(2) || undefined };
}

const weighted = (moves) => moves.flatMap(([name, { weight = 1 }]) => Array(weight).fill(name));
const HONEST = weighted(Object.entries(MOVES).filter(([, move]) => move.honest));
const ANY = weighted(Object.entries(MOVES));

/** A plan draws on only a few kinds of move, and often makes several at one moment, so that they meet. */
function movesOf(chance, dealing, steps, honest) {
  const kinds = Array.from({ length: chance.between(2, 4) }, () => chance.pick(honest ? HONEST : ANY));
  const moves = [];
  let moment;
  for (let left = chance.between(honest ? 1 : 2, 5); left > 0; left--) {
    if (!moment || chance.oneIn(honest ? 2 : 3)) moment = momentOf(chance, dealing, steps, honest);
    const name = chance.pick(kinds);
    const phase = chance.pick(["before", "after"]);
    moves.push({ name, ...moment, phase, ...(!honest && mannerOf(chance)), ...MOVES[name].draw?.(chance) });
  }
  return moves;
}

export function planFrom(seed, chain) {
  const chance = chanceFrom(seed);
  const dealing = DEALINGS[seed % 3];
  const honest = seed % 4 === 0;
  const tabs = chance.oneIn(honest ? 2 : 5) ? 2 : 1;
  const steps = Array.from({ length: chance.between(2, 4) }, (_, at) => stepOf(chance, dealing, tabs, at));
  const moves = movesOf(chance, dealing, steps.length, honest);
  return {
    seed,
    honest,
    terms: termsOf(chance, dealing, chain),
    wallet: chance.oneIn(moves.some(({ name }) => name === "failDebit") ? 1 : 8) ? "seamless" : "transfer",
    balance: 100_000,
    pageSize: chance.oneIn(8) ? 3 : 1000,
    /** Rounds that were played before this device came. */
    roundsBefore: chance.pick([0, 0, 0, 1, 3]),
    /** Whether other seats have opened the betting before each of the player's bets. */
    crowded: chance.oneIn(3),
    pinned: !chance.oneIn(4),
    allowUntimedBets: chance.oneIn(5),
    deviceShiftMs: chance.oneIn(12) ? chance.pick([-120_000, -600, 600, 30_000]) : 0,
    steps,
    // Vouching gains nothing alone and hinders no other move, so a house often does it throughout.
    moves: !honest && chance.oneIn(4) ? [...moves, VOUCHING] : moves,
  };
}
