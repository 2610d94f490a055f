import { livePorts } from "../aws/ports.ts";
import { sqsSender } from "../aws/queues.ts";
import { dispatcherHandler } from "../sweeper.ts";

export const handler = dispatcherHandler(livePorts(), sqsSender());
