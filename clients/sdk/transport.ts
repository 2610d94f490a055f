import { isLoopback } from "../../shared/address.ts";
import type { Problem } from "../../shared/contract/answers.ts";
import { ROUTES, type RouteName } from "../../shared/contract/routes.ts";
import { InputError } from "../../shared/input-error.ts";
import { ServiceClock } from "./clock.ts";
import { ApiError, ConnectionError, isTransient, RequestError } from "./errors.ts";

export interface TransportOptions {
  /** Tries after the first. Default 4. */
  retries?: number | undefined;
  /** For each try. Default 15,000. */
  timeoutMs?: number | undefined;
  fetch?: typeof fetch | undefined;
  /** Sends a `too-soon` bet again once its pause is over. With false it is refused at once. Default true. */
  waitOutPause?: boolean | undefined;
  /** Called when the token has expired. Ask your backend to put the session again, and return the new token. */
  renewToken?: (() => string | Promise<string>) | undefined;
}

export interface Call {
  path?: Record<string, string | number>;
  query?: object;
  body?: object;
  etag?: string | undefined;
  /** No second try starts after this time on the device. */
  retryUntil?: number | undefined;
  /** An earlier call sent the same request, and got no clear answer. */
  wasSent?: boolean;
}

export interface Reply {
  /** Parsed JSON or the text of a CSV file. Undefined for 304. */
  body: unknown;
  headers: Headers;
  retryAfterSeconds?: number;
}

/** Sends to one of a table's own routes. */
export type Send = (name: RouteName, call?: Call) => Promise<Reply>;

const FIRST_BACKOFF_MS = 250;
/** A longer wait is the caller's to decide on. */
const LONGEST_WAIT_MS = 10_000;

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

export function httpUrl(text: string): URL {
  if (/^\s*https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  // The text is left out, since a launch URL holds a token.
  throw new InputError("The service's address must be a URL that starts with http:// or https://.");
}

/** The address to which a key or token may go, with no slash at its end. */
export function baseUrl(text: string): string {
  const { protocol, host, origin, pathname } = httpUrl(text);
  if (protocol === "http:" && !isLoopback(host))
    throw new InputError(`Anyone on the way to ${origin} could read a key or token. Use https://${host}.`);
  return origin + pathname.replace(/\/+$/, "");
}

export class Transport {
  readonly url: string;
  readonly clock: ServiceClock = new ServiceClock();
  token?: string;
  readonly #options: TransportOptions;

  constructor(url: string, token: string | undefined, options: TransportOptions) {
    this.url = baseUrl(url);
    this.token = token;
    this.#options = options;
  }

  /** Sends until the service gives an answer that a retry would not change. */
  async send(name: RouteName, call: Call = {}): Promise<Reply> {
    let { retries = 4, renewToken, waitOutPause = true } = this.#options;
    let retried = call.wasSent ?? false;
    const isTooLate = (): boolean => Date.now() >= (call.retryUntil ?? Infinity);
    for (let backoffMs = FIRST_BACKOFF_MS; ; backoffMs = Math.min(backoffMs * 2, LONGEST_WAIT_MS)) {
      try {
        return await this.#sendOnce(name, call);
      } catch (error) {
        if (error instanceof RequestError) error.retried = retried;
        const code = error instanceof ApiError && error.code;
        // The wallet has failed for several rounds by then, and a player should hear of that at once.
        if (code === "payments-pending") throw error;
        if (code === "too-soon" && !waitOutPause) throw error;
        if (renewToken && code === "token-expired") {
          this.token = await renewToken();
          renewToken = undefined;
          if (isTooLate()) throw error;
          continue;
        }
        if (!isTransient(error) || retries-- <= 0) throw error;
        const askedMs = (error.retryAfterSeconds ?? 0) * 1000;
        if (askedMs > LONGEST_WAIT_MS) throw error;
        await sleep(askedMs + Math.random() * backoffMs);
        if (isTooLate()) throw error;
        retried = true;
      }
    }
  }

  async #sendOnce(name: RouteName, { path = {}, query = {}, body, etag }: Call): Promise<Reply> {
    const { fetch = globalThis.fetch, timeoutMs = 15_000 } = this.#options;
    const { method, path: template, caller } = ROUTES[name];
    const url = new URL(this.url + template.replace(/{(\w+)}/g, (_, part) => pathSegment(part, path[part])));
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, value);
    // The service may read a plus as one that was left unescaped.
    url.search = url.search.replaceAll("+", "%20");
    const headers = new Headers();
    if (caller === "player" || caller === "partner") headers.set("authorization", bearer(this.token));
    if (body) headers.set("content-type", "application/json");
    // From another origin Chromium preflights every request that has this header, which costs more than a 304 saves.
    const isCrossOrigin = (globalThis.location?.origin ?? url.origin) !== url.origin;
    if (etag && !isCrossOrigin) headers.set("if-none-match", etag);

    let response: Response;
    let answer: unknown;
    try {
      const signal = AbortSignal.timeout(timeoutMs);
      const sentAt = Date.now();
      // Keys are fetched because one is new. Any other call leaves the cache alone, or Chromium would preflight each.
      const cache = name === "getKeys" ? "no-cache" : "default";
      response = await fetch(url, { method, headers, body: JSON.stringify(body), cache, signal });
      // A public answer may come from a cache, with an old date.
      if (caller !== "public") this.clock.learn(response.headers.get("date"), sentAt);
      const type = response.status === 304 ? "" : (response.headers.get("content-type") ?? "");
      answer = type.includes("json") ? await response.json() : await response.text();
      if (typeof answer === "string" && !type.includes("csv")) answer = undefined;
    } catch (cause) {
      const { message } = ((cause as Error).cause ?? cause) as Error;
      throw new ConnectionError(`${method} ${url} got no answer: ${message}`, { cause });
    }

    const { status } = response;
    const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
    if (status === 304 || (response.ok && answer))
      return { body: answer, headers: response.headers, retryAfterSeconds };
    const { code, detail } = Object(answer);
    if (typeof code === "string" && typeof detail === "string")
      throw new ApiError(answer as Problem, retryAfterSeconds);
    throw new ConnectionError(`${method} ${url} got status ${status}, with no Fairshoe answer.`, {
      status,
      retryAfterSeconds,
    });
  }
}

/** A URL resolves `.` and `..` however they are escaped, which would send the request to another route. */
function pathSegment(name: string, value: string | number | undefined): string {
  if (/^\.*$/.test(String(value ?? ""))) throw new InputError(`${name}: Expected an id that is not empty or only dots`);
  return encodeURIComponent(String(value));
}

/** Checked here, since the error from `Headers` would repeat the secret. */
function bearer(token: string | undefined): string {
  if (/^[!-~]+$/.test(token?.trim() ?? "")) return `Bearer ${token?.trim()}`;
  throw new InputError("The token or API key is empty, or has a space or a character that is not ASCII.");
}
