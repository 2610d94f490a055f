// Ops commands never touch the store. They invoke the `ops` function, by IAM or on loopback.

import { userInfo } from "node:os";
import type * as z from "zod/mini";
import { isLoopback } from "../../../shared/address.ts";
import {
  OPS_COMMANDS,
  type OpsInput,
  type OpsName,
  type OpsReply,
  type OpsResults,
} from "../../../shared/contract/ops.ts";
import { parse } from "../../../shared/contract/parse.ts";
import { READ_ONLY_OPS } from "../../../shared/contract/read-only-ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import { notFairshoe, whatAnswers } from "../service-failure.ts";
import { OPS_TIMEOUT_MS, type Transport } from "./transport.ts";

export interface Target {
  url: string;
  stack?: string;
  region?: string;
  readOnly?: boolean;
  by?: string;
  reason?: string;
}

export type Ops = <Name extends OpsName>(command: Name, input: OpsInput<Name>) => Promise<OpsResults[Name]>;

async function loopback(text: string, name: string): Promise<Transport> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" || !isLoopback(url.host)) {
    throw new InputError(`--url must be like http://127.0.0.1:8787, not "${text}". For a deployment, use --stack.`);
  }
  // Asked first, so that no command goes to a stranger, whose answer might pass for a result.
  const found = await whatAnswers(url.origin);
  if (found === "other") throw new InputError(notFairshoe(url.origin));
  if (found === "nothing") {
    throw new InputError(`No server answers at ${url.origin}. Start \`fairshoe serve\`, or give --url or --stack.`);
  }
  const send = async (body: string): Promise<string> => {
    const request = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(OPS_TIMEOUT_MS) } as const;
    const response = await fetch(new URL(`/_local/${name}`, url), request).catch((error: Error) => {
      throw error.cause ?? error;
    });
    if (response.ok) return response.text();
    throw new Error(`${url.origin} answered with status ${response.status}`);
  };
  return { where: `the local server at ${url.origin}`, send };
}

async function transportTo({ url, stack, region, readOnly }: Target): Promise<Transport> {
  const name = readOnly ? "support" : "ops";
  if (stack !== undefined) return (await import("./lambda.ts")).lambda(stack, name, region);
  if (region !== undefined) throw new InputError("--region needs --stack.");
  return loopback(url, name);
}

/** A container's user may have no name. */
function loginName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return;
  }
}

/** `onChange` hears where, before each command that can change something. */
export async function connect(target: Target, onChange: (where: string) => void): Promise<Ops> {
  const { where, send } = await transportTo(target);
  return async <Name extends OpsName>(command: Name, given: OpsInput<Name>) => {
    const repeatable = READ_ONLY_OPS.includes(command);
    const input = repeatable ? given : { by: target.by ?? loginName(), reason: target.reason, ...given };
    const checked = parse(OPS_COMMANDS[command] as z.ZodMiniType, input);
    if ("error" in checked) throw new InputError(checked.error.detail);
    if (!repeatable) onChange(where);
    try {
      const reply: OpsReply<Name> = Object(JSON.parse(await send(JSON.stringify({ command, ...input }), repeatable)));
      if ("result" in reply) return reply.result;
      if (!reply.refusal) throw new Error("The answer is not one of Fairshoe's. Check --stack.");
      const { code, detail } = reply.refusal;
      throw code === "internal" || code === "unavailable" ? new Error(detail) : new InputError(`${detail} (${code})`);
    } catch (error) {
      if (error instanceof InputError) throw error;
      const advice = repeatable ? "" : "\nIt may still have taken effect, so look before you repeat it.";
      throw new InputError(`The command failed on ${where}: ${(error as Error).message}${advice}`);
    }
  };
}
