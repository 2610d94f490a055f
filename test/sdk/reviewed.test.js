// A house that tells the chain one thing and the player another. It runs in this process, on its own clock.
import { afterEach, describe, expect, test, vi } from "vitest";
import { openTable, VerificationError } from "../../clients/sdk/index.ts";
import { verify } from "../../clients/sdk/verify.ts";
import { acceptanceAnswer, revealAnswer, voidAnswer } from "../../shared/contract/build-answers.ts";
import { QUICKNET } from "../../shared/fairness/beacon.ts";
import { openBets } from "../../shared/rules/games.ts";
import { spotOf } from "../../shared/table/state.ts";
import { beaconOf, House, SIGNER, savedAs, savedRound, savedTranscript } from "../support/house.js";

vi.mock("../../shared/fairness/bls.ts", () => ({
  verifyBeacon: (_chain, round, signature) => signature === beaconOf(round).signature,
}));
afterEach(() => vi.restoreAllMocks());

const BET = { banker: 100 };
const signs = { version: 2, issuer: SIGNER.jwks.keys[0].kid, partner: "acme" };
const TIMELOCK = { chain: QUICKNET, seconds: 300 };

/** Each coup is its shoe's last, so two ways to deal it leave the same next offer. */
const sharedHouse = () => new House({ signs, sessions: ["ann"], wallet: "seamless", game: { cutCard: 400 } });

function viewOf(house) {
  const { terms, table } = house;
  return {
    id: "t",
    kind: terms.chain ? "shared" : "private",
    recordVersion: 2,
    dealing: terms.dealing,
    timelock: terms.timelock,
    status: "open",
    wallet: terms.wallet,
    game: { ...terms.game, name: "Short", bets: {} },
    currency: terms.currency,
    limits: terms.game.limits,
    ...spotOf(table),
    openBets: openBets(terms.game, table.shoe.coup),
    results: table.shoe.results,
    owed: 0,
    offer: SIGNER.sign(house.offer()).jws,
  };
}

const lastSeen = (house) => house.seen(house.entries.slice(-1));

function roundOf(house, round) {
  const records = house.seen(house.entries).filter((one) => one.round === round && one.type !== "reveal");
  return records.some(({ type }) => type === "void") ? savedAs(voidAnswer, records) : savedRound(records);
}

const ROUTES = {
  "GET ": viewOf,
  "GET shoes/N": (house, shoe) => savedTranscript(house.shoe(shoe)),
  "GET rounds/N": roundOf,
  "POST bets": (house, _, body) => {
    house.do("placeBet", body);
    house.debit("ok");
    return savedAs(acceptanceAnswer, lastSeen(house));
  },
  "POST rounds": (house, _, body) => {
    house.do("placeBet", body);
    return savedRound(house.lastRound());
  },
  "POST shoes/N/reveal": (house, shoe) => {
    house.do("revealOnRequest", { shoe });
    return savedAs(revealAnswer, house.lastRound());
  },
  "POST rounds/N/opening": (house, round, body) => {
    house.do("openBet", { round, ...body });
    return savedRound(house.lastRound());
  },
};

/** One device. `lies` takes the place of routes, and each `open()` is a page load. */
function seatAt(house) {
  vi.spyOn(Date, "now").mockImplementation(() => house.now);
  const [items, lies, lockedTo] = [new Map(), {}, []];
  const options = {
    keys: SIGNER.jwks,
    retries: 0,
    dealing: house.terms.dealing,
    storage: {
      getItem: (key) => items.get(key),
      setItem: (key, text) => items.set(key, text),
      removeItem: (key) => items.delete(key),
      key: (at) => [...items.keys()][at],
      get length() {
        return items.size;
      },
    },
    makeLock: async (chain) => {
      lockedTo.push(chain);
      return "0".repeat(320);
    },
    fetch: async ({ pathname }, { method, body = "{}" }) => {
      const path = pathname.split("/").slice(4).join("/");
      const route = `${method} ${path.replace(/\d+/, "N")}`;
      return Response.json((lies[route] ?? ROUTES[route])(house, Number(/\d+/.exec(path)), JSON.parse(body)));
    },
  };
  const open = (scope = "play", more = {}) => {
    const grant = Buffer.from(JSON.stringify({ partner: "acme", table: "t", session: "ann", scope, ...more }));
    return openTable({ url: "https://house.test", table: "t", token: `x.${grant.toString("base64url")}.x` }, options);
  };
  return { lies, lockedTo, open, storage: options.storage };
}

