// Where the round function's main thread spends its time, by the source file of each sample's nearest own frame.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../test/support/server.js";
import { report } from "./figures.js";
import { buildLike, startRig } from "./rig.js";

const [WARM_ROUNDS, COLD_STARTS] = [10_000, 10];

/** The first that matches a sample's source takes it. */
const PARTS = {
  "the AWS SDK": /@aws|@smithy/,
  "zod, middy and the contract": /zod|@middy|shared\/contract/,
  "signing records": /keys\/signing/,
  "key chain, seal, token and keyring": /functions\/keys/,
  "packing items": /aws\/items/,
  "rules, table and records": /shared\//,
  "the rest of the function": /functions\//,
  "Node: compiling and loading modules": /modules|bootstrap/,
  "Node: garbage collection": /garbage/,
  "Node: sockets and the rest": /./,
};

/** esbuild heads each source file with a comment, unless it minifies. */
function sourceOfEachLine(url) {
  let source;
  const lines = readFileSync(new URL(url), "utf8").split("\n");
  return lines.map((line) => {
    source = /^\/\/ (\S+\.\w+)$/.exec(line)?.[1] ?? source;
    return source;
  });
}

function partsOfSamples({ nodes, samples }) {
  const [sources, inherited, parts] = [{}, new Map(), new Map()];
  // A node always comes after its parent.
  for (const { id, children = [], callFrame } of nodes) {
    const { url, lineNumber, functionName } = callFrame;
    if (url.endsWith(".mjs")) sources[url] ??= sourceOfEachLine(url);
    const own = sources[url]?.[lineNumber] ?? inherited.get(id);
    for (const child of children) inherited.set(child, own);
    const part = Object.keys(PARTS).find((name) => PARTS[name].test(own ?? url + functionName));
    if (functionName !== "(idle)") parts.set(id, part);
  }
  return samples.flatMap((id) => parts.get(id) ?? []);
}

function reportShares(name, samples) {
  for (const part of Object.keys(PARTS)) {
    report(`${name}, %: ${part}`, Math.round((100 * samples.filter((its) => its === part).length) / samples.length));
  }
}

export async function profile() {
  const rig = await startRig();
  const [seat, bundle] = [await rig.seat(), await buildLike("../functions/handlers/player.ts", { minify: false })];
  const folder = temporaryFolder();
  const execArgv = ["--cpu-prof", `--cpu-prof-dir=${folder}`, "--cpu-prof-name=samples", "--cpu-prof-interval=200"];
  const sample = async (rounds) => {
    const instance = await rig.instance(bundle, { execArgv });
    await instance.play(seat, rounds);
    await instance.stop();
    return partsOfSamples(JSON.parse(readFileSync(join(folder, "samples"))));
  };

  const warm = await sample(WARM_ROUNDS);
  reportShares("warm", warm.slice(warm.length / 2));
  const cold = [];
  for (let start = 0; start < COLD_STARTS; start++) cold.push(...(await sample(1)));
  reportShares("cold", cold);
  await rig.server.stop();
}
