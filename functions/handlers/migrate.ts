import { livePorts } from "../aws/ports.ts";
import { migrationHandler } from "../migrations/run.ts";

export const handler = migrationHandler(livePorts());
