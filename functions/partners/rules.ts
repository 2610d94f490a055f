import { isLoopback } from "../../shared/address.ts";
import { MAX_CURRENCIES, type OpsInput, type PartnerInfo, type PartnerLimits } from "../../shared/contract/ops.ts";
import type { Currency } from "../../shared/rules/money.ts";
import { refuse } from "../runtime/failures.ts";
import type { Ports } from "../runtime/ports.ts";
import { chooseGame, limitsInGame } from "../sessions/terms.ts";

function webhookUrl({ settings }: Ports, text: string, kind: "wallet" | "events"): URL {
  const wrong = (how: string): never => refuse("invalid-request", `The ${kind} URL ${how}.`, `${kind}Url`);
  const url = URL.canParse(text) ? new URL(text) : wrong("is no URL");
  const onLoopback = url.protocol === "http:" && isLoopback(url.host);
  if (url.protocol !== "https:" && !(settings.local && onLoopback))
    wrong("must be HTTPS, or in local mode HTTP on loopback");
  if (url.username || url.password || url.search || url.hash) wrong("takes no user, query or fragment");
  return url;
}

export function walletBase(ports: Ports, text: string): string {
  const { origin, pathname } = webhookUrl(ports, text, "wallet");
  return `${origin}${pathname.replace(/\/+$/, "")}`;
}

export function eventsAddress(ports: Ports, text: string): string {
  return webhookUrl(ports, text, "events").href;
}

/** Rows name a currency by its code alone, so its decimals must not change under them. */
export function checkOffering(
  ports: Ports,
  { games = [], currencies = [] }: OpsInput<"updatePartner">,
  before: Currency[] = [],
): void {
  for (const game of games) chooseGame(ports, game);
  currencies.forEach(({ code, decimals }, at) => {
    if (currencies.findIndex((other) => other.code === code) < at) {
      refuse("invalid-request", `${code} is listed twice.`, "currencies");
    }
    const known = before.find((other) => other.code === code)?.decimals ?? decimals;
    if (known !== decimals) refuse("invalid-request", `${code} has ${known} decimals, for good.`, "currencies");
  });
}

/** A currency that is named again keeps its place, and its label unless it is given another. */
export function changedCurrencies(
  { currencies: added = [], removeCurrencies: removed = [] }: OpsInput<"updatePartner">,
  before: Currency[],
): Currency[] {
  const byCode = new Map(before.map((currency) => [currency.code, currency]));
  for (const code of new Set(removed)) {
    if (added.some((each) => each.code === code)) refuse("invalid-request", `${code} is both added and removed.`);
    if (!byCode.delete(code)) refuse("not-offered", `The partner does not offer ${code}.`, "removeCurrencies");
  }
  for (const each of added) byCode.set(each.code, { ...each, label: each.label ?? byCode.get(each.code)?.label });
  if (byCode.size < 1 || byCode.size > MAX_CURRENCIES)
    refuse("limit-reached", `A partner has 1 to ${MAX_CURRENCIES} currencies.`, "currencies");
  return [...byCode.values()];
}

function merged<T>(
  before: Record<string, T> = {},
  changes: Record<string, T | null> = {},
): Record<string, T> | undefined {
  const kept = Object.entries({ ...before, ...changes }).filter((entry): entry is [string, T] => entry[1] !== null);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function changedLimits(
  changes: OpsInput<"updatePartner">,
  offered: Currency[],
  before: PartnerLimits = {},
): PartnerLimits {
  for (const field of ["limits", "ceilings"] as const) {
    const stranger = Object.entries(changes[field] ?? {}).find(
      ([code, value]) => value && offered.every((each) => each.code !== code),
    );
    if (stranger) refuse("not-offered", `The partner does not offer ${stranger[0]}.`, field);
  }
  const limits = merged(before.limits, changes.limits);
  const ceilings = merged(before.ceilings, changes.ceilings);
  for (const [code, { max }] of Object.entries(limits ?? {})) {
    const ceiling = ceilings?.[code] ?? max;
    if (max > ceiling)
      refuse(
        "invalid-request",
        `${code} would have a default of up to ${max}, above its ceiling of ${ceiling}.`,
        "limits",
      );
  }
  return { limits, ceilings };
}

export function currenciesWithoutLimits({ settings }: Ports, { games, currencies, limits }: PartnerInfo): string[] {
  const offered = settings.games.filter(({ definition }) => games?.includes(definition.id) ?? true);
  const hasLimits = (currency: Currency): boolean =>
    limits?.[currency.code] !== undefined || offered.every(({ definition }) => limitsInGame(definition, currency));
  return currencies.filter((currency) => !hasLimits(currency)).map(({ code }) => code);
}
