// What the table says when the wallet, the network, the token or the clock lets the player down.
import { describe, expect, test, vi } from "vitest";
import { atCasino, cents, FUNDS } from "./casino.js";

vi.mock("../../shared/fairness/bls.ts", () => import("../faults/outside.js"));

const seamless = { wallet: "seamless" };
const shared = { shared: true };
const squeezing = { onOpen: (seat) => seat.dispatch({ type: "squeeze", on: true }) };
const TOKEN_MS = 120_000;
const story = (name, tell, options) => test(name, () => atCasino(tell, options));
const bets = (tab) => tab.requests.filter((request) => /^POST .*(rounds|bets)$/.test(request));
const cardsOn = (tab) => tab.screen().cloth.player.cards.map(({ card }) => card);

async function playShared({ until }, ...tabs) {
  const { round } = tabs[0].seat.state.facts.view;
  await Promise.all(tabs.map((tab) => tab.bet("banker")));
  await until(() => tabs.every((tab) => tab.screen().cloth.checked?.round === round));
}

describe("the balance", () => {
  story("stays the newest known after a refused bet", async ({ seat, until, wait, failing }) => {
    const player = await seat(seamless);
    const seen = [];
    const tab = await player.open({ onScreen: ({ texts }) => seen.push(texts.balance) });
    tab.edit({ add: "banker" });
    player.setWallet(10);
    await until(() => tab.text("balance") === "0.10 USD");
    seen.length = 0;
    failing.push("balance");
    await tab.bet();
    await wait(20_000);
    expect(new Set(seen)).toEqual(new Set(["0.10 USD"]));
    expect(tab.notices()).toEqual([expect.stringContaining("Your bet was voided (25.00 USD)")]);
  });

  story("shows a deposit unasked, and keeps it when another seat bets", async (casino) => {
    const player = await casino.seat({ ...seamless, ...shared });
    const other = await casino.seat({ ...seamless, ...shared });
    const tab = await player.open();
    player.setWallet(2 * FUNDS);
    await casino.wait(12_000);
    expect(tab.text("balance")).toBe("2,000.00 USD");
    casino.failing.push("balance");
    await playShared(casino, await other.open());
    await casino.wait(3000);
    expect(tab.text("balance")).toBe("2,000.00 USD");
  });

  story("shows a win as on its way for as long as its credit fails", async ({ seat, until, clock, failing }) => {
    const player = await seat(seamless);
    const tab = await player.open();
    failing.push("credit");
    let won = 0;
    while (tab.notices().length === 0) {
      const start = clock.now;
      await tab.bet("player", "banker");
      expect(clock.now - start).toBeLessThan(1000);
      const { checked } = tab.screen().cloth;
      won += checked ? checked.bets.player.returned + checked.bets.banker.returned : 0;
      expect([cents(tab.text("balance")), cents(tab.text("owed"))]).toEqual([player.wallet(), won]);
    }
    expect(tab.text("owed")).toMatch(/^On its way: /);
    expect(tab.notices()).toEqual([expect.stringMatching(/^Your bet was not placed .* wallet/)]);

    const before = player.wallet();
    failing.length = 0;
    await until(() => tab.text("owed") === "");
    expect([cents(tab.text("balance")), player.wallet()]).toEqual([before + won, before + won]);
    expect(tab.notices().join()).not.toContain("on its way");
  });

  story("holds up no bet when its route hangs, and causes no error", async ({ seat, wait, clock }) => {
    const player = await seat(seamless);
    const tab = await player.open();
    tab.hangs = /balance/;
    tab.seat.wake();
    await wait(500);
    const start = clock.now;
    await tab.bet("player", "banker");
    expect(clock.now - start).toBeLessThan(1000);
    await wait(100_000);
    expect([cents(tab.text("balance")), tab.text("owed"), tab.notices()]).toEqual([player.wallet(), "", []]);
  });

  story("that runs out leads to the cashier, until money comes", async ({ seat, until }) => {
    const player = await seat({ cashierUrl: "https://casino.invalid/cashier" });
    const tab = await player.open();
    await player.transfer("cash-out", FUNDS - 100);
    await until(() => tab.text("prompt") === "Your balance is too low");
    expect(tab.notices()[1]).toContain("fell by 999.00 USD");
    tab.seat.dispatch({ type: "warnings-read" });
    expect(tab.offers()).toEqual(["cashier"]);
    await player.transfer("top-up", FUNDS);
    await until(() => tab.text("prompt") === "Place your bets");
    expect(tab.notices()).toEqual([]);
  });
});

