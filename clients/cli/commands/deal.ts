import { createInterface } from "node:readline";
import type { Command } from "commander";
import { InputError } from "../../../shared/input-error.ts";
import { stepsOf } from "../../../shared/rules/calls.ts";
import { playCoup, type Rule } from "../../../shared/rules/drawing.ts";
import { parseCards } from "../../../shared/rules/parse-cards.ts";
import { chooseGame, type GameOptions, withGameOptions } from "../choose-game.ts";
import { describeHands } from "../draw-text.ts";
import { print } from "../output.ts";

function dealOne(rule: Rule, text: string, options: GameOptions): void {
  const cards = parseCards(text);
  let used = 0;
  const coup = playCoup(rule, () => {
    const card = cards[used++];
    if (card) return card;
    throw new InputError(
      `This coup needs card ${used}, and only ${cards.length} ${cards.length === 1 ? "was" : "were"} given.`,
    );
  });
  const { player, banker, winner } = coup;
  print(options, { player, banker, winner }, () => `${describeHands(coup)}  ${stepsOf(rule, coup, []).at(-1)?.text}`);
}

export function deal(program: Command): void {
  withGameOptions(program.command("deal"))
    .description("play given cards by the drawing rules; with none, a coup for each line of standard input")
    .argument("[cards...]", "in deal order: Player, Banker, Player, Banker, then any draws")
    .action(async (cards: string[], options: GameOptions) => {
      const { rule } = chooseGame(options);
      if (cards.length > 0) return dealOne(rule, cards.join(" "), options);
      let lineNumber = 0;
      for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
        lineNumber++;
        try {
          // Lines are dealt as they arrive, so the decoder's mark for a bad byte stands in for a check of the whole.
          if (/[\uFFFD\0]/.test(line)) throw new InputError("Standard input is not UTF-8 text. Save it as UTF-8.");
          if (/[^\s,;]/.test(line)) dealOne(rule, line, options);
        } catch (error) {
          throw error instanceof InputError ? new InputError(`Line ${lineNumber}: ${error.message}`) : error;
        }
      }
    });
}
