import { type Command, Option } from "commander";
import { type JsonOption, print } from "../output.ts";
import { LOCAL_URL } from "../service-failure.ts";
import type { Ops, Target } from "./connect.ts";

/** What a command has to say. `failed` makes it exit with 1. */
export interface Report {
  data: unknown;
  text: string;
  failed?: boolean;
}

/** Gives `command` the options that choose a deployment, and runs `act` against that with the command's arguments. */
export function opsAction<Args extends unknown[], Options = unknown>(
  command: Command,
  act: (ops: Ops, args: Args, options: Options) => Promise<Report>,
): void {
  command
    .addOption(new Option("--url <url>", "a local server").default(LOCAL_URL).conflicts("stack"))
    .option("--stack <name>", "a deployed stack, reached with your AWS credentials")
    .option("--region <region>", "the stack's region (default: your AWS configuration's)")
    .option("--read-only", "go through the function that can only read, as support staff must")
    .option("--json", "print JSON")
    .action(async () => {
      const options = command.opts<Target & JsonOption>();
      const { connect } = await import("./connect.ts");
      let where: string | undefined;
      const ops = await connect(options, (changed) => {
        where = changed;
      });
      const { data, text, failed } = await act(ops, command.processedArgs as Args, options as Options);
      if (where) (options.json ? console.error : console.log)(`On ${where}:`);
      print(options, data, () => text);
      if (failed) process.exitCode = 1;
    });
}

/** For a command that changes something. Who and why go into the record of changes. */
export function opsChange<Args extends unknown[], Options = unknown>(
  command: Command,
  act: (ops: Ops, args: Args, options: Options) => Promise<Report>,
): void {
  if (command.options.every(({ long }) => long !== "--reason"))
    command.option("--reason <text>", "why, for the record");
  opsAction(command.option("--by <name>", "who, for the record (default: your login name)"), act);
}

export async function* pages<Page extends { cursor?: string }>(
  get: (cursor?: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await get(cursor);
    yield page;
    cursor = page.cursor;
  } while (cursor);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}
