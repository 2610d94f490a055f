import { assert } from "../assert.ts";
import { type Card, cardValue, DECK, type Pile, pileOf, type Remaining, remainingIn } from "../rules/cards.ts";
import { type Coup, playCoup } from "../rules/drawing.ts";
import type { Game } from "../rules/games.ts";
import type { Hashing } from "./hashing.ts";

export interface DrawInput {
  coup: number;
  key: Uint8Array;
  entropy: string;
}

export interface DrawnCoup extends Coup {
  burned: Card[];
  /** The coup began at or behind the cut card, so the shoe ends with it. */
  last: boolean;
}

export interface Drawn extends DrawnCoup {
  /** The cards left for the next coup. */
  after: Remaining;
}

const WORD_RANGE = 2 ** 32;

/** Gives whole numbers below `range`, from the 32-bit words of one HMAC after another. */
function uniformStream(hashing: Hashing, key: Uint8Array, entropy: string): (range: number) => number {
  let blocks = 0;
  let block: Uint8Array | undefined;
  let offset = 0;
  return (range) => {
    for (;;) {
      if (!block || offset === block.length) {
        block = hashing.hmac(key, `fairshoe/v1:${blocks++}:${entropy}`);
        offset = 0;
      }
      let word = 0;
      for (const end = offset + 4; offset < end; offset++) word = word * 256 + (block[offset] as number);
      // This is `word % range`, which is slow past 2^31. The last, partial multiple would favour low indexes.
      const multiple = Math.floor(word / range) * range;
      if (multiple + range <= WORD_RANGE) return word - multiple;
    }
  };
}

type DrawRules = Pick<Game, "rule" | "cutCard">;

/** Draws one coup as docs/specification.md specifies, and takes its cards out of the `pile`. */
export function drawFrom(hashing: Hashing, game: DrawRules, pile: Pile, { coup, key, entropy }: DrawInput): DrawnCoup {
  const last = pile.left <= game.cutCard;
  const below = uniformStream(hashing, key, entropy);
  const draw = (): Card => {
    assert(pile.left > 0, "the shoe is empty");
    const index = below(pile.left);
    const kind = pile.kinds[index] as number;
    pile.kinds.copyWithin(index, index + 1, pile.left--);
    return DECK[kind] as Card;
  };

  const burned: Card[] = [];
  if (coup === 1) {
    const turned = draw();
    burned.push(turned, ...Array.from({ length: cardValue(turned) || 10 }, draw));
  }
  const { player, banker, winner, draws } = playCoup(game.rule, draw);
  return { player, banker, winner, draws, burned, last };
}

/** The same draw, on the cards left as records state them. Dealer and verifier both call this. */
export function drawCoup(hashing: Hashing, game: DrawRules, input: DrawInput & { remaining: Remaining }): Drawn {
  const pile = pileOf(input.remaining);
  return Object.assign(drawFrom(hashing, game, pile, input), { after: remainingIn(pile) });
}
