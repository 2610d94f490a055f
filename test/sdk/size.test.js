import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

const LIMIT_BYTES = 66_000;

test("the whole client, bundled for a browser, is within 66 KB gzipped, and loads BLS and the timelock only on demand", async () => {
  const { metafile, outputFiles } = await build({
    entryPoints: { client: fileURLToPath(new URL("../../clients/sdk/index.ts", import.meta.url)) },
    // As `scripts/pack-client.mjs` builds it.
    define: { "import.meta.lean": "false" },
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    outdir: "out",
    write: false,
    metafile: true,
  });
  const eager = new Set(["out/client.js"]);
  for (const path of eager)
    for (const { kind, path: next } of metafile.outputs[path].imports) if (kind !== "dynamic-import") eager.add(next);

  const withBls = Object.entries(metafile.outputs).filter(([, { inputs }]) => /bls12-381/.test(Object.keys(inputs)));
  expect(withBls.map(([path]) => eager.has(path))).toEqual([false, false]);
  const sizes = outputFiles
    .filter(({ path }) => eager.has(`out/${basename(path)}`))
    .map(({ contents }) => gzipSync(contents).length);
  expect(sizes).toHaveLength(eager.size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(LIMIT_BYTES);
});
