// The page's own address. The token stays in its fragment, which a browser sends to no server.
import { type Grant, grantIn, parseLaunchUrl, type TableAccess } from "../../sdk/index.ts";
import type { State } from "./state/state.ts";

export interface Link extends TableAccess {
  /** Names the session in the tab's storage. */
  name: string;
  access: State["access"];
  expiresAt?: number;
}

/** A messenger may add a fragment of its own to the lobby's address. */
export function namesTable(fragment: string): boolean {
  return /[#&](table|token)\b/.test(fragment);
}

/** Undefined for a link that was cut short. */
export function readLink(href: string): Link | undefined {
  try {
    const { readOnly, ...link } = parseLaunchUrl(href);
    const { partner, table, session, expiresAt } = grantIn(link.token) as Grant;
    const playing = partner === "demo" ? "demo" : "play";
    return { ...link, name: `${partner}/${table}/${session}`, access: readOnly ? "read" : playing, expiresAt };
  } catch {
    return undefined;
  }
}

/** Puts a new token in the address, so that a reload has it. A token for another session is not taken. */
export function renewLink({ name, table }: Link, token: string): Link | undefined {
  const address = new URL(`#${new URLSearchParams({ table, token })}`, location.href);
  const renewed = readLink(address.href);
  if (renewed?.name !== name) return;
  history.replaceState(history.state, "", address);
  return renewed;
}
