// A local server's DynamoDB table, as raw items on the wire: what a backup holds, and what an intruder could edit.
import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { until } from "./sitting.js";

const KEYS = [
  { AttributeName: "pk", KeyType: "HASH" },
  { AttributeName: "sk", KeyType: "RANGE" },
];
const UNSIGNED = {
  authorization:
    "AWS4-HMAC-SHA256 Credential=test/20200101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0",
  "content-type": "application/x-amz-json-1.0",
  "x-amz-date": "20200101T000000Z",
};

const DICTIONARY = new URL("../../functions/aws/dictionary.json", import.meta.url);
const dictionary = Buffer.from(JSON.parse(readFileSync(DICTIONARY)).join(""));

export const dataOf = (item) => JSON.parse(inflateRawSync(Buffer.from(item.data.B, "base64"), { dictionary }));
export const withData = (item, data) => ({
  ...item,
  data: { B: deflateRawSync(JSON.stringify(data)).toString("base64") },
});

export function rawTable({ store, table: TableName }) {
  async function send(action, input) {
    const headers = { ...UNSIGNED, "x-amz-target": `DynamoDB_20120810.${action}` };
    const response = await fetch(store, { method: "POST", headers, body: JSON.stringify({ TableName, ...input }) });
    const answer = await response.json();
    if (answer.__type) throw new Error(`${action}: ${JSON.stringify(answer)}`);
    return answer;
  }

  /** The items whose partition key starts with `prefix`, in key order. */
  async function scan(prefix = "") {
    const items = [];
    let ExclusiveStartKey;
    do {
      const page = await send("Scan", { ExclusiveStartKey });
      items.push(...page.Items.filter(({ pk }) => pk.S.startsWith(prefix)));
      ExclusiveStartKey = page.LastEvaluatedKey;
    } while (ExclusiveStartKey);
    const keyOf = ({ pk, sk }) => `${pk.S} ${sk.S}`;
    return items.sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
  }

  async function put(items) {
    for (const Item of items) await send("PutItem", { Item });
  }

  return {
    scan,
    put,
    /** Up to 25 at once. */
    putMany: (items) =>
      send("BatchWriteItem", { RequestItems: { [TableName]: items.map((Item) => ({ PutRequest: { Item } })) } }),
    /** Makes the table, as a restore from backup does. */
    async createWith(items) {
      const AttributeDefinitions = KEYS.map(({ AttributeName }) => ({ AttributeName, AttributeType: "S" }));
      await send("CreateTable", { KeySchema: KEYS, AttributeDefinitions, BillingMode: "PAY_PER_REQUEST" });
      await until(async () => (await send("DescribeTable")).Table.TableStatus === "ACTIVE");
      await put(items);
    },
    async drop() {
      await send("DeleteTable");
      await until(() => send("DescribeTable").then(() => false, Boolean));
    },
    remove: ({ pk, sk }) => send("DeleteItem", { Key: { pk, sk } }),
  };
}
