// A seamless wallet that shares no rule with the reference one, and can be given any one flaw that wallets have.
import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, readBody, sendJson, serverFor } from "../../infra/local/http.ts";

const KEY = Buffer.alloc(32, 7);
export const SECRET = `whsec_${KEY.toString("base64")}`;

/** The time between a read and the write that trusts it. Many short waits let other calls in, even on a busy machine. */
async function gap() {
  for (let turn = 0; turn < 30; turn++) await sleep(1);
}

function isAuthentic(has, headers, text) {
  const { "webhook-id": id, "webhook-timestamp": time, "webhook-signature": signatures } = headers;
  if (!signatures) return has("obeys unsigned calls");
  if (Math.abs(Date.now() / 1000 - time) > 300 && !has("ignores the timestamp")) return false;
  const read = signatures.split(" ").slice(0, has("reads only the first signature") ? 1 : undefined);
  return read.includes(`v1,${createHmac("sha256", KEY).update(`${id}.${time}.${text}`).digest("base64")}`);
}

function books(has) {
  const account = { balance: 100_000 };
  const [outcomes, taken, rolledBack] = [new Map(), new Map(), new Set()];

  // Each gives the change to the balance, or undefined to refuse.
  const decide = {
    debit({ transactionId, amount }) {
      if (rolledBack.has(transactionId) && !has("takes a debit after its rollback")) return;
      if (amount > account.balance && !has("allows an overdraft")) return;
      taken.set(transactionId, amount);
      return -amount - (has("takes a fee on debits") ? 1 : 0);
    },
    credit({ debitId, amount }) {
      if (amount === 0 && has("refuses a credit of zero")) return;
      return has("pays only the stake") ? Math.min(amount, taken.get(debitId)) : amount;
    },
    rollback({ debitId, amount }) {
      rolledBack.add(debitId);
      if (!outcomes.has(debitId)) return has("refuses a rollback with no debit") ? undefined : 0;
      if (!taken.has(debitId)) return has("pays back a refused debit") ? amount : 0;
      if (has("deletes a debit on its rollback")) for (const kept of [outcomes, rolledBack]) kept.delete(debitId);
      return has("keeps the stake on a rollback") ? 0 : taken.get(debitId);
    },
  };

  async function pay(name, call) {
    const id = call.transactionId;
    const again = has(name === "debit" ? "takes a debit again" : `pays a ${name} again`) && outcomes.get(id);
    if (outcomes.has(id) && !again) return outcomes.get(id) && !has(`refuses a repeated ${name}`);
    if (name === "credit" && has("has no unique index")) await gap();
    if (name === "debit" && has("does not lock a debit against its rollback") && !rolledBack.has(id)) {
      await gap();
      rolledBack.delete(id);
      if (outcomes.has(id)) return outcomes.get(id);
    }
    const change = decide[name](call);
    if (change !== undefined || !has("forgets refusals")) outcomes.set(id, change !== undefined);
    if (change === undefined) return false;
    const read = account.balance;
    if (name === "debit" && has("loses updates to the balance")) await gap();
    account.balance = read + change;
    return true;
  }
  return { account, pay };
}

export async function startFlawedWallet(flaw) {
  const has = (name) => name === flaw;
  const { account, pay } = books(has);
  const server = serverFor(async (request, response) => {
    const [name, text] = [request.url.slice(1), String(await readBody(request))];
    if (has("never answers")) return;
    if (has("redirects")) return response.writeHead(308, { location: request.url }).end();
    const authentic = isAuthentic(has, request.headers, text);
    const obeyed = authentic || has("moves money before it checks the signature");
    const before = account.balance;
    const done = obeyed && (name === "balance" || (await pay(name, JSON.parse(text))));
    if (!authentic) return sendJson(response, 401, {});
    if (!done) return sendJson(response, 402, { status: "refused" });
    const units = has("answers the old balance") ? before : account.balance;
    const balance = has("answers in major units") ? (units / 100).toFixed(2) : units;
    const debug = has("answers with 70 KB") ? "x".repeat(70_000) : undefined;
    sendJson(response, has("answers ok with status 500") ? 500 : 201, { status: "ok", balance, debug });
  });
  return { url: await listen(server, 0), close: () => server.close().closeAllConnections() };
}
