import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { functionBuild } from "./build-function.mjs";
import { buildWeb } from "./build-web.mjs";
import { routeAddresses } from "./routes-plugin.mjs";
import { bundledTimelock } from "./timelock-plugin.mjs";

const FUNCTIONS = ["public", "demo", "player", "partner", "sweeper", "money", "books", "migrate", "ops", "support"];

const LIBRARY = {
  client: "clients/sdk/index.ts",
  verify: "clients/sdk/verify.ts",
  lock: "clients/sdk/lock.ts",
  rules: "shared/rules/index.ts",
  cdk: "infra/index.ts",
  "cdk-app": "infra/app.ts",
  openapi: "shared/contract/openapi.ts",
};

const COMMAND_LINE = {
  cli: "clients/cli/main.ts",
  "simulate-worker": "clients/cli/simulate/worker.ts",
  "function-worker": "infra/local/function-worker.ts",
  "store-worker": "infra/local/store-worker.ts",
};

/** These come in hundreds of small files, and finding them would take most of a command's time. */
const BUNDLED_IN_COMMAND_LINE = /^(zod|@noble\/.+)$/;

/**
 * The SHA-256 of what `sha256sum` prints for a folder's files, in order of their names.
 * @type {(folder: string) => string}
 */
function hashOfFiles(folder) {
  const names = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll("\\", "/"));
  const lines = names.sort().map((name) => `${hash("sha256", readFileSync(join(folder, name)))}  ./${name}\n`);
  return hash("sha256", lines.join(""));
}

/** @type {(root: string) => Promise<void>} */
export async function buildAll(root) {
  const dist = join(root, "dist");
  const { version, dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  // The rest, which is the AWS SDK, is bundled. Its later releases drop Node 20, and pinning it would not pin its parts.
  const installed = [...Object.keys({ ...dependencies, ...peerDependencies }), "cdk-nag"];
  /** @type {import("esbuild").BuildOptions} */
  const forNode = {
    absWorkingDir: root,
    outdir: "dist/lib",
    plugins: [routeAddresses, bundledTimelock],
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
  };
  rmSync(dist, { recursive: true, force: true });
  await Promise.all([
    build({ ...forNode, entryPoints: LIBRARY, external: installed }),
    build({
      ...forNode,
      entryPoints: COMMAND_LINE,
      // The AWS SDK is bundled, so its warning that later releases need a newer Node does not apply.
      define: { "process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED": '"true"' },
      chunkNames: "cli-[name]-[hash]",
      external: installed.filter((name) => !BUNDLED_IN_COMMAND_LINE.test(name)),
    }),
    ...FUNCTIONS.map((name) =>
      build({ ...functionBuild(`functions/handlers/${name}.ts`), outdir: `dist/functions/${name}` }),
    ),
    buildWeb(root),
  ]);
  cpSync(join(dist, "web"), join(dist, "functions/public"), { recursive: true });
  const { openApiDocument } = await import(pathToFileURL(join(dist, "lib/openapi.js")).href);
  writeFileSync(join(dist, "functions/public/openapi.json"), JSON.stringify(openApiDocument()));
  const release = { version, code: hashOfFiles(join(dist, "functions")) };
  writeFileSync(join(dist, "functions/player/release.json"), JSON.stringify(release));
  writeFileSync(join(dist, "built"), "");
}

/** @type {(root: string) => void} */
export function buildTypes(root) {
  const tsc = ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"];
  execFileSync(process.execPath, tsc, { cwd: root, stdio: ["ignore", 2, 2] });
}
