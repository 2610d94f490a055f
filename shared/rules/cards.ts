/** Rank then suit, as in `TD`. The drawing rules read only the rank, so they also take `T`. */
export type Card = string;

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";

/** The 52 cards in the order that `remaining` counts them and the draw indexes them. */
export const DECK: readonly Card[] = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));

/** By the rank's character code. */
const VALUES = new Uint8Array(128);
for (let pips = 1; pips < 10; pips++) VALUES[RANKS.charCodeAt(pips - 1)] = pips;

export function cardValue(card: Card): number {
  return VALUES[card.charCodeAt(0)] as number;
}

export function handTotal(cards: readonly Card[]): number {
  let points = 0;
  for (const card of cards) points += cardValue(card);
  return points % 10;
}

/** The cards left in a shoe: 52 digits, one count for each card of `DECK`. */
export type Remaining = string;

// Digits are converted by character code, since Number() and join() would double the cost of a draw.
const ZERO = 48;

export function fullShoe(decks: number): Remaining {
  return String(decks).repeat(DECK.length);
}

export function countsOf(remaining: Remaining): number[] {
  const counts = new Array<number>(remaining.length);
  for (let kind = 0; kind < remaining.length; kind++) counts[kind] = remaining.charCodeAt(kind) - ZERO;
  return counts;
}

export function remainingOf(counts: readonly number[]): Remaining {
  return String.fromCharCode(...counts.map((count) => count + ZERO));
}

export function cardsLeft(remaining: Remaining): number {
  return countsOf(remaining).reduce((sum, count) => sum + count, 0);
}

/** The cards left, laid out in the order of `DECK`. The first `left` of `kinds` are their places in it. */
export interface Pile {
  kinds: Uint8Array;
  left: number;
}

export function pileOf(remaining: Remaining): Pile {
  const kinds = new Uint8Array(cardsLeft(remaining));
  let left = 0;
  for (const [kind, count] of countsOf(remaining).entries()) {
    for (const end = left + count; left < end; left++) kinds[left] = kind;
  }
  return { kinds, left };
}

export function remainingIn({ kinds, left }: Pile): Remaining {
  const counts = DECK.map(() => 0);
  for (let at = 0; at < left; at++) (counts[kinds[at] as number] as number) += 1;
  return remainingOf(counts);
}
