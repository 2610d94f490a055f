import * as ISO_4217 from "dinero.js/currencies";

/** The decimals that ISO 4217 gives a currency. Undefined for any other code, and for a metal or a unit of account. */
export function isoDecimals(code: string): number | undefined {
  const currency = Object.values(ISO_4217).find((each) => each.code === code);
  // The library counts the ariary and the ouguiya in fifths, which ISO writes with two decimals.
  return currency && (currency.base === 5 ? 2 : currency.exponent);
}
