import { type Command, Option } from "commander";
import type { OpsInput, PartnerInfo } from "../../../shared/contract/ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import type { Currency } from "../../../shared/rules/money.ts";
import { listing } from "../output.ts";
import { ceiling, confirmDecimals, currency, currencyText, defaultRange, limitLines } from "./currencies.ts";
import { opsAction, opsChange, type Report } from "./ops-command.ts";
import { withServiceStop } from "./service-stop.ts";
import { type Reason, setStop } from "./stops.ts";

type Terms = Omit<OpsInput<"createPartner">, "partner">;

/** A list may be split by commas or spaces, or given by repeating its flag. */
function listOf<T>(item: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, ...(text.match(/[^\s,]+/g) ?? []).map(item)];
}

function byCurrency<T>(
  item: (text: string) => [string, T],
): (text: string, earlier?: Record<string, T>) => Record<string, T> {
  return (text, earlier) => ({ ...earlier, ...Object.fromEntries(listOf(item)(text)) });
}

/** Lifting the list takes a word, so that an unset shell variable cannot open a key to everyone. */
function addresses(text: string, earlier?: string[]): string[] {
  if (text.trim().toLowerCase() === "any") return [];
  if (/[^\s,]/.test(text)) return listOf(String)(text, earlier);
  throw new InputError("--allow-ips is empty. Give addresses or ranges, or the word any.");
}

function withTerms(command: Command, currencies: "option" | "requiredOption"): Command {
  return command[currencies](
    "--currencies <list>",
    "those to add: each code, its decimals and any label, as in USD:2,USDT:6,MBTC:5:mBTC",
    listOf(currency),
  )
    .option(
      "--limits <list>",
      "default ranges for Player and Banker in minor units, as in IDR:10000-50000000 or IDR:none",
      byCurrency(defaultRange),
    )
    .option(
      "--ceilings <list>",
      "the highest maximum that it may ask for, as in IDR:200000000 or IDR:none",
      byCurrency(ceiling),
    )
    .option("--games <list>", "all the games that it may offer (a new partner's default: all)", listOf(String))
    .option("--allow-ips <list>", "all the addresses or CIDR ranges that its API keys work from, or any", addresses)
    .addOption(
      new Option("--dealing <way>", "for private sessions that name none (a new partner's default: sealed)").choices([
        "open",
        "sealed",
      ]),
    )
    .option("--events-url <url>", "where its session.closed events go, or none")
    .option("--wallet-url <url>", "its seamless wallet (a new partner without one has a transfer wallet)");
}

const termsIn = ({ currencies, limits, ceilings, games, dealing, allowIps, walletUrl, eventsUrl }: Terms): Terms => ({
  currencies,
  limits,
  ceilings,
  games,
  dealing,
  allowIps,
  walletUrl,
  eventsUrl: eventsUrl === "none" ? undefined : eventsUrl,
});

function describe(partner: PartnerInfo): string {
  const secrets = partner.webhookSecrets > 0 ? [`Secrets     ${partner.webhookSecrets} signing`] : [];
  return [
    `Partner     ${partner.id} (${partner.status})`,
    `Wallet      ${partner.wallet} ${partner.walletUrl ?? ""}`.trimEnd(),
    ...(partner.eventsUrl ? [`Events      ${partner.eventsUrl}`] : []),
    `Games       ${partner.games?.join(", ") ?? "all"}`,
    `Dealing     ${partner.dealing ?? "sealed"}`,
    `Currencies  ${partner.currencies.map(currencyText).join(", ")}`,
    ...limitLines(partner),
    `Addresses   ${partner.allowIps?.join(", ") || "any"}`,
    ...partner.keys.map(({ id, createdAt }) => `Key id      ${id} (since ${createdAt})`),
    ...partner.readKeys.map(({ id, name, createdAt }) => `Read key    ${id} ${name} (since ${createdAt})`),
    ...secrets,
  ].join("\n");
}

/** These two lists are replaced whole, which must not take anything away unseen. */
function dropped(before: PartnerInfo | undefined, after: PartnerInfo): string[] {
  return (["games", "allowIps"] as const).flatMap((list) =>
    after[list]?.length ? (before?.[list]?.filter((each) => !after[list]?.includes(each)) ?? []) : [],
  );
}

