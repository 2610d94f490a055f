// The player's routes, as an honest house serves them. `act` changes the table, and `answer` reads its log.
import { dueAt, sealHash, staked } from "./rules.js";

const PATHS = {
  keys: /jwks\.json$/,
  view: /tables\/\w+$/,
  balance: /\/balance$/,
  round: /\/rounds\/(\d+)$/,
  transcript: /\/shoes\/(\d+)$/,
  opening: /\/rounds\/(\d+)\/opening$/,
  reveal: /\/shoes\/(\d+)\/reveal$/,
  history: /\/rounds$/,
};

export function readRequest(url, { method, headers, body }) {
  const sent = { body: body && JSON.parse(body), query: url.searchParams, etag: headers.get("if-none-match") };
  if (method === "POST" && /\/(rounds|bets)$/.test(url.pathname)) return { route: "bet", ...sent };
  const [route, path] = Object.entries(PATHS).find(([, pattern]) => pattern.test(url.pathname));
  return { route, number: Number(path.exec(url.pathname)[1]), ...sent };
}

const isSeats = (round) => (record) => record.round === round && record.seat;

function refuseBet({ state, terms, house }, { round, commitment, bets, seal }) {
  if (state.status === "closed") return "session-closed";
  if (round > state.round) return "wrong-round";
  if (commitment && commitment !== state.keys[state.coup - 1]) return "stale-commitment";
  if (house.now() >= Date.parse(state.betting?.closesAt)) return "betting-closed";
  if (Object.entries(bets).some(([name, stake]) => stake > state.game.limits[name].max)) return "stake-outside-limits";
  if (staked(bets) > state.balance) return "insufficient-balance";
  if (!seal) return;
  const { chain, seconds } = terms.timelock;
  const left = (dueAt(chain, seal.beaconRound) - Math.max(house.now(), state.time)) / 1000;
  if (left < seconds / 5 || left > seconds + 900) return "lock-outside-window";
}

/** Whether the bet is one that the table has no word on yet. */
export const isNew = (table, { round }) => round >= table.state.round && !table.records.some(isSeats(round));

/** Gives the code of a refusal, if there is one. `voidAs` is the wallet's failure to take the stake. */
export function act(table, { route, body, number, voidAs, anyCommitment }) {
  const { state, terms } = table;
  if (route === "bet" && isNew(table, body)) {
    const refusal = refuseBet(table, anyCommitment ? { ...body, commitment: undefined } : body);
    if (refusal) return refusal;
    if (voidAs) table.void(voidAs, body);
    else table.take(body);
  }
  if (route === "opening" && number >= state.round) {
    if (number > state.round || !state.bet) return "wrong-round";
    if (sealHash(terms, number, body.clientSeed) !== state.bet.seal.hash) return "wrong-opening";
    table.deal(body.clientSeed);
  }
  if (route === "reveal" && number >= state.shoe) {
    if (number > state.shoe) return "not-found";
    if (state.bet) return "bet-undecided";
    table.endShoe("player");
  }
}

const isSameBet = (record, { bets, clientSeed, seal }) =>
  staked(record.bets) === staked(bets) &&
  record.seal?.hash === seal?.hash &&
  (clientSeed === undefined || record.entropy === clientSeed);

/** Gives a body, or the `code` of a refusal. `signed` gives an entry's records, and with `offer` the next offer too. */
export function answer({ route, number, body, query }, { entries, answers, keys, signed, pageSize }) {
  const latest = entries.at(-1);
  const { state } = latest;
  const entryWith = (test) => entries.find(({ records }) => records.some(test));
  const withOffer = (entry) => signed(entry, [...entry.records, entry.offer]);

  function told(entry) {
    const { type } = entry.records[0];
    if (type === "void") return answers.voidAnswer(signed(entry, entry.records), keys);
    if (type === "accepted") return answers.acceptanceAnswer(signed(entry, entry.records), keys);
    return (type === "forfeit" ? answers.forfeitAnswer : answers.roundAnswer)(withOffer(entry), keys);
  }
  const endOf = (round) =>
    entries.findLast(({ records: [first] }) => first?.round === round && !/accepted|reveal/.test(first.type));

  const routes = {
    keys: () => ({ keys }),
    balance: () => ({ balance: state.balance, owed: 0, currency: entries[0].offer.currency }),
    view: () => viewOf(entries[0].offer, state, signed(latest, [latest.offer])[0]),
    bet() {
      const entry = entryWith(isSeats(body.round));
      if (!entry) return { code: state.status === "closed" ? "session-closed" : "betting-closed" };
      if (!isSameBet(entry.records[0], body)) return { code: "request-conflict" };
      return entry.records[0].type === "void" ? { code: "round-void", voided: told(entry) } : told(entry);
    },
    round: () => (number < state.round && endOf(number) ? told(endOf(number)) : { code: "not-found" }),
    opening: () => routes.round(),
    history() {
      const ends = [];
      const newest = Math.min(Number(query.get("cursor") ?? Infinity), state.round - 1);
      const own = (round) => entryWith((record) => isSeats(round)(record) && record.type !== "accepted");
      if (query.get("own") === "true" && own(state.round) && !query.has("cursor")) ends.push(own(state.round));
      for (let round = newest; round > 0; round--) ends.push(query.get("own") === "true" ? own(round) : endOf(round));
      const found = ends.filter(Boolean);
      const limit = Number(query.get("limit") ?? 20);
      return { rounds: found.slice(0, limit).map(told), cursor: found[limit]?.records[0].round.toString() };
    },
    reveal() {
      const entry = entryWith(({ type, shoe }) => type === "reveal" && shoe === number);
      return entry ? answers.revealAnswer(withOffer(entry), keys) : { code: "not-found" };
    },
    transcript() {
      const opening = entries.find((entry) => entry.state.shoe === number);
      if (!opening?.offer) return { code: "not-found" };
      const ofShoe = ({ records }) => records.filter(({ shoe }) => shoe === number);
      const records = [...signed(opening, [opening.offer]), ...entries.flatMap((at) => signed(at, ofShoe(at)))];
      if (records.length > 1 && state.shoe === number) records.push(...signed(latest, [latest.offer]));
      const from = Number(query.get("cursor") ?? 0);
      const cursor = from + pageSize < records.length ? String(from + pageSize) : undefined;
      return { ...answers.transcriptAnswer(records.slice(from, from + pageSize), keys), cursor };
    },
  };
  return routes[route]();
}

/** The plain fields follow the signed offer, also where that is a lie. */
function viewOf(terms, state, offer) {
  const { status, wallet, results, balance, bet, betting, keys } = state;
  const shown = offer?.payload ?? { ...terms, ...state, commitment: keys[state.coup - 1] };
  const { table: id, version, dealing, timelock, currency, game, round, shoe, coup, commitment, remaining } = shown;
  return {
    ...{ id, kind: shown.chain ? "shared" : "private", recordVersion: version, dealing, timelock, status, wallet },
    ...{ game: { ...game, name: "Short shoe", bets: {} }, currency, limits: game.limits },
    ...{ round, shoe, coup, commitment, remaining, results, offer: offer?.jws, betting, owed: 0 },
    openBets: offer ? Object.keys(game.limits) : [],
    ...(offer && { seat: 1, balance, bet: bet && { status: "accepted", bets: bet.bets } }),
  };
}
