// Mutation testing. Stryker is large, so it is installed into .tools on first use.
// Name one part to score only that. Other arguments go to `stryker run`, as in `rules --mutate shared/rules/settle.ts`.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STRYKER = "@stryker-mutator/core@9.6.1";
const TARGET_PERCENT = 95;
/** `tests` is a pattern for the start of a path under test/. */
const PARTS = {
  rules: { mutate: ["shared/rules/*.ts"], tests: "rules/" },
  fairness: { mutate: ["shared/fairness/**/*.ts"], tests: "fairness/" },
  table: { mutate: ["shared/table/*.ts"], tests: "table/|fairness/records" },
  money: {
    mutate: [
      "functions/table/{commit,catch-up}.ts",
      "functions/wallet/*.ts",
      "functions/{play/bet,sessions/transfers}.ts",
    ],
    tests: "money/",
  },
};

const [part, ...options] = process.argv.slice(2);
if (part && !(part in PARTS)) {
  console.error(`There is no part "${part}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

const root = fileURLToPath(new URL("..", import.meta.url));
const tools = join(root, ".tools/stryker");
const stryker = join(tools, "node_modules/@stryker-mutator/core/bin/stryker.js");

if (!existsSync(stryker)) {
  mkdirSync(tools, { recursive: true });
  writeFileSync(join(tools, "package.json"), '{"private":true}');
  execSync(`npm install --ignore-scripts ${STRYKER}`, { cwd: tools, stdio: "inherit" });
}

for (const name of part ? [part] : Object.keys(PARTS)) {
  const { mutate, tests } = PARTS[name];
  const [config, report] = [join(tools, `${name}.json`), join(root, "reports/mutation", name)];
  writeFileSync(
    config,
    JSON.stringify({
      mutate,
      plugins: ["./scripts/mutation-runner.mjs"],
      testRunner: "loaded",
      ignorePatterns: ["/.tools", "/.fairshoe", "/cdk.out", "/dist", "/docs", "/reports"],
      // Stryker reads a tsconfig through TypeScript's JavaScript API, which TypeScript 7 lacks.
      tsconfigFile: "none",
      disableTypeChecks: false,
      // A timeout counts as caught, so a busy machine must not cause one.
      timeoutMS: 15_000,
      reporters: ["progress-append-only", "html", "json"],
      htmlReporter: { fileName: `${report}.html` },
      jsonReporter: { fileName: `${report}.json` },
      incrementalFile: `${report}.incremental.json`,
    }),
  );
  const env = { ...process.env, FAIRSHOE_MUTATION_TESTS: tests };
  const run = spawnSync(process.execPath, [stryker, "run", config, ...options], { cwd: root, env, stdio: "inherit" });
  if (run.status !== 0) process.exit(2);

  const { files } = JSON.parse(readFileSync(`${report}.json`, "utf8"));
  const mutants = Object.values(files).flatMap((file) => file.mutants);
  /** @type {(wanted: string) => number} */
  const count = (wanted) => mutants.filter(({ status }) => status === wanted).length;
  const caught = count("Killed") + count("Timeout");
  const percent = (100 * caught) / mutants.length;
  console.log(
    `${name}: ${caught} of ${mutants.length} caught (${count("Timeout")} by timeout), ${percent.toFixed(1)}%`,
  );
  if (percent < TARGET_PERCENT) process.exitCode = 1;
}
