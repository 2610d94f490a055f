import { livePorts } from "../live/ports.ts";
import { migrationHandler } from "../migrations/run.ts";

export const handler = migrationHandler(livePorts());
