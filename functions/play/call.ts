import type { Grant } from "../../shared/contract/grant.ts";
import type { PLAYER_ROUTES } from "../../shared/contract/routes/player.ts";
import type { AnswerOf } from "../../shared/contract/routes/route.ts";
import type { Call } from "../runtime/http.ts";
import type { App } from "../runtime/ports.ts";
import type { Reply } from "../runtime/reply.ts";
import { finishOwed } from "../table/catch-up.ts";
import { loadTable, type Table } from "../table/commit.ts";

type Routes = typeof PLAYER_ROUTES;
export type PlayerCall<Name extends keyof Routes> = Call<Routes[Name], Grant>;
export type PlayerReply<Name extends keyof Routes> = Promise<Reply<AnswerOf<Routes[Name]>>>;

export function ownTable(app: App, { partner, table }: Grant): Promise<Table> {
  return loadTable(app, { partner, id: table });
}

/** The table once all that was due is done. A history link only reads, so it never calls a wallet or a relay. */
export async function currentTable(app: App, who: Grant): Promise<Table> {
  const table = await ownTable(app, who);
  return who.scope === "read" ? table : finishOwed(app, table, who.session);
}
