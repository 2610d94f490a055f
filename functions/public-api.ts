// The routes that need no token, and neither the store nor the secret.
import { readFile } from "node:fs/promises";
import type { GameList } from "../shared/contract/answers.ts";
import { PUBLIC_ROUTES } from "../shared/contract/routes/public.ts";
import { gameInfo } from "./play/view.ts";
import { cached } from "./runtime/cache.ts";
import { refuse } from "./runtime/failures.ts";
import type { Api } from "./runtime/http.ts";
import type { App } from "./runtime/ports.ts";
import { json, type Reply, text } from "./runtime/reply.ts";

const CACHEABLE = { "cache-control": "public, max-age=60" };

/** The build puts these files beside the bundle. */
function asset(app: App, name: string): Promise<string> {
  return cached(app, name, Number.POSITIVE_INFINITY, () => readFile(new URL(name, import.meta.url), "utf8"));
}

function page(html: string, caching: Reply["headers"]): Reply {
  // A page carries its own policy, so that it also holds when the file is opened from disk.
  const policy = /http-equiv="content-security-policy" content="([^"]+)"/i.exec(html)?.[1] ?? "default-src 'none'";
  const headers = { ...caching, "content-security-policy": policy, "referrer-policy": "no-referrer" };
  return text("text/html; charset=utf-8", html, headers);
}

/** Only a header can say this, so it is not in the page's own policy. */
function unframed({ headers, ...reply }: Reply): Reply {
  const policy = `${headers?.["content-security-policy"]}; frame-ancestors 'none'`;
  return { ...reply, headers: { ...headers, "content-security-policy": policy, "x-frame-options": "DENY" } };
}

async function script(app: App, file: string): Promise<Reply> {
  const code = await asset(app, `assets/${file}`).catch(() => refuse("not-found", "There is no such script."));
  return text("text/javascript; charset=utf-8", code, { "cache-control": "public, max-age=31536000, immutable" });
}

function gameList({ settings }: App): GameList {
  const games = settings.games.map(({ definition: { name, currencyLimits, ...game }, odds }) => ({
    ...gameInfo({ name, game, odds }),
    currencyLimits,
  }));
  return { games };
}

export const publicApi: Api<typeof PUBLIC_ROUTES> = {
  routes: PUBLIC_ROUTES,
  handlers: {
    listGames: async ({ app }) => json(gameList(app), 200, CACHEABLE),
    homePage: async () => page(HOME_PAGE, CACHEABLE),
    getOpenApi: async ({ app }) => text("application/json", await asset(app, "openapi.json"), CACHEABLE),
    verifyPage: async ({ app }) => page(await asset(app, "verify.html"), CACHEABLE),
    belowVerifyPage: async () => text("text/plain", "", { location: "/verify" }, 302),
    // A kept copy would name scripts that a deployment has since replaced.
    playPage: async ({ app }) => page(await asset(app, "play.html"), { "cache-control": "no-cache" }),
    officePage: async ({ app }) => unframed(page(await asset(app, "office.html"), { "cache-control": "no-cache" })),
    getAsset: ({ app, path }) => script(app, path.file),
  },
};

/** For whoever opens the service's bare address. */
const HOME_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Fairshoe</title>
<style>:root { color-scheme: light dark; font: 1.1rem/1.6 system-ui; max-width: 36rem; margin: auto; padding: 1rem }</style>
<h1>Fairshoe</h1>
<p>This service deals baccarat from a shoe that players can check.</p>
<h2>Players</h2>
<ul>
  <li><a href="play">Play</a> with play money, if that is on here. A real table opens from your casino's link.
  <li><a href="verify">Check a round</a> that you saved.
</ul>
<h2>Casinos</h2>
<ul>
  <li><a href="office">The back office</a>, for support and finance
</ul>
<h2>Developers</h2>
<ul>
  <li><a href="openapi.json">The API</a>, as OpenAPI
  <li><a href="v1/games">The games</a>, with their rules and odds
  <li><a href=".well-known/jwks.json">The keys</a> that sign each round
  <li><a href="health">Health</a>, for a monitor
</ul>
</html>
`;
