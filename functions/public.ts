// The routes that need no token, and neither the store nor the secret.
import { readFile } from "node:fs/promises";
import type { GameList } from "../shared/contract/answers.ts";
import { PUBLIC_ROUTES } from "../shared/contract/routes/public.ts";
import { cached } from "./cache.ts";
import { refuse } from "./failures.ts";
import { HOME_PAGE } from "./home-page.ts";
import type { Api } from "./http/api.ts";
import { json, type Reply, text } from "./http/reply.ts";
import type { App } from "./ports.ts";
import { gameInfo } from "./table/view.ts";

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
    getAsset: ({ app, path }) => script(app, path.file),
  },
};
