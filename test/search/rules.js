// The draw, the pay table and the beacon's times, written again from docs/specification.md. They import no product code.
import { createHmac } from "node:crypto";
import { digest } from "./primitives.js";

const DECK = [..."CDHS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const worth = (card) => Math.max("-A23456789".indexOf(card[0]), 0);
const totalOf = (cards) => sum(cards.map(worth)) % 10;
/** By Banker's total, the values of Player's third card against which Banker draws. */
const BANKER_DRAWS = ["0123456789", "0123456789", "0123456789", "012345679", "234567", "4567", "67", ""];

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const fullShoe = (game) => String(game.decks).repeat(52);
export const hashOfHex = (hex) => digest(Buffer.from(hex, "hex"));
export const dueAt = (chain, round) => (chain.genesisTime + (round - 1) * chain.period) * 1000;
export const beaconRoundAt = (chain, time) => Math.ceil((time / 1000 - chain.genesisTime) / chain.period) + 1;
export const sealHash = ({ issuer, partner, table }, round, secret) =>
  digest(`fairshoe/v2:seal:${issuer}:${partner}:${table}:${round}:${secret}`);

function* wordsOf(key, entropy) {
  for (let j = 0; ; j++) {
    const block = createHmac("sha256", Buffer.from(key, "hex")).update(`fairshoe/v1:${j}:${entropy}`).digest();
    for (let at = 0; at < 32; at += 4) yield block.readUInt32BE(at);
  }
}

/** One coup of punto banco. `after` is the cards that it leaves. */
export function drawCoup(game, { coup, remaining, key, entropy }) {
  const counts = [...remaining].map(Number);
  const words = wordsOf(key, entropy);
  let left = sum(counts);
  const last = left <= game.cutCard;
  function draw() {
    let word = words.next().value;
    while (word >= 2 ** 32 - (2 ** 32 % left)) word = words.next().value;
    let [index, kind] = [word % left--, 0];
    while (index >= counts[kind]) index -= counts[kind++];
    counts[kind]--;
    return DECK[kind];
  }

  const burned = coup === 1 ? [draw()] : [];
  if (coup === 1) burned.push(...Array.from({ length: worth(burned[0]) || 10 }, draw));
  const [first, second, third, fourth] = [draw(), draw(), draw(), draw()];
  const hands = [
    [first, third],
    [second, fourth],
  ];
  const opening = hands.map(totalOf);
  if (Math.max(...opening) < 8) {
    const drawn = opening[0] <= 5 && draw();
    if (drawn) hands[0].push(drawn);
    if (drawn ? BANKER_DRAWS[opening[1]].includes(worth(drawn)) : opening[1] <= 5) hands[1].push(draw());
  }
  const [player, banker] = hands.map((cards) => ({ cards, total: totalOf(cards) }));
  const winner = ["banker", "tie", "player"][Math.sign(player.total - banker.total) + 1];
  return { burned, player, banker, winner, last, after: counts.join("") };
}

/** Settles bets on Player, Banker and the tie. With no `winner` they all lose. */
export function settle(game, stakes, winner) {
  const settled = Object.entries(stakes).map(([name, stake]) => {
    if (name !== winner) return [name, { stake, returned: winner === "tie" ? stake : 0, commission: 0 }];
    const gross = stake * (name === "tie" ? game.tiePays : 1);
    const net = Math.floor((gross * (10_000 - (name === "banker" ? game.commissionBps : 0))) / 10_000);
    return [name, { stake, returned: stake + net, commission: gross - net }];
  });
  return Object.fromEntries(settled);
}

export const staked = (bets) => sum(Object.values(bets).map((bet) => bet.stake ?? bet));
export const returned = (bets) => sum(Object.values(bets).map((bet) => bet.returned));
export const net = (bets) => returned(bets) - staked(bets);