describe("an expired token", () => {
  story("refuses a bet for good, so that the renewed link does not place it", async ({ seat, wait }) => {
    const player = await seat();
    let tab = await player.open();
    tab.edit({ add: "banker" });
    // A hidden tab does not poll, so the bet is the first request to learn of it.
    tab.hidden = true;
    await wait(TOKEN_MS + 5000);
    await tab.bet();
    expect(tab.notices()).toEqual([
      "Your bet was not placed (25.00 USD).",
      expect.stringContaining("link has expired"),
    ]);
    await player.renew();
    tab = await tab.reload();
    await wait(20_000);
    expect([bets(tab), tab.text("prompt"), tab.text("balance")]).toEqual([[], "Place your bets", "1,000.00 USD"]);
  });

  story("leaves an accepted bet standing, and says so", async ({ seat, wait, until, outside }) => {
    const player = await seat(shared);
    const tab = await player.open();
    await wait(TOKEN_MS - 10_000);
    outside.beaconDownUntil = Number.POSITIVE_INFINITY;
    await tab.bet("banker");
    await until(() => tab.text("prompt") === "Betting has stopped");
    expect(tab.notices()).toEqual([expect.stringContaining("This link has expired. Your bet of 25.00 USD stands")]);
    outside.beaconDownUntil = 0;
    tab.seat.renew(await player.renew());
    await until(() => tab.screen().cloth.payout);
  });
});

