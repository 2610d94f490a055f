#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../../shared/input-error.ts";
import { buildHash } from "./commands/build-hash.ts";
import { deal } from "./commands/deal.ts";
import { odds } from "./commands/odds.ts";
import { ops } from "./commands/ops.ts";
import { play } from "./commands/play.ts";
import { roads } from "./commands/roads.ts";
import { serve } from "./commands/serve.ts";
import { simulate } from "./commands/simulate.ts";
import { smoke } from "./commands/smoke.ts";
import { verify } from "./commands/verify.ts";
import { walletCheck } from "./commands/wallet-check.ts";

const program = new Command("fairshoe").description("Provably fair baccarat").version(manifest.version).exitOverride();
for (const addCommand of [serve, play, verify, smoke, deal, odds, roads, simulate, buildHash, walletCheck, ops])
  addCommand(program);

// A reader such as `head` may stop early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof InputError) {
    console.error(error.message);
    process.exitCode = 2;
  } else throw error;
}
