// How a wallet's reply is read and judged. The service and `wallet-check` both use this, so they cannot disagree.
import { MAX_BETTING_BALANCE } from "../rules/money.ts";
import { WALLET_CODES, type WalletCode } from "./errors.ts";
import type { WalletCallName } from "./wallet.ts";

export const WALLET_TIMEOUT_MS = 3000;
const MAX_ANSWER_KB = 64;

/** `json` is undefined if the body was something else. */
export type HttpOutcome = { status: number; json: unknown } | { failure: string; timedOut?: boolean };

/** A `cause` is for ops. It is in our own words, since the wallet's text stays private. */
export type WalletOutcome =
  | { status: "ok"; balance?: number }
  | { status: "refused" | "timeout" | "unclear"; cause: string; walletCode?: WalletCode };

function networkFailure(error: Error): string {
  const cause = (error.cause ?? error) as Error & { code?: string };
  const code = cause.code ?? cause.message.slice(0, 60);
  if (/^(ENOTFOUND|EAI_)/.test(code)) return `DNS: ${code}`;
  return /CERT|SSL|TLS|UNABLE_TO|EPROTO/.test(code) ? `TLS: ${code}` : `connection: ${code}`;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A reply whose body is still to be read. A redirect is never followed, since it could carry a signed call anywhere. */
export interface Arriving {
  status: number;
  body: AsyncIterable<Uint8Array> | null;
}

/** `signal` is the one that ends the request when its time is up. */
export async function readReply(reply: Promise<Arriving>, signal: AbortSignal): Promise<HttpOutcome> {
  try {
    const { status, body } = await reply;
    const decoder = new TextDecoder();
    let text = "";
    let bytes = 0;
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_KB * 1024) return { failure: `size: over ${MAX_ANSWER_KB} KB, with status ${status}` };
      text += decoder.decode(chunk, { stream: true });
    }
    if (status >= 300 && status < 400) return { failure: `status ${status}: a redirect, which is never followed` };
    return { status, json: jsonIn(text) };
  } catch (error) {
    if (signal.aborted) return { failure: "timeout: no whole answer in time", timedOut: true };
    return { failure: networkFailure(error as Error) };
  }
}

/** Wallets that count in big integers write them as text. */
function wholeNumberIn(value: unknown): number | undefined {
  if (typeof value === "string" && /^-?\d+$/.test(value)) return Number(value);
  return Number.isInteger(value) ? (value as number) : undefined;
}

export function judgeReply(name: WalletCallName, reply: HttpOutcome): WalletOutcome {
  const unclear = (cause: string): WalletOutcome => ({ status: "unclear", cause });
  if ("failure" in reply) return { status: reply.timedOut ? "timeout" : "unclear", cause: reply.failure };
  const answer: Record<string, unknown> = Object(reply.json);
  if (answer.status === "refused") {
    const walletCode = WALLET_CODES.find((code) => code === answer.reason);
    return { status: "refused", cause: walletCode ? `refused: ${walletCode}` : "refused", walletCode };
  }
  if (reply.status >= 300) return unclear(`status ${reply.status}`);
  if (reply.json === undefined) return unclear("body: not JSON");
  if (answer.status !== "ok") return unclear('field status: neither "ok" nor "refused"');

  const told = wholeNumberIn(answer.balance);
  const balance = told === undefined ? undefined : Math.min(Math.max(told, 0), MAX_BETTING_BALANCE);
  // Money that the wallet says it has moved stays moved, whatever else the answer holds.
  if (name !== "balance") return { status: "ok", balance: balance === told ? balance : undefined };
  return balance === undefined ? unclear("field balance: not a whole number") : { status: "ok", balance };
}

/** Any 2xx status acknowledges an event. */
export function judgeAcknowledgement(reply: HttpOutcome): WalletOutcome {
  if ("failure" in reply) return { status: reply.timedOut ? "timeout" : "unclear", cause: reply.failure };
  return reply.status < 300 ? { status: "ok" } : { status: "unclear", cause: `status ${reply.status}` };
}
