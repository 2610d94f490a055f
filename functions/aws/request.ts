// Calls a wallet or a relay. It uses `node:http`, since `fetch` cannot be told to open a new connection.
import http, { type RequestOptions } from "node:http";
import https from "node:https";
import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Arriving, type HttpOutcome, readReply, WALLET_TIMEOUT_MS } from "../../shared/contract/wallet-reply.ts";
import type { HttpRequest } from "../runtime/ports.ts";

// Node gives each of a host's addresses 250 ms to connect, which a wallet on another continent can miss every time.
setDefaultAutoSelectFamilyAttemptTimeout(WALLET_TIMEOUT_MS);

/** Some firewalls turn away a request that lacks the first two. */
const HEADERS = { "user-agent": "node", accept: "*/*", "accept-encoding": "gzip" };
const RESETS = ["ECONNRESET", "EPIPE"];

function send({ url, headers, body }: HttpRequest, options: RequestOptions): Promise<Arriving> {
  return new Promise((resolve, reject) => {
    const target = new URL(url);
    const all = { method: body ? "POST" : "GET", headers: { ...HEADERS, ...headers }, ...options };
    const sent = (target.protocol === "https:" ? https : http).request(target, all, (reply) => {
      const gzipped = reply.headers["content-encoding"] === "gzip";
      // Whoever reads the body gets the pipeline's error.
      resolve({
        status: reply.statusCode as number,
        body: gzipped ? pipeline(reply, createGunzip(), () => {}) : reply,
      });
    });
    sent.on("error", reject).end(body);
  });
}

/**
 * A NAT forgets idle connections while Lambda is frozen, and resets each at its next use. Every call is safe to
 * repeat, so it goes once more, within the same time, on a connection of its own.
 */
export function request(call: HttpRequest): Promise<HttpOutcome> {
  const signal = AbortSignal.timeout(call.timeoutMs);
  const reply = send(call, { signal }).catch((error) => {
    if (!RESETS.includes(error.code)) throw error;
    return send(call, { signal, agent: false });
  });
  return readReply(reply, signal);
}
