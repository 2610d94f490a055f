import { type Command, Option } from "commander";
import { spanOf } from "../../../shared/calendar.ts";
import type { OpsResults } from "../../../shared/contract/ops.ts";
import type { DailyRow } from "../../../shared/contract/partner-answers.ts";
import { BYTE_ORDER_MARK, toCsv } from "../../../shared/csv.ts";
import { formatAmount } from "../../../shared/rules/money.ts";
import { listing } from "../output.ts";
import type { Ops } from "./connect.ts";
import { opsAction, type Report } from "./ops-command.ts";
import { type PartnerOption, withPartnerOption } from "./tables.ts";

interface Options extends PartnerOption {
  from: string;
  to: string;
  timeZone: string;
  by: "currency" | "game";
  csv?: boolean;
}

const AMOUNTS = ["staked", "returned", "commission", "grossRevenue", "expectedReturned"] as const;
type Amounts = Record<(typeof AMOUNTS)[number], string>;
type Row = Amounts & Pick<DailyRow, "currency" | "decimals" | "rounds"> & { partner: string; game?: string };

function amounts(each: (name: keyof Amounts) => string): Amounts {
  return Object.fromEntries(AMOUNTS.map((name) => [name, each(name)])) as Amounts;
}

function rowsOf(partner: string, { games }: OpsResults["getRevenue"], by: Options["by"]): Row[] {
  const rows = new Map<string, Row>();
  for (const total of games) {
    const { currency, decimals } = total;
    const game = by === "game" ? total.game : undefined;
    const before = rows.get(`${currency} ${game}`);
    const sums = amounts((name) => String(BigInt(before?.[name] ?? 0) + BigInt(total[name])));
    const rounds = (before?.rounds ?? 0) + total.rounds;
    rows.set(`${currency} ${game}`, { partner, currency, decimals, game, rounds, ...sums });
  }
  return [...rows.values()];
}

async function report(ops: Ops, { partner: only, from, to, timeZone, by, csv }: Options): Promise<Report> {
  const partners = only ? [only] : (await ops("listPartners", {})).partners.map(({ id }) => id);
  const revenue: Row[] = [];
  const completeThrough: Record<string, string> = {};
  for (const partner of partners) {
    const totals = await ops("getRevenue", { partner, from, to, timeZone });
    revenue.push(...rowsOf(partner, totals, by));
    completeThrough[partner] = totals.completeThrough;
    if (Date.parse(totals.completeThrough) < spanOf({ from, to }, timeZone).end)
      console.error(`Not final: the books of ${partner} are complete only through ${totals.completeThrough}.`);
  }
  const data = { from, to, timeZone, revenue, completeThrough };
  const subject = by === "game" ? (["partner", "currency", "game"] as const) : (["partner", "currency"] as const);
  if (csv) {
    const sheet = toCsv(
      [...subject, "decimals", "rounds", ...AMOUNTS],
      revenue.map((row) => ({ ...row })),
    );
    // Printing ends the last line.
    return { data, text: BYTE_ORDER_MARK + sheet.slice(0, -1) };
  }
  const header = ["Partner", "Currency", ...(by === "game" ? ["Game"] : []), "Rounds"];
  const lines = revenue.map((row) => [
    ...subject.map((name) => row[name]),
    row.rounds,
    ...AMOUNTS.map((name) => formatAmount(BigInt(row[name]), { code: row.currency, decimals: row.decimals })),
  ]);
  const money = ["Staked", "Returned", "Commission", "Revenue", "Expected return"];
  const table = listing([...header, ...money], lines, "No round was played.");
  return { data, text: `From ${from} to ${to}, both included, in ${timeZone}\n\n${table}` };
}

export function revenue(program: Command): void {
  opsAction<[], Options>(
    withPartnerOption(program.command("revenue").description("add up every partner's stakes and revenue"))
      .requiredOption("--from <day>", "the first day, as in 2030-01-01")
      .requiredOption("--to <day>", "the last day, which is included")
      .option("--time-zone <name>", "whose days these are, as in Asia/Manila", "UTC")
      .addOption(
        new Option("--by <part>", "what a partner has a row for").choices(["currency", "game"]).default("currency"),
      )
      .addOption(new Option("--csv", "print CSV, in minor units as the JSON is").conflicts("json")),
    (ops, _, options) => report(ops, options),
  );
}
