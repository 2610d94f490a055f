import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { languagesOf } from "./languages.mjs";
import { routeAddresses } from "./routes-plugin.mjs";

/** @typedef {{ allowed: string[], html: string }} Script What the policy must allow, and the markup that runs it. */

/** @satisfies {import("esbuild").BuildOptions} */
const BROWSER_BUILD = {
  bundle: true,
  minify: true,
  format: "esm",
  charset: "utf8",
  define: { "import.meta.lean": "false" },
  target: ["chrome111", "firefox119", "safari16.4"],
};

const ASSETS = /** @type {const} */ ({ entryNames: "[name]-[hash]", outdir: "dist/web/assets", metafile: true });

/** @type {(text: string) => string} */
const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @type {(root: string, page: string, file: string) => Promise<string>} */
async function bundle(root, page, file) {
  const entryPoints = [join(root, "clients/web", page, file)];
  const { outputFiles } = await build({
    ...BROWSER_BUILD,
    entryPoints,
    plugins: [routeAddresses, languagesOf(page)],
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** @type {(root: string, page: string) => Promise<Script>} */
async function inlineScript(root, page) {
  const script = await bundle(root, page, "main.ts");
  return { allowed: [`script-src ${hashOf(script)}`], html: `<script type="module">${script}</script>` };
}

/**
 * The sample partner's site frames a table that is served on this machine.
 * @type {typeof inlineScript}
 */
async function framingScript(root, page) {
  const { allowed, html } = await inlineScript(root, page);
  return { allowed: [...allowed, "frame-src http://127.0.0.1:*"], html };
}

/**
 * Writes the table's worker as one file, and gives its address from the page.
 * @type {(root: string) => Promise<string>}
 */
async function workerScript(root) {
  const entryPoints = ["clients/web/play/lock-worker.ts"];
  const { metafile } = await build({ ...BROWSER_BUILD, ...ASSETS, absWorkingDir: root, entryPoints, format: "iife" });
  return `assets/${basename(Object.keys(metafile.outputs).join())}`;
}

/**
 * Writes the script to `assets/`, where whatever it imports on demand is a file of its own, named by its hash.
 * @type {(root: string, page: string) => Promise<Script>}
 */
async function splitScript(root, page) {
  const main = `clients/web/${page}/main.ts`;
  const { metafile } = await build({
    ...BROWSER_BUILD,
    absWorkingDir: root,
    entryPoints: { [page]: main },
    ...ASSETS,
    splitting: true,
    define: { ...BROWSER_BUILD.define, LOCK_WORKER: JSON.stringify(await workerScript(root)) },
    plugins: [routeAddresses, languagesOf(page)],
  });
  const tags = Object.entries(metafile.outputs)
    .filter(([, { entryPoint }]) => entryPoint === main)
    .flatMap(([path, { imports }]) => [
      `<script type="module" src="assets/${basename(path)}"></script>`,
      ...imports
        .filter(({ kind }) => kind === "import-statement")
        .map((chunk) => `<link rel="modulepreload" href="assets/${basename(chunk.path)}">`),
    ]);
  // Only the one policy can make an address into a worker.
  return { allowed: ["script-src 'self'", "worker-src blob:", "trusted-types lock-worker"], html: tags.join("\n") };
}

/** @type {(script: Script, style: string) => string} */
function policyFor(script, style) {
  return [
    "default-src 'none'",
    ...script.allowed,
    `style-src ${hashOf(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    // Makes innerHTML throw, so no text can ever become markup.
    "require-trusted-types-for 'script'",
  ].join("; ");
}

/** @type {(root: string, page: string, buildScript: typeof inlineScript) => Promise<void>} */
async function buildPage(root, page, buildScript) {
  const web = join(root, "clients/web");
  const [script, style] = await Promise.all([buildScript(root, page), bundle(root, page, "page.css")]);
  // As text, which compresses far better than base64.
  const icon = readFileSync(join(web, "parts/icon.svg"), "utf8").trim();
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${policyFor(script, style)}">`,
    `<link rel="icon" href='data:image/svg+xml,${icon.replaceAll("#", "%23")}'>`,
    `<style>${style}</style>`,
  ].join("\n");
  const html = readFileSync(join(web, page, "page.html"), "utf8")
    .replace(/\n\s+/g, "\n")
    .replace("<!-- policy and style -->", () => head)
    .replace("<!-- script -->", () => script.html);
  writeFileSync(join(root, `dist/web/${page}.html`), html);
}

/**
 * The verifier is one file, so that it works from disk. The table loads only what its player needs.
 * @type {(root: string) => Promise<void>}
 */
export async function buildWeb(root) {
  mkdirSync(join(root, "dist/web"), { recursive: true });
  await Promise.all([
    buildPage(root, "verify", inlineScript),
    buildPage(root, "play", splitScript),
    buildPage(root, "office", inlineScript),
    buildPage(root, "host", framingScript),
  ]);
}
