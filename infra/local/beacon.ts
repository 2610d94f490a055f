// A stand-in for a drand relay: quicknet's scheme and HTTP protocol, under a key that this machine holds.
import { createHash, hash, randomBytes } from "node:crypto";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import * as z from "zod/mini";
import { Hex32, matching } from "../../shared/contract/fields.ts";
import { beaconMessage, beaconRandomness, type Chain } from "../../shared/fairness/beacon.ts";
import { fromHex, toHex } from "../../shared/fairness/encoding.ts";
import type { DataFolder } from "./data-folder.ts";
import { HttpError, readJson } from "./http.ts";
import type { Endpoints } from "./local-routes.ts";

const FILE = "beacon.json";
const PERIOD_SECONDS = 1;
const BEACON_ID = "fairshoe-local";

const BeaconKey = z.object({
  secretKey: Hex32,
  publicKey: matching(/^[0-9a-f]{192}$/, "192 hex digits"),
  groupHash: Hex32,
  genesisTime: z.int(),
});
type BeaconKey = z.infer<typeof BeaconKey>;

/** `forged` signs with another key. `wrong-round` gives the genuine beacon of the round before. */
const Switch = z.strictObject({ fault: z.enum(["down", "forged", "wrong-round"]) });

const bls = bls12_381.shortSignatures;
export const hashing = { sha256: (bytes: Uint8Array): Uint8Array => hash("sha256", bytes, "buffer") };

function newKey(): BeaconKey {
  const { secretKey, publicKey } = bls.keygen();
  return {
    secretKey: toHex(secretKey),
    publicKey: publicKey.toHex(),
    groupHash: toHex(randomBytes(32)),
    // A real chain has a past, so that a slow clock still names a round that exists.
    genesisTime: Math.floor(Date.now() / 1000) - 86_400,
  };
}

/** drand's own definition, so that its clients accept the chain. */
function chainHash(info: Omit<Chain, "hash"> & { groupHash: string }, beaconId: string): string {
  const clock = Buffer.alloc(12);
  clock.writeUInt32BE(info.period);
  clock.writeBigInt64BE(BigInt(info.genesisTime), 4);
  const keys = fromHex(info.publicKey + info.groupHash);
  return createHash("sha256").update(clock).update(keys).update(beaconId).digest("hex");
}

function sign(round: number, secretKey: Uint8Array): { round: number; randomness: string; signature: string } {
  const signature = bls.sign(bls.hash(beaconMessage(hashing, round)), secretKey).toHex();
  return { round, randomness: beaconRandomness(hashing, signature), signature };
}

export interface StandInBeacon {
  chain: Chain;
  endpoints: Endpoints;
  /** Of any round, even one that is not due. */
  signatureOf(round: number): string;
}

export function standInBeacon(folder: DataFolder): StandInBeacon {
  const { secretKey, groupHash, ...key } = folder.read(FILE, BeaconKey) ?? folder.write(FILE, newKey());
  const clocked = { ...key, period: PERIOD_SECONDS };
  const chain = { hash: chainHash({ ...clocked, groupHash }, BEACON_ID), ...clocked };
  let fault: z.infer<typeof Switch>["fault"] | undefined;
  // Every seat of a table asks for the same round, and signing takes milliseconds.
  let last: ReturnType<typeof sign> | undefined;

  const latestRound = (): number => Math.floor((Date.now() / 1000 - chain.genesisTime) / chain.period) + 1;

  function beaconAt(round: number): object {
    if (fault === "down") throw new HttpError(503, "The beacon is switched off.");
    if (round > latestRound()) throw new HttpError(425, "That round is not due yet.");
    if (fault === "forged") return sign(round, bls12_381.utils.randomSecretKey());
    const served = fault === "wrong-round" ? round - 1 : round;
    if (last?.round !== served) last = sign(served, fromHex(secretKey));
    return last;
  }

  const endpoints: Endpoints = {
    "GET /chains": () => [chain.hash],
    [`GET /${chain.hash}/info`]: () => ({
      public_key: chain.publicKey,
      period: chain.period,
      genesis_time: chain.genesisTime,
      hash: chain.hash,
      groupHash,
      schemeID: "bls-unchained-g1-rfc9380",
      metadata: { beaconID: BEACON_ID },
    }),
    [`GET /${chain.hash}/public/(?:latest|0)`]: () => beaconAt(latestRound()),
    [`GET /${chain.hash}/public/([1-9]\\d*)`]: ({ captured }) => beaconAt(Number(captured)),
    "POST /faults": async ({ request }) => {
      ({ fault } = await readJson(request, Switch));
      return { fault };
    },
    "DELETE /faults": () => {
      fault = undefined;
      return {};
    },
  };
  return { chain, endpoints, signatureOf: (round) => sign(round, fromHex(secretKey)).signature };
}
