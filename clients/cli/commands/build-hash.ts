import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { buildText, RELEASE_FILE, type Release } from "../../../shared/contract/settings.ts";
import { readGames } from "../choose-game.ts";
import { type JsonOption, print } from "../output.ts";

export function buildHash(program: Command): void {
  program
    .command("build-hash")
    .description("print the hash that /health shows once this copy is deployed")
    .option("--games <file>", "the deployment's file of its own games")
    .option("--json", "print JSON")
    .action((options: JsonOption & { games?: string }) => {
      // This module runs from dist/lib, beside dist/functions.
      const file = new URL(`../functions/player/${RELEASE_FILE}`, import.meta.url);
      const release: Release = JSON.parse(readFileSync(file, "utf8"));
      const build = hash("sha256", buildText(release, readGames(options.games)));
      print(
        options,
        { ...release, build },
        () => `Version  ${release.version}\nCode     ${release.code}\nBuild    ${build}`,
      );
    });
}
