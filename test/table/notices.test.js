import { describe, expect, it } from "vitest";
import { dueDebts } from "../../shared/table/retries.ts";
import { debtsOf, isFinished, transactionId } from "../../shared/table/state.ts";
import { House, START } from "../support/house.js";

function visit(house, session, more) {
  house.join(session, { announced: true, ...more });
  house.do("leave", { session });
  return house.table.notices.at(-1);
}

describe("a session.closed event", () => {
  it("is owed only for a session whose partner had an events URL", () => {
    const house = new House({ sessions: ["ann"] });
    house.do("leave");
    expect(house.table.notices).toBeUndefined();
    visit(house, "bob", { balance: 70, hasMetadata: true });
    expect(house.table.notices).toEqual([
      {
        type: "session.closed",
        id: expect.stringMatching(/^[0-9a-f]{24}-closed$/),
        seat: 1,
        session: "bob",
        player: "BOB",
        hasMetadata: true,
        reason: "partner",
        round: 1,
        amount: 70,
        owedAt: START,
      },
    ]);
  });

  it("keeps its table unfinished until it is acknowledged, by its own id", () => {
    const house = new House({ sessions: [] });
    const [first, second] = [visit(house, "ann"), visit(house, "bob")];
    house.do("closeTable");
    expect(house.do("confirmPayments", { transactionIds: [first.id] })).toEqual([]);
    expect([house.table.notices, isFinished(house.table)]).toEqual([[second], false]);
    house.do("confirmPayments", { transactionIds: [second.id] });
    expect([house.table.notices, isFinished(house.table)]).toEqual([undefined, true]);
  });

  it("is due at once", () => {
    const house = new House({ sessions: [] });
    const events = [visit(house, "ann"), visit(house, "bob")];
    expect(dueDebts(house.table, START)).toEqual(events);
  });

  it("waits out its backoff though the wallet answers, since it goes to another URL", () => {
    const house = new House({ sessions: ["ann"], wallet: "seamless" });
    house.bet();
    house.debit("refused");
    const { id } = visit(house, "bob");
    house.do("confirmPayments", { transactionIds: [], failures: { [id]: "status 500" } });
    house.do("confirmPayments", { transactionIds: house.table.owed.map(transactionId) });
    expect(debtsOf(house.table).map(({ tried }) => tried)).toEqual([{ at: START, cause: "status 500" }]);
    expect([999, 1000].map((ms) => dueDebts(house.table, START + ms).length)).toEqual([0, 1]);
  });

  it("has the same id however much was played before the close", () => {
    const ids = [0, 2].map((rounds) => {
      const house = new House({ sessions: [] });
      house.join("ann", { announced: true });
      for (let round = 0; round < rounds; round++) house.bet() && house.deal();
      house.do("leave");
      return [house.table.notices[0].id, house.table.round];
    });
    expect(ids).toEqual([
      [ids[0][0], 1],
      [ids[0][0], 3],
    ]);
  });

  it.each([
    ["transfer", 70, [70]],
    ["transfer", 0, []],
    ["seamless", undefined, []],
  ])("after a restore, on a %s wallet with %s agreed, announces %j", (wallet, balance, announced) => {
    const house = new House({ sessions: [], wallet });
    house.join("ann", { announced: true });
    house.home = "restored";
    house.do("reconcile", { agreements: [{ session: "ann", balance }] });
    expect([house.table.status, debtsOf(house.table).map(({ amount }) => amount)]).toEqual(["closed", announced]);
  });

  it("stops the seating once 100 are unanswered", () => {
    const house = new House({ sessions: [] });
    for (let number = 0; number < 100; number++) visit(house, `guest-${number}`);
    expect(house.join("ann")).toEqual({
      code: "payments-pending",
      detail: "100 session.closed events of this table await an answer from the events URL.",
      retryAfterSeconds: 60,
    });
  });
});
