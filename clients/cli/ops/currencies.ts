// A partner's currencies and their limits, as ops type and read them.
import { createInterface } from "node:readline/promises";
import { isoDecimals } from "../../../shared/contract/iso-currencies.ts";
import type { PartnerInfo } from "../../../shared/contract/ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import { type Currency, formatAmount, MAX_DECIMALS } from "../../../shared/rules/money.ts";
import type { StakeRange } from "../../../shared/rules/scaled-limits.ts";

/** Decimals are never guessed: standards disagree on some currencies, and a wrong guess is a factor of 100. */
export function currency(text: string): Currency {
  const [, given, digits, label] = /^(\w+):(\d{1,2})(?::(.+))?$/.exec(text) ?? [];
  if (!given) {
    throw new InputError(`--currencies: give each with its decimals, as in USD:2,USDT:6,MBTC:5:mBTC, not "${text}".`);
  }
  const code = given.toUpperCase();
  const decimals = Number(digits);
  if (decimals <= MAX_DECIMALS) return { code, decimals, label };
  throw new InputError(
    `--currencies: ${code} can have at most ${MAX_DECIMALS} decimals. Count in a coarser unit: give ${code}:8, ` +
      `and have the partner multiply each amount by 10^${decimals - 8} and round each balance down.`,
  );
}

export function defaultRange(text: string): [string, StakeRange | null] {
  const [, code, min, max] = /^(\w+):(?:(\d+)-(\d+)|none)$/.exec(text) ?? [];
  if (code) return [code.toUpperCase(), min ? { min: Number(min), max: Number(max) } : null];
  throw new InputError(`--limits: give each in minor units, as in IDR:10000-50000000 or IDR:none, not "${text}".`);
}

export function ceiling(text: string): [string, number | null] {
  const [, code, max] = /^(\w+):(?:(\d+)|none)$/.exec(text) ?? [];
  if (code) return [code.toUpperCase(), max ? Number(max) : null];
  throw new InputError(`--ceilings: give each in minor units, as in IDR:200000000 or IDR:none, not "${text}".`);
}

function oddity({ code, decimals }: Currency): string[] {
  const usual = isoDecimals(code) ?? decimals;
  if (usual === decimals) return [];
  return [`Warning: ISO 4217 gives ${code} ${usual} decimals, and this partner has ${decimals} for good.`];
}

/** Call this before saving. A partner may have its reasons, so a person is asked and a script is only warned. */
export async function confirmDecimals(added: Currency[]): Promise<void> {
  const warnings = added.flatMap(oddity);
  if (warnings.length === 0) return;
  console.error(warnings.join("\n"));
  if (!process.stdin.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Nothing is saved yet. Save it so? [y/N] ").catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError("Nothing was saved.");
}

export function currencyText({ code, decimals, label }: Currency): string {
  return [code, decimals, label].filter((part) => part !== undefined).join(":");
}

/** In whole units, where a slip of a few zeros shows. */
export function limitLines({ currencies, limits, ceilings }: PartnerInfo): string[] {
  return currencies.flatMap((each) => {
    const range = limits?.[each.code];
    const most = ceilings?.[each.code];
    const parts = [
      range && `${formatAmount(range.min, each)} to ${formatAmount(range.max, each)} by default`,
      most && `at most ${formatAmount(most, each)}`,
    ].filter(Boolean);
    return parts.length > 0 ? `Limits      ${each.code} ${parts.join(", ")}` : [];
  });
}