describe("at a shared table", () => {
  story("chips that were not confirmed leave the cloth, and the page says so", async (casino) => {
    const tab = await (await casino.seat(shared)).open();
    const other = await (await casino.seat(shared)).open();
    tab.edit({ add: "tie" });
    expect(tab.text("staked-label")).toBe("Not confirmed");
    await playShared(casino, other);
    await casino.wait(20_000);
    expect(tab.notices()).toEqual(["Your bet was not placed (25.00 USD). It was not confirmed before betting closed."]);
    expect([tab.text("staked"), tab.screen().cloth.payout, bets(tab)]).toEqual(["0.00 USD", undefined, []]);
    tab.edit("repeat");
    expect([tab.text("staked"), tab.notices()]).toEqual(["25.00 USD", []]);
  });

  story("a bet confirmed offline is said not to be placed, and that stays", async (casino) => {
    const tab = await (await casino.seat(shared)).open();
    const other = await (await casino.seat(shared)).open();
    tab.offline = true;
    await Promise.all([tab.bet("tie"), playShared(casino, other), casino.wait(20_000)]);
    expect(tab.notices()).toEqual([expect.stringContaining("may or may not have arrived")]);
    tab.offline = false;
    await casino.wait(10_000);
    await playShared(casino, other);
    expect(tab.notices()[0]).toContain("Your bet was not placed (25.00 USD)");
    expect([tab.text("balance"), tab.text("staked")]).toEqual(["1,000.00 USD", "0.00 USD"]);
  });

  test.each([20_000, -20_000])(
    "a clock that is %i ms off shows the service's countdown, and bets only by choice",
    (skewMs) =>
      atCasino(
        async ({ seat, clock, until }) => {
          const tab = await (await seat(shared)).open();
          const other = await (await seat(shared)).open();
          other.seat.dispatch({ type: "bet-untimed" });
          await other.bet("banker");
          tab.seat.wake();
          await until(() => tab.seat.state.facts.view.betting);
          const left = (Date.parse(tab.seat.state.facts.view.betting.closesAt) - clock.now) / 1000;
          expect(Math.abs(tab.screen().countdown.seconds - 0.5 - left)).toBeLessThan(1.75);
          await tab.bet("banker");
          expect([tab.text("prompt"), tab.offers(), bets(tab)]).toEqual([
            "Check this device's clock",
            ["bet-untimed"],
            [],
          ]);
          tab.seat.dispatch({ type: "bet-untimed" });
          await tab.bet("banker");
          await until(() => tab.screen().cloth.payout);
          expect([tab.screen().cloth.checked.verdict.level, tab.notices()]).toEqual(["consistent", []]);
        },
        { skewMs },
      ),
  );

  story("85 s offline ends in the present, with the result of the player's own bet", async (casino) => {
    const phases = new Set();
    const tab = await (await casino.seat(shared)).open({ still: false, onScreen: ({ phase }) => phases.add(phase) });
    const other = await (await casino.seat(shared)).open();
    await tab.bet("tie");
    tab.offline = true;
    for (const start = casino.clock.now; casino.clock.now < start + 85_000; ) await playShared(casino, other);
    tab.offline = false;
    tab.seat.wake();
    await casino.wait(4000);
    expect(cardsOn(tab)).toEqual(cardsOn(other));
    expect(phases).not.toContain("dealing");
    expect(tab.notices()).toEqual([expect.stringMatching(/^Round 1 was dealt while you were away. You (win|lose)/)]);
    expect(cents(tab.text("net"))).toBe(cents(tab.text("balance")) - FUNDS);
  });

  story("a late beacon says what becomes of the stake, until it comes", async ({ seat, until, outside, clock }) => {
    const tab = await (await seat(shared)).open();
    outside.beaconDownUntil = clock.now + 30_000;
    await tab.bet("banker");
    await until(() => tab.notices().length > 0);
    expect(tab.notices()).toEqual([expect.stringContaining("Your stake of 25.00 USD is safe")]);
    await until(() => tab.screen().cloth.payout);
    expect(tab.notices()).toEqual([]);
  });

  story("only the seat that turns a hand squeezes it, and no one waits for that", async (casino) => {
    const banker = await (await casino.seat(shared)).open(squeezing);
    const punter = await (await casino.seat(shared)).open(squeezing);
    const other = await (await casino.seat(shared)).open(squeezing);
    const down = (tab) =>
      ["player", "banker"].map((side) => tab.screen().cloth[side].cards.filter((card) => card.faceDown).length);
    await punter.bet("player");
    await casino.until(() => other.screen().cloth.winner);
    await casino.wait(8000);
    expect([down(banker), down(punter), down(other)]).toEqual([
      [0, 2],
      [2, 0],
      [0, 0],
    ]);
    await other.bet("tie");
    await casino.until(() => punter.screen().cloth.winner);
    expect(punter.screen().cloth.number).toBe(1);
  });
});

describe("at a sealed table", () => {
  const sealed = { dealing: "sealed" };

  story("the cards come with the acceptance, and the payout only with the receipt", async ({ seat, until }) => {
    const tab = await (await seat(sealed)).open();
    tab.hangs = /opening/;
    void tab.bet("banker");
    await until(() => tab.screen().cloth.winner);
    expect([tab.screen().cloth.payout, tab.text("prompt")]).toEqual([undefined, "Your bet is in"]);
    tab.hangs = undefined;
    await until(() => tab.screen().cloth.payout);
  });

  story("a bet that never arrived before its lock was due is said not to be placed", async ({ seat, wait }) => {
    const tab = await (await seat(sealed)).open();
    tab.offline = true;
    await Promise.all([tab.bet("banker"), wait(60_000)]);
    tab.offline = false;
    await wait(10_000);
    expect(tab.notices()).toEqual(["Your bet was not placed (25.00 USD). It did not reach the table in time."]);
    expect([bets(tab), tab.text("prompt")]).toEqual([[], "Place your bets"]);
  });
});

