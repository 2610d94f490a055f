// Judges a finished run from the raw store, the wallet's ledger and the answers given.
// It shares no code with the functions, except the players' verifier.
import { auditAnswers } from "./answers.js";
import { auditBooks } from "./books.js";
import { groupBy } from "./group.js";
import { auditLoops } from "./loops.js";
import { auditChips, auditWallet } from "./money.js";
import { auditSealed } from "./sealed.js";
import { auditSecrets } from "./secrets.js";
import { auditTranscripts } from "./transcripts.js";
import { auditEvents, auditWaits } from "./waits.js";

/** Every event of every log, with where and when it was written, and every seat's decided bet. */
function historyOf({ store }) {
  const entries = [...store.partitions]
    .filter(([pk]) => pk.startsWith("log#"))
    .flatMap(([pk, items]) => {
      const [, partner, table] = pk.split("#");
      return items.map(({ json, tick, by }) => Object.assign(JSON.parse(json), { partner, table, tick, by }));
    });
  const events = entries.flatMap(({ events, partner, table, tick, at }) =>
    events.map((event) => ({ ...event, partner, table, tick, at })),
  );
  const byType = groupBy(events, ({ type }) => type);
  const all = (type) => byType.get(type) ?? [];
  const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
  const place = ({ partner, table, tick, at, spot }) => ({ partner, table, tick, at, round: spot.round });
  const bets = [
    ...[...all("dealt"), ...all("forfeited")].flatMap((event) =>
      event.seats.map(({ session, bets }) => {
        const [staked, returned, commission] = ["stake", "returned", "commission"].map((part) =>
          sum(Object.values(bets).map((bet) => bet[part])),
        );
        return {
          ...place(event),
          session,
          status: event.type === "dealt" ? "dealt" : "forfeit",
          staked,
          returned,
          commission,
        };
      }),
    ),
    ...all("voided")
      .filter(({ wager }) => wager)
      .map((event) => {
        const staked = sum(Object.values(event.wager.bets));
        return {
          ...place(event),
          session: event.wager.session,
          status: "void",
          staked,
          returned: staked,
          commission: 0,
        };
      }),
  ];
  return { entries, all, bets, sum };
}

function auditEnding({ store, lambda }, _history, expect) {
  for (const [pk, items] of store.partitions) {
    expect(!pk.startsWith("register#") || items.length === 0, () => `the sweeper never finished ${items[0].sk}`);
  }
  for (const line of lambda.logs.filter((line) => line.includes('"error":'))) {
    expect(line.includes('"error":"Unavailable'), () => `a function crashed: ${JSON.parse(line).error}`);
  }
}

const CHECKS = {
  ending: auditEnding,
  secrets: auditSecrets,
  answers: auditAnswers,
  sealed: auditSealed,
  chips: auditChips,
  wallet: auditWallet,
  events: auditEvents,
  waits: auditWaits,
  loops: auditLoops,
  books: auditBooks,
  transcripts: auditTranscripts,
};

export async function audit(world) {
  const history = historyOf(world);
  const violations = [];
  const checked = {};
  for (const [check, run] of Object.entries(CHECKS)) {
    const expect = (holds, describe) => holds || violations.push({ check, detail: describe() });
    Object.assign(checked, await run(world, history, expect));
  }
  const { all, bets } = history;
  const lockDueAt = ({ beaconRound }) => world.product.beaconDueAt(world.product.QUICKNET, beaconRound);
  const counts = {
    rounds: all("dealt").length,
    sharedRounds: all("dealt").filter(({ betting }) => betting).length,
    sealedRounds: all("dealt").filter(({ seal }) => seal).length,
    sealedPastTheirLock: all("dealt").filter(({ seal, at }) => seal && at >= lockDueAt(seal)).length,
    forfeits: all("forfeited").length,
    betsSettled: bets.filter(({ status }) => status === "dealt").length,
    betsVoided: bets.filter(({ status }) => status === "void").length,
    voidedLate: all("voided").filter(({ reason }) => reason === "late").length,
    roundsVoidedByOps: all("voided").filter(({ wager }) => !wager).length,
    transfers: all("transferred").length,
    shoes: all("revealed").length,
    paced: world.api.answers.filter(({ status }) => status === 429).length,
    eventCalls: world.outside.calls.filter(({ type }) => type === "event").length,
    sessionsClosed: all("left").length,
    ...checked,
  };
  return { violations, counts };
}
