// A player's token is `fst_<key version>.<grant>.<HMAC>`, so checking it costs no read.

import { createHmac, timingSafeEqual } from "node:crypto";
import type { Grant } from "../../shared/contract/grant.ts";
import { refuse } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { activeKey, type Key, type Keyring, loadKeyring } from "./keyring.ts";

const macOf = ({ tokens }: Key, body: string): string => createHmac("sha256", tokens).update(body).digest("base64url");

export function issueToken(keyring: Keyring, now: number, grant: Grant): string {
  const key = activeKey(keyring, now);
  const body = Buffer.from(JSON.stringify(grant)).toString("base64url");
  return `fst_${key.version}.${body}.${macOf(key, body)}`;
}

export async function readToken(ports: Ports, token: string): Promise<Grant> {
  const [, version, body, mac] = /^fst_(\d{1,6})\.([\w-]{1,600})\.([\w-]{43})$/.exec(token) ?? [];
  if (!body || !mac) refuse("unauthorized", "This is not a player's token.", "authorization");
  const issuedIt = (key: Key): boolean => key.version === Number(version);
  const key = (await loadKeyring(ports, issuedIt)).find(issuedIt);
  if (!key || !timingSafeEqual(Buffer.from(mac), Buffer.from(macOf(key, body)))) {
    refuse("unauthorized", "The token was not issued here.", "authorization");
  }
  const grant: Grant = JSON.parse(Buffer.from(body, "base64url").toString());
  if (key.jwk.revokedAt || ports.now() >= (grant.expiresAt ?? Number.POSITIVE_INFINITY)) {
    refuse("token-expired", "Put the session again for a new token.", "authorization");
  }
  return grant;
}

/** The token rides in the fragment, which a browser sends to no server. `language` lets the page load no other. */
export function pageUrl(origin: string, { table, scope }: Grant, token: string, language?: string): string {
  const query = language ? `?lang=${language}` : "";
  return `${origin}/play${query}#${new URLSearchParams({ table, token, ...(scope === "read" && { readonly: "1" }) })}`;
}
