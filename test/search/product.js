// Bundles the SDK's own source, with quick cryptography, a scenario's time and chance, and any planted bug.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const SWAPPED = /^@noble\/|\/(bls|timelock|encoding)\.ts$/;
const FROM_THE_DEVICE = {
  "Date.now": "simulated.now",
  "Math.random": "simulated.random",
  "crypto.getRandomValues": "simulated.fill",
  "AbortSignal.timeout": "simulated.timeout",
  setTimeout: "simulated.setTimeout",
  clearTimeout: "simulated.clearTimeout",
  "globalThis.fetch": "undefined",
  "import.meta.lean": "true",
};

const swapping = {
  name: "swap",
  setup: ({ onResolve }) => onResolve({ filter: SWAPPED }, () => ({ path: here("primitives.js") })),
};

/** The SDK reads a record many times over. These two pure functions run once for each, unless they throw. */
const REMEMBERED = [
  ["shared/fairness/jws.ts", "openRecord", "jws"],
  ["shared/fairness/verify/check-record.ts", "checkRecord", "crypto, payload"],
].map(([file, name, parameters]) => ({
  file,
  from: `export function ${name}(`,
  to: `export function ${name}(${parameters}) {
    const key = ${parameters.split(", ").at(-1)};
    if (!simulated.memory.has(key)) simulated.memory.set(key, ${name}Anew(${parameters}));
    return simulated.memory.get(key);
  }
  function ${name}Anew(`,
}));

/** zod's small edition interprets a schema, and its full one compiles it. */
const COMPILED_SCHEMAS = {
  file: "node_modules/zod/v4/mini/schemas.js",
  from: "$ZodObject.init",
  to: "$ZodObjectJIT.init",
};

function planted(file, edits) {
  return edits.reduce(
    (source, { from, to }) => {
      if (!source.includes(from)) throw new Error(`${file} no longer has "${from}". Update the edit in test/search.`);
      return source.replace(from, to);
    },
    readFileSync(here(`../../${file}`), "utf8"),
  );
}

const planting = (edits) => ({
  name: "plant",
  setup({ onLoad }) {
    for (const file of new Set(edits.map((edit) => edit.file))) {
      const own = edits.filter((edit) => edit.file === file);
      onLoad({ filter: new RegExp(`${file.replaceAll("/", ".")}$`) }, () => ({
        contents: planted(file, own),
        loader: "ts",
      }));
    }
  },
});

/** The bundle's `simulated` is empty until a scenario fills it, so one bundle runs one scenario at a time. */
export async function loadProduct(edits = []) {
  const folder = mkdtempSync(join(tmpdir(), "fairshoe-search-"));
  const outfile = join(folder, "product.cjs");
  try {
    await build({
      entryPoints: [here("source.js")],
      outfile,
      bundle: true,
      logLevel: "silent",
      platform: "node",
      define: FROM_THE_DEVICE,
      banner: { js: '"use strict"; const simulated = {};' },
      footer: { js: "module.exports = { ...module.exports, simulated };" },
      plugins: [swapping, planting([...REMEMBERED, COMPILED_SCHEMAS, ...edits])],
    });
    return createRequire(import.meta.url)(outfile);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
