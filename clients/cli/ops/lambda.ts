import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { InvokeCommand, LambdaClient, type LambdaServiceException } from "@aws-sdk/client-lambda";
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { OPS_SUFFIXES } from "../../../shared/contract/read-only-ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import { OPS_TIMEOUT_MS, type Transport } from "./transport.ts";

/** Lambda ran nothing: it is out of concurrency, or is waking a function in a VPC that has been idle for weeks. */
const NOT_NOW = [
  "TooManyRequestsException",
  "ResourceNotReadyException",
  "ENINotReadyException",
  "ResourceConflictException",
];
/** Waking can take several minutes. */
const PATIENCE = { totalMs: 600_000, firstMs: 100, longestMs: 2000 };

async function askForCode(serial: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  process.stderr.write(`MFA code for ${serial}: `);
  for await (const line of terminal) return line.trim();
  throw new InputError(`The AWS profile needs an MFA code for ${serial}, and none was typed.`);
}

async function whenReady<T>(name: string, invoke: () => Promise<T>): Promise<T> {
  const giveUpAt = Date.now() + PATIENCE.totalMs;
  for (let tries = 0; ; tries++) {
    try {
      return await invoke();
    } catch (error) {
      const { name: cause, $fault, message } = error as LambdaServiceException;
      const notNow = NOT_NOW.includes(cause);
      if (!notNow && $fault !== "client" && cause !== "CredentialsProviderError") throw error;
      if (!notNow || Date.now() > giveUpAt) throw new InputError(`Cannot invoke ${name}: ${cause}: ${message}`);
      if (tries === 0) console.error(`${name} has run nothing yet (${cause}). Trying again for up to ten minutes.`);
      await sleep(Math.min(PATIENCE.firstMs * 2 ** tries, PATIENCE.longestMs));
    }
  }
}

export async function lambda(
  stack: string,
  name: keyof typeof OPS_SUFFIXES,
  region: string | undefined,
): Promise<Transport> {
  if (!/^[A-Za-z][A-Za-z0-9-]{0,59}$/.test(stack))
    throw new InputError(`--stack must be a stack's name, not "${stack}".`);
  const FunctionName = stack + OPS_SUFFIXES[name];
  // Both clients share one provider, since an MFA code can be used only once.
  const credentials = defaultProvider({ mfaCodeProvider: askForCode });
  const reader = new LambdaClient({ region, credentials });
  // After a lost reply, a second `rotate-key` would issue a key that nobody ever sees.
  const writer = new LambdaClient({ region, credentials, maxAttempts: 1 });
  const chosen = await reader.config.region().catch(() => {
    throw new InputError("No AWS region is set. Give --region, or set AWS_REGION.");
  });

  async function send(Payload: string, repeatable: boolean): Promise<string> {
    const answer = await whenReady(FunctionName, () =>
      (repeatable ? reader : writer).send(new InvokeCommand({ FunctionName, Payload }), {
        abortSignal: AbortSignal.timeout(OPS_TIMEOUT_MS),
      }),
    );
    const text = answer.Payload?.transformToString() ?? "";
    if (answer.FunctionError) throw new Error(`${FunctionName}: ${JSON.parse(text).errorMessage}`);
    return text;
  }
  return { where: `the stack ${stack} in ${chosen}`, send };
}
