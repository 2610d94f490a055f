// A house that holds the real keys: it reads the local server's secret and store, and stands in front of it as the
// SDK's `fetch`. So it knows each live seed, and what it signs is as good as what the service signs.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { nodeHashing } from "../../clients/cli/node-hashing.ts";
import { dynamoItems } from "../../functions/aws/items.ts";
import { vaultFor } from "../../functions/keys/encryption.ts";
import { keyringFrom, publicKeys } from "../../functions/keys/keyring.ts";
import { signRecord } from "../../functions/keys/signing.ts";
import { lastEntry } from "../../functions/table/log.ts";
import { ERRORS } from "../../shared/contract/errors.ts";
import { beaconDueAt } from "../../shared/fairness/beacon.ts";
import { drawCoup } from "../../shared/fairness/draw.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { keyAt } from "../../shared/fairness/key-chain.ts";
import { sealHash } from "../../shared/fairness/seal.ts";
import { until } from "./sitting.js";

export const randomHex = (bytes) => randomBytes(bytes).toString("hex");
export const payloadOf = (jws) => openRecord(jws).payload;

/** A false lock. It is quick to make, and nobody opens the lock of a bet whose seed arrives. */
export const falseLock = async () => "0".repeat(320);

export function refusal(code) {
  const [status, title] = ERRORS[code];
  return Response.json({ type: "about:blank", title, status, code, detail: "No.", requestId: "r" }, { status });
}

/**
 * A `fetch` that gives each bet to `onBet` and each opening to `onOpening`, with `forward` to reach the service.
 * If they return nothing, the service answers.
 */
export function standingBetween({ onBet, onOpening }) {
  return async (url, init) => {
    const hooks = { rounds: onBet, bets: onBet, opening: onOpening };
    const hook = init.method === "POST" && hooks[url.pathname.split("/").at(-1)];
    const forward = () => fetch(url, init);
    return (hook && (await hook(JSON.parse(init.body), forward))) || forward();
  };
}

/** A sealed bet's body for this offer, made without the SDK. */
export function sealedBet(offer, bets, seed, lock = "0".repeat(320)) {
  const { round, commitment, timelock } = offer;
  const { genesisTime, period } = timelock.chain;
  const beaconRound = Math.ceil((Date.now() / 1000 + timelock.seconds - genesisTime) / period) + 1;
  return { round, bets, commitment, seal: { hash: sealHash(nodeHashing, offer, seed), lock, beaconRound } };
}

/** Waits for a seal's beacon, and gives its signature. */
export async function beaconFor(server, { beaconRound }) {
  const { chain, url } = server.beacon;
  await until(() => Date.now() > beaconDueAt(chain, beaconRound));
  return (await (await fetch(`${url}/${chain.hash}/public/${beaconRound}`)).json()).signature;
}

export function crookedHouse(server) {
  const keyring = keyringFrom(JSON.parse(JSON.parse(readFileSync(join(server.data, "secret.json"), "utf8")).value));
  const credentials = { accessKeyId: "local", secretAccessKey: "local" };
  const client = new DynamoDBClient({ endpoint: server.store, region: "us-east-1", credentials });
  const ports = { items: dynamoItems(client, server.table) };
  return {
    keys: { keys: publicKeys(keyring) },
    sign: (payload) => signRecord(keyring[0], payload),

    /** Gives a function from entropy to the coup that this offer would deal on it. */
    async foresee(offer, partner = "sandbox-transfer") {
      const ref = { partner, id: offer.table };
      const { shoe } = (await lastEntry(ports, ref)).state;
      const key = keyAt(nodeHashing, vaultFor(ports, keyring, ref).open(shoe.number, shoe.sealed), offer.coup);
      return (entropy) => drawCoup(nodeHashing, offer.game, { ...offer, key, entropy });
    },
  };
}

/** Tries random values of so many bytes until one suits. */
export function search(bytes, suits) {
  for (;;) {
    const value = randomHex(bytes);
    if (suits(value)) return value;
  }
}
