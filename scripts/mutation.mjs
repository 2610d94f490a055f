// Mutation testing. Stryker is large, so it is installed into .tools on first use.
// Arguments go to `stryker run` for the core, as in `--mutate shared/rules/settle.ts`, unless the first is a part's name.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STRYKER_VERSION = "9.6.1";
const TARGET_PERCENT = 95;
const FOLDERS = ["shared/rules", "shared/fairness", "shared/table", "functions"];
const PARTS = {
  core: { mutate: ["shared/{rules,fairness,table}/**/*.ts"], tests: "test/{rules,fairness,table}/*.test.js" },
  money: {
    mutate: [
      "functions/table/{commit,catch-up}.ts",
      "functions/wallet/*.ts",
      "functions/{play/bet,sessions/transfers}.ts",
    ],
    tests: "test/money/*.test.js",
  },
};

const given = process.argv.slice(2);
const parts = given.length === 0 ? Object.keys(PARTS) : [given[0] in PARTS ? given.shift() : "core"];

const root = fileURLToPath(new URL("..", import.meta.url));
const tools = join(root, ".tools/stryker");
const installed = join(tools, "node_modules/@stryker-mutator");

if (!existsSync(join(installed, "vitest-runner"))) {
  mkdirSync(tools, { recursive: true });
  writeFileSync(join(tools, "package.json"), '{"private":true}');
  const packages = ["core", "vitest-runner"].map((name) => `@stryker-mutator/${name}@${STRYKER_VERSION}`);
  // The runner's peer is the checkout's own vitest.
  execSync(`npm install --ignore-scripts --legacy-peer-deps ${packages.join(" ")}`, { cwd: tools, stdio: "inherit" });
}

const files = [];
for (const name of parts) {
  const { mutate, tests } = PARTS[name];
  const [config, report] = [join(tools, `${name}.json`), join(root, "reports/mutation", name)];
  writeFileSync(
    config,
    JSON.stringify({
      mutate,
      testRunner: "vitest",
      vitest: { configFile: "scripts/mutation.vitest.mjs" },
      ignorePatterns: ["/.tools", "/.fairshoe", "/cdk.out", "/dist", "/docs", "/reports"],
      // Stryker reads a tsconfig through TypeScript's JavaScript API, which TypeScript 7 lacks.
      tsconfigFile: "none",
      timeoutMS: 20_000,
      dryRunTimeoutMinutes: 30,
      reporters: ["progress-append-only", "html", "json"],
      htmlReporter: { fileName: `${report}.html` },
      jsonReporter: { fileName: `${report}.json` },
      incrementalFile: `${report}.incremental.json`,
    }),
  );
  const stryker = [join(installed, "core/bin/stryker.js"), "run", config, ...given];
  const env = { ...process.env, FAIRSHOE_MUTATION_TESTS: tests };
  if (spawnSync(process.execPath, stryker, { cwd: root, env, stdio: "inherit" }).status !== 0) process.exit(2);
  files.push(...Object.entries(JSON.parse(readFileSync(`${report}.json`, "utf8")).files));
}

for (const folder of FOLDERS) {
  const mutants = files.flatMap(([path, file]) => (path.startsWith(folder) ? file.mutants : []));
  if (mutants.length === 0) continue;
  /** @type {(...statuses: string[]) => number} */
  const count = (...statuses) => mutants.filter(({ status }) => statuses.includes(status)).length;
  const [caught, missed] = [count("Killed", "Timeout"), count("Survived", "NoCoverage")];
  const percent = (100 * caught) / (caught + missed);
  console.log(
    `${folder}: ${caught} of ${caught + missed} caught (${count("Timeout")} by timeout), ${percent.toFixed(1)}%`,
  );
  if (percent < TARGET_PERCENT) process.exitCode = 1;
}
