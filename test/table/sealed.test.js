import { describe, expect, it } from "vitest";
import { nodeHashing } from "../../clients/cli/node-hashing.ts";
import { beaconDueAt, QUICKNET } from "../../shared/fairness/beacon.ts";
import { sealHash } from "../../shared/fairness/seal.ts";
import { settledBy } from "../../shared/table/state.ts";
import { beaconOf, House, typesOf } from "../support/house.js";

const SECRET = "5e".repeat(32);
const LOCK = "ab".repeat(160);
const BEACON_ROUND = 1100;
const DUE_AT = beaconDueAt(QUICKNET, BEACON_ROUND);
const signs = { version: 2, issuer: "AAAAAAAAAAAA", partner: "acme" };

function sealedTable(options) {
  const house = new House({ signs, timelock: { chain: QUICKNET, seconds: 300 }, ...options });
  const sealOf = () => ({
    hash: sealHash(nodeHashing, { ...signs, table: "t", round: house.table.round }, SECRET),
    lock: LOCK,
    beaconRound: BEACON_ROUND,
  });
  return Object.assign(house, {
    place: (more) => house.bet({ banker: 100 }, { clientSeed: undefined, seal: sealOf(), ...more }),
    open: (clientSeed = SECRET) => house.do("openBet", { round: 1, clientSeed }),
    unlock(unlocked, type = "catchUp", more = {}) {
      house.now = DUE_AT;
      return house.do(type, { beacon: { ...beaconOf(BEACON_ROUND), unlocked }, ...more });
    },
  });
}

function accepted(options) {
  const house = sealedTable(options);
  house.place();
  if (options?.wallet === "seamless") house.debit("ok");
  return house;
}

it.each([
  ["at an open table", () => new House(), 1, { code: "wrong-table-kind" }, "Only a sealed table"],
  ["with no bet", sealedTable, 1, { code: "wrong-round", field: "round" }, "Round 1 has no bet"],
  ["for a later round", accepted, 2, { code: "wrong-round", field: "round" }, "Round 2 has no bet"],
  ["with another secret", accepted, 1, { code: "wrong-opening", field: "clientSeed" }, "The bet still stands"],
])("an opening %s is refused", (_, table, round, refusal, detail) => {
  const answer = table().do("openBet", { round, clientSeed: "00".repeat(32) });
  expect(answer).toEqual({ ...refusal, detail: expect.stringContaining(detail) });
});

describe("before its acceptance", () => {
  it("a lock outside its window is told the service's time", () => {
    const house = sealedTable();
    house.now = DUE_AT;
    expect(house.place()).toMatchObject({
      field: "seal.beaconRound",
      detail: `Lock to a round about 300 s after the service's time, which is ${new Date(DUE_AT).toISOString()}.`,
    });
  });

  it("a bet has no nonce and shows no key, so a void is blind", () => {
    const house = sealedTable({ wallet: "seamless" });
    expect(typesOf(house.place())).toEqual(["placed"]);
    expect(house.open()).toMatchObject({ code: "bet-undecided", detail: expect.stringContaining("the acceptance") });
    expect(house.debit("refused")).toMatchObject([{ type: "voided", wager: { seal: { lock: LOCK } } }]);
    expect(house.nonces).toBe(0);
    expect(house.table).toMatchObject({ round: 2, shoe: { coup: 1 }, owed: [{ type: "rollback" }] });
  });

  it.each([
    [60_000, "accepted"],
    [59_999, "lock-outside-window"],
    [1_200_000, "accepted"],
    [1_200_001, "lock-outside-window"],
  ])("a lock due in %i ms is %s", (aheadMs, outcome) => {
    const house = sealedTable();
    house.now = DUE_AT - aheadMs;
    const result = house.place();
    expect(result.code ?? result[0].type).toBe(outcome);
  });

  it("a debit that takes the lock out of its window is voided", () => {
    const house = sealedTable({ wallet: "seamless" });
    house.now = DUE_AT - 62_000;
    house.place();
    house.now += 2001;
    expect(house.debit("ok")).toMatchObject([{ type: "voided", reason: "late" }]);
  });
});

