// Each debt is tried within its promised wait, whatever else fails, and each closed session is announced.
import { groupBy } from "./group.js";

/** Functions' clocks differ by less than this. */
const SKEW_MS = 100;
/** A job that is older has been followed by others, and one that takes longer was held up by injected delays. */
const JOB = { oldestMs: 140_000, longestMs: 40_000 };
/** No function lives longer. */
const CALL_TO_WRITE_MS = 120_000;

const idOf = ({ id, wager, type }) => id ?? `${wager}-${type}`;
const debtsIn = (entry) => [...(entry?.state.owed ?? []), ...(entry?.state.notices ?? [])];

/** As the partner's guide promises it: the waits double from 1 second to 15 minutes. */
function promisedAt({ owedAt, tried }) {
  if (!tried) return owedAt + 3000;
  return tried.at + Math.min(Math.max(tried.at - owedAt, 1000), 15 * 60_000);
}

/**
 * Sweeps come at random here, and jobs get lost. So the promise is held against each job that did run, on a sound
 * store: it must try every debt whose wait was over. Returns how many it held that against.
 */
export function auditWaits({ lambda, outside, store }, { entries }, expect) {
  const logs = groupBy(entries, ({ partner, table }) => `${partner}#${table}`);
  const tries = groupBy(outside.calls, ({ id }) => id);
  let checked = 0;
  for (const { partner, shard, sentAt, startedAt, endedAt, fromTick, toTick, troubled } of lambda.moneyJobs) {
    if (troubled || startedAt - sentAt > JOB.oldestMs || endedAt - startedAt > JOB.longestMs) continue;
    const catalog = store.partitions.get(`catalog#${String(shard).padStart(2, "0")}`) ?? [];
    for (const { sk } of catalog.filter(({ sk }) => sk.startsWith(`${partner}#`))) {
      const debtsAt = (tick) => debtsIn(logs.get(sk)?.findLast((entry) => entry.tick <= tick));
      for (const debt of debtsAt(fromTick)) {
        const [id, calls] = [idOf(debt), tries.get(idOf(debt)) ?? []];
        const isRecorded = ({ at }) => Math.abs(debt.tried.at - at) < CALL_TO_WRITE_MS;
        expect(!debt.tried || calls.some(isRecorded), () => `${id} was put off with no try`);
        if (startedAt < promisedAt(debt) + SKEW_MS) continue;
        checked++;
        const untouched = debtsAt(toTick).some((later) => idOf(later) === id && later.tried?.at === debt.tried?.at);
        const tried = calls.some(({ tick }) => tick >= fromTick && tick <= toTick);
        expect(
          tried || !untouched,
          () => `${id} was ${startedAt - promisedAt(debt)} ms overdue, and its job did not try it`,
        );
      }
    }
  }
  return { overdueDebtsChecked: checked };
}

export function auditEvents({ outside, eventsUrl }, { all }, expect) {
  const heard = groupBy(outside.events, ({ partner, session }) => `${partner} ${session}`);
  for (const { partner, session, balance, reason } of eventsUrl ? all("left") : []) {
    const events = heard.get(`${partner} ${session}`) ?? [];
    const isTrue = (event) =>
      event.eventId === events[0].eventId && event.balance === balance && event.closedBy === reason;
    expect(
      events.length > 0 && events.every(isTrue),
      () => `${partner} ${session} left with ${balance}, and was announced as ${JSON.stringify(events)}`,
    );
  }
}
