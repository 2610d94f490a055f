// Packs `fairshoe-client`, and prints the file's path. Its libraries are bundled, as zod alone would install 8 MB.
import { execSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { routeAddresses } from "./routes-plugin.mjs";

const ENTRIES = {
  client: "clients/sdk/index",
  lock: "clients/sdk/lock",
  verify: "clients/sdk/verify",
  rules: "shared/rules/index",
};
const README = `# fairshoe-client

Fairshoe's client, verifier and rules, for browsers and Node. \`fairshoe-client\` plays and checks rounds,
\`fairshoe-client/verify\` checks saved ones offline, and \`fairshoe-client/rules\` has the game's rules and odds.
\`fairshoe-client/lock\` makes a sealed bet's lock in a worker.
The manual is \`docs/sdk.md\` in the \`fairshoe\` package.
`;

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(root, "dist/client-"));

/** @type {(path: string, text: string) => void} */
function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** Where a file of the checkout goes. npm would leave out a folder named node_modules. @type {(file: string) => string} */
const placeOf = (file) =>
  relative(root, file)
    .replaceAll("\\", "/")
    .replace(/^dist\//, "")
    .replace(/^node_modules\//, "types/libraries/");

/** Copies a module's declarations and all that they import, libraries' included. @type {(module: string) => void} */
function copyTypes(module) {
  const file = module.replace(/\.[jt]s$/, ".d.ts");
  if (existsSync(join(folder, placeOf(file)))) return;
  /** @type {string[]} */
  const imported = [];
  const text = readFileSync(file, "utf8").replace(/(?<=(?:^(?:import|export|\}).* from |import\()")[^"]+/gm, (name) => {
    const target = name.startsWith(".") ? resolve(dirname(file), name) : fileURLToPath(import.meta.resolve(name));
    imported.push(target);
    return `./${posix.relative(posix.dirname(placeOf(file)), placeOf(target))}`.replace(/\.ts$/, ".js");
  });
  write(placeOf(file), text);
  imported.forEach(copyTypes);
}

/** The licence of each library that has code in the bundle. @type {(inputs: string[]) => string} */
function licencesOf(inputs) {
  const libraries = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...libraries]
    .flatMap((library) =>
      readdirSync(join(root, library))
        .filter((file) => /^licen[cs]e/i.test(file))
        .map(
          (file) => `${library.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(root, library, file), "utf8")}`,
        ),
    )
    .join("\n\n");
}

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: Object.entries(ENTRIES).map(([name, source]) => ({ in: `${source}.ts`, out: name })),
  outdir: join(folder, "lib"),
  bundle: true,
  splitting: true,
  format: "esm",
  define: { "import.meta.lean": "false" },
  metafile: true,
  plugins: [routeAddresses],
});
for (const source of Object.values(ENTRIES)) copyTypes(join(root, `dist/types/${source}.ts`));

const { version, engines } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const exports = Object.fromEntries(
  Object.entries(ENTRIES).map(([name, source]) => [
    `./${name}`,
    { types: `./types/${source}.d.ts`, default: `./lib/${name}.js` },
  ]),
);
const manifest = {
  name: "fairshoe-client",
  version,
  description: "The client, verifier and rules of Fairshoe, a provably fair baccarat API",
  type: "module",
  engines,
  exports: { ".": exports["./client"], ...exports, "./package.json": "./package.json" },
};
write("package.json", JSON.stringify(manifest, null, 2));
write("README.md", README);
write("THIRD-PARTY-LICENSES.txt", licencesOf(Object.keys(metafile.inputs)));

execSync("npm pack", { cwd: folder, stdio: ["ignore", "ignore", 2] });
const packed = `${manifest.name}-${version}.tgz`;
renameSync(join(folder, packed), join(root, packed));
rmSync(folder, { recursive: true });
console.log(join(root, packed));
