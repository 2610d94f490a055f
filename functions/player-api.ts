// The `player` function: a game frontend's routes, and the two public ones that need the secret or the store.

import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Health } from "../shared/contract/answers.ts";
import type { Grant } from "../shared/contract/grant.ts";
import { PLAYER_ROUTES } from "../shared/contract/routes/player.ts";
import { buildText, RELEASE_FILE, type Release } from "../shared/contract/settings.ts";
import { loadKeyring, publicKeys } from "./keys/keyring.ts";
import { readToken } from "./keys/tokens.ts";
import { openBet, placeBets, playRound } from "./play/bet.ts";
import { getRound, listRounds } from "./play/history.ts";
import { getTranscript, revealShoe } from "./play/shoe.ts";
import { getBalance, getTable, passShoe } from "./play/view.ts";
import { cached } from "./runtime/cache.ts";
import { refuse } from "./runtime/failures.ts";
import type { Api } from "./runtime/http.ts";
import type { App } from "./runtime/ports.ts";
import { json } from "./runtime/reply.ts";
import { isServiceStopped } from "./stops/service.ts";

function build(app: App): Promise<Omit<Health, "status">> {
  return cached(app, RELEASE_FILE, Number.POSITIVE_INFINITY, async () => {
    const release: Release = JSON.parse(await readFile(new URL(RELEASE_FILE, import.meta.url), "utf8"));
    return { version: release.version, build: hash("sha256", buildText(release, app.settings.games)) };
  });
}

/** Throws if the store or the secret fails. Both reads are cached, since anyone may ask. */
export async function health(app: App): Promise<Health> {
  const [stopped] = await Promise.all([isServiceStopped(app), loadKeyring(app)]);
  return { status: stopped ? "stopped" : "ok", ...(await build(app)) };
}

export const playerApi: Api<typeof PLAYER_ROUTES, Grant> = {
  routes: PLAYER_ROUTES,
  async authenticate(app, token, { pathParameters, requestContext }) {
    const grant = await readToken(app, token);
    const { partner, table, session, scope } = grant;
    Object.assign(app.noted, { partner, table, session });
    if (pathParameters?.id !== table) refuse("forbidden", "The token is for another table.", "authorization");
    if (scope === "read" && requestContext.http.method !== "GET") {
      refuse("forbidden", "The token can only read.", "authorization");
    }
    return grant;
  },
  handlers: {
    getKeys: async ({ app }) =>
      json({ keys: publicKeys(await loadKeyring(app)) }, 200, { "cache-control": "public, max-age=60" }),
    getHealth: async ({ app }) => json(await health(app)),
    getTable,
    getBalance,
    playRound,
    placeBets,
    openBet,
    passShoe,
    listRounds,
    getRound,
    revealShoe,
    getTranscript,
  },
};
