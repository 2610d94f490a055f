import { livePorts } from "../aws/ports.ts";
import { opsHandler } from "../ops-api.ts";

export const handler = opsHandler(livePorts());
