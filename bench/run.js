// npm run bench -- [PART…]
import { cpus } from "node:os";
import { neighbour, sweeper } from "./background.js";
import { core } from "./core.js";
import { load, rush } from "./crowd.js";
import { firstCard } from "./first-card.js";
import { polling } from "./polling.js";
import { profile } from "./profile.js";
import { books, history, tables } from "./scale.js";
import { distant, requests, warm } from "./speed.js";
import { units } from "./units.js";

const PARTS = {
  warm,
  requests,
  distant,
  profile,
  units,
  history,
  tables,
  books,
  neighbour,
  sweeper,
  load,
  rush,
  polling,
  core,
  "first-card": firstCard,
};
const chosen = process.argv.slice(2);
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[name]();
process.exit();
