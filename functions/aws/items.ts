import { deflateRawSync, inflateRawSync } from "node:zlib";
import {
  type AttributeValue,
  DeleteItemCommand,
  DescribeTableCommand,
  type DynamoDBClient,
  PutItemCommand,
  type PutItemInput,
  QueryCommand,
  ScanCommand,
} from "@aws-sdk/client-dynamodb";
import { present } from "../../shared/assert.ts";
import { toIso } from "../../shared/calendar.ts";
import { ITEM_FORMAT } from "../../shared/contract/storage.ts";
import { NeedsUpgrade } from "../../shared/input-error.ts";
import { Unavailable } from "../runtime/failures.ts";
import type { Item, Items, PartitionKey } from "../runtime/ports.ts";
import DICTIONARY from "./dictionary.json" with { type: "json" };

type Attributes = Record<string, AttributeValue>;

// Compressed, a private round fits one write unit. The dictionary is part of the format, and must never change.
const dictionary = Buffer.from(DICTIONARY.join(""));
// The small buffers save most of zlib's cost at this size.
const DEFLATE = { dictionary, memLevel: 4, windowBits: 12, chunkSize: 2048 };
const INFLATE = { dictionary, chunkSize: 4096 };

function encode({ pk, sk, data, label, stamp, ttl }: Item): Attributes {
  return {
    pk: { S: pk },
    sk: { S: sk },
    v: { N: String(ITEM_FORMAT) },
    time: { S: toIso(label?.at ?? Date.now()) },
    type: { S: label?.type ?? pk.slice(0, pk.indexOf("#")) },
    data: { B: deflateRawSync(JSON.stringify(data), DEFLATE) },
    ...(stamp !== undefined && { stamp: { N: String(stamp) } }),
    ...(ttl !== undefined && { ttl: { N: String(ttl) } }),
  };
}

/** The data is unpacked when it is first read, so an item that cannot be read stops no one who only lists it. */
function decode({ pk, sk, v, data, stamp }: Attributes): Item {
  let unpacked: unknown;
  return {
    pk: pk?.S as PartitionKey,
    sk: sk?.S as string,
    format: Number(v?.N),
    stamp: stamp && Number(stamp.N),
    get data(): unknown {
      if (!(Number(v?.N) <= ITEM_FORMAT)) throw new NeedsUpgrade(`Item ${pk?.S} ${sk?.S} has format ${v?.N}`);
      unpacked ??= JSON.parse(inflateRawSync(present(data?.B, "an item's data"), INFLATE).toString());
      return unpacked;
    },
  };
}

function condition(expected?: "absent" | number): Partial<PutItemInput> {
  if (expected === undefined) return {};
  if (expected === "absent") return { ConditionExpression: "attribute_not_exists(pk)" };
  return { ConditionExpression: "stamp = :stamp", ExpressionAttributeValues: { ":stamp": { N: String(expected) } } };
}

function unavailable(cause: Error): never {
  throw new Unavailable("DynamoDB failed", { cause });
}

function lostRace(error: Error): false {
  return error.name === "ConditionalCheckFailedException" ? false : unavailable(error);
}

export async function createdAt(client: DynamoDBClient, TableName: string): Promise<number> {
  const { Table } = await client.send(new DescribeTableCommand({ TableName })).catch(unavailable);
  return present(Table?.CreationDateTime, "the table's time of creation").getTime();
}

export function dynamoItems(client: DynamoDBClient, TableName: string): Items {
  return {
    async query({ pk, from, to, descending }, Limit, after) {
      const bounded = from !== undefined || to !== undefined;
      const command = new QueryCommand({
        TableName,
        Limit,
        ConsistentRead: true,
        ScanIndexForward: !descending,
        KeyConditionExpression: bounded ? "pk = :pk AND sk BETWEEN :from AND :to" : "pk = :pk",
        ExpressionAttributeValues: {
          ":pk": { S: pk },
          ...(bounded && { ":from": { S: from ?? "!" }, ":to": { S: to ?? "~" } }),
        },
        ExclusiveStartKey: after === undefined ? undefined : { pk: { S: pk }, sk: { S: after } },
      });
      const { Items = [], LastEvaluatedKey } = await client.send(command).catch(unavailable);
      return { items: Items.map(decode), next: LastEvaluatedKey?.sk?.S };
    },

    async scan(keyPrefix, after) {
      const command = new ScanCommand({
        TableName,
        ConsistentRead: true,
        FilterExpression: "begins_with(pk, :prefix)",
        ExpressionAttributeValues: { ":prefix": { S: keyPrefix } },
        ExclusiveStartKey: after && { pk: { S: after.pk }, sk: { S: after.sk } },
      });
      const { Items = [], LastEvaluatedKey: last } = await client.send(command).catch(unavailable);
      return { items: Items.map(decode), next: last && { pk: last.pk?.S as PartitionKey, sk: last.sk?.S as string } };
    },

    put: (item, expected) =>
      client
        .send(new PutItemCommand({ TableName, Item: encode(item), ...condition(expected) }))
        .then(() => true, lostRace),

    async remove({ pk, sk }, expected) {
      const Key = { pk: { S: pk }, sk: { S: sk } };
      await client.send(new DeleteItemCommand({ TableName, Key, ...condition(expected) })).catch(lostRace);
    },
  };
}