export function partnerReport(
  data: { partner: PartnerInfo; apiKey?: string; webhookSecret?: string; withoutLimits?: string[] },
  removed: string[] = [],
): Report {
  const notes = (data.withoutLimits ?? []).map(
    (code) =>
      `\nNote: ${code} has no range of stakes, so a table opens only if its request has limits. Set one with --limits.`,
  );
  if (removed.length > 0) notes.unshift(`\nRemoved     ${removed.join(", ")}`);
  const issued = [
    data.apiKey && `API key         ${data.apiKey}`,
    data.webhookSecret && `Webhook secret  ${data.webhookSecret}`,
  ];
  const shown = issued.filter(Boolean).join("\n");
  return { data, text: describe(data.partner) + notes.join("") + (shown && `\n\nShown only this once:\n${shown}`) };
}

export function partner(program: Command): void {
  const group = program.command("partner").description("create partners, and manage their terms and keys");
  const command = (usage: string, description: string): Command => group.command(usage).description(description);

  opsChange<[string], Terms>(
    withTerms(command("create <partner>", "create a partner, and show its API key once"), "requiredOption"),
    async (ops, [partner], terms) => {
      await confirmDecimals(terms.currencies);
      return partnerReport(await ops("createPartner", { partner, ...termsIn(terms) }));
    },
  );

  opsAction(command("list", "list the partners"), async (ops) => {
    const data = await ops("listPartners", {});
    const rows = data.partners.map(({ id, status, wallet, currencies, games, keys, readKeys }) => [
      id,
      status,
      wallet,
      currencies.map(({ code }) => code).join(","),
      games?.join(",") ?? "all",
      keys.map((key) => key.id).join(","),
      readKeys.map(({ name }) => name).join(",") || undefined,
    ]);
    const header = ["Partner", "Status", "Wallet", "Currencies", "Games", "Key ids", "Read keys"];
    return withServiceStop(ops, { data, text: listing(header, rows, "There are no partners.") });
  });

  opsChange<[string], Terms & { removeCurrencies?: string[] }>(
    withTerms(command("update <partner>", "change its currencies, limits, games or URLs"), "option").option(
      "--remove-currencies <list>",
      "the codes that it no longer offers, while open tables keep theirs",
      listOf((code) => code.toUpperCase()),
    ),
    async (ops, [partner], { removeCurrencies, ...options }) => {
      const terms = { ...termsIn(options), removeCurrencies, ...(options.eventsUrl === "none" && { eventsUrl: null }) };
      if (Object.values(terms).every((term) => term === undefined)) {
        throw new InputError("Give something to change, such as --currencies or --wallet-url. See --help.");
      }
      const before = (await ops("listPartners", {})).partners.find(({ id }) => id === partner);
      const isNew = ({ code }: Currency): boolean => before?.currencies.every((each) => each.code !== code) ?? false;
      await confirmDecimals(terms.currencies?.filter(isNew) ?? []);
      const updated = await ops("updatePartner", { partner, ...terms });
      return partnerReport(updated, dropped(before, updated.partner));
    },
  );

  for (const [name, stopped, description] of [
    ["suspend", true, "stop its new bets, while open rounds and payments finish"],
    ["resume", false, "lift its suspension"],
  ] as const) {
    opsChange<[string], Reason>(
      command(`${name} <partner>`, description).requiredOption("--reason <text>", "why, for the record"),
      (ops, [partner], { reason }) => setStop(ops, partner, stopped, { reason }),
    );
  }

  opsChange<[string]>(
    command("rotate-key <partner>", "add a second API key, and show it once"),
    async (ops, [partner]) => partnerReport(await ops("rotateKey", { partner })),
  );
  opsChange<[string], { name: string; role: "read" }>(
    command("add-key <partner>", "add a named key that can only read, as for the back office, and show it once")
      .requiredOption("--name <name>", "whose key it is")
      .addOption(new Option("--role <role>", "what it may do").choices(["read"]).default("read")),
    async (ops, [partner], { name, role }) => partnerReport(await ops("addKey", { partner, name, role })),
  );
  opsChange<[string, string]>(
    command("retire-key <partner> <key-id>", "remove an API key by its id, or a read key by its id or name"),
    async (ops, [partner, keyId]) => partnerReport(await ops("retireKey", { partner, keyId })),
  );
  opsChange<[string]>(
    command("rotate-secret <partner>", "add a second webhook secret, and show it once"),
    async (ops, [partner]) => partnerReport(await ops("rotateSecret", { partner })),
  );
  opsChange<[string]>(
    command("retire-secret <partner>", "stop signing with the older webhook secret"),
    async (ops, [partner]) => partnerReport(await ops("retireSecret", { partner })),
  );
}
