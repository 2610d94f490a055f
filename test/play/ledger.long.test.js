// A careless player in two tabs, one of them in a host's frame, under seeded faults, reloads and a storage that fills.
// Every screen is held to the table's log and the wallet's ledger as they stand, and to what the player was promised.
// Set PAGE_SEEDS for more seeds than one.
import { isDeepStrictEqual } from "node:util";
import { expect, test, vi } from "vitest";
import { stakesOf, totalOf, totalStake } from "../../shared/rules/index.ts";
import { atCasino, cents, FUNDS } from "./casino.js";

vi.mock("../../shared/fairness/bls.ts", () => import("../faults/outside.js"));

const SEEDS = Array.from({ length: Number(process.env.PAGE_SEEDS ?? 1) }, (_, at) => at + 1);
const STEPS = 40;
const LINKS = { lobbyUrl: "https://casino.invalid/" };
const SAFEGUARDS = { noSkip: true, minRoundSeconds: 5, realityCheckMinutes: 1 };
/** The shortest coup takes longer than this to lay out. */
const LAYING_OUT_MS = 3000;
/** These end with no help from the player, which the end of each run checks, or have a dialog of their own. */
const PASSING = ["sending", "accepted", "waiting", "dealing", "voided", "pausing", "paused", "reality-check"];
const BETWEEN_BETS = ["open", "pausing", "paused", "reality-check"];

/** What has truly happened to one player so far. */
function truthOf({ store, outside }, player, wallet) {
  const entries = store.partitions.get(`log#${wallet}#${player.session.table}`).map(({ json }) => JSON.parse(json));
  const events = entries.flatMap(({ events, at: time }) => events.map((event) => ({ ...event, time })));
  const own = ({ session }) => session === player.id;
  const settled = events
    .filter(({ type }) => type === "dealt")
    .flatMap(({ spot, seats, time }) => seats.filter(own).map(({ bets }) => ({ round: spot.round, bets, time })));
  const ledger = outside.ledger.entries.filter((entry) => entry.player === player.id);
  const logged = entries.flatMap(({ state }) => state.seats.filter(own));
  return {
    settled,
    ledger,
    accepted: events.filter((event) => event.type === "accepted" && own(event)),
    voided: events.filter((event) => event.type === "voided" && event.wager && own(event.wager)),
    balances: (wallet === "seamless" ? ledger : logged).map(({ balance }) => balance),
  };
}

const netOf = ({ bets }) => totalOf(bets, "returned") - totalOf(bets, "stake");

const on = (round) => (event) => (event.spot?.round ?? event.round) === round;