story("a warning stays until it is put away", async ({ seat, until }) => {
  const player = await seat();
  const [tab, other] = [await player.open(), await player.open({ otherDevice: true })];
  await other.bet("banker");
  await other.seat.endShoe(1);
  await until(() => tab.screen().facts.view.shoe === 2);
  await tab.bet("banker");
  expect(tab.notices()).toEqual([expect.stringContaining("never asked")]);
  tab.seat.dispatch({ type: "warnings-read" });
  expect(tab.notices()).toEqual([]);
});

story("two tabs on one table both catch up", async ({ seat, wait }) => {
  const player = await seat();
  const tabs = [await player.open(), await player.open()];
  for (const playing of [0, 0, 0, 1, 1, 0]) {
    await tabs[playing].bet("banker");
    if (playing === 0 && tabs[0].seat.state.facts.view.round < 4) continue;
    await wait(17_000);
    const [one, other] = tabs.map((tab) => [
      cardsOn(tab),
      tab.text("balance"),
      tab.text("net"),
      tab.screen().facts.rounds.length,
    ]);
    expect(one).toEqual(other);
  }
  expect(tabs[1].screen().facts.rounds).toHaveLength(6);
});

story("two tabs that deal at once each get their own round, and no warning", async ({ seat, wait }) => {
  const player = await seat();
  const tabs = [await player.open(), await player.open()];
  await Promise.all([tabs[0].bet("banker"), tabs[1].bet("player")]);
  const shown = tabs.map((tab) => tab.screen().cloth.checked);
  expect(shown).toMatchObject([
    { round: 1, bets: { banker: {} }, verdict: { level: "proved" } },
    { round: 2, bets: { player: {} }, verdict: { level: "proved" } },
  ]);
  await wait(20_000);
  expect(tabs.map((tab) => tab.notices())).toEqual([[], []]);
});

story("a closed session gives its reason and a way on", async ({ seat, until }) => {
  const player = await seat({ lobbyUrl: "https://casino.invalid/" });
  const tab = await player.open();
  await player.close();
  await until(() => tab.text("prompt") === "This table has closed");
  expect(tab.offers()).toEqual(["history", "lobby"]);
  for (const one of [tab, await tab.reload()])
    expect([one.text("balance-label"), one.text("balance")]).toEqual(["Last balance", "1,000.00 USD"]);
  expect(tab.screen().spots.filter(({ enabled }) => enabled)).toEqual([]);
});

story("a second press does not end the next shoe too", async ({ seat }) => {
  const tab = await (await seat()).open();
  await tab.bet("banker");
  await Promise.all([tab.seat.endShoe(1), tab.seat.endShoe(1)]);
  const { view, seeds } = tab.screen().facts;
  expect([view.shoe, Object.keys(seeds), tab.offers()]).toEqual([2, ["1"], ["proof", "dismiss"]]);
});

describe("safer play", () => {
  story("the net result and the time are the session's, after a reload and in a new tab", async ({ seat, wait }) => {
    const player = await seat(seamless);
    const tab = await player.open();
    for (let round = 0; round < 12; round++) await tab.bet("banker");
    const net = player.wallet() - FUNDS;
    player.setWallet(5 * FUNDS);
    await wait(60_000);
    for (const next of [await tab.reload(), await player.open()]) {
      await wait(1000);
      expect([cents(next.text("net")), next.text("elapsed")]).toEqual([net, expect.stringMatching(/^0:01:0\d$/)]);
    }
  });

  story("with no skipping, nothing brings the result sooner", async ({ seat, until, clock }) => {
    const tab = await (await seat({ safeguards: { noSkip: true } })).open();
    await tab.bet("banker");
    const start = clock.now;
    expect(tab.screen().enabled.deal).toBe(false);
    await until(() => tab.seat.deal() && tab.screen().cloth.winner);
    expect(clock.now - start).toBeGreaterThan(3000);
  });

  story("a reality check stops play until it is answered, also after a reload", async ({ seat, wait }) => {
    let tab = await (await seat({ safeguards: { realityCheckMinutes: 1 } })).open();
    tab.edit({ add: "banker" });
    await wait(60_000);
    await tab.bet();
    expect([tab.screen().phase, bets(tab)]).toEqual(["reality-check", []]);
    tab = await tab.reload();
    expect(tab.screen().phase).toBe("reality-check");
    tab.seat.dispatch({ type: "play-on" });
    await tab.bet("banker");
    expect(bets(tab)).toHaveLength(1);
  });

  story("a pause from the host lets the round finish, and takes no new bet", async ({ seat, until }) => {
    const tab = await (await seat()).open({ still: false });
    await tab.bet("banker");
    tab.seat.dispatch({ type: "pause", on: true });
    await until(() => tab.screen().cloth.payout);
    await tab.bet("banker");
    expect([tab.text("prompt"), bets(tab).length]).toEqual(["The casino has paused the game", 1]);
  });
});

