import type { Command } from "commander";
import type { AuditPage } from "../../../shared/contract/ops.ts";
import { InputError } from "../../../shared/input-error.ts";
import { listing, progress } from "../output.ts";
import { count, opsAction } from "./ops-command.ts";
import { type PartnerOption, withPartnerOption } from "./tables.ts";

function summary({ tables, entries, rounds, faults }: AuditPage): string {
  const counts = [count(tables, "table"), count(entries, "entry", "entries"), count(rounds, "round")];
  return `${counts.join(", ")}, ${count(faults.length, "fault")}`;
}

function faultListing({ faults }: AuditPage, whenEmpty: string): string {
  const rows = faults.map(({ partner, table, entry, detail }) => [partner, table, entry, detail]);
  return listing(["Partner", "Table", "Entry", "Fault"], rows, whenEmpty);
}

export function audit(program: Command): void {
  opsAction<[], PartnerOption & { cursor?: string }>(
    withPartnerOption(program.command("audit"))
      .description("replay the logs, check cards, signatures and money, and exit with 1 on a fault")
      .option("--cursor <cursor>", "go on from where an interrupted audit stopped"),
    async (ops, _, { partner, cursor }) => {
      const total: AuditPage = { tables: 0, entries: 0, rounds: 0, faults: [] };
      do {
        const page = await ops("audit", { partner, cursor }).catch((error: Error) => {
          if (total.entries === 0) throw error;
          // An audit can take hours, so what it has found is not thrown away.
          const found = `So far: ${summary(total)}.\n${faultListing(total, "")}`.trimEnd();
          throw new InputError(`${error.message}\n${found}\nGo on with --cursor '${cursor}'`);
        });
        for (const field of ["tables", "entries", "rounds"] as const) total[field] += page[field];
        total.faults.push(...page.faults);
        cursor = page.cursor;
        progress(summary(total), !cursor);
      } while (cursor);
      const failed = total.faults.length > 0;
      const text = `Audited ${summary(total)}.\n${faultListing(total, "")}`.trimEnd();
      return { data: { ok: !failed, ...total }, text, failed };
    },
  );
}
