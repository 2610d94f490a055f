import { describe, expect, it } from "vitest";
import { fullShoe } from "../../shared/rules/cards.ts";
import { MAX_BALANCE, MAX_BETTING_BALANCE } from "../../shared/rules/money.ts";
import { eventsOf } from "../../shared/table/state.ts";
import { House, START, typesOf } from "../support/house.js";

const ANN = { seat: 1, session: "ann", player: "ANN" };

// With these seeds, the first shoe goes Player, tie, tie, and the second opens Player, Banker.
describe("a private table", () => {
  it("opens with its player seated and a full shoe committed", () => {
    const { entries, table } = new House();
    expect(entries[0].events).toEqual([{ type: "opened" }, { type: "joined", ...ANN }]);
    expect(table).toEqual({
      terms: "terms",
      nonce: "n",
      home: "home",
      seq: 1,
      round: 1,
      shoe: {
        number: 1,
        firstRound: 1,
        coup: 1,
        commitment: expect.stringMatching(/^[0-9a-f]{64}$/),
        remaining: fullShoe(6),
        results: "",
        sealed: "sealed-1",
      },
      seats: [{ ...ANN, balance: 1000, funded: 1000, commission: 0, activeAt: START }],
      owed: [],
    });
  });

  it("takes a bet, deals and settles in one write, and leaves the state that it read alone", () => {
    const house = new House();
    const [before, copy] = [house.table, structuredClone(house.table)];
    house.now += 5;
    const [dealt, ...others] = house.bet({ player: 990, tie: 10 });
    expect(others).toEqual([]);
    expect(dealt.seats).toEqual([
      {
        ...ANN,
        bets: { player: { stake: 990, returned: 1980, commission: 0 }, tie: { stake: 10, returned: 0, commission: 0 } },
        balance: 1980,
        funded: 1000,
      },
    ]);
    expect(house.table).toMatchObject({
      seq: 2,
      round: 2,
      owed: [],
      shoe: { coup: 2, commitment: dealt.key, results: "P" },
    });
    expect(house.seat()).toEqual({ ...ANN, balance: 1980, funded: 1000, commission: 0, activeAt: START + 5 });
    expect([house.table.banker, house.table.nextRoundAt]).toEqual([undefined, undefined]);
    expect(before).toEqual(copy);
  });

  it.each([
    [{ round: 3 }, "wrong-round", "round", "The open round is 2."],
    [{ commitment: "0".repeat(64) }, "stale-commitment", "commitment", "Get the table again"],
    [{ stopped: "game" }, "stopped", undefined, "stopped for this game"],
    [{ bets: { big: 10 } }, "bet-not-open", "bets.big", "does not offer big"],
    [{ bets: { tie: 10 } }, "bet-not-open", "bets.tie", "closes after coup 1"],
    [{ bets: { player: 9 } }, "stake-outside-limits", "bets.player", "takes 10 to 1000"],
    [{ bets: { player: 500, banker: 401 } }, "insufficient-balance", "bets", "come to 901, and the balance is 900"],
  ])("refuses %o as %s, and writes nothing", (request, code, field, detail) => {
    const house = new House();
    house.bet();
    expect(house.bet(undefined, request)).toEqual({ code, field, detail: expect.stringContaining(detail) });
    expect(house.entries).toHaveLength(2);
  });

  it.each([
    [{ maxReturn: 199 }, "stake-outside-limits", "could return 200"],
    [{ opposingBets: false }, "bet-not-open", "not both"],
  ])("with %o refuses the bets together as %s", (rules, code, detail) => {
    const house = new House();
    Object.assign(house.terms, rules);
    const refusal = house.bet({ player: 100, banker: 100 });
    expect(refusal).toEqual({ code, field: "bets", detail: expect.stringContaining(detail) });
  });

  it("writes nothing for a round already dealt, or for a stranger", () => {
    const house = new House();
    house.bet();
    expect(house.bet(undefined, { round: 1 })).toBeUndefined();
    expect(house.bet(undefined, { session: "eve" })).toBeUndefined();
  });

  it("takes no bet whose win might not be a safe integer, and clips no win", () => {
    const house = new House({ balance: MAX_BETTING_BALANCE });
    house.bet({ player: 10 });
    expect(house.seat().balance).toBe(MAX_BETTING_BALANCE + 10);
    expect(house.bet()).toEqual({ code: "balance-limit", field: "bets", detail: "Cash out before betting again." });
  });

  it("keeps the game's least time between rounds", () => {
    const house = new House({ game: { minRoundSeconds: 3 } });
    house.bet();
    house.now += 1500;
    expect(house.bet()).toEqual({ code: "too-soon", detail: "The next round opens in 1500 ms.", retryAfterSeconds: 2 });
    house.now += 1500;
    expect(typesOf(house.bet())).toEqual(["dealt"]);
  });

  it("deals nothing from a seed that is not the committed one", () => {
    const house = new House();
    house.vault.open = () => house.seedOf(2);
    expect(() => house.bet()).toThrow("the stored seed does not match the commitment");
  });

  it.each([-1, 0.5])("writes nothing over a damaged balance of %d", (balance) => {
    const house = new House({ sessions: ["ann", "bob"] });
    house.seat("bob").balance = balance;
    expect(() => house.bet()).toThrow("a balance is out of range");
  });

  it("seats no second player, and has no shoe to pass", () => {
    const house = new House();
    expect(house.join("bob")).toMatchObject({ code: "seat-unavailable" });
    expect(house.do("declineShoe", { round: 1 })).toEqual({
      code: "wrong-table-kind",
      detail: "The shoe passes only at a shared table.",
    });
  });

  it("as a demo, refuses everything from the moment that it expires", () => {
    const house = new House({ expiresAt: START + 1 });
    expect(typesOf(house.bet())).toEqual(["dealt"]);
    house.now++;
    expect(house.bet()).toEqual({ code: "table-expired", detail: "Start a new demo session." });
  });
});

