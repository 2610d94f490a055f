import type { MiddyfiedHandler } from "@middy/core";
import type * as z from "zod/mini";
import {
  OPS_COMMANDS,
  type OpsEvent,
  type OpsInput,
  type OpsName,
  type OpsReply,
  type OpsResults,
} from "../shared/contract/ops.ts";
import { parse } from "../shared/contract/parse.ts";
import { READ_ONLY_OPS } from "../shared/contract/read-only-ops.ts";
import { audit } from "./audit/audit.ts";
import * as books from "./books/ops.ts";
import type { Acting } from "./changes/history.ts";
import { withoutSecrets } from "./changes/history.ts";
import * as changes from "./changes/ops.ts";
import * as keys from "./keys/ops.ts";
import * as partners from "./partners/ops.ts";
import { Refused, refuse } from "./runtime/failures.ts";
import type { App, Ports } from "./runtime/ports.ts";
import { refusalFor } from "./runtime/reply.ts";
import { identifyStore, saveStoreId } from "./runtime/store-id.ts";
import { type AppContext, observed } from "./runtime/telemetry.ts";
import * as stops from "./stops/ops.ts";
import * as tables from "./table/ops.ts";

const COMMANDS: { [Name in OpsName]: (app: Acting, input: OpsInput<Name>) => Promise<OpsResults[Name]> } = {
  ...partners,
  ...tables,
  ...keys,
  ...stops,
  ...books,
  ...changes,
  audit,
};

async function run(app: App, { command, ...input }: OpsEvent, readOnly: boolean): Promise<OpsReply> {
  if (!Object.hasOwn(OPS_COMMANDS, command)) refuse("invalid-request", "This release has no such command.", "command");
  if (readOnly && !READ_ONLY_OPS.includes(command))
    refuse("forbidden", "Read-only ops cannot change anything.", "command");
  const parsed = parse<object>(OPS_COMMANDS[command] as z.ZodMiniType<object>, input);
  if ("error" in parsed) refuse("invalid-request", parsed.error.detail, parsed.error.field);
  const { by = "unnamed", reason } = parsed.value as { by?: string; reason?: string };
  // The log keeps what ops did. A partner's URLs stay out, in case a path is a secret.
  const hidden = { walletUrl: undefined, eventsUrl: undefined, ...withoutSecrets({ reason }) };
  Object.assign(app.noted, { command, input: { ...parsed.value, ...hidden } });
  // A store's first partner may come before the sweeper's first run.
  await (command === "createPartner" ? saveStoreId(app) : identifyStore(app));
  const acting = { ...app, author: { by: `ops:${by}`, what: command, reason } };
  return { result: await COMMANDS[command](acting, parsed.value as never) };
}

export function opsHandler(
  ports: Ports,
  { readOnly = false } = {},
): MiddyfiedHandler<OpsEvent, OpsReply, Error, AppContext> {
  return observed<OpsEvent, OpsReply>(ports).handler((event, { app, awsRequestId }) =>
    run(app, event, readOnly).catch((error) => {
      const refusal = refusalFor(app, error);
      app.noted.code = refusal.code;
      if (error instanceof Refused) return { refusal };
      // Only ops can call this function, so they may see the cause that a player never would.
      return { refusal: { ...refusal, detail: `${(error as Error).message} (request ${awsRequestId})` } };
    }),
  );
}
