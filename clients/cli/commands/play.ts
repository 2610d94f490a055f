import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { InputError } from "../../../shared/input-error.ts";
import {
  ConnectionError,
  FairshoeError,
  openTable,
  parseLaunchUrl,
  startDemo,
  type Table,
  VerificationError,
} from "../../sdk/index.ts";
import type { JsonOption } from "../output.ts";
import { COMMANDS, describeTable } from "../play/describe.ts";
import { Sitting, writeJson } from "../play/sitting.ts";
import { failureOf, LOCAL_URL, notFairshoe, whatAnswers } from "../service-failure.ts";

interface PlayOptions extends JsonOption {
  game?: string;
  dealing?: "open" | "sealed";
  allowUntimedBets?: boolean;
  seed?: string;
  save?: string;
}

async function sitDown(url: string, { game, dealing, allowUntimedBets, seed = "" }: PlayOptions): Promise<Table> {
  const launched = url.includes("#");
  if (launched && game) throw new InputError("A launch URL already fixes the game, so leave out --game.");
  const table = await (launched
    ? openTable(url, { dealing, allowUntimedBets })
    : startDemo(url, { game, dealing })
  ).catch(async (error) => {
    // Another server's answer fails the checks too, and must not pass for a cheating house.
    const service = launched ? parseLaunchUrl(url).url : url;
    if (error instanceof FairshoeError && (await whatAnswers(service)) === "other")
      throw new InputError(notFairshoe(service));
    const notRunning = url === LOCAL_URL && error instanceof ConnectionError;
    throw notRunning ? new InputError(`Nothing answers at ${url}. Start it with: fairshoe serve`) : error;
  });
  table.setSeed(seed);
  return table;
}

function report(error: unknown, options: JsonOption): void {
  if (error instanceof InputError) console.error(error.message);
  else if (!(error instanceof FairshoeError)) throw error;
  else if (options.json) console.log(JSON.stringify(failureOf(error)));
  else console.error(failureOf(error).message);
  if (error instanceof VerificationError && !options.json) {
    console.error(`The check FAILED, so play stops. The evidence is in ${keep(error.evidence)}.`);
  }
}

function keep(evidence: object): string {
  const path = `fairshoe-evidence-${Date.now()}.json`;
  writeJson(path, evidence);
  return path;
}

/** The terminal has no storage, and the acceptance with its seed is the proof of what the house owes. */
function keepUnsettled({ pending }: Table): void {
  if (pending?.accepted)
    console.error(
      `The bet on round ${pending.round} has no receipt yet. Its acceptance is in ${keep(pending.accepted)}.`,
    );
}

async function readCommands(sitting: Sitting, options: PlayOptions): Promise<void> {
  const typing = process.stdin.isTTY && !options.json;
  const lines = createInterface({ input: process.stdin, output: typing ? process.stdout : undefined });
  let closed = false;
  lines.once("close", () => {
    closed = true;
  });
  try {
    lines.prompt();
    for await (const line of lines) {
      if (/^\s*(quit|exit|q)\s*$/i.test(line)) return;
      try {
        if (line.trim()) await sitting.obey(line.trim());
      } catch (error) {
        if (error instanceof VerificationError) throw error;
        report(error, options);
        // A script cannot see the message and try again, so its exit status must tell.
        if (!typing) process.exitCode = 2;
      }
      if (!closed) lines.prompt();
    }
  } finally {
    lines.close();
  }
}

export function play(program: Command): void {
  program
    .command("play")
    .description("play at a terminal table that checks each round as it comes")
    .argument("[url]", "the service's address, for a demo with play money, or a session's launch URL", LOCAL_URL)
    .option("--game <id>", "the demo's game (default: punto-banco)")
    .addOption(
      new Option(
        "--dealing <kind>",
        "the way of dealing to insist on; an open table takes no bet without it (a demo's default: sealed)",
      ).choices(["open", "sealed"]),
    )
    .option("--allow-untimed-bets", "bet at a shared table though the clocks disagree; such rounds are not proved")
    .option("--seed <text>", "your own words, to go into each client seed")
    .option("--save <file>", "on leaving, save the transcript of the last shoe played")
    .option("--json", "print a line of JSON for each answer")
    .addHelpText(
      "after",
      `
It reads commands from standard input. Stakes are in whole currency, such as 25.50.
${COMMANDS.replace(/^/gm, "  ")}

Exit status: 1 if a check fails. From a script, 2 if a line is unreadable, refused or unanswered.`,
    )
    .action(async (url: string, options: PlayOptions) => {
      if (options.save && !existsSync(dirname(options.save))) {
        throw new InputError(`--save: there is no folder ${dirname(options.save)}.`);
      }
      try {
        const table = await sitDown(url, options);
        // The table knows a seamless balance only as of the last bet. That figure stands if the wallet is silent.
        if (table.view.wallet === "seamless") await table.askWallet().catch(() => {});
        if (!options.json) console.log(`${describeTable(table.view)}\nBet as in "banker 25", or type help.`);
        const sitting = new Sitting(table, options);
        await readCommands(sitting, options);
        keepUnsettled(table);
        if (options.save) await sitting.save(options.save);
      } catch (error) {
        if (!(error instanceof FairshoeError)) throw error;
        report(error, options);
        process.exitCode = error instanceof VerificationError ? 1 : 2;
      }
    });
}
