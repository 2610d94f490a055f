import type { Command } from "commander";
import type { LocalOptions, LocalServer } from "../../../infra/local/server.ts";
import { DEFAULT_IDLE_SECONDS, DEFAULT_TOKEN_SECONDS } from "../../../shared/contract/settings.ts";
import { DEFAULT_LOCK_SECONDS } from "../../../shared/fairness/seal.ts";
import { InputError } from "../../../shared/input-error.ts";
import { readGames } from "../choose-game.ts";
import { type JsonOption, print, wholeNumber } from "../output.ts";

type Options = Omit<LocalOptions, "games"> & JsonOption & { games?: string };

const DAY_SECONDS = 86_400;

function tableName(text: string): string {
  if (/^[\w.-]{3,255}$/.test(text)) return text;
  throw new InputError(`--table must be 3 to 255 letters, digits or _ . -, not "${text}".`);
}

function welcome({ url, data, log, apiKeys, webhookSecret, casino, offices }: LocalServer): string {
  return `Fairshoe is serving ${url}

Play in a browser    ${url}/play
In a partner's site  ${casino}
Back office          ${offices.sandbox}
  (sandbox-transfer) ${offices["sandbox-transfer"]}
Play in a terminal   fairshoe play ${url}
Open a demo table    curl ${url}/v1/demo-sessions -d '{"game":"punto-banco"}'
Seat a player        curl -X PUT ${url}/v1/sessions/first \\
                       -H 'authorization: Bearer ${apiKeys.sandbox}' \\
                       -d '{"player":"player-1","game":"punto-banco","currency":"USD"}'

API key of sandbox            ${apiKeys.sandbox}
Its webhook secret            ${webhookSecret}
API key of sandbox-transfer   ${apiKeys["sandbox-transfer"]}

Data   ${data}
Log    ${log}

In a checkout, \`fairshoe\` is \`npm run -s cli --\`. Ctrl-C stops the server.`;
}

export function serve(program: Command): void {
  program
    .command("serve")
    .description("run the whole service on this machine, with no AWS account")
    .option("--port <n>", "the port on 127.0.0.1, or 0 for a free one", wholeNumber("--port", 0, 65_535), 8787)
    .option("--data <dir>", "where tables, keys and logs are kept", ".fairshoe")
    .option("--games <file>", "a JSON file of your own games")
    .option("--store <url>", "a DynamoDB-protocol server on loopback, in place of the embedded one")
    .option("--table <name>", "the DynamoDB table, created if missing", tableName, "fairshoe")
    .option(
      "--sweep-seconds <n>",
      "the pause between sweeps, or 0 for none",
      wholeNumber("--sweep-seconds", 0, 3600),
      5,
    )
    .option(
      "--idle-seconds <n>",
      "how long a session may be idle",
      wholeNumber("--idle-seconds", 1, 30 * DAY_SECONDS),
      DEFAULT_IDLE_SECONDS,
    )
    .option(
      "--token-seconds <n>",
      "how long a session's token lasts",
      wholeNumber("--token-seconds", 1, DAY_SECONDS),
      DEFAULT_TOKEN_SECONDS,
    )
    .option(
      "--lock-seconds <n>",
      `how far ahead sealed bets are locked (default: ${DEFAULT_LOCK_SECONDS})`,
      wholeNumber("--lock-seconds", 1, 3600),
    )
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      const games = readGames(options.games);
      const { startLocal } = await import("../../../infra/local/server.ts");
      const server = await startLocal({ ...options, games });
      print(options, server, () => welcome(server));
    });
}
