// The calls that we make to a partner.
import { WALLET_CODES } from "../errors.ts";
import { refTo, type SchemaName } from "./schemas.ts";

const SIGNED = {
  "webhook-id": "The transaction id or event id, which is the same on every try.",
  "webhook-timestamp": "When this try was signed, in seconds since 1970.",
  "webhook-signature": "As Standard Webhooks specifies, with one signature for each live secret.",
};

const content = (name: SchemaName): object => ({ "application/json": { schema: refTo(name) } });

const WALLET_ANSWER = {
  200: {
    description: `Within 3 s. An \`ok\` counts under any 2xx status. Of a refusal's reasons, only these reach the player: ${WALLET_CODES.join(", ")}.`,
    content: content("WalletAnswer"),
  },
};

function webhook(operationId: string, summary: string, body: SchemaName, responses: object = WALLET_ANSWER): object {
  const parameters = Object.entries(SIGNED).map(([name, description]) => {
    return { name, in: "header", required: true, description, schema: { type: "string" } };
  });
  const requestBody = { required: true, content: content(body) };
  return { post: { operationId, summary, security: [], parameters, requestBody, responses } };
}

export function webhooks(): Record<string, object> {
  return {
    balance: webhook("walletBalance", "At the wallet's /balance: give the player's balance", "BalanceCall"),
    debit: webhook("walletDebit", "At the wallet's /debit: take a bet's stakes, or refuse", "DebitCall"),
    credit: webhook("walletCredit", "At the wallet's /credit: add a dealt bet's return, even if 0", "FollowingCall"),
    rollback: webhook(
      "walletRollback",
      "At the wallet's /rollback: return what a debit took, if anything",
      "FollowingCall",
    ),
    "session.closed": webhook("sessionClosed", "At the events URL: a session has closed", "SessionClosed", {
      "2XX": { description: "Acknowledged. After any other answer the event is sent again." },
    }),
  };
}
