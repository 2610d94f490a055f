// Calls a partner's wallet as the service would, and as a forger might.
import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { present } from "../../../shared/assert.ts";
import type { WalletCall, WalletCallName } from "../../../shared/contract/wallet.ts";
import {
  type HttpOutcome,
  judgeReply,
  readReply,
  WALLET_TIMEOUT_MS,
  type WalletOutcome,
} from "../../../shared/contract/wallet-reply.ts";
import { MAX_STAKE } from "../../../shared/rules/money.ts";

/** What the wallet did against the rule being checked. */
export class Breach extends Error {}

export interface Call {
  name: WalletCallName;
  id: string;
  body: WalletCall<"balance"> & Partial<WalletCall<"credit">>;
}

export interface Signing {
  /** One signature for each, in place of the partner's secret. */
  secrets?: string[];
  at?: Date;
  /** What to sign in place of the body. */
  text?: string;
}

export interface Wallet {
  url: string;
  secret: string;
  account: WalletCall<"balance">;
}

/** The service's own verdict, and for the partner's eyes what the wallet answered. */
type Reply = WalletOutcome & { answered: string };

export const newId = (): string => `check-${randomBytes(8).toString("hex")}`;
export const strangeSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

export function shown(reply: HttpOutcome): string {
  if ("failure" in reply) return "";
  const hint = reply.status === 401 ? " (are --secret and --partner right?)" : "";
  return `, with ${JSON.stringify(reply.json)?.slice(0, 160) ?? "no JSON"}${hint}`;
}

export class Probe {
  /** What would serve players better, though the wallet breaks no rule. */
  readonly advice: string[] = [];
  readonly #wallet: Wallet;
  /** Debits that no credit or rollback has ended. */
  readonly #open = new Map<string, Call>();
  #round = 0;

  constructor(wallet: Wallet) {
    this.#wallet = wallet;
  }

  get account(): WalletCall<"balance"> {
    return this.#wallet.account;
  }

  get secret(): string {
    return this.#wallet.secret;
  }

  /** Like the other builders, this sends nothing. */
  balanceCall(): Call {
    return { name: "balance", id: newId(), body: this.#wallet.account };
  }

  debit(amount: number): Call {
    const id = `${newId()}-debit`;
    const round = ++this.#round;
    const roundId = `${this.account.table}-${round}-${randomBytes(8).toString("hex")}`;
    const bet = { round, roundId, roundClosed: false, amount, bets: { banker: Math.min(amount, MAX_STAKE) } };
    return { name: "debit", id, body: { ...this.account, transactionId: id, ...bet } };
  }

  credit(debit: Call, amount: number): Call {
    const id = debit.id.replace(/debit$/, "credit");
    return {
      name: "credit",
      id,
      body: { ...debit.body, transactionId: id, debitId: debit.id, roundClosed: true, amount },
    };
  }

  rollback(debit: Call): Call {
    const id = debit.id.replace(/debit$/, "rollback");
    return { name: "rollback", id, body: { ...debit.body, transactionId: id, debitId: debit.id, roundClosed: true } };
  }

  post(path: string, id: string, message: object, signing: Signing = {}): Promise<HttpOutcome> {
    const { secrets = [this.secret], at = new Date(), text } = signing;
    const body = JSON.stringify(message);
    const signatures = secrets.map((secret) => new Webhook(secret).sign(id, at, text ?? body));
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
      ...(signatures.length > 0 && { "webhook-signature": signatures.join(" ") }),
    };
    const signal = AbortSignal.timeout(WALLET_TIMEOUT_MS);
    // Under `redirect: "error"`, Node 20 loses the signal at a garbage collection, and then waits for ever.
    const reply = fetch(this.#wallet.url + path, { method: "POST", headers, body, redirect: "manual", signal });
    return readReply(reply, signal);
  }

  async send(call: Call, signing?: Signing): Promise<Reply> {
    if (call.name === "debit" && !this.#open.has(call.id)) this.#open.set(call.id, call);
    const answer = await this.post(`/${call.name}`, call.id, call.body, signing);
    const reply = { ...judgeReply(call.name, answer), answered: shown(answer) };
    if (reply.status === "ok" && call.body.debitId) this.#open.delete(call.body.debitId);
    return reply;
  }

  /** Sends a call that must get `status`. `what` names it in the breach. */
  async expect(status: "ok" | "refused", call: Call, what: string, signing?: Signing): Promise<Reply> {
    const reply = await this.send(call, signing);
    if (reply.status === status) return reply;
    throw new Breach(
      `${what} should be ${status}, and got ${reply.status === "ok" ? "ok" : reply.cause}${reply.answered}`,
    );
  }

  /** Resolves to the balance in the answer, if the service could use it. */
  async ok(call: Call, what = `A ${call.name} call`, signing?: Signing): Promise<number | undefined> {
    const reply = await this.expect("ok", call, what, signing);
    return reply.status === "ok" ? reply.balance : undefined;
  }

  async balance(): Promise<number> {
    return present(await this.ok(this.balanceCall()), "the balance");
  }

  /** Checks by how much `act` changes the balance. */
  async moves(expected: number, what: string, act: () => Promise<unknown>): Promise<void> {
    const before = await this.balance();
    await act();
    const moved = (await this.balance()) - before;
    if (moved !== expected)
      throw new Breach(`${what} should change the balance by ${expected}, and changed it by ${moved}`);
  }

  /** Rolls back what a check left open, as the service would. */
  async tidy(): Promise<void> {
    for (const debit of this.#open.values()) await this.send(this.rollback(debit));
    this.#open.clear();
  }
}
