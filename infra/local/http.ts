import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type * as z from "zod/mini";
import { parseInput } from "../../shared/contract/parse.ts";
import { InputError, parseJson, utf8TextOf } from "../../shared/input-error.ts";

export type Listener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Lambda's limit on an event, which binds before API Gateway's 10 MB. */
export const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A server that answers what `listener` throws in API Gateway's manner. */
export function serverFor(listener: Listener): Server {
  return createServer((request, response) =>
    listener(request, response).catch((error: Error) => {
      if (error instanceof HttpError) return sendJson(response, error.status, { message: error.message });
      if (error instanceof InputError) return sendJson(response, 400, { message: error.message });
      console.error(error);
      sendJson(response, 500, { message: "Internal Server Error" });
    }),
  );
}

/** Resolves to the server's URL. Port 0 takes a free one. */
export async function listen(server: Server, port: number): Promise<string> {
  // Closing an idle connection races the client's next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen({ port, host: "127.0.0.1", backlog: 4096 }), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
      else reject(new HttpError(413, "Request Entity Too Large"));
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new HttpError(400, "Bad Request")));
  });
}

export async function readJson<T>(request: IncomingMessage, schema: z.ZodMiniType<T>): Promise<T> {
  const text = utf8TextOf(await readBody(request));
  if (text === undefined) throw new InputError("The body is not UTF-8 text. Send it as UTF-8.");
  return parseInput(schema, parseJson(text, "The body"), "The body");
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.statusCode = status;
  response.setHeader("content-type", "application/json").end(JSON.stringify(body));
}

export function splitTarget({ url = "" }: IncomingMessage): { path: string; query: string } {
  const [path = "", ...query] = url.split("?");
  return { path, query: query.join("?") };
}
