import type { Command } from "commander";
import { isLoopback } from "../../../shared/address.ts";
import { parseInput } from "../../../shared/contract/parse.ts";
import type { Jwks, RoundPayload } from "../../../shared/contract/records.ts";
import { dealingOf } from "../../../shared/contract/records.ts";
import { readEvidence } from "../../../shared/fairness/verify/evidence.ts";
import { readKeys } from "../../../shared/fairness/verify/keys.ts";
import { Held } from "../../../shared/fairness/verify/notes.ts";
import { MAX_EVIDENCE_CHARS } from "../../../shared/fairness/verify/pasted.ts";
import { InputError, NeedsUpgrade, parseJson } from "../../../shared/input-error.ts";
import { formatMoney } from "../../../shared/rules/money.ts";
import { totalOf } from "../../../shared/rules/settle.ts";
import {
  addsUp,
  describeFailure,
  headline,
  type Owed,
  type Reading,
  remarksOn,
  type Verdict,
  verifyAsync,
} from "../../sdk/verify.ts";
import { describeHands } from "../draw-text.ts";
import { nodeHashing } from "../node-hashing.ts";
import { type JsonOption, print, readText } from "../output.ts";

type Options = JsonOption & {
  keys?: string;
  offer?: string;
  bet?: string;
  acceptance?: string;
  acceptedAt?: string;
  ownDevice?: boolean;
  seed?: string;
  beacon?: string;
};

const KEYS_PATH = "/.well-known/jwks.json";

async function fetchText(given: string): Promise<string> {
  if (!URL.canParse(given)) throw new InputError(`${given} is no address.`);
  const url = new URL(given);
  if (url.protocol === "http:" && !isLoopback(url.host))
    throw new InputError(`Anyone on the way could change keys that come by http://. Use https:// for ${url.host}.`);
  if (url.pathname === "/") url.pathname = KEYS_PATH;
  try {
    // A redirect could lead to http://.
    const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error(`It answered ${response.status}. A service has them at ${KEYS_PATH}.`);
    return await response.text();
  } catch (error) {
    const { message, cause } = error as Error;
    throw new InputError(`Cannot fetch the keys from ${url}: ${(cause as Error | undefined)?.message || message}`);
  }
}

async function keysAt(source: string): Promise<Jwks> {
  const text = /^https?:/i.test(source) ? await fetchText(source) : readText(source);
  return readKeys(nodeHashing, parseJson(text, source), source);
}

/** The offer is in a saved table, a demo session, or the round or reveal before. */
function readHeld({ offer: offerPath, bet: betPath, acceptance, acceptedAt }: Options): Held[] {
  if ([offerPath, betPath, acceptance, acceptedAt].every((given) => given === undefined)) return [];
  if (offerPath === undefined || betPath === undefined) throw new InputError("Give --offer and --bet together.");
  const saved = Object(parseJson(readText(offerPath), offerPath));
  const offer = saved.offer ?? saved.next?.offer ?? saved.table?.offer;
  if (typeof offer !== "string") throw new InputError(`${offerPath} has no offer, next.offer or table.offer.`);
  const request = parseInput(Held.shape.request, parseJson(readText(betPath), betPath), betPath);
  const accepted = acceptance && readEvidence(readText(acceptance)).records[0];
  return [{ offer, request, accepted, acceptedAt: parseInput(Held.shape.acceptedAt, acceptedAt, "--accepted-at") }];
}

/** A signature, or a file with a drand relay's answer or with the signature alone. */
function readBeacon(given: string | undefined): string | undefined {
  if (given === undefined || /^[0-9a-f\s]*$/i.test(given)) return given;
  const text = readText(given);
  return /"signature"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? text;
}

function describeTerms(terms: RoundPayload): string {
  const { game, currency, issuer, partner, table } = terms;
  const exception = game.bankerException === "none" ? "" : `, ${game.bankerException}`;
  return [
    `Table ${table}${partner ? ` of ${partner}, issuer ${issuer}` : ""}: ${dealingOf(terms)}, in ${currency.label ?? currency.code}.`,
    `Game ${game.id}: ${game.rule} rules, ${game.decks} decks, cut card at ${game.cutCard}, ${game.commissionBps / 100}% commission${exception}, tie pays ${game.tiePays} to 1.`,
  ].join("\n");
}

