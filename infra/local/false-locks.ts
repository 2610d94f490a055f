import { gunzipSync } from "node:zlib";
import type { APIGatewayProxyStructuredResultV2 as Result } from "aws-lambda";
import type { PayloadOf } from "../../shared/contract/records.ts";
import { routeKey } from "../../shared/contract/routes/route.ts";
import { ROUTES } from "../../shared/contract/routes.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import { openRecord } from "../../shared/fairness/jws.ts";
import { sealHash } from "../../shared/fairness/seal.ts";
import { hashing, type StandInBeacon } from "./beacon.ts";
import type { Integration } from "./gateway.ts";

const ADVICE =
  "If its opening is ever lost, the stakes are forfeit. Make the lock as docs/specification.md specifies, or use a shared table with one seat, which needs no lock.";

function acceptanceIn({ body = "", isBase64Encoded }: Result): PayloadOf<"accepted"> {
  const json = isBase64Encoded ? String(gunzipSync(Buffer.from(body, "base64"))) : body;
  return openRecord(JSON.parse(json).accepted).payload as PayloadOf<"accepted">;
}

async function faultIn(accepted: PayloadOf<"accepted">, beacon: StandInBeacon): Promise<string | undefined> {
  const { seal } = accepted;
  if (!seal) return;
  const { openLock } = await import("../../shared/fairness/timelock.ts");
  const secret = await openLock(beacon.signatureOf(seal.beaconRound), seal.lock);
  if (!secret) return `does not open with beacon round ${seal.beaconRound}`;
  return sealHash(hashing, accepted, toHex(secret)) === seal.hash
    ? undefined
    : "holds a secret that does not match its hash";
}

/** The answer is the function's own, so that a forfeit can still be tried out. Only a header is added. */
export function tellingOfFalseLocks(beacon: StandInBeacon, integration: Integration): Integration {
  const checked = new Set<string>();
  return async (caller, event) => {
    const result = (await integration(caller, event)) as Result;
    if (event.routeKey !== routeKey(ROUTES.placeBets) || result.statusCode !== 200 || checked.has(event.rawPath))
      return result;
    checked.add(event.rawPath);
    const accepted = acceptanceIn(result);
    const fault = await faultIn(accepted, beacon);
    if (!fault) return result;
    const warning = `False lock: the lock of round ${accepted.round} at table ${accepted.table} ${fault}. ${ADVICE}`;
    console.error(warning);
    return { ...result, headers: { ...result.headers, "fairshoe-warning": warning } };
  };
}
