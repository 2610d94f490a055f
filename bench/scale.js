// What grows with traffic: a table's history, the number of tables, and the sweeper's work.
import { byTurns, median, reportRatio } from "./figures.js";
import { REAL, startRig } from "./rig.js";

const [TURNS, BLOCK] = [100, 10];

export async function history() {
  const rig = await startRig();
  const [old, instance] = [await rig.seat(), await rig.instance(REAL)];
  await instance.play(old, 10_000);
  const young = [];
  while (young.length < TURNS) {
    young.push(await rig.seat());
    await instance.play(young.at(-1), BLOCK / 2);
  }
  const [late, early] = await byTurns(
    [() => instance.play(old, BLOCK), () => instance.play(young.pop(), BLOCK)],
    TURNS,
  );
  reportRatio("round 10,000, times round 10", late.p50, early.p50, 1.1);
  await instance.stop();
  await rig.server.stop();
}

async function storeOf(tables) {
  const rig = await startRig();
  const seats = [];
  while (seats.length < tables) seats.push(...(await Promise.all(Array.from({ length: 20 }, rig.seat))));
  const instance = await rig.instance(REAL);
  await instance.play(seats.pop(), 2000);
  let turn = 0;
  return { rig, instance, play: () => instance.play(seats[(turn++ * 97) % seats.length], BLOCK) };
}

export async function tables() {
  const stores = [await storeOf(10_000), await storeOf(1000)];
  const [many, few] = await byTurns(
    stores.map(({ play }) => play),
    TURNS * 2,
  );
  reportRatio("a round among 10,000 tables, times among 1,000", many.p50, few.p50, 1.1);
  for (const { instance, rig } of stores) await Promise.all([instance.stop(), rig.server.stop()]);
}

export async function books() {
  const [TABLES, ROUNDS_A_SWEEP, SWEEPS] = [200, 6, 5];
  const rig = await startRig();
  const [instance, seats] = [await rig.instance(REAL), []];
  while (seats.length < TABLES) seats.push(await rig.seat());
  const [played, swept] = [[], []];
  while (swept.length < SWEEPS) {
    for (const seat of seats) played.push(...(await instance.play(seat, ROUNDS_A_SWEEP)).samples.map(({ ms }) => ms));
    const since = performance.now();
    await rig.server.sweep();
    swept.push((performance.now() - since) / (TABLES * ROUNDS_A_SWEEP));
  }
  reportRatio("sweeping a round, times playing it", median(swept), median(played));
  await instance.stop();
  await rig.server.stop();
}
