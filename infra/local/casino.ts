// The backend of a sample partner's site, on an origin of its own. Its page is in `clients/web/host`.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import * as z from "zod/mini";
import { isLoopback } from "../../shared/address.ts";
import { Id } from "../../shared/contract/fields.ts";
import type { SessionRequest } from "../../shared/contract/requests.ts";
import { HttpError, listen, readJson, sendJson, serverFor, splitTarget } from "./http.ts";

const DEPOSIT = 100_000;

/** A real site knows the session from its player's login. */
const Visit = z.object({ session: Id });

/** Resolves to the site's URL. `apiKey` is of a partner with a transfer wallet, and never reaches the browser. */
export function startCasino(service: string, apiKey: string | undefined, page: URL): Promise<string> {
  async function put(path: string, body: object): Promise<Record<string, unknown>> {
    const headers = { authorization: `Bearer ${apiKey}` };
    const response = await fetch(`${service}/v1/sessions/${path}`, {
      method: "PUT",
      headers,
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw new HttpError(response.status, answer.detail);
    return answer;
  }

  /** Opens the session, or renews its token. */
  async function launch(session: string): Promise<object> {
    const { launchUrl, token } = await put(session, {
      player: session,
      game: "punto-banco",
      currency: "USD",
      lobbyUrl: `${await url}/`,
      cashierUrl: `${await url}/cashier`,
      brand: { name: "Sample Casino", color: "#7fd4c1" },
      safeguards: { minRoundSeconds: 5, noSkip: true, realityCheckMinutes: 10 },
    } satisfies SessionRequest);
    await put(`${session}/transfers/${session}`, { type: "buy-in", amount: DEPOSIT });
    return { launchUrl, token };
  }

  const deposit = (session: string): Promise<object> =>
    put(`${session}/transfers/${randomUUID()}`, { type: "top-up", amount: DEPOSIT });

  const isOwnPage = ({ headers: { host, origin } }: IncomingMessage): boolean =>
    isLoopback(host) && origin === `http://${host}`;

  const server = serverFor(async (request, response) => {
    const { path } = splitTarget(request);
    if (request.method === "GET") {
      const html =
        path === "/cashier" ? "<title>Cashier</title>A casino's cashier would be here." : await readFile(page);
      response.setHeader("content-type", "text/html; charset=utf-8").end(html);
      return;
    }
    if (!isOwnPage(request)) throw new HttpError(403, "This is for the site's own page.");
    const { session } = await readJson(request, Visit);
    sendJson(response, 200, await (path === "/deposit" ? deposit(session) : launch(session)));
  });
  const url = listen(server.unref(), 0);
  return url;
}
