// Installs and builds whatever is missing or stale, so that every npm script works on a fresh clone.
// It writes only to standard error, since `npm run -s cli` output is piped.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// To prepare a git URL for a global install, npm installs its clone globally too, and the two installs collide.
if (process.env.npm_config_global === "true" && process.env._PACOTE_NO_PREPARE_) {
  console.error("npm cannot install this globally from git. Run `npm pack <git URL>`, then `npm i -g` on that file.");
  process.exit(1);
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing the dependencies…");
  // The flags undo what an outer npm passes down, as under `npm i -g .` or `npm pack --dry-run`.
  execSync("npm ci --include=dev --ignore-scripts --global=false --dry-run=false", {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
}

const sources = ["shared", "functions", "infra", "clients", "scripts"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
);
if ([...sources, "package-lock.json"].some((path) => changedAt(path) >= changedAt("dist/built"))) {
  const { buildAll } = await import("./build.mjs");
  await buildAll(root);
}

// Only a package needs declarations.
if (process.argv.includes("--types") && changedAt("dist/types") === 0) {
  const { buildTypes } = await import("./build.mjs");
  buildTypes(root);
}
