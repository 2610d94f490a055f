import { PLAYER_ROUTES } from "../../shared/contract/routes/player.ts";
import { refuse } from "../failures.ts";
import { health } from "../health.ts";
import type { Api } from "../http/api.ts";
import { json } from "../http/reply.ts";
import { loadKeyring, publicKeys } from "../keys/keyring.ts";
import { type Grant, readToken } from "../keys/tokens.ts";
import { openBet, placeBets, playRound } from "./bet.ts";
import { getRound, listRounds } from "./history.ts";
import { getTranscript, revealShoe } from "./shoe.ts";
import { getBalance, getTable, passShoe } from "./table.ts";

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
