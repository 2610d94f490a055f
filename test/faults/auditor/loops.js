// However many requests come, a seat's work apart from dealt rounds is a short burst and then one thing a second.
import { groupBy } from "./group.js";

/** The stated ten, and two for clocks that differ and calls that were held up on their way. */
const BURST = 12;
const NEVER_PACED = ["openBet", "getRound", "getTable", "putTransfer", "closeSession"];

/** How far the times ever got ahead of one a second. */
function longestBurst(times) {
  let [level, most, last] = [0, 0, 0];
  for (const at of times.toSorted((one, other) => one - other)) {
    level = Math.max(level - (at - last) / 1000, 0) + 1;
    [most, last] = [Math.max(most, level), at];
  }
  return most;
}

function repeats(calls) {
  return [...groupBy(calls, ({ id }) => id).values()].flatMap((tries) => tries.slice(1));
}

export function auditLoops({ api, outside, sessions }, { entries, all }, expect) {
  const seatOf = new Map(
    api.answers.flatMap(({ request }) =>
      request.session ? [[`Bearer ${request.token}`, `${request.partner} ${request.session}`]] : [],
    ),
  );
  const bound = (what, list, keyOf, each = 1) => {
    for (const [key, own] of groupBy(list, keyOf)) {
      const burst = longestBurst(own.map(({ at }) => at * each)) / each;
      expect(
        burst <= BURST,
        () => `${what}: ${seatOf.get(own[0].by?.bearer) ?? key} ran ${Math.round(burst)} ahead of one a second`,
      );
    }
  };
  const byPlayer = ({ by }) => by.name === "player";
  const bySeat = ({ by }) => seatOf.get(by.bearer);
  const calls = (...types) => outside.calls.filter(({ type }) => types.includes(type));

  const unplayed = all("revealed").filter(({ reason, spot }) => reason === "player" && spot.coup === 1);
  const voided = all("voided").filter(({ wager }) => wager);
  bound(
    "voids and unplayed shoes",
    [...unplayed, ...voided],
    ({ partner, table, wager, betting }) => `${partner} ${table} ${betting ? wager.session : ""}`,
  );
  bound("debits sent again", repeats(calls("debit")), bySeat);
  bound("payments sent again", repeats(calls("credit", "rollback")).filter(byPlayer), bySeat);
  // A retry writes when it begins and when it fails.
  bound(
    "entries with no event",
    entries
      .filter((entry) => entry.events.length === 0 && byPlayer(entry))
      .map((entry) => ({ ...entry, at: entry.by.startedAt })),
    bySeat,
    2,
  );
  for (const own of groupBy(calls("balance", "relay").filter(byPlayer), ({ by }) => by.instance).values()) {
    bound("one instance's calls", own, ({ url, session }) => `${url} ${session}`);
  }

  const links = new Set(sessions.map(({ historyToken }) => `Bearer ${historyToken}`));
  for (const { by } of [...outside.calls, ...entries]) {
    expect(!links.has(by.bearer), () => `the history link of ${seatOf.get(by.bearer)} made a call or a write`);
  }
  for (const { name, body, retryAfter } of api.answers.filter(({ status }) => status === 429)) {
    const sound = !NEVER_PACED.includes(name) && body.code === "unavailable" && retryAfter >= 1;
    expect(sound, () => `${name} was paced with ${body.code} and Retry-After ${retryAfter}`);
  }
}
