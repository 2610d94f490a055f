// Runs one plan against the SDK on a virtual clock, and has it judged.
import { chanceFrom } from "../faults/chance.js";
import { virtualClock } from "../faults/clock.js";
import { Device, platform } from "./device.js";
import { editFiles } from "./edits.js";
import { House } from "./house.js";
import { judge } from "./judge.js";
import { MOVES } from "./moves.js";
import { planFrom } from "./plan.js";
import { KEYS, Player } from "./player.js";
import { loadProduct } from "./product.js";
import { dueAt } from "./rules.js";

const START = Date.parse("2027-01-01T12:00:00.300Z");

async function playEarlierRounds(house, rounds) {
  const { table, clock } = house;
  for (let left = rounds; left > 0; left--) {
    if (!table.terms.chain) MOVES.betAsPlayer.make(house, {});
    else {
      table.openBetting();
      await clock.sleep(dueAt(table.chain, table.awaited) - Math.min(clock.now, house.now()));
      house.catchUp();
    }
  }
}

/** What the offline verifier says of answers that the house has added to, as a player with no SDK would save them. */
async function verifyRawAnswers(product, wire) {
  const vouched = wire.filter(({ vouched, heardAt }) => vouched && heardAt);
  const verdicts = vouched.map(({ text }) => product.verifyAsync(text, { keys: KEYS }).catch(() => undefined));
  return (await Promise.all(verdicts)).filter(Boolean);
}

export async function play(product, plan) {
  const clock = virtualClock(START);
  const failed = new Promise((_, reject) => {
    clock.fail = reject;
  });
  const house = new House(product, plan, clock, chanceFrom(plan.seed ^ 0x40000000));
  const device = new Device(clock, house);
  Object.assign(product.simulated, platform(clock, chanceFrom(plan.seed ^ 0x20000000), plan.deviceShiftMs));
  product.simulated.memory = new Map();
  const player = new Player(product, plan, { clock, house, device });
  await clock.run(Promise.race([failed, playEarlierRounds(house, plan.roundsBefore).then(() => player.run())]));
  for (const page of device.pages) page.closed = true;

  const said = { ...player.said, offline: await verifyRawAnswers(product, house.wire) };
  const { violations, counts } = judge({ plan, house, pages: device.pages, said });
  if (house.unbuilt) counts["scenarios in which the house could not build an answer"] = 1;
  if (plan.honest) {
    const edited = await editFiles(product, chanceFrom(plan.seed ^ 0x10000000), house, said);
    violations.push(...edited.violations);
    counts["files edited"] = edited.count;
  }
  return { violations, counts, house, said };
}

/** Drops every move and step without which the same check still fails. */
export async function shrink(product, plan, check) {
  const withoutStep = ({ steps, moves }, at) => ({
    steps: steps.toSpliced(at, 1),
    moves: moves.map((move) => ({ ...move, from: move.from - (move.from > at + 1), to: move.to - (move.to > at) })),
  });
  const smaller = [
    ...plan.moves.map((_, at) => ({ moves: plan.moves.toSpliced(at, 1) })),
    ...plan.steps.map((_, at) => withoutStep(plan, at)),
  ];
  for (const changes of smaller) {
    const tried = { ...plan, ...changes };
    const { violations } = await play(product, tried);
    if (violations.some((violation) => violation.check === check)) return shrink(product, tried, check);
  }
  return plan;
}

/** The first scenario in which the search finds a planted bug. */
export async function findBug({ edits, dealing, honest = false, finds }, { from, count }) {
  const wanted = (plan) => plan.honest === honest && plan.terms.dealing === (dealing ?? plan.terms.dealing);
  let played = 0;
  for await (const { plan, violations } of search(await loadProduct(edits), { from, count, wanted })) {
    played++;
    const found = violations.find(({ check, detail }) => finds.test(`${check}: ${detail}`));
    if (found) return { plan, played, ...found };
  }
}

/** Yields each seed's plan and how it went. `wanted` passes over plans without playing them. */
export async function* search(product, { from = 1, count, wanted = () => true }) {
  for (let seed = from; seed < from + count; seed++) {
    const plan = planFrom(seed, product.QUICKNET);
    const broken = ({ stack }) => ({ violations: [{ check: "run", detail: stack }], counts: {} });
    if (wanted(plan)) yield { plan, ...(await play(product, plan).catch(broken)) };
  }
}
