// npm run search -- [--seed S] [--count N] [--bug NAME] [--trace]
// Plays N scenarios from seed S, and prints the counts. It shrinks and prints the first failure of each kind.
import { parseArgs } from "node:util";
import { BUGS } from "./bugs.js";
import { loadProduct } from "./product.js";
import { play, search, shrink } from "./scenario.js";

const options = {
  seed: { type: "string", default: "1" },
  count: { type: "string", default: "1000" },
  bug: { type: "string" },
  trace: { type: "boolean" },
};
const { bug, trace, ...numbers } = parseArgs({ options }).values;
const [from, count] = [Number(numbers.seed), Number(numbers.count)];
if (![from, count].every((number) => Number.isInteger(number) && number > 0) || (bug && !Object.hasOwn(BUGS, bug))) {
  console.error(`--seed and --count take whole numbers. --bug is one of ${Object.keys(BUGS).join(", ")}.`);
  process.exit(2);
}

const product = await loadProduct(BUGS[bug]?.edits);
const line = (value) => JSON.stringify(value).replaceAll('"', "");

function printTrace({ house, said }) {
  const start = house.wire[0].sentAt;
  const pages = [...new Set(house.wire.map(({ page }) => page))];
  const seconds = (time) => (time === undefined ? "never" : `${((time - start) / 1000).toFixed(2)} s`);
  for (const { page, route, number, body, sentAt, heardAt, status, code, signed = [] } of house.wire) {
    const asked = route === "bet" ? `${body.round} ${line(body.bets)}` : number || "";
    const records = signed.map(
      ({ payload: { type, shoe, round, reason = "" } }) => `${type} ${shoe}/${round}${reason}`,
    );
    const answer = `${code ?? status ?? ""} ${records.join(", ")}`;
    console.log(
      `    ${seconds(sentAt)} page ${pages.indexOf(page)} ${route} ${asked}, heard ${seconds(heardAt)}: ${answer}`,
    );
  }
  for (const { name, message } of said.errors) console.log(`    threw ${name}: ${message}`);
  for (const { code, status, text } of said.moments.at(-1)?.findings ?? [])
    console.log(`    ${status} ${code}: ${text}`);
}

async function printFailure(plan, check) {
  const small = await shrink(product, plan, check);
  const played = await play(product, small);
  const { seed, terms, steps, moves, ...rest } = small;
  console.log(
    `Seed ${seed}, ${terms.dealing}: ${check}: ${played.violations.find((one) => one.check === check).detail}`,
  );
  console.log(`  ${line(rest)}`);
  for (const step of steps) console.log(`  player ${line(step)}`);
  for (const move of moves) console.log(`  house ${line(move)}`);
  if (trace) printTrace(played);
  console.log(`  Replay it: npm run search -- --seed ${seed} --count 1 --trace${bug ? ` --bug ${bug}` : ""}`);
}

const totals = {};
const failures = {};
const add = (to, name, number = 1) => {
  to[name] = (to[name] ?? 0) + number;
};
let played = 0;
let isStopped = false;
process.once("SIGINT", () => {
  isStopped = true;
});
const before = process.cpuUsage();
for await (const { plan, violations, counts } of search(product, { from, count })) {
  const kind = `${plan.honest ? "honest" : "cheating"} ${plan.terms.dealing}`;
  add(totals, `scenarios: ${kind}`);
  for (const [name, number] of Object.entries(counts)) add(totals, name, number);
  for (const check of new Set(violations.map((violation) => violation.check))) {
    const name = `${check}, ${kind}`;
    if (check === "run") console.log(`Seed ${plan.seed} broke the search itself. ${violations[0].detail}`);
    else if (!failures[name]) await printFailure(plan, check);
    failures[name] = [...(failures[name] ?? []), plan.seed];
    process.exitCode = 1;
  }
  played++;
  if (isStopped) break;
}
const { user, system } = process.cpuUsage(before);
for (const [name, number] of Object.entries(totals).sort()) console.log(`${String(number).padStart(8)}  ${name}`);
for (const [name, seeds] of Object.entries(failures).sort())
  console.log(`${String(seeds.length).padStart(8)}  FAILED ${name}: seeds ${seeds.slice(0, 8).join(" ")}`);
const each = ((user + system) / 1000 / played).toFixed(1);
console.log(
  `Seeds ${from} to ${from + played - 1} ${process.exitCode ? "FAILED" : "passed"}, at ${each} ms of CPU each.`,
);
