import { describe, expect, it } from "vitest";
import { House, typesOf } from "../support/house.js";

const restore = (house) => Object.assign(house, { home: "a copy" });
const reconcile = (house, ...agreements) => house.do("reconcile", { agreements });

describe("a table restored from a backup", () => {
  it.each(["placeBet", "catchUp", "transfer", "leave", "confirmPayments", "revealOnRequest"])("refuses %s", (type) => {
    expect(restore(new House()).do(type)).toEqual({
      code: "table-frozen",
      detail: expect.stringContaining("will not deal again"),
    });
  });

  it("is not frozen if it was closed and paid up before", () => {
    const house = new House();
    house.do("closeTable");
    expect(house.table.status).toBe("closed");
    expect(restore(house).do("closeTable")).toBeUndefined();
  });

  it("is frozen if it had closed with a credit still owed, and then keeps that debt", () => {
    const house = new House({ wallet: "seamless" });
    house.bet();
    house.debit("ok");
    house.do("closeTable");
    expect(house.table.status).toBe("closed");
    expect(restore(house).do("closeTable").code).toBe("table-frozen");
    expect(reconcile(house)).toEqual([]);
    expect(typesOf(house.table.owed)).toEqual(["credit"]);
  });

  it("closes for good at the agreed balances", () => {
    const house = new House({ sessions: ["ann", "bob"] });
    house.bet();
    const agreed = [
      { session: "ann", balance: 300 },
      { session: "bob", balance: 1000 },
    ];
    const notFrozen = { code: "forbidden", field: "table", detail: "The table is not frozen." };
    expect(reconcile(house, ...agreed)).toEqual(notFrozen);
    expect(reconcile(restore(house), agreed[0])).toEqual({
      code: "invalid-request",
      field: "balance",
      detail: "Session bob needs an agreed balance.",
    });
    expect(reconcile(house, ...agreed)).toMatchObject([
      { type: "voided", reason: "restored", wager: { seat: 1 }, debit: undefined },
      { type: "voided", reason: "restored" },
      { type: "adjusted", session: "ann", amount: -700 },
      { type: "left", reason: "restored", balance: 300 },
      { type: "left", reason: "restored", balance: 1000 },
      { type: "revealed", reason: "restored", nextCommitment: undefined },
    ]);
    expect(house.table).toMatchObject({ status: "closed", seats: [] });
    expect(reconcile(house, ...agreed)).toEqual(notFrozen);
  });

  it.each([
    [true, ["credit", "rollback"]],
    [false, ["credit"]],
  ])("with a debit open and rollBack %s, owes %o", (rollBack, owed) => {
    const house = new House({ wallet: "seamless" });
    house.bet();
    house.debit("ok");
    house.bet();
    expect(reconcile(restore(house))).toMatchObject({ code: "invalid-request", field: "rollBack" });
    expect(typesOf(reconcile(house, { session: "ann", rollBack }))).toEqual(["voided", "left", "revealed"]);
    expect(typesOf(house.table.owed)).toEqual(owed);
  });

  it("needs no agreement for a seamless seat with no bet open, and keeps what it owes", () => {
    const house = new House({ wallet: "seamless", sessions: ["ann", "bob"] });
    house.bet();
    house.debit("refused");
    expect(typesOf(reconcile(restore(house)))).toEqual(["voided", "left", "left", "revealed"]);
    expect(typesOf(house.table.owed)).toEqual(["rollback"]);
  });

  it("reveals its seed once, though its shoe was waiting to end", () => {
    const house = new House({ wallet: "seamless" });
    house.bet();
    house.do("endShoeByOps");
    const events = reconcile(restore(house), { session: "ann", rollBack: true });
    expect(typesOf(events)).toEqual(["voided", "left", "revealed"]);
  });

  it("reveals nothing again if it had closed", () => {
    const house = new House();
    house.do("leave");
    expect(reconcile(restore(house))).toEqual([]);
  });
});