/** Checks the figures and claims on one page load's screens, in order. */
function auditor(truth, wallet, check) {
  let newest = 0;
  return ({ texts, cloth, notices, phase, facts }, { bet }) => {
    const { settled, accepted, voided, balances, ledger } = truth();
    const balance = cents(texts.balance);
    if (balance !== undefined) {
      // A deposit between a debit and its credit cannot be known of yet, so the two may be added up without it.
      const credits = ledger.filter(({ type }) => type === "credit");
      const debitOf = (credit) => ledger.findIndex(({ transactionId }) => transactionId === credit.debitId);
      const paid = credits.find(
        (credit) => debitOf(credit) >= newest && balances[debitOf(credit)] + credit.moved === balance,
      );
      const at = balances.indexOf(balance, newest);
      check(at >= 0 || paid, "a balance that is false, or older than one shown before");
      newest = Math.max(newest, at);
    }
    if (cloth.payout) {
      const round = settled.find(on(cloth.number));
      check(round && (cents(cloth.payout.text.split(",")[0]) ?? 0) === Math.abs(netOf(round)), "a false payout");
      check(round && cloth.payout.isGain === netOf(round) > 0, "a loss is celebrated");
    }
    if (wallet === "seamless" && balance !== undefined) {
      const isPaid = ({ round }) =>
        ledger.some((entry) => entry.type === "credit" && entry.round === round && !entry.refused);
      const unpaid = settled.filter((round) => round.round === cloth.checked?.round && !isPaid(round));
      check(
        unpaid.every(({ bets }) => (cents(texts.owed) ?? 0) >= totalOf(bets, "returned")),
        "a win is shown as paid",
      );
    }
    if (texts.prompt.startsWith("Your bet is in")) {
      const stakes = [...accepted, ...settled.map(({ round, bets }) => ({ round, bets: stakesOf(bets) }))]
        .filter(({ round, spot }) => [bet?.round, facts.view.round].includes(spot?.round ?? round))
        .map(({ bets }) => totalStake(bets));
      check(stakes.includes(cents(texts.staked)), "a bet that was not accepted");
    }
    if (notices.some(({ text }) => text.startsWith("Your bet was not placed"))) {
      const isIt = (taken) => on(bet.round)(taken) && isDeepStrictEqual(taken.bets, bet.bets);
      check(
        !accepted.some(isIt) && !settled.some((one) => isIt({ ...one, bets: stakesOf(one.bets) })),
        "a bet that was placed",
      );
    }
    if (notices.some(({ text }) => text.startsWith("Your bet was voided"))) {
      check(voided.some(on(bet.round)), "a bet that was not voided");
    }
    if (cents(texts.net) !== undefined) {
      const shown = settled.filter(({ round }) => round < facts.view.round);
      check(cents(texts.net) === shown.reduce((sum, round) => sum + netOf(round), 0), "a false net result");
    }
    check(
      phase !== "stopped" || notices.some(({ text }) => /expired|has ended|has closed/.test(text)),
      "an honest house is accused",
    );
  };
}

function offersWayOn({ phase, notices, spots, texts }) {
  const offers = notices.flatMap(({ actions }) => actions.map(({ kind }) => kind));
  if (["stopped", "closed", "left"].includes(phase)) return offers.includes("lobby");
  if (phase === "unanswered") return offers.includes("retry");
  if (phase !== "open") return PASSING.includes(phase);
  const isBroke = cents(texts.balance) < 2500 && texts.owed === "";
  return isBroke ? offers.includes("lobby") : spots.some(({ enabled }) => enabled);
}

/** Whether the screen gives the result of a bet of these stakes, or the reason why it has none. */
function answers({ cloth, notices }, { stakes, round }, { settled }) {
  const isIt = (number) =>
    number >= round && settled.some((one) => one.round === number && isDeepStrictEqual(stakesOf(one.bets), stakes));
  if (cloth.payout && isIt(cloth.number)) return true;
  return notices.some(({ text }) =>
    /^Your bet was (not placed|voided)/.test(text)
      ? cents(text) === totalStake(stakes) && (/\. \S/.test(text) || notices.length > 1)
      : isIt(Number(/^Round (\d+) was dealt/.exec(text)?.[1])),
  );
}

