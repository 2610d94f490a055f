// Every route, for the CDK stack, the local gateway, the SDK and OpenAPI. A function imports only its own.
import { PARTNER_ROUTES } from "./routes/partner.ts";
import { PLAYER_ROUTES } from "./routes/player.ts";
import { DEMO_ROUTES, PUBLIC_ROUTES } from "./routes/public.ts";

export const ROUTES = { ...PUBLIC_ROUTES, ...DEMO_ROUTES, ...PLAYER_ROUTES, ...PARTNER_ROUTES };
export type RouteName = keyof typeof ROUTES;
