import { livePorts } from "../aws/ports.ts";
import { moneyHandler } from "../wallet/worker.ts";

export const handler = moneyHandler(livePorts());