/** One browser tab across its reloads. It bets on its own `side`, so that its rounds can be told from the other's. */
async function watchedTab(casino, sitting, side) {
  const { player, terms, truth, faults } = sitting;
  const { clock } = casino;
  const seen = { side, events: [] };
  let [audit, said] = [];
  const check = (holds, what) => {
    if (!holds) faults[what] ??= `At ${clock.now}, in the tab on ${side}: ${said}`;
  };

  function checkSafeguards({ cloth, facts, enabled, phase }) {
    check(!(seen.paused && phase === "open"), "a pause is lost");
    if (!terms.safeguards) return;
    const isDue = clock.now > sitting.checkedAt + 62_000;
    check(!(isDue && phase === "open"), "a reality check is put off");
    check(!(phase === "dealing" && enabled.deal), "a round can be skipped");
    const { settled, accepted } = truth();
    for (const { round, time } of settled) {
      const since = (!terms.shared && accepted.find(on(round))?.time) || time;
      const isShown = facts.view.round > round || (cloth.number === round && cloth.winner);
      check(!isShown || clock.now >= since + LAYING_OUT_MS, "a result comes early");
    }
  }

  function onScreen(screen, state) {
    const { texts, cloth, notices, phase } = screen;
    const now = JSON.stringify([phase, { ...texts, elapsed: 0 }, cloth.payout, notices.map(({ text }) => text)]);
    if (said === now) return;
    said = now;
    audit(screen, state);
    check(offersWayOn(screen), "no way on");
    checkSafeguards(screen);
    if (seen.tap && answers(screen, seen.tap, truth())) seen.tap = undefined;
    check(!(seen.tap && BETWEEN_BETS.includes(phase)), "a tap on Deal came to nothing");
    if (cloth.payout && !terms.shared && cloth.number >= seen.firstRound)
      check(
        side in cloth.checked.bets || cloth.payout.text.startsWith("In another"),
        "another tab's result as its own",
      );
  }

  seen.tab = await player.open({
    still: false,
    onScreen,
    onOpen(seat) {
      audit = auditor(truth, terms.wallet, check);
      const { bet, view } = seat.table.state;
      // A page that loads answers for the bet that it finds open, and for no other.
      if (!isDeepStrictEqual(bet?.bets, seen.tap?.stakes)) seen.tap = undefined;
      seen.firstRound = bet ? bet.round + 1 : view.round;
      // As `embedTable` does.
      if (seen.paused) seat.dispatch({ type: "pause", on: true });
    },
    onEvent: (event) => event.round && seen.events.push(event),
    onBet(body) {
      const isUnderWay = seen.paused?.round === JSON.parse(body).round && !seen.paused.refused;
      if (side in JSON.parse(body).bets) check(!seen.paused || isUnderWay, "a bet leaves during a pause");
    },
    onRefusal({ code }) {
      sitting.onRefusal?.(seen, code);
    },
  });
  return seen;
}

/** Each round that the host heard start has ended, with what the ledger says that it returned. */
function expectHostTold({ events, side }, { settled }) {
  expect(events.map(({ type }) => type).join(" ")).toMatch(/^(round-started round-ended ?)*$/);
  for (const { round, staked, returned } of events.filter(({ type }) => type === "round-ended")) {
    const played = settled.find(on(round));
    if (returned !== staked) expect(returned - staked, `${side}, round ${round}`).toBe(played && netOf(played));
  }
}

