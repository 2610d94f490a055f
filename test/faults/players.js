// A player and the partner's backend behind it, with every race that an impatient pair could start.

export function someBets({ chance }, { openBets }) {
  const bet = () => [chance.pick(openBets.slice(0, chance.oneIn(4) ? undefined : 3)), chance.between(2500, 10_000)];
  return Object.fromEntries(chance.oneIn(3) ? [bet(), bet()] : [bet()]);
}

export async function sitDown(world, partner, id, body) {
  const { api, chance } = world;
  const backend = (name, path, body) => api.call(name, { token: partner.token, path: { id, ...path }, body });
  let launched = await backend("putSession", {}, body);
  if (launched.status >= 400) return;
  const { table, historyToken } = launched.body;
  world.sessions.push({ partner: partner.id, id, table, historyToken });

  let transfers = 0;
  const seat = {
    /** One try, as a loop makes it. */
    once: (name, path, request, token = launched.body.token) =>
      api.once(name, { token, partner: partner.id, session: id, path: { id: table, ...path }, body: request }),
    historyToken,
    close: () => backend("closeSession"),
    transfer(type, amount) {
      // Now and then the backend uses a reference twice by mistake.
      const reference = `${id}-${chance.oneIn(10) ? transfers : ++transfers}`;
      if (partner.id !== "transfer") return;
      const send = () => backend("putTransfer", { reference }, { type, amount });
      // An impatient backend repeats it while the first is on its way.
      return chance.oneIn(3) ? Promise.all([send(), send()]) : send();
    },
    async call(name, path, request) {
      const { token } = launched.body;
      const answer = await api.call(name, {
        token,
        partner: partner.id,
        session: id,
        path: { id: table, ...path },
        body: request,
      });
      return answer.body.code === "token-expired" && (await seat.renew()) ? seat.call(name, path, request) : answer;
    },
    async renew() {
      const renewed = await backend("putSession", {}, body);
      if (renewed.status < 400) launched = renewed;
      return renewed.status < 400;
    },
    /** Undefined once the session is over. */
    async look() {
      const { body: view } = await seat.call("getTable");
      return view.seat && view.offer ? view : undefined;
    },
  };
  await seat.transfer("buy-in", chance.pick([20_000, 500_000, 5_000_000]));
  return seat;
}

/** Something else that happens while a bet is on its way. */
export function interference({ chance }, seat, otherTab) {
  if (chance.oneIn(400)) return seat.close();
  if (!chance.oneIn(5)) return;
  return chance.pick([
    ...otherTab,
    () => seat.look(),
    () => seat.transfer("top-up", chance.between(1, 200_000)),
    () => seat.transfer("cash-out", chance.oneIn(8) ? undefined : chance.between(1, 50_000)),
  ])();
}

export async function stay(world, seat, rounds, playOne) {
  let spot = await seat?.look();
  for (let played = 0; spot && played < rounds; played++) {
    const answer = await playOne(spot);
    if (answer.body.code === "insufficient-balance") await seat.transfer("top-up", 500_000);
    spot = answer.body.next ?? (await seat.look());
  }
  // The rest walk away, and are left to the sweeper.
  if (!world.chance.oneIn(4)) await seat?.close();
}

export async function openPlayer(world, partner, id, rounds) {
  const { chance, clock, games } = world;
  const request = { player: `p-${id}`, game: chance.pick(games).definition.id, currency: "USD", dealing: "open" };
  const seat = await sitDown(world, partner, id, request);
  await stay(world, seat, rounds, async (spot) => {
    await clock.sleep(chance.between(0, 1000));
    const { round, commitment, shoe } = spot;
    const newBet = () => ({
      round,
      commitment,
      bets: someBets(world, spot),
      clientSeed: chance.bytes(8).toString("hex"),
    });
    const bet = newBet();
    const play = (body) => seat.call("playRound", {}, body);
    const otherTab = [() => play(bet), () => play(newBet()), () => seat.call("revealShoe", { shoe })];
    return (await Promise.all([play(bet), interference(world, seat, otherTab)]))[0];
  });
}

export async function sharedPlayer(world, partner, table, id, rounds) {
  const { chance, clock } = world;
  await clock.sleep(chance.between(0, 10_000));
  const seat = await sitDown(world, partner, id, { player: `p-${id}`, table });
  await stay(world, seat, rounds, async (spot) => {
    // Up to just past the close, so that some bets race it.
    await clock.sleep(chance.between(0, 3500));
    const { round, commitment } = spot;
    const bet = { round, commitment, bets: someBets(world, spot) };
    const place = (body) => seat.call("placeBets", {}, body);
    const otherTab = [
      () => place(bet),
      () => place({ ...bet, bets: someBets(world, spot) }),
      () => seat.call("passShoe", {}, { round }),
    ];
    const [answer] = await Promise.all([place(bet), interference(world, seat, otherTab)]);
    for (let view = await seat.look(); view?.round === round && view.betting; view = await seat.look()) {
      // Every seat wakes for the beacon, so dealers race.
      await clock.sleep(Math.max(Date.parse(view.betting.beaconDueAt) - clock.now + 50, 1500));
    }
    if (answer.status === 200) await seat.call("getRound", { round });
    return answer;
  });
}
