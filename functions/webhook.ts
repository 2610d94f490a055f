// Every call to a partner goes out through here, signed as Standard Webhooks specifies.
import { createHmac } from "node:crypto";
import { present } from "../shared/assert.ts";
import type { HttpOutcome } from "../shared/contract/wallet-reply.ts";
import { WALLET_TIMEOUT_MS } from "../shared/contract/wallet-reply.ts";
import { loadKeyring } from "./keys/keyring.ts";
import { sealedBy, unseal } from "./keys/sealing.ts";
import type { Ports } from "./ports.ts";
import type { Profile } from "./store/partners.ts";

export function webhookSecretPlace(partner: string): string {
  return `webhook#${partner}`;
}

/** Signs once with each live secret. */
export async function postSigned(
  ports: Ports,
  profile: Profile,
  url: string,
  id: string,
  message: object,
): Promise<HttpOutcome> {
  const { secrets } = profile;
  const keyring = await loadKeyring(ports, sealedBy(present(secrets.at(-1), "a webhook secret")));
  const body = JSON.stringify(message);
  const timestamp = String(Math.floor(ports.now() / 1000));
  const signatures = secrets.map((sealed) => {
    const secret = unseal(keyring, webhookSecretPlace(profile.id), sealed);
    return `v1,${createHmac("sha256", secret).update(`${id}.${timestamp}.${body}`).digest("base64")}`;
  });
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.join(" "),
  };
  return ports.request({ url, headers, body, timeoutMs: WALLET_TIMEOUT_MS });
}