describe("at a sealed table", () => {
  test("a view that came with no offer does not choose the beacon of a later lock, or the currency", async () => {
    const house = new House({ signs, timelock: TIMELOCK });
    const { lies, lockedTo, open } = seatAt(house);
    lies["POST rounds/N/opening"] = () => {
      throw new TypeError("fetch failed");
    };
    await expect((await open()).play(BET)).rejects.toThrow("got no answer");

    delete lies["POST rounds/N/opening"];
    lies["GET "] = () => {
      delete lies["GET "];
      const timelock = { ...TIMELOCK, chain: { ...QUICKNET, publicKey: "a".repeat(192) } };
      return { ...viewOf(house), offer: undefined, timelock, currency: { code: "USD", decimals: 0 } };
    };
    const table = await open();
    await table.resume();
    table.prepare();
    expect((await table.play(BET)).verdict.level).toBe("proved");
    expect(lockedTo).toEqual(lockedTo.map(() => QUICKNET));
    expect(table.view.currency.decimals).toBe(2);
  });
});

test("a history link in a second tab takes the first tab's later bets as the device's own", async () => {
  const house = sharedHouse();
  const { open } = seatAt(house);
  const table = await open();
  await table.bet(BET);
  house.deal();
  const history = await open("read");
  await table.refresh();
  await table.bet(BET);
  house.deal();
  await history.refresh();
  expect([history.warnings, (await history.recall(2)).verdict.level]).toEqual([[], "proved"]);
});

describe("at a shared table, an accepted bet that was dealt", () => {
  async function dealt() {
    const house = sharedHouse();
    const seat = seatAt(house);
    const table = await seat.open();
    await table.bet(BET);
    house.deal();
    return { ...seat, table, fork: sharedHouse() };
  }

  /** The chain takes the true round. The next page load is told of `fork`. */
  async function reloaded({ table, lies, open, fork }) {
    await table.refresh();
    lies["GET rounds/N"] = (_, round) => roundOf(fork, round);
    lies["GET shoes/N"] = (house, shoe) => savedTranscript((shoe === 1 ? fork : house).shoe(shoe));
    return open();
  }

  test("is proved again after a reload", async () => {
    const { table, open } = await dealt();
    await table.refresh();
    const again = await open();
    const levels = [await again.recall(1), await again.transcript(1)].map(({ verdict }) => verdict.level);
    expect([levels, again.warnings]).toEqual([["proved", "proved"], []]);
  });

  test("cannot be told as the wallet's void", async () => {
    const { table, lies, fork } = await dealt();
    fork.bet(BET);
    fork.debit("refused");
    lies["GET rounds/N"] = () => roundOf(fork, 1);
    const told = await table.refresh().then(
      () => [table.state.bet.stage, table.warnings],
      (error) => error,
    );
    expect(told).toBeInstanceOf(VerificationError);
  });

  /** The chain takes nothing from a table that offers no round. */
  function frozen({ lies, open, fork }) {
    lies["GET "] = (house) => ({ ...viewOf(house), status: "frozen", offer: undefined });
    lies["GET shoes/N"] = (_, shoe) => savedTranscript(fork.shoe(shoe));
    return open();
  }

  test.each([
    ["recall", "after a reload", reloaded],
    ["transcript", "after a reload", reloaded],
    ["transcript", "at a frozen table", frozen],
  ])("cannot be told by %s %s with a beacon of the house's choice", async (call, _, comeBack) => {
    const seat = await dealt();
    seat.fork.now += 3000;
    seat.fork.bet(BET);
    seat.fork.debit("ok");
    seat.fork.deal();
    const told = await (await comeBack(seat))[call](1).then(
      ({ verdict }) => verdict.level,
      (error) => error,
    );
    expect(told).toBeInstanceOf(VerificationError);
    expect((await verify(told.evidence, { keys: SIGNER.jwks })).failure.proof?.field).toMatch(/^betting/);
  });

  test("cannot be told as voided by ops", async () => {
    const seat = await dealt();
    seat.fork.bet(BET);
    seat.fork.debit("ok");
    seat.fork.waitForBeacon(10_000);
    seat.fork.do("voidRoundByOps", { round: 1 });
    const told = await (await reloaded(seat)).recall(1).then(
      ({ status }) => status,
      (error) => error,
    );
    expect(told).toBeInstanceOf(VerificationError);
  });
});