story("the squeeze holds back the totals, the balance and the roads, and changes no card", async ({ seat, wait }) => {
  const tab = await (await seat()).open(squeezing);
  await tab.bet("banker");
  await wait(60_000);
  const { cloth, facts, texts } = tab.screen();
  expect([cloth.player.total, cloth.winner, facts.view.results, texts.balance]).toEqual([
    undefined,
    undefined,
    "",
    "1,000.00 USD",
  ]);
  for (; !tab.screen().cloth.winner; await wait(500)) {
    for (const card of tab.seat.state.deal.faceDown) tab.seat.dispatch({ type: "turn", card });
  }
  expect(cardsOn(tab)).toEqual((await tab.seat.table.recall(1)).player.cards);
});

story("a player with no money left is still offered a way on after tapping a spot", async ({ seat }) => {
  const player = await seat({ lobbyUrl: "https://casino.example/" });
  await player.transfer("cash-out", FUNDS - 1);
  const tab = await player.open();
  tab.edit({ add: "banker" });
  expect(tab.offers()).toEqual(["lobby"]);
});

story("Repeat has the last bets after a reload", async ({ seat }) => {
  const first = await (await seat()).open();
  await first.bet("banker");
  const tab = await first.reload();
  tab.edit("repeat");
  expect(tab.seat.state.slip.at(-1)).toEqual({ banker: 2500 });
});

describe("a second tab that deals while the first tab's bet is in flight", () => {
  async function stuck({ seat, wait }) {
    const player = await seat();
    const [first, second] = [await player.open(), await player.open()];
    first.hangs = /opening/;
    void first.bet("banker");
    await wait(1000);
    return [first, second];
  }

  story("gets its own round, once it has finished the other's", async (casino) => {
    const [first, second] = await stuck(casino);
    await second.bet("tie");
    expect(second.screen().cloth).toMatchObject({ checked: { round: 2, bets: { tie: {} } } });
    expect(second.screen().cloth.payout.text).toMatch(/^You /);
    await casino.until(() => first.screen().cloth.number === 2);
    expect(first.screen().cloth.payout.text).toMatch(/^In another window: You /);
  });

  story("is told why its bet was not placed, also when the other's result comes", async (casino) => {
    const [first, second] = await stuck(casino);
    first.close();
    second.hangs = /opening/;
    await second.bet("tie");
    second.hangs = undefined;
    await casino.until(() => second.screen().cloth.payout);
    expect(second.notices()).toEqual([expect.stringMatching(/^Your bet was not placed .* still being settled/)]);
    expect([second.screen().cloth.payout.text, second.text("staked")]).toEqual([
      expect.stringMatching(/^In another window/),
      "25.00 USD",
    ]);
  });
});

