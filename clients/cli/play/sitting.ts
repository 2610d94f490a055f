import { writeFileSync } from "node:fs";
import { InputError } from "../../../shared/input-error.ts";
import { formatMoney } from "../../../shared/rules/money.ts";
import { roadsOf } from "../../../shared/rules/roads.ts";
import { type Checked, LateAcceptanceError, type Round, type Stakes, type Table } from "../../sdk/index.ts";
import { describeVerdict } from "../commands/verify.ts";
import { drawRoads } from "../draw-text.ts";
import { type JsonOption, print } from "../output.ts";
import { COMMANDS, describeLimits, describeRound, describeUnanswered } from "./describe.ts";
import { readBets } from "./read-bets.ts";

export function writeJson(path: string, value: object): void {
  try {
    writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

/** A player's stay at the terminal table. */
export class Sitting {
  readonly #table: Table;
  readonly #options: JsonOption;
  readonly #told = new Set<string>();
  #lastBets?: Stakes;
  /** The shoe of the latest round, which is still the one to save after it has ended. */
  #shoe?: number;

  constructor(table: Table, options: JsonOption) {
    this.#table = table;
    this.#options = options;
  }

  async obey(line: string): Promise<void> {
    const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(line) ?? [];
    try {
      await this.#run(word.toLowerCase(), rest, line);
    } finally {
      this.#tellUnanswered();
      this.#tellWarnings();
    }
  }

  async save(path: string): Promise<void> {
    if (!path) throw new InputError("Name the file, as in: save shoe.json");
    const { shoe, evidence, verdict } = await this.#table.transcript(this.#shoe);
    writeJson(path, evidence);
    this.#print({ saved: path, shoe }, `${describeVerdict(verdict)}\nShoe ${shoe} is saved in ${path}.`);
  }

  async #run(word: string, rest: string, line: string): Promise<void> {
    const table = this.#table;
    switch (word) {
      case "help":
      case "?":
        return this.#print({ help: COMMANDS }, COMMANDS);
      case "limits":
        return this.#print({ limits: table.view.limits, openBets: table.view.openBets }, describeLimits(table.view));
      case "roads": {
        const roads = roadsOf((await table.refresh()).results);
        return this.#print(roads, drawRoads(roads));
      }
      case "seed":
        table.setSeed(rest);
        return this.#print(
          { typedSeed: rest },
          `Client seeds will come from ${rest && "your words and "}fresh random bytes.`,
        );
      case "reveal": {
        const { evidence: _evidence, verdict: _verdict, ...reveal } = await table.reveal();
        return this.#print(reveal, `Shoe ${reveal.shoe} has ended, and its seed checks out: ${reveal.seed}`);
      }
      case "save":
        return this.save(rest.replace(/^(["'])(.*)\1$/, "$2"));
      case "resume":
        return this.#show(await table.resume());
      case "again":
        if (!this.#lastBets) throw new InputError("There are no bets to repeat yet.");
        return this.#bet(this.#lastBets);
      default:
        return this.#bet(readBets(line, table.view.kind === "shared" ? await table.refresh() : table.view));
    }
  }

  async #bet(bets: Stakes): Promise<void> {
    this.#lastBets = bets;
    if (this.#table.view.kind === "shared" && !this.#options.json) console.log("Waiting for betting to close.");
    const round = await this.#table.play(bets).catch((error) => {
      // The bet stands, and its round will carry the warning.
      if (error instanceof LateAcceptanceError) return this.#table.resume();
      throw error;
    });
    this.#show(round);
    if (this.#table.view.wallet === "seamless") await this.#tellOwed();
  }

  /** A receipt's balance counts its return as paid, which the wallet may not have done. */
  async #tellOwed(): Promise<void> {
    const { owed, currency } = await this.#table.refresh();
    const text = `On its way: ${formatMoney(owed ?? 0, currency)}, which the casino's wallet has yet to confirm.`;
    if (owed) this.#print({ note: text, code: "owed", owed }, text);
  }

  #show(round: Checked<Round> | undefined): void {
    if (!round) throw new InputError("No bet is waiting for an answer.");
    const { evidence: _, verdict, ...answer } = round;
    this.#shoe = round.shoe;
    if (this.#options.json) for (const warning of verdict.warnings) this.#told.add(warning);
    this.#print({ ...answer, level: verdict.level, warnings: verdict.warnings }, describeRound(round));
  }

  #tellUnanswered(): void {
    for (const bet of this.#table.unanswered) {
      const id = JSON.stringify(bet);
      if (bet.wouldHaveReturned === undefined || this.#told.has(id)) continue;
      this.#told.add(id);
      this.#print({ unanswered: bet }, describeUnanswered(bet, this.#table.view));
    }
  }

  /** Each is said once. As JSON, a round's own have come with it. */
  #tellWarnings(): void {
    for (const finding of this.#table.findings) {
      const { code, text, status } = finding;
      const isValued = code === "unanswered" && finding.wouldHaveReturned !== undefined;
      if (this.#told.has(text) || isValued || (status !== "warning" && code !== "funded")) continue;
      this.#told.add(text);
      if (status === "warning") this.#print({ warning: text, code }, `Warning: ${text}`);
      else this.#print({ note: text, code }, text);
    }
  }

  #print(data: object, text: string): void {
    print(this.#options, data, () => text);
  }
}
