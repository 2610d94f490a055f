// What we say to a partner: the calls to its seamless wallet, and its events.

import { createHmac } from "node:crypto";
import { present } from "../../shared/assert.ts";
import { toIso } from "../../shared/calendar.ts";
import type { Metadata } from "../../shared/contract/fields.ts";
import type { SessionClosed, WalletCall, WalletCallName } from "../../shared/contract/wallet.ts";
import {
  type HttpOutcome,
  judgeAcknowledgement,
  judgeReply,
  WALLET_TIMEOUT_MS,
  type WalletOutcome,
} from "../../shared/contract/wallet-reply.ts";
import {
  type Debt,
  debtId,
  type Notice,
  type Payment,
  type TableRef,
  type Terms,
  transactionId,
} from "../../shared/table/state.ts";
import { decrypt, encryptedBy } from "../keys/encryption.ts";
import { loadKeyring } from "../keys/keyring.ts";
import { loadPartner, type Profile, webhookSecretPlace } from "../partners/partners.ts";
import { cached } from "../runtime/cache.ts";
import { Refused } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { count, logLine } from "../runtime/telemetry.ts";
import { findClaim } from "../sessions/claims.ts";
import type { Table } from "../table/commit.ts";
import { roundIdOf } from "../table/records.ts";

type AtTable = { ref: TableRef; terms: Terms };
/** A session that is still being opened has no claim yet, and brings its metadata along. */
type Who = { session: string; player: string; hasMetadata?: true; metadata?: Metadata };

const METADATA_MAX_AGE_MS = 600_000;

function metadataOf(app: App, partner: string, id: string): Promise<Metadata | undefined> {
  return cached(app, `metadata#${partner}#${id}`, METADATA_MAX_AGE_MS, async () => {
    return present(await findClaim(app, { kind: "session", partner, id }), "the session's claim").request.metadata;
  });
}

async function callAbout(app: App, { ref, terms }: AtTable, who: Who): Promise<WalletCall<"balance">> {
  const { partner, id: table } = ref;
  const { session, player } = who;
  const metadata = who.hasMetadata ? await metadataOf(app, partner, session) : who.metadata;
  return { partner, player, session, table, game: terms.game.id, currency: terms.currency.code, metadata };
}

/** What is cached may be older than the partner or its URL, so only a fresh read can show that one is missing. */
async function profileFor(app: App, partner: string, needed: "wallet" | "eventsUrl"): Promise<Profile> {
  const known = await loadPartner(app, partner);
  if (known?.profile[needed]) return known.profile;
  return present(await loadPartner(app, partner, 0), "the partner").profile;
}

async function call(app: App, name: WalletCallName, id: string, message: WalletCall): Promise<WalletOutcome> {
  const profile = await profileFor(app, message.partner, "wallet");
  const { url } = present(profile.wallet, "the partner's wallet");
  return judgeReply(name, await postSigned(app, profile, `${url}/${name}`, id, message));
}

async function announce(app: App, table: Table, notice: Notice): Promise<WalletOutcome> {
  const { type, id: eventId, owedAt, reason: closedBy, amount: balance } = notice;
  const profile = await profileFor(app, table.ref.partner, "eventsUrl");
  // Only ops' removing the URL may drop an event.
  if (!profile.eventsUrl) return { status: "ok" };
  const about = await callAbout(app, table, notice);
  const event: SessionClosed = { type, eventId, time: toIso(owedAt), ...about, closedBy, balance };
  return judgeAcknowledgement(await postSigned(app, profile, profile.eventsUrl, eventId, event));
}

/** A line of its own for each call that was not `ok`, since one invocation can make many. */
function report(app: App, { ref }: AtTable, call: string, transactionId: string, outcome: WalletOutcome): void {
  if (outcome.status === "ok") return;
  if (outcome.status !== "refused") count(app, "WalletFailures");
  const about = { requestId: app.noted.requestId, partner: ref.partner, table: ref.id, call, transactionId };
  logLine(app, { level: "warn", ...about, cause: outcome.cause });
}

async function paymentCall(app: App, table: Table, payment: Payment): Promise<WalletOutcome> {
  const { type, wager, round, amount, bets } = payment;
  const id = transactionId(payment);
  const roundClosed = type !== "debit";
  const debitId = roundClosed ? transactionId({ wager, type: "debit" }) : undefined;
  const roundId = roundIdOf(table.ref, table.entry.state, payment);
  const about = await callAbout(app, table, payment);
  return call(app, type, id, { transactionId: id, debitId, ...about, round, roundId, roundClosed, amount, bets });
}

export async function sendDebit(app: App, table: Table, debit: Payment): Promise<WalletOutcome> {
  const outcome = await paymentCall(app, table, debit);
  report(app, table, debit.type, transactionId(debit), outcome);
  return outcome;
}

/** Undefined if `patience` ends first. The partner may still take it, and nothing is held against it. */
export async function sendDebt(
  app: App,
  table: Table,
  debt: Debt,
  patience?: Promise<unknown>,
): Promise<WalletOutcome | undefined> {
  const sent = debt.type === "session.closed" ? announce(app, table, debt) : paymentCall(app, table, debt);
  const outcome = await (patience ? Promise.race([sent, patience.then(() => undefined)]) : sent);
  if (outcome) report(app, table, debt.type, debtId(debt), outcome);
  return outcome;
}

export async function walletBalance(app: App, table: AtTable, who: Who): Promise<number> {
  const id = `${app.random(12).toString("hex")}-balance`;
  const outcome = await call(app, "balance", id, await callAbout(app, table, who));
  report(app, table, "balance", id, outcome);
  if (outcome.status === "ok") return present(outcome.balance, "the balance");
  const detail = `The wallet's balance call ended as: ${outcome.status}.`;
  throw new Refused({ code: "wallet-unavailable", detail, retryAfterSeconds: 1, walletCode: outcome.walletCode });
}

// Every call to a partner goes out through here, signed as Standard Webhooks specifies.

/** Signs once with each live secret. */
async function postSigned(
  ports: Ports,
  profile: Profile,
  url: string,
  id: string,
  message: object,
): Promise<HttpOutcome> {
  const { secrets } = profile;
  const keyring = await loadKeyring(ports, encryptedBy(present(secrets.at(-1), "a webhook secret")));
  const body = JSON.stringify(message);
  const timestamp = String(Math.floor(ports.now() / 1000));
  const signatures = secrets.map((encrypted) => {
    const secret = decrypt(keyring, webhookSecretPlace(profile.id), encrypted);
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
