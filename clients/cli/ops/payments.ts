import type { Command } from "commander";
import type { PaymentInfo, TableInfo } from "../../../shared/contract/ops.ts";
import { formatMoney } from "../../../shared/rules/money.ts";
import { listing, wholeNumber } from "../output.ts";
import { opsAction, opsChange } from "./ops-command.ts";
import { allTables, type PartnerOption, withPartnerOption } from "./tables.ts";

type Owed = PaymentInfo & Pick<TableInfo, "partner" | "table" | "currency">;

/** Oldest first. */
function owedBy(tables: TableInfo[]): Owed[] {
  return tables
    .flatMap(({ partner, table, currency, owed }) => owed.map((payment) => ({ partner, table, ...payment, currency })))
    .sort((one, other) => Date.parse(one.owedAt) - Date.parse(other.owedAt));
}

function paymentListing(payments: Owed[], whenEmpty: string): string {
  const rows = payments.map(
    ({ owedAt, partner, table, transactionId, type, player, round, amount, currency, cause }) => [
      owedAt,
      partner,
      table,
      transactionId,
      type,
      player,
      round,
      formatMoney(amount, currency),
      cause ?? "",
    ],
  );
  return listing(
    ["Owed since", "Partner", "Table", "Transaction", "Type", "Player", "Round", "Amount", "Last cause"],
    rows,
    whenEmpty,
  );
}

export function payments(program: Command): void {
  const group = program.command("payments").description("find and retry wallet calls that are still owed");

  opsAction<[], PartnerOption & { olderThan?: number }>(
    withPartnerOption(group.command("list").description("list what wallets have yet to confirm, oldest first")).option(
      "--older-than <seconds>",
      "only those owed for this long",
      wholeNumber("--older-than", 0, 1e9),
    ),
    async (ops, _, { partner, olderThan }) => {
      const cutoff = olderThan ? Date.now() - olderThan * 1000 : Number.POSITIVE_INFINITY;
      const payments = owedBy(await allTables(ops, partner)).filter(({ owedAt }) => Date.parse(owedAt) <= cutoff);
      return { data: { payments }, text: paymentListing(payments, "No such payment is owed.") };
    },
  );

  opsChange<[string, string, string?]>(
    group
      .command("retry <partner> <table> [transaction]")
      .description("send what a table owes now, and exit with 1 if the wallet does not confirm it"),
    async (ops, [partner, table, transactionId]) => {
      const after = await ops("retryPayments", { partner, table, transactionId });
      const payments = owedBy([after]).filter((each) => each.transactionId === (transactionId ?? each.transactionId));
      const failed = payments.length > 0;
      const text = paymentListing(
        payments,
        transactionId ? `${transactionId} is not owed.` : "The table owes nothing.",
      );
      return { data: { payments }, text: failed ? `Still owed\n${text}` : text, failed };
    },
  );
}
