// A test runner for Stryker that keeps the tests loaded and calls them in its own process.
// Stryker's runner for vitest starts a worker for each mutant, and loading takes far longer than the test that fails.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { collectTests, getFn } from "@vitest/runner";
import { getTestName, getTests } from "@vitest/runner/utils";
import { build } from "esbuild";

/** At the depth of the tests, which find their fixtures from `import.meta.url`. */
const BUNDLE = "test/rules/bundle.mjs";
const CACHED = ["node:crypto", "@noble/ed25519", "@noble/curves/bls12-381.js", "tlock-js/crypto/ibe.js"];
/** These keep what they have computed, which would hide a mutant from tests that are already loaded. */
const KEEPS_RESULTS = /shared.rules.(bet-sets|odds|outcomes)\.ts$/;

/** Sweeps that would take most of the run. Leaving a test out can only lower the score. */
const SWEEPS = /^(changing any field|no choice or order|the packaged verifier)|wherever a record|past its size limit/;

/** The mutated code reads its active mutant from here, and counts what it runs. */
const stryker = {};
globalThis.__stryker__ = stryker;

let loads = 0;
/** The tests, on a new copy of all our modules. */
async function load(files) {
  const { default: imports } = await import(`${pathToFileURL(BUNDLE)}?${loads++}`);
  const config = { root: ".", sequence: {}, setupFiles: [], tags: [], testTimeout: 0 };
  const collected = await collectTests(files, { config, importFile: (file) => imports[file]() });
  const broken = collected.find(({ result }) => result?.state === "fail");
  if (broken) throw new Error(`${broken.filepath}: ${broken.result.errors[0].stack}`);
  return getTests(collected)
    .map((test) => ({ id: test.id, name: getTestName(test), fileName: resolve(test.file.filepath), run: getFn(test) }))
    .filter(({ name }) => !SWEEPS.test(name));
}

/** Why the test fails, or undefined if it passes. */
const failureOf = (test) =>
  Promise.resolve()
    .then(test.run)
    .then(
      () => undefined,
      (error) => `${error}`,
    );

class Runner {
  /** A mutant's run ends at its first failure, so the cheapest tests go first. A test that has just failed costs least. */
  costs = new Map();

  capabilities = () => ({ reloadEnvironment: true });

  async init() {
    this.files = process.env.FAIRSHOE_MUTATION_TESTS.split(",").flatMap((folder) =>
      readdirSync(folder).flatMap((name) => (/(?<!\.long)\.test\.js$/.test(name) ? `${folder}/${name}` : [])),
    );
    const imports = this.files.map((file) => `"${file}": () => import("./${file}")`);
    const cache = new URL("mutation-cache.mjs", import.meta.url).href;
    await build({
      stdin: { contents: `export default {${imports}}`, resolveDir: "." },
      absWorkingDir: process.cwd(),
      outfile: BUNDLE,
      bundle: true,
      format: "esm",
      platform: "node",
      packages: "external",
      ignoreAnnotations: true,
      alias: Object.fromEntries(CACHED.map((name) => [name, cache])),
      external: [cache],
    });
    this.tests = await load(this.files);
  }

  async dryRun() {
    const tests = [];
    for (const test of this.tests) {
      const { id, name, fileName } = test;
      stryker.currentTestId = id;
      const failureMessage = await this.timed(test);
      // Stryker's statuses of a test: 0 passed, 1 failed.
      tests.push({
        id,
        name,
        fileName,
        failureMessage,
        status: failureMessage ? 1 : 0,
        timeSpentMs: this.costs.get(id),
      });
    }
    stryker.currentTestId = undefined;
    return { status: "complete", tests, mutantCoverage: stryker.mutantCoverage };
  }

  async timed(test) {
    const start = performance.now();
    const failure = await failureOf(test);
    this.costs.set(test.id, failure ? -start : performance.now() - start);
    return failure;
  }

  async mutantRun(options) {
    const { activeMutant, hitLimit, mutantActivation, testFilter } = options;
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    const reloads = mutantActivation === "static" || KEEPS_RESULTS.test(activeMutant.fileName);
    let tests;
    try {
      tests = reloads ? await load(this.files) : this.tests.filter(({ id }) => testFilter.includes(id));
    } catch (error) {
      return { status: "killed", killedBy: [], failureMessage: error.message, nrOfTests: 0 };
    }
    const cost = ({ id }) => this.costs.get(id) ?? 0;
    for (const test of tests.toSorted((one, other) => cost(one) - cost(other))) {
      const failureMessage = await this.timed(test);
      if (!failureMessage) continue;
      if (stryker.hitCount > hitLimit) return { status: "timeout", reason: failureMessage };
      stryker.activeMutant = undefined;
      // A test that also fails without the mutant was spoilt by an earlier run, and shows nothing.
      if (!reloads && (await failureOf(test))) {
        this.tests = await load(this.files);
        return this.mutantRun({ ...options, mutantActivation: "static" });
      }
      return { status: "killed", killedBy: [test.id], failureMessage, nrOfTests: 1 };
    }
    return { status: "survived", nrOfTests: tests.length };
  }
}

export const strykerPlugins = [{ kind: "TestRunner", name: "loaded", injectableClass: Runner }];
