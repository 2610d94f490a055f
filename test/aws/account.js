// What outlives a deployment: the table, the secret and the queues on moto, a partner's wallet, and the beacon.
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SQS } from "@aws-sdk/client-sqs";
import { dynamoItems } from "../../functions/aws/items.ts";
import { standInBeacon } from "../../infra/local/beacon.ts";
import { DataFolder } from "../../infra/local/data-folder.ts";
import { listen, serverFor } from "../../infra/local/http.ts";
import { LOCAL_PREFIX, localRoutes } from "../../infra/local/local-routes.ts";
import { Ledger } from "../../infra/local/wallet/ledger.ts";
import { referenceWallet } from "../../infra/local/wallet/wallet.ts";
import { scratchFolder } from "../infra/template.js";
import { createQueues } from "./queues.js";
import { startRecorder } from "./recorder.js";
import { clientConfig, startMoto } from "./tools.js";

/** Makes the template's table and secret as CloudFormation would. Resolves to what a `Ref` gives for each. */
async function createStorage({ ids, Resources }, dynamodb, secrets) {
  const [[table], [secret]] = [ids("DynamoDB::Table"), ids("SecretsManager::Secret")];
  const { KeySchema, AttributeDefinitions, BillingMode } = Resources[table].Properties;
  await dynamodb.createTable({ TableName: table, KeySchema, AttributeDefinitions, BillingMode });

  const { SecretStringTemplate, GenerateStringKey, ...recipe } = Resources[secret].Properties.GenerateSecretString;
  const { RandomPassword } = await secrets.getRandomPassword(recipe);
  const SecretString = JSON.stringify({ ...JSON.parse(SecretStringTemplate), [GenerateStringKey]: RandomPassword });
  const { ARN } = await secrets.createSecret({ Name: secret, SecretString });
  return { [table]: table, [secret]: ARN };
}

export async function startAccount(template) {
  const moto = await startMoto();
  const recorder = await startRecorder(moto.url);
  const dynamodb = new DynamoDB(clientConfig(moto.url));
  const refs = await createStorage(template, dynamodb, new SecretsManager(clientConfig(moto.url)));
  const [store] = template.ids("DynamoDB::Table");
  const sqs = new SQS(clientConfig(moto.url));
  Object.assign(refs, await createQueues(template, sqs));

  const { chain, endpoints: drand } = standInBeacon(await DataFolder.open(scratchFolder()));
  const [ledger, webhookSecrets] = [new Ledger([], () => {}), []];
  const outside = serverFor(localRoutes({ drand, wallet: referenceWallet(ledger, () => webhookSecrets) }));
  const url = (await listen(outside, 0)) + LOCAL_PREFIX;
  return {
    dynamodb,
    /** The store's items, reached past the recorder. */
    items: dynamoItems(dynamodb, store),
    store,
    sqs,
    refs,
    recorder,
    beacon: { url: `${url}/drand`, chain },
    wallet: { url: `${url}/wallet`, ledger, webhookSecrets },
    async stop() {
      outside.close().closeAllConnections();
      await recorder.stop();
      await moto.stop();
    },
  };
}
