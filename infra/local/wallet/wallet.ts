// The reference seamless wallet. A partner's own needs only what signed-call.ts and ledger.ts do.
import * as z from "zod/mini";
import { between, CurrencyCode, PlayerId, Slug } from "../../../shared/contract/fields.ts";
import { SessionClosed, WALLET_CALLS, type WalletCall, type WalletCallName } from "../../../shared/contract/wallet.ts";
import { MAX_BALANCE } from "../../../shared/rules/money.ts";
import { readJson } from "../http.ts";
import type { Endpoints } from "../local-routes.ts";
import { Fault, misbehave, takeFault } from "./faults.ts";
import type { Ledger } from "./ledger.ts";
import { readSignedCall } from "./signed-call.ts";

const CALLS_KEPT = 1000;
const Balance = z.strictObject({
  partner: Slug,
  player: PlayerId,
  currency: CurrencyCode,
  balance: between(0, MAX_BALANCE),
});

function ofPlayer<Row extends { player: string }>(rows: Row[], query: URLSearchParams): Row[] {
  return rows.filter(({ player }) => player === (query.get("player") ?? player));
}

export function referenceWallet(ledger: Ledger, secretsOf: (partner: string) => string[]): Endpoints {
  const faults: Fault[] = [];
  const calls: { call: WalletCallName; player: string; fault?: Fault["fault"] }[] = [];
  const events = new Map<string, SessionClosed>();
  return {
    [`POST /(${Object.keys(WALLET_CALLS).join("|")})`]: async ({ request, response, captured }) => {
      const name = captured as WalletCallName;
      const call = await readSignedCall<WalletCall>(WALLET_CALLS[name], request, secretsOf);
      const fault = takeFault(faults, name, call.player);
      if (calls.push({ call: name, ...call, fault: fault?.fault }) > CALLS_KEPT) calls.shift();
      return fault ? misbehave(fault, response, () => ledger.apply(name, call)) : ledger.apply(name, call);
    },

    // An event can come twice, so it is kept under its id.
    "POST /events": async ({ request }) => {
      const event = await readSignedCall(SessionClosed, request, secretsOf);
      if (events.set(event.eventId, event).size > CALLS_KEPT) events.delete(events.keys().next().value as string);
      return {};
    },

    // The rest is for whoever runs the sandbox.
    "GET /ledger": ({ query }) => ({ entries: ofPlayer(ledger.entries, query) }),
    "GET /calls": ({ query }) => ({ calls: ofPlayer(calls, query) }),
    "GET /events": ({ query }) => ({ events: ofPlayer([...events.values()], query) }),
    "PUT /balances": async ({ request }) => {
      const { balance, ...account } = await readJson(request, Balance);
      ledger.setBalance(account, balance);
      return { ...account, balance };
    },
    "POST /faults": async ({ request }) => {
      faults.push(await readJson(request, Fault));
      return { faults };
    },
    "DELETE /faults": () => {
      faults.length = 0;
      return { faults };
    },
  };
}
