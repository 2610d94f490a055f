import type { Dealing } from "../../shared/contract/records.ts";
import type { TableRequest } from "../../shared/contract/requests.ts";
import type { PARTNER_ROUTES } from "../../shared/contract/routes/partner.ts";
import type { AnswerOf } from "../../shared/contract/routes/route.ts";
import type { Terms } from "../../shared/table/state.ts";
import { refuse } from "../failures.ts";
import type { Call } from "../http/api.ts";
import type { Reply } from "../http/reply.ts";
import type { App } from "../ports.ts";
import { stoppedBy } from "../stops.ts";
import { type Claim, findClaim } from "../store/claims.ts";
import type { Partner } from "../store/partners.ts";
import { chooseGame, termsFor, withFairness } from "../table/open.ts";
import { withLimits } from "./table-terms.ts";

type Routes = typeof PARTNER_ROUTES;
export type PartnerCall<Name extends keyof Routes> = Call<Routes[Name], Partner>;
export type PartnerReply<Name extends keyof Routes> = Promise<Reply<AnswerOf<Routes[Name]>>>;

export async function requireOpenForBusiness(app: App, partner: Partner, game: string, player?: string): Promise<void> {
  if (partner.profile.home !== app.home)
    refuse("table-frozen", "Nothing new opens until ops have released the partner.");
  const stopped = await stoppedBy(app, partner, game, player);
  if (stopped) refuse("stopped", `New play is stopped for this ${stopped}.`);
}

/** The terms for a new table. */
export function offeredTerms(
  app: App,
  { profile }: Partner,
  request: TableRequest,
  dealing: Dealing | undefined,
): Promise<Terms> {
  const { game, currency: code, recordVersion } = request;
  const currency =
    profile.currencies.find((offered) => offered.code === code) ??
    refuse("not-offered", `The currencies are ${profile.currencies.map(({ code }) => code).join(", ")}.`, "currency");
  const priced = chooseGame(app, game, profile.games);
  const plain = termsFor(priced, currency, profile.wallet ? "seamless" : "transfer");
  const terms = withLimits(plain, priced, profile, request);
  return withFairness(app, profile.id, terms, { dealing: dealing ?? profile.dealing, recordVersion });
}

export function noSuchSession(id: string, field = "id"): never {
  refuse("not-found", `There is no session ${id}.`, field);
}

export async function sessionClaim(app: App, who: Partner, id: string, field?: string): Promise<Claim<"session">> {
  app.noted.session = id;
  return (await findClaim(app, { kind: "session", partner: who.profile.id, id })) ?? noSuchSession(id, field);
}
