import type { IncomingMessage, ServerResponse } from "node:http";
import { isLoopback } from "../../shared/address.ts";
import { HttpError, type Listener, sendJson, splitTarget } from "./http.ts";

export const LOCAL_PREFIX = "/_local";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
  /** What the path pattern's group matched. */
  captured: string;
}

/** By method and path pattern. What an endpoint returns is sent as JSON, unless it has answered by itself. */
export type Endpoints = Record<string, (exchange: Exchange) => unknown>;

/** Serves each set of endpoints under `/_local/<its name>`. */
export function localRoutes(mounts: Record<string, Endpoints>): Listener {
  const routes = Object.entries(mounts).flatMap(([name, endpoints]) =>
    Object.entries(endpoints).map(([key, endpoint]) => {
      const [method, path = ""] = key.split(" ");
      return { pattern: new RegExp(`^${method} ${LOCAL_PREFIX}/${name}${path}$`), endpoint };
    }),
  );
  return async (request, response) => {
    // These need no key, so no web page may reach them: not from another origin, nor by rebinding its own name.
    if (request.headers.origin !== undefined || !isLoopback(request.headers.host)) {
      throw new HttpError(403, `${LOCAL_PREFIX} is for programs on this machine, and not for web pages.`);
    }
    const { path, query } = splitTarget(request);
    for (const { pattern, endpoint } of routes) {
      const match = pattern.exec(`${request.method} ${path}`);
      if (!match) continue;
      const body = await endpoint({ request, response, query: new URLSearchParams(query), captured: match[1] ?? "" });
      if (body !== undefined) sendJson(response, 200, body);
      return;
    }
    throw new HttpError(404, "Not Found");
  };
}
