import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkWallet } from "../../clients/cli/wallet-check/check.ts";
import { RULES } from "../../clients/cli/wallet-check/rules.ts";
import { PLAY_MONEY } from "../../infra/local/wallet/ledger.ts";
import { cli, startServer } from "../support/server.js";
import { SECRET, startFlawedWallet } from "./flawed-wallet.js";

describe("against the reference wallet", () => {
  let server;
  beforeAll(async () => {
    server = await startServer({ sweepSeconds: 0 });
  });
  afterAll(() => server.stop());

  const check = (args = [], secret = server.webhookSecret, url = server.wallet.url) =>
    cli(["wallet-check", url, ...args], { env: { FAIRSHOE_WEBHOOK_SECRET: secret } });

  test("every rule is kept, and the balance ends as it began", async () => {
    const { code, stdout } = await check(["--json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      ok: true,
      advice: [],
      rules: RULES.map(({ id }) => ({ rule: id, status: "kept" })),
      balance: { before: PLAY_MONEY, after: PLAY_MONEY },
    });
    expect(code).toBe(0);
  });

  test("the test player may have an operator's own id and currency", async () => {
    const { code } = await check(["--player", "玩家+1@example.com", "--session", "_q+8=", "--currency", "GC"]);
    expect([code, (await server.wallet.ledger("玩家+1@example.com"))[0].currency]).toEqual([0, "GC"]);
  });

  test("another partner's secret fails the first rule, and no other is judged", async () => {
    const { code, stdout } = await check([], SECRET);
    expect(stdout).toMatch(/^BROKEN +answers .*\n.*status 401.*\n\nThe wallet breaks: answers\.\nNo other rule can be/);
    expect(code).toBe(1);
  });

  test("its events URL keeps the rules for events, and another secret is not acknowledged", async () => {
    const url = `${server.wallet.url}/events`;
    expect(await check(["--events", "--metadata", "token=a=b"], undefined, url)).toMatchObject({ code: 0 });
    const { events } = (await server.call("GET", "/_local/wallet/events")).body;
    expect(events).toMatchObject([{ type: "session.closed", balance: 0, metadata: { token: "a=b" } }]);
    expect(await check(["--events"], SECRET, url)).toMatchObject({ code: 1, stdout: expect.stringContaining("401") });
  });

  test("unusable input moves no money", async () => {
    await server.wallet.setBalance("poor", 499);
    for (const [run, message] of [
      [check(["--player", "poor"]), "Player poor has 499 and needs 500."],
      [check(["--player", "poor"], "whsec_???"), "The webhook secret must be whsec_ and base64"],
      [check(["--player", "poor"], undefined, `${server.wallet.url}?key=1`), "with no query or password"],
    ]) {
      expect(await run).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
    expect(await server.wallet.ledger("poor")).toHaveLength(1);
  });
});

async function brokenBy(flaw) {
  const wallet = await startFlawedWallet(flaw);
  const player = { partner: "acme", player: "test", session: "test", currency: "USD" };
  const { rules } = await checkWallet(wallet.url, { ...player, secret: SECRET, stake: 100 }, () => {});
  wallet.close();
  return rules.filter(({ status }) => status === "broken").map(({ rule }) => rule);
}

const FLAWS = {
  "answers in major units": "answers",
  "answers ok with status 500": "answers",
  redirects: "answers",
  "answers with 70 KB": "answers",
  "never answers": "answers",
  "obeys unsigned calls": "signature",
  "moves money before it checks the signature": "signature",
  "ignores the timestamp": "timestamp",
  "reads only the first signature": "rotation",
  "takes a fee on debits": "debit",
  "pays only the stake": "credit",
  "refuses a credit of zero": "zero-credit",
  "keeps the stake on a rollback": "rollback",
  "answers the old balance": "new-balance",
  "allows an overdraft": "funds",
  "takes a debit again": "repeated-debit",
  "refuses a repeated debit": "repeated-debit",
  "pays a credit again": "repeated-credit",
  "pays a rollback again": "repeated-rollback",
  "forgets refusals": "repeated-refusal",
  "refuses a rollback with no debit": "lone-rollback",
  "pays back a refused debit": "refused-rollback",
  "takes a debit after its rollback": "late-debit",
  "deletes a debit on its rollback": "debit-after-end",
  "has no unique index": "racing-copies",
  "loses updates to the balance": "racing-debits",
  "does not lock a debit against its rollback": "racing-rollback",
};

describe("against a second, independent wallet", () => {
  test("with no flaw, no rule is broken", async () => {
    expect(await brokenBy(undefined)).toEqual([]);
  });

  test("every rule has a flaw that breaks it", () => {
    expect(new Set(Object.values(FLAWS))).toEqual(new Set(RULES.map(({ id }) => id)));
  });

  test.each(Object.entries(FLAWS))("one that %s breaks only %s", async (flaw, rule) => {
    expect(await brokenBy(flaw)).toEqual([rule]);
  });
});
