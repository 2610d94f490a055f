// Bundles the functions' own source, with a planted bug if one is named.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const SOURCE = fileURLToPath(new URL("source.js", import.meta.url));
const SIGNATURES = fileURLToPath(new URL("signatures.js", import.meta.url));

const quickSigning = {
  name: "quick-signing",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^node:crypto$/ }, ({ importer }) =>
      /keys.signing\.ts$/.test(importer) ? { path: SIGNATURES } : undefined,
    ),
};

const planting = ({ file, from, to }) => ({
  name: "plant",
  setup: ({ onLoad }) =>
    onLoad({ filter: new RegExp(`${file.replaceAll("/", ".")}$`) }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!source.includes(from)) throw new Error(`${file} no longer has "${from}". Update bugs.js.`);
      return { contents: source.replace(from, to), loader: "ts" };
    }),
});

export async function loadProduct(bug) {
  const folder = mkdtempSync(join(tmpdir(), "fairshoe-faults-"));
  const outfile = join(folder, "product.mjs");
  try {
    const plugins = bug ? [quickSigning, planting(bug)] : [quickSigning];
    await build({ entryPoints: [SOURCE], outfile, plugins, bundle: true, format: "esm", platform: "node" });
    return await import(pathToFileURL(outfile).href);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
