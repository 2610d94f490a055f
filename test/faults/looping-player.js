// A frontend with one good token and a bug: it runs each loop that could make the service work without end.
import { LOCK_SECONDS } from "./lambda.js";
import { sitDown } from "./players.js";
import { sealedBet } from "./sealed-player.js";

const REQUESTS = 30;

const inTurn = async (send) => {
  for (let sent = 0; sent < REQUESTS; sent++) await send();
};

/** They overlap, since each starts within a third of a second. */
const atOnce = ({ clock, chance }, send) =>
  Promise.all(Array.from({ length: REQUESTS }, () => clock.sleep(chance.between(0, 300)).then(send)));

const betAt = (world, view) => sealedBet(world, view, LOCK_SECONDS * 1000, true);
const open = (seat, { bet, secret }) => seat.call("openBet", { round: bet.round }, { clientSeed: secret });

const LOOPS = {
  async readsWhileACreditHangs(world, seat, view, account) {
    account.slowMs = { credit: 4000 };
    const sealed = betAt(world, view);
    await seat.call("placeBets", {}, sealed.bet);
    await open(seat, sealed);
    await world.clock.sleep(4000);
    await seat.once("getTable", {}, undefined, seat.historyToken);
    await atOnce(world, () => seat.once("getTable"));
  },

  async betsOnAnEmptyWallet(world, seat, view, account) {
    account.empty = true;
    let { round } = view;
    await inTurn(async () => {
      const answer = await seat.once("placeBets", {}, betAt(world, { ...view, round }).bet);
      if (answer.status === 402) round++;
    });
  },

  async copiesDuringADebit(world, seat, view, account) {
    account.slowMs = { debit: 2000 };
    const sealed = betAt(world, view);
    await atOnce(world, () => seat.once("placeBets", {}, sealed.bet));
    await open(seat, sealed);
  },

  readsOfTheBalance: (_world, seat) => inTurn(() => seat.once("getBalance")),

  async revealsWithNoBet(_world, seat, { shoe }) {
    let next = shoe;
    await inTurn(async () => (await seat.once("revealShoe", { shoe: next })).status === 200 && next++);
  },

  async pollsWhileTheBeaconIsDown(world, seat, view) {
    const { clock, outside } = world;
    const { body } = await seat.call("placeBets", {}, betAt(world, view).bet);
    if (!body.beaconDueAt) return;
    await clock.sleep(Math.max(Date.parse(body.beaconDueAt) - clock.now - 100, 0));
    outside.beaconDownUntil = Math.max(outside.beaconDownUntil, clock.now + 5000);
    await inTurn(() => seat.once("getTable"));
  },
};

export async function loopingPlayer(world, id) {
  const { outside, partners, clock } = world;
  const player = `p-${id}`;
  const seat = await sitDown(world, partners.seamless, id, { player, game: "brisk", currency: "USD" });
  for (const loop of Object.values(LOOPS)) {
    const view = (await seat?.renew()) && (await seat.look());
    if (!view) break;
    outside.accounts.set(player, {});
    await loop(world, seat, view, outside.accounts.get(player));
    outside.accounts.delete(player);
    await clock.sleep(5000);
  }
}
