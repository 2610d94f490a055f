import type { APIGatewayProxyEventV2 as Event } from "aws-lambda";
import { PARTNER_ROUTES } from "../../shared/contract/routes/partner.ts";
import { refuse } from "../failures.ts";
import type { Api } from "../http/api.ts";
import { json } from "../http/reply.ts";
import { hashOfKey, isNewKey, partnerOfKey } from "../keys/api-keys.ts";
import type { App } from "../ports.ts";
import { listStops, setStop } from "../stops.ts";
import { loadPartner, type Partner } from "../store/partners.ts";
import { requireAllowedIp } from "./allowed-ips.ts";
import { getDailyReport, listMovements, listRoundRecords } from "./books.ts";
import { findRound } from "./find-round.ts";
import { listSessions } from "./session-list.ts";
import { closeSession, getSession, putSession } from "./sessions.ts";
import { closeTable, listTables, putTable } from "./tables.ts";
import { putTransfer } from "./transfers.ts";

/** Every storage key that a route then builds starts with this partner's id, which is what keeps partners apart. */
async function authenticate(app: App, apiKey: string, event: Event): Promise<Partner> {
  const id = partnerOfKey(apiKey) ?? refuse("unauthorized", "This is not a partner's API key.", "authorization");
  const hashed = hashOfKey(apiKey);
  const hasKey = (partner?: Partner): boolean => partner?.profile.keys.some(({ hash }) => hash === hashed) ?? false;
  let partner = await loadPartner(app, id);
  // A key made a moment ago may be newer than the cached copy.
  if (!hasKey(partner) && (await isNewKey(app, apiKey))) partner = await loadPartner(app, id, 0);
  if (!partner || !hasKey(partner)) refuse("unauthorized", "The API key is unknown or retired.", "authorization");
  app.noted.partner = id;
  requireAllowedIp(partner.profile.allowIps, event.requestContext.http.sourceIp);
  return partner;
}

export const partnerApi: Api<typeof PARTNER_ROUTES, Partner> = {
  authenticate,
  routes: PARTNER_ROUTES,
  handlers: {
    putSession,
    listSessions,
    getSession,
    closeSession,
    putTransfer,
    putTable,
    listTables,
    closeTable,
    findRound,
    listRoundRecords,
    listMovements,
    getDailyReport,
    setStop: async ({ app, who, body }) => json(await setStop(app, who, "partner", body)),
    listStops: async ({ app, who, query }) => json(await listStops(app, who, query.cursor)),
  },
};
