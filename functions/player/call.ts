import type { RouteNameOf } from "../../shared/contract/routes.ts";
import type { Call } from "../http/api.ts";
import type { Grant } from "../keys/tokens.ts";
import type { App } from "../ports.ts";
import { finishOwed } from "../table/catch-up.ts";
import { loadTable, type Table } from "../table/commit.ts";

export type PlayerCall<Name extends RouteNameOf<"player">> = Call<Name, Grant>;

export function ownTable(app: App, { partner, table }: Grant): Promise<Table> {
  return loadTable(app, { partner, id: table });
}

/** The table once all that was due is done. A history link only reads, so it never calls a wallet or a relay. */
export async function currentTable(app: App, who: Grant): Promise<Table> {
  const table = await ownTable(app, who);
  return who.scope === "read" ? table : finishOwed(app, table, who.session);
}
