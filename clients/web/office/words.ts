// The service's values, as staff read them.
import type { WalletCode } from "../../../shared/contract/errors.ts";
import type { PaymentReport, Session } from "../../../shared/contract/partner-answers.ts";
import type { VoidReason } from "../../../shared/contract/records.ts";
import { type Currency, formatAmount } from "../../../shared/rules/money.ts";
import type { Office } from "./office.ts";

export const whole = (number: number): string => number.toLocaleString("en");

export function amount(units: number | bigint, currency: Currency): string {
  return formatAmount(units, currency).replace(/\d+/, (digits) => BigInt(digits).toLocaleString("en"));
}

export const unitOf = ({ code, label }: Currency): string => label ?? code;

export const money = (units: number | bigint, currency: Currency): string =>
  `${amount(units, currency)} ${unitOf(currency)}`;

/** An earlier release may have dropped a currency that the books still have. Its amounts then stay in minor units. */
export function currencyOf({ holder }: Office, code: string): Currency {
  return holder.currencies.find((each) => each.code === code) ?? { code, decimals: 0, label: `${code} minor units` };
}

/** Gives a time as `2030-01-31 20:15:07`, which people and spreadsheets both read. */
export function clockOf(timeZone: string): (time: string) => string {
  const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  return (time) => format.format(Date.parse(time));
}

/** `playerPair` is "Player pair". */
export function spelled(name: string): string {
  const words = name.replace(/[A-Z]/g, " $&").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const VOID_REASONS: Record<VoidReason, string> = {
  refused: "the wallet refused the debit",
  timeout: "the wallet did not answer the debit in time",
  unclear: "the wallet gave no clear answer to the debit",
  late: "the wallet confirmed the debit after betting had closed",
  ops: "ops called the round off, because its random beacon did not come",
  restored: "the service was restored from a backup while the bet was open",
};

export const WALLET_REASONS: Record<WalletCode, string> = {
  "insufficient-funds": "the player had too little money",
  "player-limit": "the player had reached a limit",
  "account-blocked": "the player's account was blocked",
  "login-expired": "the player's login had expired",
};

export const PAYMENT_STATUSES: Record<PaymentReport["status"], string> = {
  pending: "Not yet confirmed",
  confirmed: "Confirmed by the wallet",
  refused: "Refused by the wallet",
  unanswered: "No clear answer",
};

export const CLOSERS: Record<NonNullable<Session["closedBy"]>, string> = {
  partner: "by your backend",
  idle: "for being idle",
  "table-closed": "with its table",
  restored: "after a restore",
  replaced: "by a newer session",
};
