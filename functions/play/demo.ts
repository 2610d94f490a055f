import type { DemoSession } from "../../shared/contract/answers.ts";
import type { Grant } from "../../shared/contract/grant.ts";
import { DEMO_ROUTES } from "../../shared/contract/routes/public.ts";
import { issueToken, pageUrl } from "../keys/tokens.ts";
import { DEMO_PARTNER } from "../partners/partners.ts";
import { refuse } from "../runtime/failures.ts";
import type { Api, Call } from "../runtime/http.ts";
import { originOf } from "../runtime/http.ts";
import { json, type Reply } from "../runtime/reply.ts";
import { chooseGame, termsFor, withFairness } from "../sessions/terms.ts";
import { isServiceStopped } from "../stops/service.ts";
import { newTableId, open } from "../table/open.ts";
import { tableView } from "./view.ts";

const PLAY_MONEY = 10_000_000;
const LIFETIME_MS = 24 * 3_600_000;

async function createDemoSession({
  app,
  body,
  event,
}: Call<typeof DEMO_ROUTES.createDemoSession>): Promise<Reply<DemoSession>> {
  if (await isServiceStopped(app)) refuse("stopped", "New play is stopped for this service.");
  const game = termsFor(chooseGame(app, body.game ?? "punto-banco"), { code: "USD", decimals: 2 }, "transfer");
  const terms = await withFairness(app, DEMO_PARTNER, game, body);
  const [id, session, expiresAt] = [newTableId(app), "demo", app.now() + LIFETIME_MS];
  const sitter = { session, player: "demo", balance: PLAY_MONEY };
  const table = await open(app, { partner: DEMO_PARTNER, id }, terms, { sitter, expiresAt });
  // The token outlives the table, so that a late bet is told the true cause and past rounds can still be saved.
  const grant: Grant = { partner: DEMO_PARTNER, table: id, session, scope: "play", expiresAt: expiresAt + LIFETIME_MS };
  const token = issueToken(table.keyring, app.now(), grant);
  app.noted.table = id;
  const launchUrl = pageUrl(originOf(event), grant, token);
  return json({ token, launchUrl, table: tableView(app, table, session) }, 201);
}

export const demoApi: Api<typeof DEMO_ROUTES> = { routes: DEMO_ROUTES, handlers: { createDemoSession } };
