import { describe, expect, it } from "vitest";
import { MAX_BETTING_BALANCE } from "../../shared/rules/money.ts";
import { owedTo } from "../../shared/table/payments.ts";
import { transactionId } from "../../shared/table/state.ts";
import { House, START, typesOf } from "../support/house.js";

const seamless = (more) => new House({ wallet: "seamless", balance: 0, ...more });
const payment = (type, amount) => ({
  type,
  wager: "n-2",
  seat: 1,
  session: "ann",
  player: "ANN",
  round: 1,
  amount,
  owedAt: START,
  bets: type === "debit" ? undefined : expect.any(Object),
});

describe("a seamless wallet", () => {
  it("has the intent written before the debit, with no card, key or record", () => {
    const house = seamless();
    expect(house.bet({ player: 60, tie: 40 })).toEqual([
      {
        type: "placed",
        spot: expect.any(Object),
        debit: payment("debit", 100),
        bets: { player: 60, tie: 40 },
        clientSeed: "seed 1",
      },
    ]);
    expect(house.table).toMatchObject({ round: 1, owed: [], shoe: { coup: 1 }, seats: [{ funded: 0 }] });
    expect(house.seen(house.entries)).toEqual([]);
    expect(house.bet({ player: 10 })).toBeUndefined();
  });

  it.each([
    ["player", 200],
    ["banker", 0],
  ])("is owed one credit once a debit on %s is confirmed: %i", (bet, amount) => {
    const house = seamless();
    house.bet({ [bet]: 100 });
    const [{ seats }] = house.debit("ok");
    expect([seats[0].balance, seats[0].funded]).toEqual([900 + amount, undefined]);
    expect(house.table.owed).toEqual([payment("credit", amount)]);
  });

  it.each(["refused", "timeout", "unclear"])(
    "is owed a rollback after %s, which uses a round but no coup",
    (reason) => {
      const house = seamless({ balance: 7 });
      const { shoe } = house.table;
      house.bet();
      expect(house.debit(reason)).toMatchObject([
        { type: "voided", reason, wager: { bets: { banker: 100 }, clientSeed: "seed 1" } },
      ]);
      expect(house.table).toMatchObject({
        round: 2,
        shoe,
        owed: [payment("rollback", 100)],
        seats: [{ balance: 7, funded: 0 }],
      });
    },
  );

  it.each([
    [{ status: "refused", walletCode: "account-blocked" }, "refused", "account-blocked"],
    [{ status: "timeout" }, "unknown", undefined],
    [{ status: "unclear", walletCode: "account-blocked" }, "unknown", undefined],
  ])("that answers %j has its debit recorded as %s", (outcome, debit, walletCode) => {
    const house = seamless();
    house.bet();
    expect(house.do("settleDebit", { round: 1, outcome })).toMatchObject([{ debit, walletCode }]);
    expect(house.table.owed).toMatchObject([{ type: "rollback", debit }]);
  });

  it("has a debit recorded as taken when its bet comes late, or its round is voided", () => {
    const house = seamless({ sessions: ["ann", "bob"] });
    house.bet();
    house.debit("ok");
    house.bet(undefined, { session: "bob" });
    house.waitForBeacon(10_000);
    expect(house.debit("ok", { session: "bob" })).toMatchObject([{ reason: "late", debit: "taken" }]);
    expect(house.do("voidRoundByOps", { round: 1 })[0]).toMatchObject({ reason: "ops", debit: "taken" });
  });

  it.each([
    [250, 150],
    [40, 0],
    [MAX_BETTING_BALANCE + 500, MAX_BETTING_BALANCE],
  ])("that confirms a debit of 100 with no usable balance goes on from %i to %i", (balance, after) => {
    const house = seamless({ balance });
    house.bet({ banker: 100 });
    house.do("settleDebit", { round: 1, outcome: { status: "ok" } });
    expect(house.seat().balance).toBe(after);
  });

  it("is owed for each session apart", () => {
    const house = seamless({ sessions: ["ann", "bob"] });
    for (const [session, player] of Object.entries({ ann: 30, bob: 50 })) {
      house.bet({ player }, { session });
      house.debit("timeout", { session });
    }
    expect(["ann", "bob", "cy"].map((session) => owedTo(house.table, session))).toEqual([30, 50, 0]);
  });

  it("is not owed a stake that the wallet refused, though the rollback is", () => {
    const house = seamless({ sessions: ["ann"] });
    house.bet({ player: 30 }, { session: "ann" });
    house.debit("refused", { session: "ann" });
    expect(house.table.owed).toMatchObject([{ type: "rollback", amount: 30 }]);
    expect(owedTo(house.table, "ann")).toBe(0);
  });

  it("goes by the first outcome written, when two copies of a debit race", () => {
    const house = seamless();
    house.bet();
    house.debit("refused");
    expect(house.debit("ok")).toBeUndefined();
    house.bet();
    expect(house.debit("ok", { round: 1 })).toBeUndefined();
  });

  it("has a debit voided once its sender has been silent for 5 s", () => {
    const house = seamless();
    house.bet();
    house.now += 4999;
    expect(house.do("catchUp")).toBeUndefined();
    house.now += 1;
    expect(house.do("catchUp")).toMatchObject([{ type: "voided", reason: "timeout" }]);
  });

  it("gets three more copies of an open debit at once, and then one a second", () => {
    const house = seamless();
    const resend = (more) => house.do("resendDebit", { round: 1, ...more });
    expect(resend()).toBeUndefined();
    house.bet();
    expect([resend({ round: 2 }), resend({ session: "eve" })]).toEqual([undefined, undefined]);
    expect([resend(), resend(), resend()]).toEqual([[], [], []]);
    house.now += 999;
    expect(resend()).toMatchObject({
      detail: "This bet's debit is with the wallet. Send the same request again in 1 ms.",
      retryAfterSeconds: 1,
    });
    house.now += 1;
    expect(resend()).toEqual([]);
  });

  it("gets no copy of a debit that it has answered", () => {
    const house = seamless({ sessions: ["ann"] });
    house.bet();
    house.debit("ok");
    expect(house.do("resendDebit", { round: 1 })).toBeUndefined();
  });

  it("may refuse ten bets at once, and then the seat waits a second for each", () => {
    const house = seamless();
    for (let round = 1; round <= 10; round++) {
      house.bet();
      house.debit("refused");
      house.do("confirmPayments", { transactionIds: house.table.owed.map(transactionId) });
    }
    expect(house.bet()).toMatchObject({ detail: expect.stringMatching(/^This seat has voided .* in 1000 ms\.$/) });
    house.now += 1000;
    expect(typesOf(house.bet())).toEqual(["placed"]);
  });

  it("is asked for no more once a shoe has had 1,000 voids", () => {
    const betAfter = (voids) => {
      const house = seamless();
      house.bet();
      house.debit("ok");
      house.table.round += voids;
      return house.bet();
    };
    expect(typesOf(betAfter(999))).toEqual(["placed"]);
    expect(betAfter(1000)).toEqual({
      code: "limit-reached",
      detail: "This shoe has had 1000 voided bets. Reveal it to bet again.",
    });
  });

  it("is not debited when the seed is missing", () => {
    const house = seamless();
    house.vault.open = () => {
      throw new Error("no such key");
    };
    expect(() => house.bet()).toThrow("no such key");
  });

  it("stops a seat with eight payments unconfirmed, until one is", () => {
    const house = seamless();
    for (let round = 1; round <= 8; round++) {
      house.bet();
      house.debit(round % 2 ? "ok" : "refused");
    }
    const ids = house.table.owed.map(transactionId);
    expect([new Set(ids).size, ...ids.slice(0, 2)]).toEqual([8, "n-2-credit", "n-4-rollback"]);
    expect(house.bet()).toEqual({
      code: "payments-pending",
      detail: "8 payments to this player await the wallet.",
      retryAfterSeconds: 5,
    });
    const confirm = () => house.do("confirmPayments", { transactionIds: [ids[0], "unknown"] });
    expect([confirm(), confirm()]).toEqual([[{ type: "confirmed", payments: [payment("credit", 0)] }], undefined]);
    expect(house.table.owed.map(transactionId)).toEqual(ids.slice(1));
    expect(typesOf(house.bet())).toEqual(["placed"]);
  });

  it("keeps the shoe and the seat while a debit is open, and is still paid after the close", () => {
    const house = seamless();
    house.bet({ player: 100 });
    expect(house.do("revealOnRequest", { shoe: 1 })).toEqual({
      code: "bet-undecided",
      detail: "The shoe can end once the open bet is decided.",
      retryAfterSeconds: 1,
    });
    expect([house.do("endShoeByOps"), house.do("leave")]).toEqual([[], []]);
    expect(house.bet(undefined, { round: 2 })).toEqual({ code: "session-closed", detail: "The session is closing." });
    expect(house.debit("ok")).toMatchObject([
      { type: "dealt" },
      { type: "left", balance: 1100 },
      { reason: "ops" },
      { reason: "closed" },
    ]);
    expect(typesOf(house.do("confirmPayments", { transactionIds: ["n-2-credit"] }))).toEqual(["confirmed"]);
  });
});
