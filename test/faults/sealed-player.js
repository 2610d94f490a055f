// A player at a sealed table, who now and then walks away from a bet, races its lock, or sends a false one.
import { hash } from "node:crypto";
import { LOCK_SECONDS } from "./lambda.js";
import { lockTo } from "./outside.js";
import { interference, sitDown, someBets, stay } from "./players.js";

export function sealedBet(world, spot, aheadMs, honest) {
  const { chance, product, clock, seals } = world;
  const { round, commitment, offer } = spot;
  const { issuer, partner, table } = JSON.parse(Buffer.from(offer.split(".")[1], "base64url"));
  const secret = chance.bytes(32).toString("hex");
  const beaconRound = product.beaconRoundFor(product.QUICKNET, clock.now + aheadMs);
  const falseLocks = [lockTo(beaconRound + 1, secret), lockTo(beaconRound, chance.bytes(32).toString("hex"))];
  const seal = {
    hash: hash("sha256", `fairshoe/v2:seal:${issuer}:${partner}:${table}:${round}:${secret}`),
    lock: honest ? lockTo(beaconRound, secret) : chance.pick(falseLocks),
    beaconRound,
  };
  seals.set(seal.hash, { secret, honest });
  return { secret, bet: { round, commitment, bets: someBets(world, spot), seal } };
}

function anySealedBet(world, spot, odds) {
  const { chance } = world;
  // Some are so near that a slow debit makes them late.
  const aheadMs = chance.oneIn(odds) ? chance.between(0, 6000) : LOCK_SECONDS * 1000;
  return sealedBet(world, spot, aheadMs, !chance.oneIn(6));
}

/** It leaves one bet in `odds` to its lock, and races the lock on as many. */
export async function sealedPlayer(world, partner, id, rounds, odds) {
  const { chance, clock, games } = world;
  const seat = await sitDown(world, partner, id, {
    player: `p-${id}`,
    game: chance.pick(games).definition.id,
    currency: "USD",
  });
  await stay(world, seat, rounds, async (spot) => {
    await clock.sleep(chance.between(0, 1000));
    const { round, shoe } = spot;
    const { secret, bet } = anySealedBet(world, spot, odds);
    const place = (body) => seat.call("placeBets", {}, body);
    const open = (clientSeed) => seat.call("openBet", { round }, { clientSeed });
    const otherTab = [
      () => place(bet),
      () => place(anySealedBet(world, spot, odds).bet),
      () => open("0".repeat(64)),
      () => seat.call("revealShoe", { shoe }),
    ];
    const [accepted] = await Promise.all([place(bet), interference(world, seat, otherTab)]);
    const lockDue = () =>
      clock.sleep(Math.max(Date.parse(accepted.body.beaconDueAt) - clock.now, 0) + chance.between(0, 60));
    if (accepted.status !== 200) {
      // The other tab's bet may have been taken, and only its lock will end it.
      if (accepted.body.code === "request-conflict") await clock.sleep(LOCK_SECONDS * 1500);
      return accepted;
    }
    if (chance.oneIn(odds)) return lockDue().then(() => accepted);
    if (chance.oneIn(odds)) return lockDue().then(async () => (await Promise.all([open(secret), seat.look()]))[0]);
    return (await Promise.all([open(secret), interference(world, seat, [...otherTab, () => open(secret)])]))[0];
  });
}
