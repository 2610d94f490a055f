// What goes on around the players until `world.over`: sweeps, outages, ops, and partners fetching their records.

async function every(world, leastMs, mostMs, action) {
  for (;;) {
    await world.clock.sleep(world.chance.between(leastMs, mostMs));
    if (world.over) return;
    await action();
  }
}

function outage({ chance, clock, outside, sessions }) {
  const until = clock.now + chance.between(1000, 30_000);
  const what = chance.pick(["beacon", "events", "wallet", "wallet"]);
  if (what === "beacon") outside.beaconDownUntil = until;
  else if (what === "events") outside.eventsDownUntil = Math.max(outside.eventsDownUntil, until + 60_000);
  else if (sessions.length > 0) outside.walletDownUntil.set(`p-${chance.pick(sessions).id}`, until);
}

async function opsAtWork({ api, chance, clock }) {
  const { tables } = (await api.ops({ command: "listTables" })).result;
  for (const { partner, table, round, beaconDueAt } of tables) {
    if (Date.parse(beaconDueAt) < clock.now) await api.ops({ command: "voidRound", partner, table, round });
  }
  if (tables.length === 0) return;
  const { partner, table } = chance.pick(tables);
  const stop = (stopped, id) =>
    api.ops({ command: "setStop", partner, scope: "partner", stopped, id, reason: "drill" });
  await chance.pick([
    () => api.ops({ command: "endShoe", partner, table }),
    () => api.ops({ command: "retryPayments", partner, table }),
    () => api.ops({ command: "rotateKeys" }),
    () => chance.oneIn(4) && api.ops({ command: "closeTable", partner, table }),
    () => chance.oneIn(2) && stop(true).then(({ result }) => stop(false, result.id)),
  ])();
}

/** Takes each row once, trusting `completeThrough`, as the partner's guide says to. */
export async function fetchRecords({ api }, partner) {
  partner.books ??= {};
  for (const [kind, name] of Object.entries({ rounds: "listRoundRecords", movements: "listMovements" })) {
    partner.books[kind] ??= { rows: [] };
    const book = partner.books[kind];
    let [cursor, through] = [];
    do {
      const { body } = await api.call(name, { token: partner.token, query: { from: book.from, cursor, limit: "500" } });
      through ??= body.completeThrough;
      book.rows.push(...body[kind].filter(({ time }) => time < through));
      cursor = body.cursor;
    } while (cursor);
    if (!(book.from > through)) book.from = through;
  }
}

export function background(world) {
  const sweep = () => world.lambda.invoke("sweeper", {});
  return Promise.all([
    // Two schedules, so that sweeps overlap.
    every(world, 5000, 80_000, sweep),
    every(world, 5000, 80_000, sweep),
    every(world, 5000, 40_000, () => outage(world)),
    every(world, 5000, 30_000, () => opsAtWork(world)),
    ...Object.values(world.partners).map((partner) =>
      every(world, 60_000, 120_000, () => fetchRecords(world, partner)),
    ),
  ]);
}