async function carelessPlay(casino, terms) {
  const { chance, clock, net, wait, failing } = casino;
  const player = await casino.seat({ ...terms, ...LINKS });
  const neighbour = terms.shared && (await casino.seat(terms));
  const truth = () => truthOf(casino, player, terms.wallet);
  const sitting = { player, terms, truth, faults: {}, checkedAt: clock.now };
  const tabs = [await watchedTab(casino, sitting, "banker"), await watchedTab(casino, sitting, "player")];
  const [framed] = tabs;
  const other = await (neighbour ? neighbour.open() : undefined);
  let taps = 0;

  const playOn = ({ tab }) => {
    if (tab.screen().phase !== "reality-check") return;
    sitting.checkedAt = clock.now;
    tab.seat.dispatch({ type: "play-on" });
  };
  const bet = (seen) => {
    const { tab, side } = seen;
    if (chance.oneIn(3)) playOn(seen);
    for (const add of [side, ...(chance.oneIn(3) ? [chance.pick(["tie", "big"])] : [])]) tab.edit({ add });
    const { phase, enabled, spots, facts } = tab.screen();
    if (phase === "open" && enabled.deal) {
      const stakes = Object.fromEntries(spots.flatMap(({ bet, stake }) => (stake ? [[bet, stake]] : [])));
      seen.tap = { stakes, round: facts.view.round };
      taps++;
    }
    void tab.seat.deal();
  };
  const pause = (on) => {
    const last = framed.events.at(-1);
    framed.paused = on && (framed.paused || { round: last?.type === "round-started" ? last.round : undefined });
    framed.tab.seat.dispatch({ type: "pause", on });
  };
  // The host pauses at the worst moment.
  sitting.onRefusal = (seen, code) => {
    if (seen !== framed || code !== "too-soon") return;
    pause(true);
    framed.paused.refused = true;
  };
  const deposit = (amount = chance.between(1, 9999)) =>
    terms.wallet === "seamless" ? player.setWallet(player.wallet() + amount) : player.transfer("top-up", amount);
  const calmly = async (work) => {
    const { rate } = net;
    net.rate = 0;
    await work();
    net.rate = rate;
  };
  const renew = () =>
    calmly(async () => {
      const token = await player.renew();
      for (const { tab } of tabs) tab.seat.renew(token);
      other?.seat.renew(await neighbour.renew());
    });
  const reload = async (seen) => {
    await renew();
    await calmly(async () => Object.assign(seen, { tab: await seen.tab.reload() }));
  };
  const mishaps = [
    () => deposit(),
    renew,
    reload,
    reload,
    ({ tab }) => tab.edit({ add: "tie" }),
    ({ tab }) => tab.seat.wake(),
    ({ tab }) => Object.assign(tab, { offline: true }),
    () => failing.splice(0, 1, chance.pick(["credit", "balance", "debit"])),
    () => pause(true),
    () => Object.assign(player.device, { full: true }),
  ];
  const mend = () => {
    failing.length = 0;
    player.device.full = false;
    for (const { tab } of tabs) tab.offline = false;
    pause(false);
  };

  net.rate = 0.02;
  for (let step = 0; step < STEPS; step++) {
    if (chance.oneIn(3)) mend();
    if (chance.oneIn(3)) void other?.bet("banker");
    for (const seen of chance.pick([tabs, tabs.toReversed()])) {
      if (chance.oneIn(2)) bet(seen);
      // Within a bet's own round trips.
      await wait(chance.between(0, 150));
      if (chance.oneIn(4)) await chance.pick(mishaps)(seen);
    }
    await wait(chance.between(0, 4000));
  }
  net.rate = 0;
  mend();
  await renew();
  await wait(100_000);
  playOn(framed);
  await renew();
  await wait(1000);

  const { settled, voided, balances } = truth();
  expect(sitting.faults).toEqual({});
  expect(settled.length).toBeGreaterThan(0);
  expect(settled.length + voided.length).toBeLessThanOrEqual(taps);
  for (const seen of tabs) {
    const { tab } = seen;
    expect(tab.screen()).toMatchObject({ phase: "open", texts: { owed: "" } });
    expect(cents(tab.text("balance"))).toBe(balances.at(-1) ?? FUNDS);
    expect(cents(tab.text("net"))).toBe(settled.reduce((sum, round) => sum + netOf(round), 0));
    expectHostTold(seen, truth());
  }

  // Every sitting ends with no money left, and then with its session closed.
  await (terms.wallet === "seamless" ? player.setWallet(0) : player.transfer("cash-out", balances.at(-1)));
  await casino.until(() => framed.tab.text("balance") === "0.00 USD");
  bet(framed);
  await wait(10_000);
  await player.close();
  await casino.until(() => /closed|left|stopped/.test(framed.tab.screen().phase));
  expect(sitting.faults).toEqual({});
}

const KINDS = { open: { dealing: "open" }, sealed: { dealing: "sealed" }, shared: { shared: true } };
const TABLES = ["transfer", "seamless"].flatMap((wallet) => Object.keys(KINDS).map((kind) => [wallet, kind]));

test.each(SEEDS.flatMap((seed) => TABLES.map((table) => [...table, seed])))(
  "the page keeps to the ledger, and to its promises: %s wallet, %s table, seed %i",
  (wallet, kind, seed) => {
    // Each kind of table has the safeguards with one wallet, and with the other under the next seed.
    const safeguards = (wallet === "transfer") === (seed % 2 === 1) ? SAFEGUARDS : undefined;
    return atCasino((casino) => carelessPlay(casino, { wallet, safeguards, ...KINDS[kind] }), { seed });
  },
);
