// Amounts in the player's locale. `Intl` is given decimal text, which it formats exactly, and never a float.
import { type Currency, formatAmount, type Limit } from "../../../shared/rules/index.ts";
import { locale } from "./words.ts";

type Units = number | bigint;

function format(units: Units, currency: Currency, options: Intl.NumberFormatOptions = {}): string {
  const digits = { minimumFractionDigits: currency.decimals, maximumFractionDigits: currency.decimals };
  const exact = formatAmount(units, currency) as Intl.StringNumericLiteral;
  return new Intl.NumberFormat(locale(), { ...digits, ...options }).format(exact).replace("-", "−");
}

/** `1,234.50`. */
export function amount(units: Units, currency: Currency): string {
  return format(units, currency);
}

export function currencyName({ code, label }: Currency & { label?: string }): string {
  return label ?? code;
}

/** `1,234.50 USD`. */
export function money(units: Units, currency: Currency): string {
  return `${amount(units, currency)} ${currencyName(currency)}`;
}

/** `+9.50`, `−10.00` or `0.00`. */
export function gainOrLoss(units: Units, currency: Currency): string {
  return format(units, currency, { signDisplay: "exceptZero" });
}

/** Only a whole amount's zeros are cut, and a coin's long tail of them. */
const isShortened = (units: Units, { decimals }: Currency): boolean =>
  decimals > 3 || BigInt(units) % 10n ** BigInt(decimals) === 0n;

/** For a chip: `5`, but `2.50` and `2.500` as everywhere else. */
export function shortAmount(units: Units, currency: Currency): string {
  return format(units, currency, isShortened(units, currency) ? { minimumFractionDigits: 0 } : {});
}

/** Both ends are written alike, or `2.500 – 1,000` would seem to run backwards. */
export function range({ min, max }: Limit, currency: Currency): string {
  const write = isShortened(min, currency) && isShortened(max, currency) ? shortAmount : amount;
  return `${write(min, currency)} – ${write(max, currency)}`;
}

/** As `shortAmount`, but `25K` or `2.5万` where that is shorter. It is never rounded. */
export function compactAmount(units: Units, currency: Currency): string {
  const plain = shortAmount(units, currency);
  if (units < 1000 * 10 ** currency.decimals) return plain;
  const compact = format(units, currency, { notation: "compact", maximumSignificantDigits: 21 });
  return compact.length < plain.length ? compact : plain;
}

/** `0.0106` is `1.06%`. */
export function percent(ratio: number, minimumFractionDigits = 0): string {
  return ratio.toLocaleString(locale(), { style: "percent", minimumFractionDigits, maximumFractionDigits: 2 });
}
