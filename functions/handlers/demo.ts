import { livePorts } from "../aws/ports.ts";
import { demoApi } from "../play/demo.ts";
import { httpHandler } from "../runtime/http.ts";

export const handler = httpHandler(livePorts(), demoApi);
