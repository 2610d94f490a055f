// What lies between a browser and the functions, which only a deployment can show.
import { CORS } from "../../../shared/contract/routes/route.ts";
import { ConnectionError, FairshoeError, type TableAccess } from "../../sdk/index.ts";

const ORIGIN = { origin: "https://frontend.example" };
const TIMEOUT_MS = 15_000;

async function ask(url: string, request: RequestInit): Promise<Response> {
  try {
    const response = await fetch(url, { ...request, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    await response.arrayBuffer();
    return response;
  } catch (cause) {
    throw new ConnectionError(`${url} got no answer: ${(cause as Error).message}`, { cause });
  }
}

function requireHeader({ status, headers }: Response, name: string, values: string[]): void {
  const found =
    headers
      .get(name)
      ?.toLowerCase()
      .split(/\s*,\s*/) ?? [];
  const missing = values.find((value) => !found.includes(value.toLowerCase()));
  if (missing) throw new FairshoeError(`The answer, with status ${status}, lacks ${missing} in ${name}.`);
}

function getTable({ url, table, token }: TableAccess, headers: Record<string, string>): Promise<Response> {
  return ask(`${url}/v1/tables/${table}`, { headers: { authorization: `Bearer ${token}`, ...headers } });
}

export async function checkCors(access: TableAccess): Promise<void> {
  const preflight = await ask(`${access.url}/v1/tables/${access.table}/bets`, {
    method: "OPTIONS",
    headers: {
      ...ORIGIN,
      "access-control-request-method": "POST",
      "access-control-request-headers": CORS.allowHeaders.join(),
    },
  });
  requireHeader(preflight, "access-control-allow-origin", CORS.allowOrigins);
  requireHeader(preflight, "access-control-allow-headers", CORS.allowHeaders);
  const answer = await getTable(access, ORIGIN);
  requireHeader(answer, "access-control-allow-origin", CORS.allowOrigins);
  requireHeader(answer, "access-control-expose-headers", CORS.exposeHeaders);
}

export async function checkGzip({ url }: TableAccess): Promise<void> {
  requireHeader(await ask(`${url}/v1/games`, { headers: { "accept-encoding": "gzip" } }), "content-encoding", ["gzip"]);
}

export async function checkPolling(access: TableAccess): Promise<void> {
  const etag = (await getTable(access, {})).headers.get("etag");
  if (!etag) throw new FairshoeError("The table came with no ETag.");
  const { status } = await getTable(access, { "if-none-match": etag });
  if (status !== 304) throw new FairshoeError(`An unchanged table was answered with status ${status}, not 304.`);
}
