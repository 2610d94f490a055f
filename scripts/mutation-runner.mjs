// A test runner for Stryker that keeps the tests loaded and calls them in its own process.
// Stryker's runner for vitest starts a worker for each mutant, and loading takes far longer than the test that fails.
// It runs no hooks, since these tests have none.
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
/** The tests of one file after another, on a new copy of all our modules. */
async function* load(files) {
  const { default: imports } = await import(`${pathToFileURL(BUNDLE)}?${loads++}`);
  const config = { root: ".", sequence: {}, setupFiles: [], tags: [], testTimeout: 0 };
  for (const file of files) {
    const [collected] = await collectTests([file], { config, importFile: imports[file] });
    if (collected.result?.state === "fail") throw new Error(`${file}: ${collected.result.errors[0].stack}`);
    const tests = getTests(collected).map((test) => ({ id: test.id, name: getTestName(test), file, run: getFn(test) }));
    yield tests.filter(({ name }) => !SWEEPS.test(name));
  }
}

class Runner {
  /** A mutant's run ends at its first failure, so the tests that failed last go first, and then the quickest. */
  ranks = new Map();
  inOrder = (tests) => tests.toSorted((one, other) => (this.ranks.get(one.id) ?? 0) - (this.ranks.get(other.id) ?? 0));

  capabilities = () => ({ reloadEnvironment: true });

  async init() {
    const wanted = new RegExp(`^(${process.env.FAIRSHOE_MUTATION_TESTS}).*(?<!\\.long)\\.test\\.js$`);
    const paths = readdirSync("test", { recursive: true }).map((path) => path.replaceAll("\\", "/"));
    const files = paths.filter((path) => wanted.test(path)).map((path) => `test/${path}`);
    const cache = new URL("mutation-cache.mjs", import.meta.url).href;
    await build({
      stdin: {
        contents: `export default {${files.map((file) => `"${file}": () => import("./${file}")`)}}`,
        resolveDir: ".",
      },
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
    this.tests = [];
    for await (const tests of load(files)) this.tests.push(...tests);
  }

  /** Why the test fails, or undefined if it passes. */
  async failureOf({ run }) {
    try {
      await run();
    } catch (error) {
      return `${error}`;
    }
  }

  async dryRun() {
    const tests = [];
    for (const test of this.tests) {
      const { id, name, file } = test;
      stryker.currentTestId = id;
      const start = performance.now();
      const failureMessage = await this.failureOf(test);
      const timeSpentMs = performance.now() - start;
      // Stryker's statuses of a test: 0 passed, 1 failed.
      tests.push({ id, name, fileName: resolve(file), status: failureMessage ? 1 : 0, failureMessage, timeSpentMs });
    }
    stryker.currentTestId = undefined;
    return { status: "complete", tests, mutantCoverage: stryker.mutantCoverage };
  }

  async firstFailure(batches) {
    try {
      for await (const tests of batches) {
        for (const test of this.inOrder(tests)) {
          const start = performance.now();
          const failureMessage = await this.failureOf(test);
          this.ranks.set(test.id, failureMessage ? -start : performance.now() - start);
          if (failureMessage) return { test, failureMessage };
        }
      }
    } catch (error) {
      return { failureMessage: `The tests do not load. ${error}` };
    }
  }

  async mutantRun(options) {
    const { activeMutant, mutantActivation, testFilter } = options;
    // Stryker calls a loop endless at a hundred times its usual turns, which takes minutes in the odds. Ten will do.
    const hitLimit = options.hitLimit / 10;
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    const reloads = mutantActivation === "static" || KEEPS_RESULTS.test(activeMutant.fileName);
    const batches = reloads
      ? load(new Set(this.inOrder(this.tests).map(({ file }) => file)))
      : [this.tests.filter(({ id }) => testFilter.includes(id))];
    const { test, failureMessage } = (await this.firstFailure(batches)) ?? {};
    stryker.activeMutant = undefined;
    if (!failureMessage) return { status: "survived" };
    if (stryker.hitCount > hitLimit) return { status: "timeout", reason: failureMessage };
    // A test that also fails without the mutant was spoilt by an earlier run, and shows nothing.
    if (!reloads && (await this.failureOf(test))) {
      await this.init();
      return this.mutantRun({ ...options, mutantActivation: "static" });
    }
    return { status: "killed", killedBy: test ? [test.id] : [], failureMessage };
  }
}

export const strykerPlugins = [{ kind: "TestRunner", name: "loaded", injectableClass: Runner }];
