import { type Command, Option } from "commander";
import { ConnectionError, FairshoeError, listGames } from "../../sdk/index.ts";
import { type JsonOption, print, wholeNumber } from "../output.ts";
import { failureOf, notFairshoe, whatAnswers } from "../service-failure.ts";
import { asGuest, asPartner, KEY_VARIABLE, PATIENCE, type SmokeOptions, type Step } from "../smoke/steps.ts";

export function smoke(program: Command): void {
  program
    .command("smoke")
    .description("play and prove real rounds, to check a deployment")
    .argument("<url>", "the service's address")
    .option("--game <id>", "the game to play", "punto-banco")
    .addOption(
      new Option("--dealing <kind>", "how the private table deals").choices(["open", "sealed"]).default("sealed"),
    )
    .option("--currency <code>", `with ${KEY_VARIABLE}, the session's currency`, "USD")
    .option("--player <id>", `with ${KEY_VARIABLE}, the player, whom a seamless wallet must know`, "smoke-test")
    .option("--books-seconds <n>", "how long to wait for the records", wholeNumber("--books-seconds", 0, 3600), 240)
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      `
It plays a demo session. With ${KEY_VARIABLE} set it plays as that partner, and also tries a shared
table and the records, which takes a minute or two. Two least stakes then enter the partner's records
and wallet, so use a partner kept for tests.

Exit status: 0 if every step passes, 1 if one fails, 2 if it cannot be tried.`,
    )
    .action(async (url: string, options: SmokeOptions & JsonOption) => {
      const steps: { name: string; ms: number }[] = [];
      let current = "";
      const step: Step = async (name, work) => {
        const start = performance.now();
        current = name;
        const result = await work();
        const ms = Math.round(performance.now() - start);
        steps.push({ name, ms });
        if (!options.json) console.log(`ok      ${name} (${ms} ms)`);
        return result;
      };
      try {
        await step("list the games", () => listGames(url, PATIENCE));
        const apiKey = process.env[KEY_VARIABLE];
        await (apiKey ? asPartner(url, apiKey, options, step) : asGuest(url, options, step));
        const as = apiKey
          ? "as a partner"
          : `in a demo. To test a partner, a shared table and the records, set ${KEY_VARIABLE}`;
        print(options, { ok: true, steps }, () => `${url} deals and proves a round ${as}.`);
      } catch (error) {
        if (!(error instanceof FairshoeError)) throw error;
        const elsewhere = steps.length === 0 && (await whatAnswers(url)) === "other";
        const failure = failureOf(elsewhere ? new ConnectionError(notFairshoe(url), {}) : error);
        const request = failure.requestId ? ` (request ${failure.requestId})` : "";
        print(options, { ...failure, step: current, steps }, () => `FAILED  ${current}: ${failure.message}${request}`);
        process.exitCode = 1;
      }
    });
}
