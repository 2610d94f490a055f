import { livePorts } from "../aws/ports.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { playerApi } from "../player-api.ts";
import { httpHandler } from "../runtime/http.ts";
import { identifyStore } from "../runtime/store-id.ts";
import { isServiceStopped } from "../stops/service.ts";

const ports = livePorts();
// Every bet needs these, so they are on their way before the first request. It repeats any that fail.
void Promise.allSettled([loadKeyring(ports), identifyStore({ ...ports }), isServiceStopped(ports)]);

export const handler = httpHandler(ports, playerApi);
