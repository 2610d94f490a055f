import { type Command, Option } from "commander";
import { type JsonOption, print } from "../output.ts";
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
    .addOption(new Option("--url <url>", "a local server").default("http://127.0.0.1:8787").conflicts("stack"))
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

type Cell = string | number | undefined;

/** Rows under a header, or `whenEmpty`. A partner's own text cannot send controls to the terminal. */
export function listing(header: string[], rows: Cell[][], whenEmpty: string): string {
  if (rows.length === 0) return whenEmpty;
  const lines = [header, ...rows].map((row) => row.map((cell) => String(cell ?? "-").replace(/[\p{Cc}\p{Cf}]/gu, " ")));
  const widths = header.map((_, at) => lines.reduce((widest, line) => Math.max(widest, line[at]?.length ?? 0), 0));
  const aligned = lines.map((line) => line.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  "));
  return aligned.map((line) => line.trimEnd()).join("\n");
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}
