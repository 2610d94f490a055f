// What the functions rely on DynamoDB for. Two independent engines must agree on it.
import { randomBytes, randomUUID } from "node:crypto";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { dynamoItems } from "../../functions/aws/items.ts";
import { readEach, readOne, readUpTo } from "../../functions/runtime/store.ts";
import { append, during, entries, lastEntry, positionAfter } from "../../functions/table/log.ts";
import { addToCatalog, listed } from "../../functions/table/register.ts";
import { TABLE_DEFINITION } from "../../infra/local/store.ts";

const TableName = "fairshoe-store";

/** As the first release wrote it. */
const FORMAT_1 = {
  v: { N: "1" },
  data: { B: Buffer.from("q1YqyEmsTC1SslKKyj+8WklHKSkxJzEvOVXJysjUwKAWAA==", "base64") },
  stamp: { N: "7" },
};

async function gather(iterable) {
  const all = [];
  for await (const each of iterable) all.push(each);
  return all;
}

/** `startEngine` resolves to `{ url, stop }`. */
export function testStore(startEngine) {
  let engine, client, items, ports, pk;
  const keysIn = async (range, pageSize) => (await gather(readEach(ports, range, pageSize))).map(({ sk }) => sk);
  const putAll = async (keys, data = {}) => {
    for (const sk of keys) await items.put({ pk, sk, data });
  };

  beforeAll(async () => {
    engine = await startEngine();
    const credentials = { accessKeyId: "test", secretAccessKey: "test" };
    client = new DynamoDB({ endpoint: engine.url, region: "us-east-1", credentials, defaultsMode: "standard" });
    await client.createTable({ TableName, ...TABLE_DEFINITION });
    await vi.waitUntil(async () => (await client.describeTable({ TableName })).Table.TableStatus === "ACTIVE", 60_000);
    items = dynamoItems(client, TableName);
    ports = { items };
  });
  beforeEach(() => {
    pk = `rows#${randomUUID()}`;
  });
  afterAll(() => engine?.stop());

  test("an item comes back as it was written, and its expiry is a number that DynamoDB can read", async () => {
    const item = { pk, sk: "a", data: { seed: '\u0000"é🂡', amount: 2 ** 53 - 1, none: null }, stamp: 1767225600000 };
    await items.put({ ...item, ttl: 4102444800 });
    expect(await readOne(ports, pk, "a")).toEqual({ ...item, format: 3 });
    expect(await readOne(ports, pk, "b")).toBeUndefined();
    const { Item } = await client.getItem({ TableName, Key: { pk: { S: pk }, sk: { S: "a" } } });
    expect(Item.ttl).toEqual({ N: "4102444800" });
  });

  test("format 1 stays readable, and a later format is never guessed at", async () => {
    await client.putItem({ TableName, Item: { pk: { S: pk }, sk: { S: "a" }, ...FORMAT_1 } });
    await client.putItem({ TableName, Item: { pk: { S: pk }, sk: { S: "b" }, ...FORMAT_1, v: { N: "99" } } });
    expect(await readOne(ports, pk, "a")).toEqual({
      pk,
      sk: "a",
      data: { player: "Zoë", balance: 2500 },
      stamp: 7,
      format: 1,
    });
    const later = await readOne(ports, pk, "b");
    expect(() => later.data).toThrow("has format 99");
  });

  test("a scan finds the items of one kind, in whichever partition they are", async () => {
    const kind = `claim#${randomUUID()}`;
    for (const key of [`${kind}#a`, `${kind}#b`, pk]) await items.put({ pk: key, sk: "claim", data: key });
    const found = [];
    for (let page = { next: undefined }; found.length === 0 || page.next; found.push(...page.items)) {
      page = await items.scan(kind, page.next);
    }
    expect(found.map(({ data }) => data).sort()).toEqual([`${kind}#a`, `${kind}#b`]);
  });

  test("of 20 writers for one free key, one wins", async () => {
    const won = await Promise.all([...Array(20).keys()].map((data) => items.put({ pk, sk: "a", data }, "absent")));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await readOne(ports, pk, "a")).data).toBe(won.indexOf(true));
    expect(await items.put({ pk, sk: "b", data: 0 }, "absent")).toBe(true);
  });

  test("a write or a removal that names a stamp needs that stamp", async () => {
    const item = (stamp) => ({ pk, sk: "a", data: stamp, stamp, format: 3 });
    expect(await items.put(item(1), 0)).toBe(false);
    await items.put(item(1));
    expect([await items.put(item(2), 1), await items.put(item(3), 1)]).toEqual([true, false]);
    await items.remove(item(2), 1);
    expect(await readOne(ports, pk, "a")).toEqual(item(2));
    await items.remove(item(2), 2);
    await items.remove(item(2), 2);
    expect(await readOne(ports, pk, "a")).toBeUndefined();
  });

  test("keys sort by their bytes, and a range includes both ends, at any page size and either way", async () => {
    const keys = ["#", "-", ".", "0", "9", ":", "@", "A", "Z", "_", "a", "a#1", "a-1", "z"];
    await putAll(keys.toReversed());
    const ranges = [{}, { from: "9" }, { to: "a" }, { from: "A", to: "a" }, { from: "1", to: "8" }];
    for (const { from, to } of [...ranges, { from: "a", to: "a" }, { from: "z", to: "a" }]) {
      const expected = keys.filter((key) => key >= (from ?? key) && key <= (to ?? key));
      for (const pageSize of [2, 7]) {
        expect(await keysIn({ pk, from, to }, pageSize)).toEqual(expected);
        expect(await keysIn({ pk, from, to, descending: true }, pageSize)).toEqual(expected.toReversed());
      }
    }
  });

  test("a page that the 1 MB limit cuts short is followed", async () => {
    const keys = [..."abcdefg"];
    await putAll(keys, randomBytes(200_000).toString("base64"));
    expect((await items.query({ pk }, 7)).items.length).toBeLessThan(7);
    expect((await readUpTo(ports, { pk }, 7)).map(({ sk }) => sk)).toEqual(keys);
  });

  test("a log has one place after each entry, and finds a round by its number", async () => {
    const ref = { partner: "a", id: randomUUID() };
    const states = [9, 9, 10, 10, 11].map((round, at) => ({
      round,
      shoe: { number: 1 },
      seq: at + 1,
      seats: [],
      owed: [],
    }));
    const table = { ref, terms: {} };
    const entryWith = (state) => ({ at: 0, events: [], state });
    for (const [at, state] of states.entries()) {
      expect(await append(ports, table, states[at - 1], entryWith(state))).toBe(true);
      expect(await append(ports, table, states[at - 1], entryWith({ ...state, round: 99 }))).toBe(false);
    }
    expect(await lastEntry(ports, ref)).toEqual(entryWith(states[4]));
    expect(await lastEntry(ports, ref, during(9).to)).toEqual(entryWith(states[2]));
    const tenth = await gather(entries(ports, ref, during(10)));
    expect(tenth.map(({ sk }) => sk)).toEqual([states[2], states[3]].map(positionAfter));
    expect(await lastEntry(ports, { ...ref, partner: "b" })).toBeUndefined();
  });

  test("a partner's part of a list holds no table of a partner with a longer name, and can be resumed", async () => {
    const ids = ["0", "T", "_", "t1", "t2", "z"];
    for (const partner of ["ace", "ace-2", "aces"]) for (const id of ids) await addToCatalog(ports, { partner, id });
    const found = await gather(listed(ports, "catalog", "ace"));
    expect(found.map(({ ref }) => `${ref.partner} ${ref.id}`).sort()).toEqual(ids.map((id) => `ace ${id}`));
    expect(await gather(listed(ports, "catalog", "ace", found[3].position))).toEqual(found.slice(3));
  });

  test("a failure other than a lost race is reported as the store being unavailable", async () => {
    const missing = dynamoItems(client, "missing");
    const item = { pk, sk: "a", data: 0 };
    for (const use of [() => missing.query({ pk }, 1), () => missing.put(item, 1), () => missing.remove(item, 1)]) {
      await expect(use()).rejects.toMatchObject({ name: "Unavailable", cause: { name: "ResourceNotFoundException" } });
    }
  });
}
