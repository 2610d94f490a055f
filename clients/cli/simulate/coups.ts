// The coups of a simulation as CSV, for a lab's own tests. No cell needs quoting.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { drawFrom } from "../../../shared/fairness/draw.ts";
import { InputError } from "../../../shared/input-error.ts";
import { inDealOrder } from "../../../shared/rules/drawing.ts";

const HEADER = "batch,shoe,coup,burned,cards,player,banker,playerTotal,bankerTotal,winner\n";

/** The production draw, which also adds a line to `lines` for each coup. */
export function notingDraw(batch: number, lines: string[]): typeof drawFrom {
  let shoe = 0;
  return (hashing, game, pile, at) => {
    const drawn = drawFrom(hashing, game, pile, at);
    const { burned, player, banker, winner } = drawn;
    if (at.coup === 1) shoe++;
    const cards = [burned, inDealOrder(drawn), player.cards, banker.cards].map((each) => each.join(" "));
    lines.push(`${[batch + 1, shoe, at.coup, ...cards, player.total, banker.total, winner].join()}\n`);
    return drawn;
  };
}

export interface CoupFile {
  write(text: string): void;
  close(): void;
}

/** Never over a file that is there: it may be hours of dealing. */
export function createCoupFile(path: string): CoupFile {
  const attempt = <Result>(act: () => Result): Result => {
    try {
      return act();
    } catch (error) {
      throw new InputError(`Cannot write ${path}: ${(error as Error).message}`);
    }
  };
  const file = attempt(() => openSync(path, "wx"));
  const write = (text: string): void => attempt(() => writeFileSync(file, text));
  write(HEADER);
  return { write, close: () => attempt(() => closeSync(file)) };
}