/** The headline has the warnings. Without keys a check that passes only shows that the records fit each other. */
export function describeVerdict(verdict: Reading): string {
  const marks = { passed: verdict.signer === "trusted" ? "ok  " : "fits", open: "open" };
  const checks = remarksOn(verdict).flatMap(({ status, text }) =>
    status === "warning" ? [] : `  ${marks[status]}  ${text}`,
  );
  return [headline(verdict), ...checks].join("\n");
}

function describeCoup(coup: Pick<Owed, "round" | "player" | "banker" | "winner">): string {
  return `Round ${coup.round}  ${describeHands(coup)}  ${coup.winner}`;
}

function describeDebt({ bets, currency }: Owed): string {
  return `Unless it was settled since, the house owes ${formatMoney(totalOf(bets, "returned"), currency)} by its acceptance.`;
}

function describe(verdict: Verdict): string {
  if (!addsUp(verdict)) {
    const debts = (verdict.owed ?? []).flatMap((owed) => [describeCoup(owed), describeDebt(owed)]);
    return [`FAILED. ${describeFailure(verdict)}`, `Field: ${verdict.failure.field}`, ...debts].join("\n");
  }
  const terms = verdict.records.find((payload) => payload.type !== "reveal");
  // At a shared table a round has both a receipt and a deal, with the same cards.
  const coups = new Map(verdict.records.flatMap((payload) => ("winner" in payload ? [[payload.round, payload]] : [])));
  const lines = [...coups.values(), ...verdict.owed].map(describeCoup);
  const advice = verdict.provedIfOwn.length > 0 ? ["If your own device wrote this file, add --own-device."] : [];
  return [...(terms ? [describeTerms(terms)] : []), ...lines, describeVerdict(verdict), ...advice].join("\n");
}

async function verdictOn(file: string, options: Options): Promise<Verdict> {
  try {
    const keys = options.keys === undefined ? undefined : await keysAt(options.keys);
    const given = {
      keys,
      ownDevice: options.ownDevice,
      held: readHeld(options),
      opening: options.seed,
      beacon: readBeacon(options.beacon),
    };
    return await verifyAsync(readText(file, MAX_EVIDENCE_CHARS), given);
  } catch (error) {
    if (error instanceof NeedsUpgrade && options.json)
      console.log(JSON.stringify({ needsUpgrade: true, message: error.message }));
    throw error;
  }
}

export function verify(program: Command): void {
  program
    .command("verify")
    .description("check a saved round, receipt, acceptance or transcript")
    .argument("<file>", "an answer as the service or the SDK gave it, or bare signed records; - for standard input")
    .option("--keys <file or url>", `the service's ${KEYS_PATH}, without which nothing is proved or owed`)
    .option("--own-device", "your own device wrote the file, so the copies of your bets in it prove their rounds")
    .option("--offer <file>", "the table, demo session or previous round, as you saved it before betting")
    .option("--bet <file>", "the body of your bet, which with --offer makes a consistent round proved")
    .option("--acceptance <file>", "at a sealed table, the acceptance as you saved it before sending your seed")
    .option(
      "--accepted-at <time>",
      "when the acceptance reached you, by your own clock, in UTC; a shared round needs it",
    )
    .option("--seed <hex>", "a sealed bet's seed, to say what the house owes on its acceptance")
    .option("--beacon <hex or file>", "a drand round or its signature, to value a sealed bet or a voided shared round")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      "\nExit status: 0 if every check passes, 1 if one fails, 2 without --keys, or if a file cannot be used or needs a newer release.",
    )
    .action(async (file: string, options: Options) => {
      const verdict = await verdictOn(file, options);
      print(options, addsUp(verdict) ? { ...verdict, records: verdict.records.length } : verdict, () =>
        describe(verdict),
      );
      if (options.keys === undefined) {
        console.error(
          `Nothing is proved or owed without --keys. Give it the service's address, or its saved ${KEYS_PATH}.`,
        );
        process.exitCode = 2;
      } else if (!verdict.ok) process.exitCode = 1;
    });
}
