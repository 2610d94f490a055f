// The frame's end of the protocol in `clients/sdk/host.ts`.
import { type FrameEvent, type PageOptions, PROTOCOL } from "../../sdk/index.ts";

export interface HostControls {
  pause(): void;
  resume(): void;
  readBalance(): void;
  setToken(token: string): void;
}

/** Any site can frame the page, so only the sites that the session names are told anything, or obeyed. */
function hostOrigins({ hostOrigin, lobbyUrl, cashierUrl }: PageOptions): Set<string> {
  const addresses = hostOrigin ? [hostOrigin] : [lobbyUrl, cashierUrl];
  return new Set(addresses.flatMap((address) => (address ? new URL(address).origin : [])));
}

/** Returns the function that tells the host of an event. */
export function connectHost(page: PageOptions | undefined, controls: HostControls): (event: FrameEvent) => void {
  const origins = page && parent !== window ? hostOrigins(page) : new Set<string>();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !origins.has(origin) || data?.fairshoe !== PROTOCOL.fairshoe) return;
    if (data.type === "pause") controls.pause();
    if (data.type === "resume") controls.resume();
    if (data.type === "read-balance") controls.readBalance();
    if (data.type === "set-token" && typeof data.token === "string") controls.setToken(data.token);
  });
  return (event) => {
    for (const origin of origins) parent.postMessage({ ...PROTOCOL, ...event }, origin);
  };
}
