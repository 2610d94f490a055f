// A careless player under seeded faults. Every screen is held to the table's log and the wallet's ledger as they stand.
// Set PAGE_SEEDS for more seeds than one.
import { expect, test, vi } from "vitest";
import { totalOf, totalStake } from "../../shared/rules/index.ts";
import { atCasino, cents, FUNDS } from "./casino.js";

vi.mock("../../shared/fairness/bls.ts", () => import("../faults/outside.js"));

const SEEDS = Array.from({ length: Number(process.env.PAGE_SEEDS ?? 1) }, (_, at) => at + 1);
const STEPS = 40;

/** What has truly happened to one player so far. */
function truthOf({ store, outside }, player, wallet) {
  const entries = store.partitions.get(`log#${wallet}#${player.session.table}`).map(({ json }) => JSON.parse(json));
  const events = entries.flatMap(({ events }) => events);
  const own = ({ session }) => session === player.id;
  const settled = events
    .filter(({ type }) => type === "dealt")
    .flatMap(({ spot, seats }) => seats.filter(own).map(({ bets }) => ({ round: spot.round, bets })));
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

/** Checks one page load's screens in order, and gives the first thing that each has wrong. */
function auditor(casino, player, wallet, lies) {
  let newest = 0;
  let last = "";
  return ({ texts, cloth, notices, phase, facts }, { upshot, pending }) => {
    const said = JSON.stringify([{ ...texts, elapsed: 0 }, cloth.payout, notices.map(({ text }) => text)]);
    if (said === last) return;
    last = said;
    const { settled, accepted, voided, balances, ledger } = truthOf(casino, player, wallet);
    const check = (holds, what) => holds || lies.push(`${what}: ${said}`);
    const on = (round) => (event) => (event.spot?.round ?? event.round) === round;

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
      const bet = accepted.find(on(pending?.round ?? facts.view.round));
      check(bet && totalStake(bet.bets) === cents(texts.staked), "a bet that was not accepted");
    }
    if (notices.some(({ text }) => text.startsWith("Your bet was not placed"))) {
      check(![...settled, ...accepted].some(on(upshot.bet.round)), "a bet that was placed");
    }
    if (notices.some(({ text }) => text.startsWith("Your bet was voided"))) {
      check(voided.some(on(upshot.round.round)), "a bet that was not voided");
    }
    if (cents(texts.net) !== undefined) {
      const shown = settled.filter(({ round }) => round < facts.view.round);
      check(cents(texts.net) === shown.reduce((sum, round) => sum + netOf(round), 0), "a false net result");
    }
    check(phase !== "stopped" || said.includes("expired"), "an honest house is accused");
  };
}

async function carelessPlay(casino, terms) {
  const { chance, net, wait, failing } = casino;
  const player = await casino.seat(terms);
  const neighbour = terms.shared && (await casino.seat(terms));
  const lies = [];
  let audit = auditor(casino, player, terms.wallet, lies);
  let tab = await player.open({ still: false, onScreen: (...shown) => audit(...shown) });
  const other = await (neighbour ? neighbour.open() : undefined);
  let presses = 0;
  const bet = () => {
    if (tab.screen().phase === "open") presses++;
    void tab.bet(chance.pick(["player", "banker"]), ...(chance.oneIn(3) ? [chance.pick(["tie", "big"])] : []));
  };
  const deposit = () =>
    terms.wallet === "seamless"
      ? player.setWallet(player.wallet() + chance.between(1, 9999))
      : player.transfer("top-up", chance.between(1, 9999));
  const renew = async () => {
    tab.seat.renew(await player.renew());
    other?.seat.renew(await neighbour.renew());
  };
  const reload = async () => {
    const { rate } = net;
    net.rate = 0;
    await renew();
    audit = auditor(casino, player, terms.wallet, lies);
    tab = await tab.reload();
    net.rate = rate;
  };
  const mishaps = [
    deposit,
    renew,
    reload,
    () => tab.edit({ add: "tie" }),
    () => tab.seat.wake(),
    () => Object.assign(tab, { offline: !tab.offline && chance.oneIn(2) }),
    () => Object.assign(tab, { offline: false }),
    () => failing.splice(0, 1, chance.pick(["credit", "balance", "debit", "none", "none", "none"])),
  ];

  net.rate = 0.02;
  for (let step = 0; step < STEPS; step++) {
    if (chance.oneIn(2)) await chance.pick(mishaps)();
    if (chance.oneIn(3)) void other?.bet("banker");
    if (!chance.oneIn(3)) bet();
    await wait(chance.between(0, 4000));
  }
  net.rate = 0;
  failing.length = 0;
  tab.offline = false;
  await renew();
  await wait(100_000);

  const { settled, voided, balances } = truthOf(casino, player, terms.wallet);
  expect(lies).toEqual([]);
  expect(settled.length).toBeGreaterThan(0);
  expect(settled.length + voided.length).toBeLessThanOrEqual(presses);
  expect(tab.screen()).toMatchObject({ phase: "open", texts: { owed: "" } });
  expect(cents(tab.text("balance"))).toBe(balances.at(-1) ?? FUNDS);
  expect(cents(tab.text("net"))).toBe(settled.reduce((sum, round) => sum + netOf(round), 0));
}

const KINDS = { open: { dealing: "open" }, sealed: { dealing: "sealed" }, shared: { shared: true } };
const TABLES = ["transfer", "seamless"].flatMap((wallet) => Object.keys(KINDS).map((kind) => [wallet, kind]));

test.each(SEEDS.flatMap((seed) => TABLES.map((table) => [...table, seed])))(
  "the page never contradicts the ledger: %s wallet, %s table, seed %i",
  (wallet, kind, seed) => atCasino((casino) => carelessPlay(casino, { wallet, ...KINDS[kind] }), { seed }),
);
