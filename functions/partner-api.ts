// The `partner` function. Each feature exports a handler for each of its routes, under the route's name.
import { PARTNER_ROUTES } from "../shared/contract/routes/partner.ts";
import * as books from "./books/routes.ts";
import * as changes from "./changes/routes.ts";
import { authenticate, type Caller } from "./partners/auth.ts";
import * as partners from "./partners/routes.ts";
import * as roundLookup from "./round-lookup/routes.ts";
import type { Api } from "./runtime/http.ts";
import * as sessions from "./sessions/routes.ts";
import * as stops from "./stops/routes.ts";

export const partnerApi: Api<typeof PARTNER_ROUTES, Caller> = {
  routes: PARTNER_ROUTES,
  authenticate,
  handlers: { ...sessions, ...roundLookup, ...books, ...stops, ...changes, ...partners },
};
