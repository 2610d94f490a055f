import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import {
  CreateTableCommand,
  type CreateTableInput,
  DescribeTableCommand,
  DynamoDBClient,
  type KeySchemaElement,
  ResourceNotFoundException,
  type TableDescription,
} from "@aws-sdk/client-dynamodb";
import { isLoopback } from "../../shared/address.ts";
import { STORE_SCHEMA } from "../../shared/contract/storage.ts";
import { InputError } from "../../shared/input-error.ts";

export const REGION = "us-east-1";

const STORE_TIMEOUT_MS = 20_000;
const KEYS: KeySchemaElement[] = [
  { AttributeName: STORE_SCHEMA.partitionKey, KeyType: "HASH" },
  { AttributeName: STORE_SCHEMA.sortKey, KeyType: "RANGE" },
];

/** The table as CreateTable takes it. */
export const TABLE_DEFINITION: Omit<CreateTableInput, "TableName"> = {
  KeySchema: KEYS,
  AttributeDefinitions: KEYS.map(({ AttributeName }) => ({ AttributeName, AttributeType: "S" })),
  BillingMode: "PAY_PER_REQUEST",
};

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

export async function ensureTable(endpoint: string, TableName: string): Promise<void> {
  const credentials = { accessKeyId: "serve", secretAccessKey: "local" };
  const client = new DynamoDBClient({
    endpoint,
    region: REGION,
    credentials,
    maxAttempts: 1,
    defaultsMode: "standard",
  });
  const abortSignal = AbortSignal.timeout(STORE_TIMEOUT_MS);
  const wrongServer = (why: string): never => {
    throw new InputError(`No DynamoDB-protocol server answers at ${endpoint}: ${why}`);
  };
  const describe = async (): Promise<TableDescription | undefined> => {
    try {
      return (await client.send(new DescribeTableCommand({ TableName }), { abortSignal })).Table;
    } catch (error) {
      if (!(error instanceof ResourceNotFoundException)) throw error;
      const create = new CreateTableCommand({ TableName, ...TABLE_DEFINITION });
      return (await client.send(create, { abortSignal })).TableDescription;
    }
  };
  for (; ; await sleep(10)) {
    const Table =
      (await describe().catch(({ message }) => wrongServer(message))) ?? wrongServer("It described no table.");
    if (Table.TableStatus !== "ACTIVE") continue;
    const [found, needed] = [Table.KeySchema, KEYS].map((keys) => keys?.map((key) => key.AttributeName).join(", "));
    if (found === needed) return client.destroy();
    throw new InputError(`Table ${TableName} at ${endpoint} has the keys ${found}, and Fairshoe needs ${needed}.`);
  }
}