describe("a shoe", () => {
  it("is revealed and replaced in the write that deals its last coup", () => {
    const house = new House();
    expect([house.bet(), house.bet(), house.bet()].map(typesOf)).toEqual([["dealt"], ["dealt"], ["dealt", "revealed"]]);
    const { shoe } = house.table;
    expect(eventsOf(house.entries.at(-1), "revealed")).toMatchObject([
      { reason: "cut-card", seed: house.seedOf(1).toString("hex"), nextCommitment: shoe.commitment },
    ]);
    expect(shoe).toMatchObject({ number: 2, firstRound: 4, coup: 1, remaining: fullShoe(6), results: "" });
  });

  it("shows no seed or later key while it is live", () => {
    const house = new House();
    house.bet();
    const written = JSON.stringify([house.entries, house.shoe()]);
    expect(written).not.toContain(house.seedOf(1).toString("hex"));
    expect(written).not.toContain(house.bet()[0].key);
  });

  it("ends once at the player's request, and a bet that raced it is refused", () => {
    const house = new House();
    const racing = house.request();
    expect(house.do("revealOnRequest", { shoe: 1 })).toMatchObject([{ type: "revealed", reason: "player" }]);
    expect(house.do("revealOnRequest", { shoe: 1 })).toBeUndefined();
    expect(house.do("placeBet", racing).code).toBe("stale-commitment");
    expect(house.do("revealOnRequest", { shoe: 3 })).toEqual({
      code: "not-found",
      field: "shoe",
      detail: "The table is on shoe 2.",
    });
  });

  it("may be ended unplayed ten times at once, which holds up no bet and no shoe that was played", () => {
    const house = new House();
    const reveal = () => house.do("revealOnRequest", { shoe: house.table.shoe.number });
    for (let times = 0; times < 10; times++) expect(typesOf(reveal())).toEqual(["revealed"]);
    expect(reveal()).toMatchObject({ detail: expect.stringContaining("ended unplayed shoes"), retryAfterSeconds: 1 });
    expect([house.bet(), reveal()].map(typesOf)).toEqual([["dealt"], ["revealed"]]);
  });

  it("ends by an order of ops, or when the key that sealed it is revoked", () => {
    const house = new House();
    expect(house.do("endShoeByOps")).toMatchObject([{ type: "revealed", reason: "ops" }]);
    expect(house.do("catchUp")).toBeUndefined();
    house.exposed.add("sealed-2");
    expect(house.do("catchUp")).toMatchObject([{ type: "revealed", reason: "ops", spot: { shoe: 2 } }]);
  });
});

