// A month of a partner's rounds, written straight into its books, since dealing each over HTTP would take minutes.
import { dataOf, rawTable, withData } from "./raw-table.js";
import { backend, ok } from "./sitting.js";

export const MONTH = { from: "2026-03-01", to: "2026-03-31" };
const DAY_MS = 86_400_000;
const SHARDS = 8;

/** The same numbers in every run. */
function chance(state = 1) {
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function betsOf(stake, winner, onTie) {
  const commission = winner === "banker" ? stake / 20 : 0;
  const returned = { banker: 2 * stake - commission, tie: stake, player: 0 }[winner];
  const tie = { stake: 500, returned: winner === "tie" ? 4500 : 0, commission: 0 };
  return { banker: { stake, returned, commission }, ...(onTie && { tie }) };
}

/**
 * Call this before the first sweep. The rounds lie on both sides of each midnight in Manila, from the one that begins
 * the month there to the one that ends it. Gives the rows in order.
 */
export async function seedMonth(server, { partner, apiKey, rounds }) {
  const house = backend(server, apiKey);
  const { table } = await house.seat("seed");
  await ok(house.call("DELETE", "/v1/sessions/seed"));
  const store = rawTable(server);
  const { terms } = dataOf((await store.scan(`log#${partner}#${table}`))[0]).state;
  const random = chance();
  const start = Date.parse(`${MONTH.from}T00:00:00+08:00`);
  const rows = Array.from({ length: rounds }, (_, at) => {
    const time = new Date(start + (at % 32) * DAY_MS + Math.floor((random() - 0.5) * 1_200_000)).toISOString();
    const draw = random();
    const winner = draw < 0.4586 ? "banker" : draw < 0.9048 ? "player" : "tie";
    const bets = betsOf(2500 * Math.ceil(random() * 4), winner, at % 5 === 0);
    const sum = (part) => Object.values(bets).reduce((total, bet) => total + bet[part], 0);
    const [player, round] = [`player-${at % 97}`, at + 1];
    const amounts = { staked: sum("stake"), returned: sum("returned"), commission: sum("commission") };
    const place = { table, game: "punto-banco", currency: "USD", session: `visit-${at % 97}`, player, round };
    return {
      time,
      ...place,
      status: "dealt",
      winner,
      bets,
      ...amounts,
      roundId: `${table}-${round}-${"0".repeat(16)}`,
    };
  });
  const items = rows.map((row, at) => {
    const sk = `${row.time}#${table}#${String(row.round).padStart(10, "0")}#0000000001#000000000001#000`;
    const key = { pk: { S: `rows#${partner}#rounds#${at % SHARDS}` }, sk: { S: sk }, v: { N: "3" } };
    return withData(key, { ...row, terms });
  });
  const batches = Array.from({ length: Math.ceil(rounds / 25) }, (_, at) =>
    items.slice(at * 25, at * 25 + 25),
  ).values();
  const lane = async () => {
    for (const batch of batches) await store.putMany(batch);
  };
  await Promise.all([lane(), lane(), lane(), lane()]);
  return rows.sort((one, other) => one.time.localeCompare(other.time));
}
