import { livePorts } from "../aws/ports.ts";
import { partnerApi } from "../partner-api.ts";
import { httpHandler } from "../runtime/http.ts";

export const handler = httpHandler(livePorts(), partnerApi);
