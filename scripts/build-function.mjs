// How a Lambda function is bundled. Each choice here shortens its cold start.
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** A bet needs neither, so each is a file of its own. All the rest is one file, since every further one costs a wait. */
const ON_DEMAND = ["bls", "timelock"];

/** @type {import("esbuild").Plugin} */
const onDemand = {
  name: "on-demand",
  setup({ onResolve }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path }) =>
      kind === "dynamic-import" && ON_DEMAND.includes(basename(path, ".ts"))
        ? { path: `./${basename(path, ".ts")}.mjs`, external: true }
        : undefined,
    );
  },
};

/**
 * To import one of its own modules, Node first loads all that the module can export. For `node:http` that is a whole
 * WebSocket client. Asked for in this way, these three load only what is used.
 * @type {import("esbuild").Plugin}
 */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:(fs|http|process)$/ }, ({ path }) => ({ path, namespace: "builtin" }));
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

/** @type {(handler: string) => import("esbuild").BuildOptions} */
export const functionBuild = (handler) => ({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: [{ in: handler, out: "index" }, ...ON_DEMAND.map((out) => ({ in: `shared/fairness/${out}.ts`, out }))],
  plugins: [onDemand, lazyBuiltins],
  bundle: true,
  minify: true,
  define: { "import.meta.lean": "false" },
  // Nothing links to the maps, so they are read only to log a fault.
  sourcemap: "external",
  sourcesContent: false,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  alias: { "@aws-sdk/credential-provider-node": "./functions/aws/credentials.ts" },
  // Only the SDK's browser build would load the first, and only a streaming call the second.
  external: ["bowser", "@smithy/core/event-streams"],
  outExtension: { ".js": ".mjs" },
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
});