describe("a session", () => {
  it("closes with its balance stated, its seed revealed, and its table closed for good", () => {
    const house = new House();
    house.bet();
    const [left, revealed] = house.do("leave");
    expect(left).toEqual({ type: "left", ...ANN, reason: "partner", balance: 900 });
    expect([revealed.reason, revealed.nextCommitment, house.table.status]).toEqual(["closed", undefined, "closed"]);
    house.exposed.add("sealed-1");
    for (const type of ["leave", "renew", "closeTable", "endShoeByOps", "catchUp", "revealOnRequest", "settleDebit"])
      expect(house.do(type, { shoe: 1, round: 2 }), type).toBeUndefined();
  });

  it("closes when idle, which a renewal puts off at most once a minute", () => {
    const house = new House();
    house.now += 59_999;
    expect(house.do("renew")).toBeUndefined();
    house.now += 1;
    expect(house.do("renew")).toEqual([]);
    house.now += 999;
    expect(house.do("catchUp", { idleMs: 1000 })).toBeUndefined();
    house.now += 1;
    expect(house.do("catchUp")).toBeUndefined();
    expect(house.do("catchUp", { idleMs: 1000 })[0]).toMatchObject({ type: "left", reason: "idle" });
  });
});

describe("a transfer", () => {
  const move = (house, transfer, amount, more) => house.do("transfer", { reference: "r", transfer, amount, ...more });

  it("moves chips on and off the seat", () => {
    const house = new House();
    house.bet();
    house.now++;
    expect(move(house, "top-up", 50)).toEqual([
      { type: "transferred", ...ANN, reference: "r", transfer: "top-up", amount: 50, balance: 950 },
    ]);
    expect(move(house, "cash-out", 30, { stopped: "player" })).toMatchObject([{ amount: 30, balance: 920 }]);
    expect(move(house, "cash-out")).toMatchObject([{ amount: 920, balance: 0 }]);
    expect(move(house, "cash-out", undefined, { stopped: "player" })).toMatchObject([{ amount: 0, balance: 0 }]);
    expect(house.seat()).toMatchObject({ funded: 100, activeAt: START + 1 });
    expect(move(house, "buy-in", MAX_BALANCE)).toMatchObject([{ balance: MAX_BALANCE }]);
  });

  it("can take winnings off a seat that is over the limit", () => {
    expect(move(new House({ balance: MAX_BALANCE + 9 }), "cash-out", 1)).toMatchObject([{ type: "transferred" }]);
  });

  it.each([
    ["cash-out", 1001, undefined, { code: "insufficient-balance", field: "amount", detail: "The balance is 1000." }],
    [
      "top-up",
      MAX_BALANCE - 999,
      undefined,
      { code: "balance-limit", field: "amount", detail: `A seat holds at most ${MAX_BALANCE}.` },
    ],
    ["top-up", 1, "player", { code: "stopped", detail: "New chips are stopped for this player." }],
  ])("that is declined is written too, so a late copy cannot succeed: %s of %i", (type, amount, stopped, refusal) => {
    const house = new House();
    expect(move(house, type, amount, { stopped })).toEqual([
      { type: "transfer-declined", ...ANN, reference: "r", refusal },
    ]);
    expect(house.seat().balance).toBe(1000);
  });

  it("needs an amount, an open session and the transfer wallet", () => {
    expect([
      move(new House(), "top-up"),
      move(new House(), "top-up", 1, { session: "eve" }),
      move(new House({ wallet: "seamless" }), "top-up", 1),
    ]).toEqual([
      { code: "invalid-request", field: "amount", detail: "A top-up needs an amount." },
      { code: "session-closed", detail: "Its final balance is in the session." },
      { code: "wrong-table-kind", detail: "With a seamless wallet, the partner keeps the balance." },
    ]);
  });
});
