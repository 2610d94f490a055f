import type { Command } from "commander";
import type { Change } from "../../../shared/contract/partner-answers.ts";
import { listing } from "../output.ts";
import { opsAction, pages } from "./ops-command.ts";
import { type PartnerOption, withPartnerOption } from "./tables.ts";

function lineOf({
  time,
  by,
  what,
  partner,
  target,
  reason,
  before,
  after,
  unconfirmed,
}: Change): (string | undefined)[] {
  const values = Object.keys(after).map(
    (field) => `${field}: ${JSON.stringify(before[field])} to ${JSON.stringify(after[field])}`,
  );
  return [time, by, unconfirmed ? `${what} (unconfirmed)` : what, partner, target, reason, values.join("; ")];
}

export function changes(program: Command): void {
  opsAction<[], PartnerOption>(
    withPartnerOption(program.command("changes").description("list who changed what, when and why, newest first")),
    async (ops, _, { partner }) => {
      const changes: Change[] = [];
      for await (const page of pages((cursor) => ops("listChanges", { partner, cursor })))
        changes.push(...page.changes);
      const header = ["Time", "By", "What", "Partner", "Target", "Reason", "Change"];
      return { data: { changes }, text: listing(header, changes.map(lineOf), "Nothing has been changed.") };
    },
  );
}
