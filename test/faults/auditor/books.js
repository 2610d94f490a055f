import { isDeepStrictEqual as same } from "node:util";

const DAYS = ["2030-01-01", "2030-01-02"];
/** Each zone's hours ahead of UTC. A run starts just before midnight in the first. */
const ZONES = { UTC: 0, "Asia/Kathmandu": 5.75 };

/** The records that each partner fetched during the run equal the logs and its wallet, to the unit. */
export async function auditBooks({ api, partners, outside }, { bets, sum }, expect) {
  for (const { id, token, books } of Object.values(partners)) {
    const own = bets.filter(({ partner }) => partner === id);
    const lines = (rows) =>
      rows.map((row) => ["session", "round", "status", "staked", "returned"].map((key) => row[key]).join()).sort();
    expect(same(lines(books.rounds.rows), lines(own)), () => `${id}'s round records differ from its logs`);

    const net = sum(own.map(({ staked, returned }) => returned - staked));
    const moved = sum(books.movements.rows.map(({ amount }) => amount));
    const expected = id === "seamless" ? sum(outside.ledger.entries.map((entry) => entry.moved)) : -net;
    expect(moved === expected, () => `${id}'s movements come to ${moved}, and its wallet's to ${expected}`);

    const reports = [];
    for (const [timeZone, hours] of Object.entries(ZONES)) {
      const { body } = await api.call("getDailyReport", { token, query: { from: DAYS[0], to: DAYS[1], timeZone } });
      reports.push([timeZone, hours, body.days]);
    }
    for (const [name, hours, rows] of reports) {
      for (const day of DAYS) {
        const onDay = (at) => new Date(at + hours * 3_600_000).toISOString().startsWith(day);
        const dealt = own.filter(({ status, at }) => status !== "void" && onDay(at));
        for (const part of ["staked", "returned", "commission"]) {
          const reported = sum(rows.filter((row) => row.day === day).map((row) => Number(row[part])));
          const logged = sum(dealt.map((bet) => bet[part]));
          expect(reported === logged, () => `${id} on ${day}, by ${name}: ${part} is ${reported}, not ${logged}`);
        }
      }
    }
  }
}
