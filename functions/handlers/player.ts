import { livePorts } from "../aws/ports.ts";
import { playerApi } from "../player-api.ts";
import { httpHandler } from "../runtime/http.ts";

export const handler = httpHandler(livePorts(), playerApi);
