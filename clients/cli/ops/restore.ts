import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { TableInfo } from "../../../shared/contract/ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import { formatMoney } from "../../../shared/rules/money.ts";
import { listing, progress, readText } from "../output.ts";
import type { Ops } from "./connect.ts";
import { count, opsAction, opsChange, type Report } from "./ops-command.ts";
import { partnerReport } from "./partner.ts";
import { allTables, type PartnerOption, withPartnerOption } from "./tables.ts";
import type { Reconciliation } from "./worksheet.ts";

/** Room for some 100,000 sessions. */
const MAX_WORKSHEET_BYTES = 20_000_000;

async function frozenTables(ops: Ops, partner?: string): Promise<TableInfo[]> {
  return (await allTables(ops, partner)).filter(({ status }) => status === "frozen");
}

function money(units: number | undefined, { currency }: TableInfo): string | undefined {
  return units === undefined ? undefined : formatMoney(units, currency);
}

const balanceOf = (table: TableInfo, session: string | undefined): number | undefined =>
  table.wallet === "transfer" ? table.seats.find((seat) => seat.session === session)?.balance : undefined;

async function list(ops: Ops, { partner, worksheet }: PartnerOption & { worksheet?: string }): Promise<Report> {
  const tables = await frozenTables(ops, partner);
  const rows = tables.flatMap((table) =>
    (table.seats.length > 0 ? table.seats : [undefined]).map((seat) => [
      table.partner,
      table.table,
      seat?.session,
      seat?.player,
      money(balanceOf(table, seat?.session), table),
      money(seat?.openBet?.amount, table),
      table.owed.filter(({ session }) => session === (seat?.session ?? session)).length,
    ]),
  );
  const header = ["Partner", "Table", "Session", "Player", "Balance in backup", "Open bet", "Payments owed"];
  const text = listing(header, rows, "No table is frozen.");
  if (worksheet === undefined || tables.length === 0) return { data: { tables }, text };

  const { writeWorksheet } = await import("./worksheet.ts");
  try {
    // Never over a file that is there: it may hold a day's agreeing.
    writeFileSync(worksheet, writeWorksheet(tables), { flag: "wx" });
  } catch (error) {
    throw new InputError(`Cannot write ${worksheet}: ${(error as Error).message}`);
  }
  const next = `Fill in the empty agreed_balance and roll_back cells of ${worksheet}, then run \`restore reconcile\` on it.`;
  return { data: { tables, worksheet }, text: `${text}\n\n${next}` };
}

function agreementListing(reconciliations: Reconciliation[], frozen: TableInfo[]): string {
  const tables = new Map(frozen.map((table) => [`${table.partner} ${table.table}`, table]));
  const rows = reconciliations.flatMap(({ partner, table, agreements }) => {
    const info = tables.get(`${partner} ${table}`) as TableInfo;
    return agreements.map(({ session, balance, rollBack }) => [
      partner,
      table,
      session,
      money(balanceOf(info, session), info),
      money(balance, info),
      rollBack === undefined ? undefined : rollBack ? "yes" : "no",
    ]);
  });
  return listing(["Partner", "Table", "Session", "Balance in backup", "Agreed", "Roll back"], rows, "");
}

async function reconcile(ops: Ops, file: string, dryRun: boolean): Promise<Report> {
  const content = readText(file, MAX_WORKSHEET_BYTES);
  const frozen = await frozenTables(ops);
  const { reconciliations, skipped } = (await import("./worksheet.ts")).readWorksheet(content, file, frozen);
  const total = count(reconciliations.length, "table");
  for (const [done, reconciliation] of dryRun ? [] : reconciliations.entries()) {
    await ops("reconcile", reconciliation).catch(({ message }: Error) => {
      const state = `${done} of ${total} are reconciled, and the same file can be run again.`;
      throw new InputError(`Table ${reconciliation.table} of ${reconciliation.partner}: ${message}\n${state}`);
    });
    progress(`${done + 1} of ${total}`, done + 1 === reconciliations.length);
  }
  const stillFrozen = frozen.length - reconciliations.length;
  const lines = [
    agreementListing(reconciliations, frozen),
    ...skipped.map(
      ({ place, partner, table }) => `Skipped ${place}: ${JSON.stringify(`${partner} ${table}`)} is no frozen table.`,
    ),
    `${dryRun ? "Would reconcile" : "Reconciled"} ${total}, leaving ${stillFrozen} frozen.`,
  ];
  return { data: { dryRun, reconciliations, skipped, stillFrozen }, text: lines.join("\n").trimStart() };
}

export function restore(program: Command): void {
  const group = program.command("restore").description("settle the frozen tables of a restored backup");

  opsAction<[], PartnerOption & { worksheet?: string }>(
    withPartnerOption(group.command("list").description("list the frozen tables and their money")).option(
      "--worksheet <file>",
      "also write a CSV file to fill in and reconcile",
    ),
    (ops, _, options) => list(ops, options),
  );
  opsChange<[string], { dryRun?: boolean }>(
    group
      .command("reconcile <file>")
      .description("close the worksheet's tables for good, at the agreed amounts")
      .option("--dry-run", "check the file and show the amounts, but change nothing"),
    (ops, [file], { dryRun = false }) => reconcile(ops, file, dryRun),
  );
  opsChange<[string], { stopsConfirmed?: boolean }>(
    group
      .command("release <partner>")
      .description(
        "let a partner with no frozen table open tables again, with one new API key in place of all, read keys too",
      )
      .option("--stops-confirmed", "every stop that was set after the backup has been set again"),
    async (ops, [partner], { stopsConfirmed }) =>
      partnerReport(await ops("releasePartner", { partner, stopsConfirmed })),
  );
}
