// The frame's end of the protocol in `clients/sdk/host.ts`.
import { type FrameEvent, originOf, type PageOptions, PROTOCOL } from "../../sdk/index.ts";

export interface HostControls {
  pause(): void;
  resume(): void;
  readBalance(): void;
  setToken(token: string): void;
}

/** Any site can frame the page, so only the sites that the session names are told anything, or obeyed. */
function hostOrigins({ hostOrigin, lobbyUrl, cashierUrl }: PageOptions): Set<string> {
  // A link into an app is no page.
  const pages = [lobbyUrl, cashierUrl].filter((address): address is string => /^https?:/i.test(address ?? ""));
  return new Set((hostOrigin ? [hostOrigin] : pages).map(originOf));
}

/** Returns the function that tells the host of an event. */
export function connectHost(
  page: PageOptions | undefined,
  controls: Partial<HostControls>,
): (event: FrameEvent) => void {
  const origins = page && parent !== window ? hostOrigins(page) : new Set<string>();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !origins.has(origin) || data?.fairshoe !== PROTOCOL.fairshoe) return;
    if (data.type === "pause") controls.pause?.();
    if (data.type === "resume") controls.resume?.();
    if (data.type === "read-balance") controls.readBalance?.();
    if (data.type === "set-token" && typeof data.token === "string") controls.setToken?.(data.token);
  });
  return (event) => {
    for (const origin of origins) {
      try {
        parent.postMessage({ ...PROTOCOL, ...event }, origin);
      } catch {
        // A browser that does not know an app's scheme refuses it as an origin. The table plays on.
      }
    }
  };
}
