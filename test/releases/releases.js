// The earlier releases, each built from git history, and this one beside them.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cli, startServer, temporaryFolder } from "../support/server.js";

/** Add each release here, and the tests in this folder run against it. */
const COMMITS = {
  "release 1": "6de5c59297aa49b28930826e83f29c222ebfc888",
  "release 2": "db8bc8c37d1e2c2848c2a5830f03d4c9b464e498",
};

const GAMES = {
  games: [
    { id: "quick", bettingSeconds: 4 },
    // Its shoe lasts about three coups.
    { id: "short", cutCard: 395 },
  ],
};

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A build is reached only as its users reach it: by its command line and its package's exports. */
function buildAt(name, root) {
  const program = join(root, "dist/lib/cli.js");
  return {
    name,
    root,
    load: (entry) => import(pathToFileURL(join(root, `dist/lib/${entry}.js`)).href),
    cli: (args, options) => cli(args, { ...options, program }),
    serve: (options) => startServer({ games: GAMES, sweepSeconds: 0, ...options, program }),
  };
}

export const CURRENT = buildAt("this release", ROOT);
export const RELEASES = Object.entries(COMMITS).map(([name, commit]) => ({
  ...buildAt(name, join(ROOT, ".tools/releases", commit)),
  commit,
}));
/** Programs that follow its docs must keep working. */
export const LAST_RELEASE = RELEASES.at(-1);

/** Stops a server, and starts another release on its data folder and its port. */
export async function replace(server, release) {
  await server.stop();
  return release.serve({ data: server.data, port: new URL(server.url).port });
}

/** Two servers with one store and one set of keys, as during a deploy. Both call the wallet of `newer`. */
export async function sideBySide(release) {
  const older = await release.serve();
  const data = temporaryFolder();
  for (const file of ["secret.json", "beacon.json", "sandbox.json"]) cpSync(join(older.data, file), join(data, file));
  const newer = await CURRENT.serve({ data, store: older.store });
  return { older, newer, stop: () => newer.stop().then(older.stop) };
}