describe.each(["transfer", "seamless"])("an accepted bet on the %s wallet", (wallet) => {
  it("is dealt from its secret and the nonce, and to the same cards by its lock", () => {
    const house = accepted({ wallet });
    const { key, nonce } = house.entries.at(-1).events[0].sealed;
    const [dealt] = house.open();
    expect(dealt).toMatchObject({ type: "dealt", key, entropy: `${SECRET}:${nonce}` });
    expect(accepted({ wallet }).unlock({ lock: LOCK, secret: SECRET })).toEqual([dealt]);
    expect(house.open()).toBeUndefined();
  });

  it("is signed for with its seal, the coup's key and the nonce, and settles nothing yet", () => {
    const house = accepted({ wallet });
    const [event] = house.entries.at(-1).events;
    expect(house.seen(house.entries)).toMatchObject([{ type: "accepted", bets: { banker: 100 }, ...event.sealed }]);
    expect(house.seen(house.entries, "bob")).toEqual([]);
    expect([event, ...house.open()].map(settledBy)).toMatchObject([[], [{ session: "ann" }]]);
  });

  it("stands after a wrong secret, an unopened lock, or the opening of another lock", () => {
    const house = accepted({ wallet });
    expect(house.open("00".repeat(32))).toMatchObject({ code: "wrong-opening" });
    expect(house.unlock(undefined)).toBeUndefined();
    expect(house.unlock({ lock: "cd".repeat(160) })).toBeUndefined();
    expect(typesOf(house.open())).toEqual(["dealt"]);
  });

  it.each([
    ["does not open", undefined],
    ["holds another secret", "00".repeat(32)],
  ])("is forfeit, and ends the shoe, if its lock %s", (_, secret) => {
    const house = accepted({ wallet });
    expect(house.unlock({ lock: LOCK, secret })).toMatchObject([
      { type: "forfeited", seats: [{ bets: { banker: { stake: 100, returned: 0 } }, balance: 900 }] },
      { type: "revealed", reason: "forfeit" },
    ]);
    expect(house.table.owed).toMatchObject(wallet === "seamless" ? [{ type: "credit", amount: 0 }] : []);
  });

  it("is waited for by a close, an idle session, a reveal and ops", () => {
    const house = accepted({ wallet });
    house.now = DUE_AT + 3_600_000;
    expect(house.do("revealOnRequest", { shoe: 1 })).toMatchObject({ code: "bet-undecided" });
    expect(house.do("voidRoundByOps", { round: 1 })).toEqual({
      code: "forbidden",
      field: "round",
      detail: expect.stringContaining("never voided"),
    });
    for (const type of ["catchUp", "leave", "endShoeByOps", "closeTable"]) {
      expect(house.do(type, { idleMs: 1 }) ?? []).toEqual([]);
    }
    expect(typesOf(house.open()).slice(0, 2)).toEqual(["dealt", "left"]);
    expect(house.table.status).toBe("closed");
  });

  it("is settled by its lock after a restore, which waits for that", () => {
    const house = accepted({ wallet });
    const [dealt] = accepted({ wallet }).open();
    house.home = "restored";
    const agreements = [{ session: "ann", balance: dealt.seats[0].balance }];
    expect(house.do("reconcile", { agreements })).toEqual({
      code: "bet-undecided",
      detail: expect.stringContaining("its lock's beacon"),
    });
    const events = house.unlock({ lock: LOCK, secret: SECRET }, "reconcile", { agreements });
    expect(events).toMatchObject([dealt, { type: "left" }, { type: "revealed", reason: "restored" }]);
  });
});

it("each record names the table's issuer, and those of a bet have its seal", () => {
  const house = sealedTable({ wallet: "seamless" });
  house.place();
  house.debit("refused");
  house.place();
  house.debit("ok");
  house.do("openBet", { round: 2, clientSeed: SECRET });
  house.place();
  house.debit("ok");
  house.unlock({ lock: LOCK });
  const bet = { ...signs, dealing: "sealed", timelock: { seconds: 300 }, seat: 1, seal: { lock: LOCK } };
  const records = house.seen(house.entries);
  expect(records).toMatchObject([
    ...["void", "accepted", "receipt", "accepted"].map((type) => ({ ...bet, type })),
    { ...bet, type: "forfeit", balance: 900, beaconSignature: beaconOf(BEACON_ROUND).signature },
    { ...signs, type: "reveal" },
  ]);
  expect(records.at(-1)).not.toHaveProperty("seal");
  expect(typesOf(house.seen(house.entries, "bob"))).toEqual(["reveal"]);
});

it("a sealed table that has closed has nothing due, and no bet to open", () => {
  const house = sealedTable();
  house.do("leave");
  expect(house.unlock({ lock: LOCK })).toBeUndefined();
  expect(house.open()).toMatchObject({ code: "wrong-round" });
});

it("a restore draws no nonce for a bet that the backup had not accepted", () => {
  const house = sealedTable({ wallet: "seamless" });
  house.place();
  house.home = "restored";
  const events = house.do("reconcile", { agreements: [{ session: "ann", rollBack: true }] });
  expect(events[0]).toMatchObject({ type: "voided", reason: "restored" });
  expect(house.nonces).toBe(0);
});

it("a restore that meets a false lock reveals the shoe for the forfeit, and then closes", () => {
  const house = accepted();
  house.home = "restored";
  const events = house.unlock({ lock: LOCK }, "reconcile", { agreements: [{ session: "ann", balance: 900 }] });
  expect(events.map(({ type, reason }) => reason ?? type)).toEqual(["forfeited", "forfeit", "restored", "restored"]);
});
