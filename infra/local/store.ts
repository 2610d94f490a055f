import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { isLoopback } from "../../shared/address.ts";
import { STORE_SCHEMA } from "../../shared/contract/storage.ts";
import { InputError } from "../../shared/input-error.ts";

export const REGION = "us-east-1";

const STORE_TIMEOUT_MS = 20_000;
const KEYS = [
  { AttributeName: STORE_SCHEMA.partitionKey, KeyType: "HASH" },
  { AttributeName: STORE_SCHEMA.sortKey, KeyType: "RANGE" },
];

/** The table as CreateTable takes it. */
export const TABLE_DEFINITION = {
  KeySchema: KEYS,
  AttributeDefinitions: KEYS.map(({ AttributeName }) => ({ AttributeName, AttributeType: "S" })),
  BillingMode: "PAY_PER_REQUEST",
};

interface StoreAnswer {
  __type?: string;
  Table?: { TableStatus: string; KeySchema: typeof KEYS };
}

/** Resolves to the store's URL. If it fails later, the whole server does. */
export async function startEmbeddedStore(path: string, table: string): Promise<string> {
  const worker = new Worker(new URL("store-worker.js", import.meta.url), { workerData: { path, table }, execArgv: [] });
  const [url] = await once(worker, "message").catch((error: Error) => {
    throw new InputError(`Cannot open the store in ${path}: ${((error.cause ?? error) as Error).message}`);
  });
  worker.unref();
  return url;
}

export function loopbackStore(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" && isLoopback(url.host)) return url.origin;
  throw new InputError(`--store must be a server on this machine, such as http://127.0.0.1:8000, not "${text}".`);
}

/** Local stores check no signature, so two calls do not justify loading the AWS SDK at every start. */
async function callStore(url: string, action: string, input: object): Promise<StoreAnswer> {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        authorization: `AWS4-HMAC-SHA256 Credential=serve/20200101/${REGION}/dynamodb/aws4_request, SignedHeaders=host, Signature=0`,
        "content-type": "application/x-amz-json-1.0",
        "x-amz-date": "20200101T000000Z",
        "x-amz-target": `DynamoDB_20120810.${action}`,
      },
      body: JSON.stringify(input),
      redirect: "error",
      signal: AbortSignal.timeout(STORE_TIMEOUT_MS),
    });
    return Object(await response.json());
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new InputError(`No DynamoDB-protocol server answers at ${url}: ${message}`);
  }
}

export async function ensureTable(url: string, TableName: string): Promise<void> {
  for (const deadline = Date.now() + STORE_TIMEOUT_MS; Date.now() < deadline; await sleep(10)) {
    const { Table, __type } = await callStore(url, "DescribeTable", { TableName });
    if (!Table && !__type) throw new InputError(`No DynamoDB-protocol server answers at ${url}.`);
    if (!Table) {
      const answer = await callStore(url, "CreateTable", { TableName, ...TABLE_DEFINITION });
      if (answer.__type) throw new InputError(`Cannot create table ${TableName} at ${url}: ${JSON.stringify(answer)}`);
    } else if (Table.TableStatus === "ACTIVE") {
      const [found, needed] = [Table.KeySchema, KEYS].map((keys) => keys.map((key) => key.AttributeName).join(", "));
      if (found === needed) return;
      throw new InputError(`Table ${TableName} at ${url} has the keys ${found}, and Fairshoe needs ${needed}.`);
    }
  }
  throw new InputError(`Table ${TableName} at ${url} did not become active.`);
}
