import { livePorts } from "../aws/ports.ts";
import { publicApi } from "../public-api.ts";
import { httpHandler } from "../runtime/http.ts";

export const handler = httpHandler(livePorts(), publicApi);
