import { hash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { GetSecretValueCommand, PutSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { present } from "../../shared/assert.ts";
import { ENV } from "../../shared/contract/settings.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { CLIENT, shortBackoff } from "./client.ts";
import { createdAt, dynamoItems } from "./items.ts";
import { request } from "./request.ts";
import { inSource } from "./stacks.ts";

function secretUnavailable(cause: Error): never {
  throw new Unavailable("Secrets Manager failed", { cause });
}

export function livePorts(): Ports {
  const env = (name: string): string => present(process.env[name], name);
  const store = env(ENV.store);
  const SecretId = env(ENV.secret);
  const dynamo = new DynamoDBClient({ ...CLIENT, accountIdEndpointMode: "preferred", retryStrategy: shortBackoff() });
  const secrets = new SecretsManagerClient(CLIENT);
  const cloudFront = process.env[ENV.cloudFront];
  return {
    settings: {
      ...JSON.parse(readFileSync(env(ENV.settings), "utf8")),
      cloudFront: cloudFront && JSON.parse(cloudFront),
    },
    storeId: hash("sha256", store, "base64url").slice(0, 8),
    store: { name: store, createdAt: () => createdAt(dynamo, store) },
    items: dynamoItems(dynamo, store),
    async readSecret() {
      const { SecretString } = await secrets.send(new GetSecretValueCommand({ SecretId })).catch(secretUnavailable);
      return present(SecretString, "the secret");
    },
    async writeSecret(SecretString, replaces) {
      // A token cannot be used for two values, so of two changes to the same secret only one lands.
      const ClientRequestToken = hash("sha256", replaces);
      const command = new PutSecretValueCommand({ SecretId, SecretString, ClientRequestToken });
      await secrets.send(command).catch(secretUnavailable);
    },
    request,
    loadBeaconVerifier: async () => (await import("../../shared/fairness/bls.ts")).verifyBeacon,
    openLock: async (beacon, lock) => (await import("../../shared/fairness/timelock.ts")).openLock(beacon, lock),
    now: Date.now,
    sleep,
    random: randomBytes,
    // Lambda puts a prefix on `console.log`, and log tools expect bare JSON.
    log: (line) => process.stdout.write(`${line}\n`),
    inSource,
    cache: new Map(),
  };
}