describe("a wallet's void", () => {
  test.each(["sealed", "open"])("is told once, with its reason, however soon Deal is tapped again: %s", (dealing) =>
    atCasino(async ({ seat, until }) => {
      const player = await seat({ ...seamless, dealing });
      const told = new Set();
      const tab = await player.open({ onScreen: ({ notices }) => told.add(notices.map(({ text }) => text).join()) });
      player.setWallet(10);
      tab.edit({ add: "banker" });
      await until(() => tab.screen().facts.rounds.length === 3 || !tab.seat.deal());
      expect([...told].join()).not.toContain("not placed");
      expect(tab.notices()[0]).toMatch(/^Your bet was voided .* Your balance does not cover it/);
      expect(tab.notices().join()).not.toContain("on round 3");
    }),
  );

  story("at a shared table is told once, and not again when betting closes", async (casino) => {
    const player = await casino.seat({ ...seamless, ...shared });
    const [tab, other] = [await player.open(), await (await casino.seat({ ...seamless, ...shared })).open()];
    player.setWallet(10);
    await Promise.all([tab.bet("banker"), other.bet("banker")]);
    expect([tab.text("prompt"), ...tab.notices()].filter((text) => /void/.test(text))).toHaveLength(1);
    tab.seat.dispatch({ type: "dismiss" });
    await casino.until(() => tab.screen().cloth.winner);
    expect(tab.notices()).toEqual(["Your balance is under this table's least bet."]);
  });
});

test.each(["transfer", "seamless"])("a refusal for want of money goes with a deposit: %s wallet", (wallet) =>
  atCasino(async ({ seat, until, wait }) => {
    const player = await seat({ wallet });
    const tab = await player.open();
    const isSeamless = wallet === "seamless";
    tab.edit({ add: "banker" });
    await (isSeamless ? player.setWallet(0) : player.transfer("cash-out", FUNDS));
    await tab.bet();
    await wait(20_000);
    expect(tab.notices()[0]).toContain("does not cover");
    await (isSeamless ? player.setWallet(FUNDS) : player.transfer("top-up", FUNDS));
    await until(() => tab.text("balance") === "1,000.00 USD");
    expect(tab.notices().join()).not.toContain("Your bet");
  }),
);

story("a balance that the wallet does not give has its reason, until it comes", async ({ seat, until, failing }) => {
  const player = await seat(seamless);
  failing.push("balance");
  const tab = await player.open();
  await until(() => tab.notices().length > 0);
  expect([tab.text("balance"), tab.notices(), tab.offers()]).toEqual([
    "–",
    [expect.stringContaining("wallet")],
    ["retry"],
  ]);
  failing.length = 0;
  await until(() => tab.text("balance") === "1,000.00 USD");
  expect(tab.notices()).toEqual([]);
});

story("with no skipping, neither a reload nor a new tab brings the result sooner", async ({ seat, until }) => {
  const player = await seat({ safeguards: { noSkip: true } });
  const first = await player.open();
  await first.bet("banker");
  const tabs = [await first.reload(), await player.open()];
  for (const { cloth, facts, texts } of tabs.map((tab) => tab.screen())) {
    expect([cloth.number, cloth.winner, facts.view.results, facts.rounds]).toEqual([1, undefined, "", []]);
    expect([texts.balance, cents(texts.net) ?? 0]).toEqual(["–", 0]);
  }
  await until(() => tabs.every((tab) => tab.screen().cloth.payout));
});

describe("a bet that has not left when the host pauses is never placed", () => {
  story("if it came too soon, and the wait is counted down", async ({ seat, wait }) => {
    const player = await seat({ safeguards: { minRoundSeconds: 9 } });
    const [tab, other] = [await player.open(), await player.open()];
    await other.bet("player");
    void tab.bet("banker");
    await wait(1000);
    expect(tab.notices()).toEqual([expect.stringMatching(/^Your bet was not placed .* pause between rounds/)]);
    expect(tab.screen().countdown.label).toMatch(/^[89] seconds until the next round/);
    tab.seat.dispatch({ type: "pause", on: true });
    await wait(30_000);
    expect(tab.screen().facts.view.round).toBe(2);
  });

  story("if it was waiting for another tab's poll", async ({ seat, wait, until }) => {
    const player = await seat();
    const [tab, other] = [await player.open(), await player.open()];
    other.hangs = /tables/;
    other.seat.wake();
    await wait(500);
    void tab.bet("banker");
    await wait(500);
    tab.seat.dispatch({ type: "pause", on: true });
    other.close();
    await until(() => tab.notices().length > 0);
    expect([tab.notices(), bets(tab)]).toEqual([[expect.stringMatching(/not placed .* has paused betting/)], []]);
  });
});