describe("at an open table", () => {
  const HOUR_MS = 3_600_000;
  const codes = ({ warnings }) => warnings.map(({ code }) => code);

  async function seated() {
    const house = new House({ signs, game: { cutCard: 14 } });
    const seat = seatAt(house);
    /** The next such call gets no answer, whether or not the house acts on it. */
    const lose = (route, acts) => {
      seat.lies[route] = (...call) => {
        delete seat.lies[route];
        if (acts) ROUTES[route](...call);
        throw new TypeError("fetch failed");
      };
    };
    return { ...seat, house, lose, table: await seat.open() };
  }

  test("an unanswered reveal does not excuse the shoe's end after a later bet", async () => {
    const { house, table, lose, open } = await seated();
    lose("POST shoes/N/reveal", false);
    await expect(table.reveal()).rejects.toThrow("got no answer");
    await table.play(BET);
    house.do("revealOnRequest", { shoe: 1 });
    expect(codes(await open())).toEqual(["unasked-reveal"]);
  });

  test("a reveal is the device's own though answers were lost, and another tab has played", async () => {
    const { table, lose, open } = await seated();
    await (await open()).play(BET);
    lose("POST rounds", true);
    await expect(table.play(BET)).rejects.toThrow("got no answer");
    lose("POST shoes/N/reveal", true);
    await expect(table.reveal()).rejects.toThrow("got no answer");
    const again = await open();
    expect([(await again.resume()).verdict.level, again.view.shoe, codes(again)]).toEqual(["proved", 2, []]);
  });

  /** Another seat of this device finds the storage full, once. */
  async function makeRoom({ house, storage, open }, hours) {
    house.now += hours * HOUR_MS;
    vi.spyOn(storage, "setItem").mockImplementationOnce(() => {
      throw new Error("full");
    });
    await open("play", { session: "other" });
  }

  test("a full storage does not cost an idle seat its chain", async () => {
    const seat = await seated();
    await seat.table.play(BET);
    await makeRoom(seat, 2);
    seat.house.bet(BET);
    expect(codes(await seat.open())).toEqual(["other-round"]);
  });

  test("a warning of a cheat is never cleared away", async () => {
    const seat = await seated();
    seat.house.bet(BET);
    await seat.table.refresh();
    await makeRoom(seat, 24 * 60);
    expect(codes(await seat.open())).toEqual(["other-round"]);
  });

  test("a dealt bet that no call has told is not cleared into a refusal", async () => {
    const seat = await seated();
    seat.lose("POST rounds", true);
    await expect(seat.table.play(BET)).rejects.toThrow("got no answer");
    await seat.table.refresh();
    await makeRoom(seat, 2);
    expect((await (await seat.open()).resume())?.verdict.level).toBe("proved");
  });
});
