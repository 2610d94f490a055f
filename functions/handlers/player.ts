import { livePorts } from "../aws/ports.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { identifyStore } from "../runtime/store-id.ts";
import { isServiceStopped } from "../stops/service.ts";

const ports = livePorts();
// Every bet needs these, so they are read into the cache while the rest of the code loads. A request repeats any that fail.
void Promise.allSettled([loadKeyring(ports), identifyStore({ ...ports }), isServiceStopped(ports)]);

const { httpHandler, playerApi } = await import("../player-api.ts");
export const handler = httpHandler(ports, playerApi);
