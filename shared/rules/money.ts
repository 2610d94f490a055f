/** Small enough that every bet winning at its longest odds still returns a safe integer. */
export const MAX_STAKE = 1e12;
/** The most that transfers may put on a seat. The room above it is for winnings, which are never clipped. */
export const MAX_BALANCE = 1e15;
/** Above this, the best possible round could take a balance past 2^53, so the bet is refused. */
export const MAX_BETTING_BALANCE = 8e15;

export interface Currency {
  code: string;
  decimals: number;
  /** What players see in place of the code, such as `mBTC`. */
  label?: string | undefined;
}

/** With more, the largest stake would be under a thousand whole units. */
export const MAX_DECIMALS = 9;

/** 820 in a two-decimal currency is `8.20`. */
export function formatAmount(units: number | bigint, { decimals }: Currency): string {
  const digits = String(units < 0 ? -units : units).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return `${units < 0 ? "-" : ""}${digits.slice(0, point)}${decimals > 0 ? "." : ""}${digits.slice(point)}`;
}

/** `8.20 USD`. A label may name another unit than the code does, as `mBTC` does, so it always takes the code's place. */
export function formatMoney(units: number | bigint, currency: Currency): string {
  return `${formatAmount(units, currency)} ${currency.label ?? currency.code}`;
}

/** Reads `8.20` as 820 by its digits, since 8.2 * 100 is not 820. Undefined if it is no exact amount. */
export function parseAmount(text: string, { decimals }: Currency): number | undefined {
  const [, whole, fraction = ""] = /^(\d+)(?:\.(\d+))?$/.exec(text.trim()) ?? [];
  if (whole === undefined || fraction.length > decimals) return undefined;
  const units = Number(whole + fraction.padEnd(decimals, "0"));
  return Number.isSafeInteger(units) ? units : undefined;
}
