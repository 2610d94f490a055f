import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Stack } from "aws-cdk-lib";
import { LayerVersion } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { loadGames } from "../shared/contract/game-file.ts";
import type { Settings } from "../shared/contract/settings.ts";
import { QUICKNET } from "../shared/fairness/beacon.ts";
import { readableCode } from "./code.ts";
import { readJson } from "./json-file.ts";
import type { Options } from "./props.ts";

const RELAYS = [
  "https://api.drand.sh",
  "https://api2.drand.sh",
  "https://api3.drand.sh",
  "https://drand.cloudflare.com",
];

const FILE = "fairshoe-settings.json";
/** Lambda unpacks layers in /opt. */
export const SETTINGS_PATH = `/opt/${FILE}`;

/** The settings travel apart from the bundles, which thus stay the very bytes that run in local mode. */
export function addSettingsLayer(scope: Construct, { games, tokenSeconds, idleSeconds }: Options): LayerVersion {
  const { stackName } = Stack.of(scope);
  const settings: Settings = {
    stage: stackName,
    games: typeof games === "string" ? loadGames(readJson(games), games) : loadGames(games, `${stackName}: games`),
    beacon: { chain: QUICKNET, relays: RELAYS },
    tokenSeconds,
    idleSeconds,
    local: false,
  };
  const text = JSON.stringify(settings);
  const code = readableCode(scope, "settings", (folder) => writeFileSync(join(folder, FILE), text));
  // Other settings make another resource, since a deployment with --no-rollback may not replace one.
  const id = `Settings${hash("sha256", text).slice(0, 8)}`;
  return new LayerVersion(scope, id, { code, description: "Fairshoe's settings" });
}
