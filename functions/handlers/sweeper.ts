import { livePorts } from "../aws/ports.ts";
import { sqsSender } from "../aws/queues.ts";
import { sweeperHandler } from "../sweeper.ts";

export const handler = sweeperHandler(livePorts(), sqsSender());
